import json
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import glosslink
from glosslink import GlosslinkError, Model
from glosslink.models.model import SHIPPED

QUICK = {"scorer": {"first_trees": 30, "second_trees": 40, "relation_trees": 10}}


def test_the_shipped_models_are_small():
    assert 0 < sum(file.stat().st_size for file in SHIPPED.glob("*/*")) < 10e6


def test_a_model_carries_its_configuration(folder):
    config = QUICK | {"matcher": {"constraint": "one-to-one", "threshold": 0.05}}
    model = glosslink.train(["harbour.csv", "pocket.ttl", "gold.csv"], config=config)
    model.save("mine")
    model.save("mine")
    links = glosslink.link("harbour.csv", "pocket.ttl", model="mine")
    assert list(links) == list(glosslink.link("harbour.csv", "pocket.ttl", model=model))
    assert links.summary.threshold == 0.05
    assert 0 < len(links) == links.to_polars()["left_id"].n_unique()


@pytest.mark.parametrize("stored", sorted(Path(__file__).parent.glob("stored/format-*")))
def test_a_stored_model_scores_as_it_did_when_saved(folder, stored):
    links = glosslink.link("harbour.csv", "pocket.ttl", model=stored / "model", threshold=0)
    assert_frame_equal(links.to_polars()[:, :5], pl.read_csv(stored / "links.csv"), abs_tol=1e-3)


def test_a_model_learns_what_carries_over_to_another_language(shared):
    model = glosslink.train(shared / "mwsa/train/italian.tsv", config=QUICK)
    assert glosslink.evaluate(shared / "mwsa/train/spanish.tsv", model=model).macro.f > 0.7


def test_training_needs_both_kinds_of_pair(save):
    with pytest.raises(GlosslinkError, match="both linked and unlinked"):
        glosslink.train(save("a.tsv", "w\tnoun\tone\ttwo\tnone\n"))


def test_saving_never_deletes_other_files(folder):
    for target in (folder, "gold.csv"):
        with pytest.raises(GlosslinkError, match="more than a model"):
            Model.load().save(target)


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("link.txt", lambda text: text[:5000], "damaged: link.txt"),
        ("model.json", lambda text: text[:50], "damaged"),
        ("model.json", lambda _: "[]", "damaged"),
        ("model.json", lambda text: json.dumps(json.loads(text) | {"format": 9}), "format 9"),
    ],
)
def test_a_damaged_model_is_refused(folder, file, damage, message):
    Model.load().save("copy")
    path = Path("copy", file)
    path.write_text(damage(path.read_text()))
    with pytest.raises(GlosslinkError, match=message):
        Model.load("copy")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("[matcher]\ntreshold = 0.5", "unknown setting 'matcher.treshold'"),
        ("colour = 1", "unknown setting 'colour'"),
        ("[matcher]\nthreshold = 2", "matcher.threshold"),
        ("[matcher]\nleft_bounds = [2, 1]", "lower <= upper"),
        ("[scorer]\nleaves = 3", "in training only"),
        ("[matcher\n", "line 1"),
    ],
)
def test_bad_settings_are_named(save, settings, message):
    with pytest.raises(GlosslinkError, match=f"^a.toml.*{message}"):
        glosslink.link("harbour.csv", "pocket.ttl", config=save("a.toml", settings))


def test_an_explicit_model_comes_before_the_one_in_the_settings():
    assert Model.load("standard", {"model": "absent"}).source == "standard"
    with pytest.raises(GlosslinkError, match="absent is no glosslink model"):
        Model.load(config={"model": "absent"})
