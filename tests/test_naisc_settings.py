"""Naisc's parameters mean what they mean to Naisc."""

from math import exp

import polars as pl
import pytest
from scipy.special import expit
from test_systems import AUTO, DEFINITION, GREEDY, SERVER, made_up  # noqa: F401

import glosslink
from glosslink.learning import datasets
from glosslink.models.config import Config
from glosslink.models.systems.components import COMPONENTS
from glosslink.servers.elexis.choices import Choices

DEFINITIONS = [{"name": "lens.Label", "property": DEFINITION}]
JACCARD = {"name": "feature.BasicString", "features": ["jaccard"]}
SMOOTHED = {"name": "feature.BagOfWordsSim", "method": "jaccardExponential", "weighting": 2}
CLIPPED = {"name": "scorer.Average", "softmax": False}


def size(words):
    return 1 - exp(-2 * words)


@pytest.mark.parametrize(
    ("change", "score"),
    [
        ({}, 1 / 4),
        ({"scorers": [{"name": "scorer.Average"}]}, expit(1 / 4)),
        ({"lenses": [{"name": "lens.OntoLex"}]}, 1),
        ({"textFeatures": [SMOOTHED]}, size(1) / (size(2) + size(3) - size(1))),
    ],
)
def test_scores(save, change, score):
    config = SERVER | {"lenses": DEFINITIONS, "textFeatures": [JACCARD], "scorers": [CLIPPED]}
    found = glosslink.classify(
        save("a.tsv", "w\tn\tred fox\tred kite tail\n"), config=config | change
    )
    assert found["confidence"].item() == pytest.approx(score, abs=1e-4)


@pytest.mark.parametrize("name", ["feature.BasicString", "feature.WordEmbeddings"])
def test_each_feature_can_be_chosen_alone(made_up, name):  # noqa: F811
    for feature in COMPONENTS[name].features:
        config = AUTO | {"textFeatures": [{"name": name, "features": [feature]}]}
        stage = Config().updated(config).scorer.features[0]
        found = stage.extract(datasets.load("pairs.tsv")[0])
        assert len(found) in (1, 2), feature


@pytest.mark.parametrize(
    ("surjection", "links"), [("bijective", 1), ("surjective", 2), ("inverseSurjective", 3)]
)
@pytest.mark.parametrize("matcher", ["matcher.Greedy", "matcher.BeamSearch"])
def test_a_surjection_limits_one_side(matcher, surjection, links):
    def side(**senses):
        words = [word for word, count in senses.items() for _ in range(count)]
        return pl.DataFrame({"headword": words}).with_columns(definition=pl.row_index())

    constraint = GREEDY["constraint"] | {"surjection": surjection}
    config = SERVER | {"matcher": {"name": matcher, "constraint": constraint}}
    for settings in (config, Choices.of(config).changes() | {"scorer": {"name": "voting"}}):
        settings["matcher"]["threshold"] = 0
        found = glosslink.link(side(oar=2, bow=1), side(oar=1, bow=3), config=settings)
        assert len(found) == links + 1


def test_a_parameter_without_effect_gets_a_warning(caplog):
    Config().updated(SERVER | {"blocking": {"name": "blocking.Automatic", "maxMatches": 5}})
    assert "maxMatches in blocking.Automatic has no effect" in caplog.text
    assert "no lens reads definitions" in caplog.text
