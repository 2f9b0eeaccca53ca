"""Released feature sets keep their values, and any scorer takes any set."""

import json
import re
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import polars as pl
import pytest
from conftest import ROOT
from test_models import QUICK

import glosslink
from glosslink import GlosslinkError, Model
from glosslink.data.candidates import Candidates
from glosslink.features import stage
from glosslink.features.meaning import english_vectors, learning
from glosslink.features.meaning.v1 import learning as learning_v1
from glosslink.features.stage import FeatureStage
from glosslink.features.table import Table, column_names
from glosslink.models.config import Config

PINNED = ROOT / "tests/stored/feature-sets.json"
RELEASED = [name for name in FeatureStage.built_in if re.fullmatch(r"\w+\.v\d", name)]
CASES = [
    *(f"{name} in English" for name in RELEASED),
    *(f"meaning.{version} in another language" for version in ("v1", "v2")),
]
EXAMPLES = ["harbour.csv", "pocket.ttl"]
WORDS = """
    a a a the the of of of to to in or or and with not without two three 12 1848 small large boat
    boats boating ship sail sailing rope knot knotted water river sea land harbour wind fish net
    heavy light upward downward able unable safe unsafe stone wood iron person place move moving
    hold holding flow Baltic café лодка 水流 e.g. esp.
"""


def invented(seed, english):
    """A dictionary of nonsense, with every kind of text that the sets read."""
    random = Random(0)  # `random()` alone is the same in every Python

    def pick(items):
        return items[int(random.random() ** 2 * len(items))]

    words = WORDS.split()
    rare = english_vectors.words()["word"].gather_every(250)
    words += (rare if english else rare.str.reverse()).to_list()

    def text(length):
        marks = [""] * 12 + [",", ",", ";", ".", " (rare)", ' "so"']
        return " ".join(pick(words) + pick(marks) for _ in range(length))

    gists = [text(3) for _ in range(400)]
    random, rows = Random(seed), []
    for number, gist in enumerate(gists):
        word = words[-1 - int((number / 400) ** 2 * 390)] + " up" * (number > 390)
        opening = pick(["", "", "1. ", "(Naut.) ", "<b>", "Bot. ", "not "])
        long = gist + text(pick([1, 3, 8, 20, 140]))
        rows.append(
            {
                "id": f"{number:03}",
                "headword": pick([word, word, word, word.title(), word.upper()]),
                "pos": ["noun", "verb", "adjective"][len(word) % 3],
                "definition": opening + pick([long, long, gist, text(6), f"See {words[-2]}."]),
                "example": pick(["", gists[-number] + text(2), text(50)]),
                "labels": pick(["", "law", "nautical; dated"]),
                "concept id": f"c{int(random.random() * 250)}",
                "parent": pick(["", "", f"{max(number - 1, 0):03}"]),
            }
        )
    relations = [(f"{n:03}", "hypernym", f"{399 - n // 2:03}") for n in range(200)]
    table = pl.DataFrame(relations, ["source", "relation", "target"], orient="row")
    return replace(glosslink.read(pl.DataFrame(rows)), relations=table)


def nonsense(language):
    left, right = (invented(seed, language == "English") for seed in (1, 2))
    pairs = left.senses.select("key", "headword", "pos", left_id="id", left_definition="definition")
    others = right.senses.select("key", right_id="id", right_definition="definition")
    pairs = pairs.join(others, "key").with_columns(entry=pl.col("key").rank("dense"))
    return Candidates(pairs.sort("left_id", "right_id"), left, right)


def fingerprint(values):
    """How many are missing, their mean size, and a mean that depends on each value's place."""
    known = np.nan_to_num(values.astype(float))
    found = np.isnan(values).sum(), np.abs(known).mean(), (known * np.cos(range(len(known)))).mean()
    return [float(f"{figure:.7g}") for figure in found]


def fingerprints(case):
    name, language = case.split(" in ")
    features = FeatureStage.model_validate({"name": name}).extract(nonsense(language))
    return {feature: fingerprint(values) for feature, values in features.items()}


@pytest.mark.parametrize("case", CASES)
def test_a_released_set_keeps_its_values(case):
    """Stored models depend on them. Give a changed set a new name, and add its values."""
    pinned, found = json.loads(PINNED.read_text())[case], fingerprints(case)
    assert found.keys() == pinned.keys()
    # Processors round matrix products differently.
    slack = {"encoder": 5e-3, "meaning": 2e-4}.get(case.partition(".")[0], 1e-6)
    for feature, figures in pinned.items():
        assert found[feature] == pytest.approx(figures, abs=slack * max(figures[1], 1)), feature


