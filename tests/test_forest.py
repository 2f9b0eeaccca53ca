"""The trees on bit sets against LightGBM's own."""

import re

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
@pytest.mark.parametrize("missing", ["never", "in use", "in training too"])
def test_the_scores_are_lightgbms(settings, rows, missing):
    random = np.random.default_rng(0)
    features = random.normal(size=(3000, 6)).round(1).astype(np.float32)
    labels = (features[:, 0] * 2 + random.normal(size=3000)).astype(int) % settings.get(
        "num_class", 2
    )
    holed = np.where(random.random(features.shape) < 0.1 + labels[:, None] / 10, np.nan, features)
    features = holed if missing == "in training too" else features
    grown = lightgbm.train(settings | {"verbose": -1}, lightgbm.Dataset(features, labels), 6)
    forest = Forest.of(grown.model_to_string())
    sample = (features if missing == "never" else holed)[:rows].copy()
    tested, thresholds, _ = forest.tests
    feature, cuts = 0, thresholds[tested == 0, 0]
    edges = cuts[abs(cuts) > 1e-30][:rows]  # LightGBM takes anything smaller for 0
    sample[: len(edges), feature] = edges
    expected = grown.predict(sample, raw_score=True).reshape(rows, -1)
    assert pytest.approx(expected, abs=1e-12) == forest.log_odds(sample.T).T


def test_attributions_add_up_and_go_to_the_features_that_matter():
    features = np.random.default_rng(0).normal(size=(2000, 3)).astype(np.float32)
    data = lightgbm.Dataset(features, features[:, 0] > 0.5)
    forest = Forest.of(
        lightgbm.train({"objective": "binary", "verbose": -1}, data, 20).model_to_string()
    )
    credits = forest.attributions(features.T, forest.leaf_attributions(np.eye(2)[[0, 1, 1]]))
    assert np.ptp(forest.log_odds(features.T)[0] - credits.sum(axis=0)) < 1e-4
    assert np.abs(credits[0]).mean() > 20 * np.abs(credits[1]).mean()


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("split_feature", 3),
        ("split_feature", -1),
        ("left_child", 0),
        ("right_child", -1),
        ("leaf_value", "nan"),
        ("num_tree_per_iteration", 0),
        ("num_tree_per_iteration", 3),
    ],
)
def test_damaged_trees_are_refused(field, value):
    features = np.random.default_rng(0).normal(size=(500, 3))
    data = lightgbm.Dataset(features, features.sum(axis=1) > 0)
    text = lightgbm.train({"objective": "binary", "verbose": -1}, data, 2).model_to_string()
    with pytest.raises(ValueError, match="stray"):
        Forest.of(re.sub(rf"\n{field}=\S+", f"\n{field}={value}", text, count=1))
