"""The shipped models on real dictionaries of each kind.

They were trained on these labels, so the floors guard against a fault in the code or in a
retraining. They say nothing of new dictionaries: benchmarks/held_out.py does.
"""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest
from conftest import require
from held_out import first_senses
from quality import FIGURES

import glosslink
from glosslink import Model
from glosslink.data.candidates import IDS, Candidates
from glosslink.learning import datasets
from glosslink.pipeline.run import run

# The least F of links, with `standard` and with `best`.
FLOORS = {
    "general": ("wordnet-gcide", 0.85, 0.85),
    "selective": ("fr_littre-fr_wiktionary", 0.74, 0.76),
    "coarse": ("propbank-wordnet", 0.83, 0.83),
    "another language": ("italwordnet-it_wiktionary", 0.8, 0.82),
    "specialist": ("foldoc-wordnet", 0.75, 0.78),
}
ENTRIES = 250  # of each pair, which keeps the encoder's work short


@pytest.fixture(scope="module")
def dictionaries(shared, tmp_path_factory):
    for name in ("gcide", "foldoc", "jargon"):
        require(Path(f"/usr/share/dictd/{name}.index"), f"install dict-{name}")
    folder = tmp_path_factory.mktemp("dictionaries")
    subprocess.run([sys.executable, shared / "whole/make.py", folder], check=True)
    return folder


def some_entries(data):
    pairs = data.pairs.drop_nulls("label")
    entries = pairs["entry"].unique().sort()
    chosen = entries.gather_every(max(len(entries) // ENTRIES, 1)).implode()
    return Candidates(pairs.filter(pl.col("entry").is_in(chosen)), data.left, data.right)


def figures(data, model):
    return run(data, Model.load(model)).pairs.select(**FIGURES).row(0, named=True)


@pytest.mark.parametrize("kind", FLOORS)
def test_each_kind_of_pair_keeps_its_quality(shared, dictionaries, kind):
    name, *floors = FLOORS[kind]
    files = [dictionaries / f"{side}.csv" for side in name.split("-")]
    data = some_entries(*datasets.load([*files, shared / f"whole/labels/{name}.csv"]))
    for model, floor in zip(("standard", "best"), floors, strict=True):
        found = figures(data, model)
        assert found["f"] >= floor, model
        assert found["confidence"] <= found["precision"] + 0.1
        assert found["relations"] >= found["always_exact"] - 0.03
        assert kind != "coarse" or found["broader"] >= 0.7


def test_first_senses_are_not_taken_for_coarse_ones(whole):
    labelled = Candidates(whole.pairs.drop_nulls("label"), whole.left, whole.right)
    found = figures(first_senses(labelled, 1), "standard")
    assert found["f"] >= 0.73 and found["confidence"] <= found["precision"] + 0.1


@pytest.mark.parametrize("senses", [149, 2000, 15_000, 50_000])
def test_one_sense_more_changes_few_links(dictionaries, senses):
    sides = []
    for name in ("wordnet", "gcide"):
        lexicon = glosslink.read(dictionaries / f"{name}.csv")
        sides.append((lexicon, lexicon.senses.filter(pl.col("key") > "b").sort("key", "id")))
    before, after = (
        {
            *glosslink.link(*(replace(it, senses=rows.head(n)) for it, rows in sides))
            .to_polars()[IDS]
            .rows()
        }
        for n in (senses, senses + 1)
    )
    assert len(before - after) + max(len(after - before) - 2, 0) < 0.01 * len(before)