@pytest.mark.parametrize(("learn", "suffix"), [(learning_v1.learn, ""), (learning.learn, ", v2")])
def test_vectors_learned_from_whole_dictionaries_keep_their_values_and_know_synonyms(
    whole, learn, suffix
):
    learned = learn([whole.left.corpus(), whole.right.corpus()])
    rows = learned.of(pl.Series(["boat", "vessel", "sorrow", "grief"]))
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    cosines = rows @ rows.T
    assert min(cosines[0, 1], cosines[2, 3]) > 0.5 > cosines[:2, 2:].max()
    pinned = json.loads(PINNED.read_text())["learned from whole dictionaries" + suffix]
    assert cosines[np.triu_indices(4, 1)] == pytest.approx(pinned, abs=5e-3)


def test_a_text_that_a_whole_block_lacks_is_missing_there(monkeypatch):
    data = nonsense("English")
    first = data.pairs["key"].min()
    example = pl.when(key=first).then(pl.lit("a small boat")).otherwise(pl.lit(""))
    left, right = (
        replace(side, senses=side.senses.with_columns(example=example))
        for side in (data.left, data.right)
    )
    monkeypatch.setattr(stage, "BLOCK_PAIRS", 200)
    meaning = FeatureStage.model_validate({"name": "meaning.v2"})
    found = meaning.extract(Candidates(data.pairs, left, right))["english_example_shared"]
    assert np.array_equal(~np.isnan(found), data.pairs["key"] == first)


def test_a_feature_that_a_model_does_not_list_turns_no_pair():
    own = {"length": np.array([[1.0, 5.0], [3.0, 2.0]]), "cosine": np.array([0.1, 0.2])}
    more = {"new": np.array([[9.0, 0.0], [0.0, 9.0]])} | own
    table = Table.of(more, [*column_names(own), "absent"])
    assert table.order.tolist() == [-1, 1]
    assert table.columns[:2].tolist() == [[3, 5], [1, 2]] and np.isnan(table.columns[3]).all()


def test_the_papers_scorers_take_a_set(folder):
    scorer = {"name": "voting", "features": [{"name": "wording.v1"}]}
    assert len(glosslink.link(*EXAMPLES, config={"scorer": scorer}, threshold=0)) > 30
    scorer = {"name": "svm", "features": [{"name": "meaning.v2"}]}
    model = glosslink.train([*EXAMPLES, "gold.csv"], config={"scorer": scorer})
    assert glosslink.evaluate([*EXAMPLES, "gold.csv"], model=model).macro.f > 0.8


class SameTopic(FeatureStage):
    name: str = "same topic"

    def columns(self):
        return {"topic"}

    def extract(self, candidates):
        left, right = candidates.column("topic")
        return {"is the same?": np.where(left == "", np.nan, left == right)}


def test_trees_take_a_users_stage_with_missing_values(folder):
    for side in "ab":
        rows = [
            (f"{w}-{n}", f"word{w}s", f"{side} {n * w}", "xy "[n])
            for w in range(1, 60)
            for n in range(3)
        ]
        pl.DataFrame(rows, ["id", "headword", "definition", "topic"], orient="row").write_csv(
            f"{side}.csv"
        )
    gold = [f"{w}-{n},{w}-{n},exact" for w in range(1, 30) for n in range(2)]
    Path("gold.csv").write_text("\n".join(["left_id,right_id,relation", *gold]))
    config = {"scorer": QUICK["scorer"] | {"features": [SameTopic()]}}
    links = glosslink.link(
        "a.csv", "b.csv", model=glosslink.train(["a.csv", "b.csv", "gold.csv"], config=config)
    )
    assert len(links) == 2 * 59 and all(link.left_id == link.right_id for link in links)


def test_a_model_lists_its_sets_and_best_only_has_one_more():
    standard, best = (
        [s.name for s in Model.load(n).config.scorer.features] for n in ("standard", "best")
    )
    assert best[:-1] == standard and set(best) <= set(RELEASED)


def test_two_versions_of_one_set_are_refused():
    with pytest.raises(GlosslinkError, match=r"both encoder\.v1 and encoder\.v2"):
        Config().updated({"scorer": {"features": [{"name": "encoder.v1"}, {"name": "encoder.v2"}]}})


def test_learned_vectors_do_not_depend_on_the_order_of_the_senses():
    corpora = [invented(seed, english=True).corpus() for seed in (1, 2)]
    backwards = [corpus.reverse() for corpus in reversed(corpora)]
    assert np.array_equal(learning.learn(corpora).rows, learning.learn(backwards).rows)
