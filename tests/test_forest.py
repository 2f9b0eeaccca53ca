"""The trees on bit sets against LightGBM's own."""

import lightgbm
import numpy as np
import pytest

from glosslink.scoring.trees.forest import Forest


@pytest.mark.parametrize("rows", [1, 64, 2500])
@pytest.mark.parametrize(
    "settings",
    [
        {"objective": "binary", "num_leaves": 24},
        {"objective": "binary", "num_leaves": 300, "min_data_in_leaf": 1},
        {"objective": "binary", "min_gain_to_split": 1e9},  # a tree that is one leaf
        {"objective": "multiclass", "num_class": 4, "num_leaves": 7},
    ],
)
def test_the_scores_are_lightgbms(settings, rows):
    random = np.random.default_rng(0)
    features = random.normal(size=(3000, 6)).round(1).astype(np.float32)
    labels = (features[:, 0] * 2 + random.normal(size=3000)).astype(int) % settings.get(
        "num_class", 2
    )
    grown = lightgbm.train(settings | {"verbose": -1}, lightgbm.Dataset(features, labels), 6)
    forest = Forest.of(grown.model_to_string())
    sample = features[:rows].copy()
    feature, cuts = forest.cuts[0]
    edges = cuts[abs(cuts) > 1e-30][:rows]  # LightGBM takes anything smaller for 0
    sample[: len(edges), feature] = edges
    expected = grown.predict(sample, raw_score=True).reshape(rows, -1)
    assert pytest.approx(expected, abs=1e-12) == forest.log_odds(sample.T).T
