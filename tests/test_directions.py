"""Files of links whose rows run both ways, or contradict each other."""

import polars as pl
import pytest

import glosslink
from glosslink import GlosslinkError

WORDS = {"creel": "a basket for fish", "gaff": "a hook for fish", "weir": "a fence for fish"}


def dictionary(*ids):
    return pl.DataFrame({"id": ids, "headword": [*WORDS], "definition": [*WORDS.values()]})


def links(*rows):
    return pl.DataFrame([*rows], ["left_id", "right_id", "relation"], orient="row")


LEFT, RIGHT = dictionary("a:1", "a:2", "a:3"), dictionary("b:1", "b:2", "b:3")
FORWARDS = [("a:1", "b:1", "exact"), ("a:2", "b:3", "broader")]
MIXED = links(FORWARDS[0], ("b:3", "a:2", "narrower"))


def decided(left, right, known):
    found = glosslink.link(left, right, known=known).to_polars().filter(status="reviewed")
    return sorted(found["left_id", "right_id", "relation"].rows())


def test_a_row_from_the_other_side_is_turned_round(caplog):
    assert decided(LEFT, RIGHT, MIXED) == FORWARDS
    assert "1 row(s) have the right sense first" in caplog.text
    found = glosslink.link(LEFT, RIGHT, known=links(("b:2", None, "none"), FORWARDS[0]))
    assert "b:2" not in found.to_polars()["right_id"]
    with pytest.raises(GlosslinkError, match="the other way round"):
        decided(RIGHT, LEFT, links(*FORWARDS))
    with pytest.raises(GlosslinkError, match="contradicts"):
        decided(LEFT, RIGHT, links(FORWARDS[1], ("b:3", "a:2", "broader")))


def test_a_row_is_not_turned_for_an_id_that_is_merely_gone():
    known = links(("1", "1", "exact"), ("4", "2", "exact"), ("4", None, "none"))
    assert decided(dictionary(*"123"), dictionary(*"124"), known[:2]) == [("1", "1", "exact")]
    found = glosslink.link(dictionary(*"123"), dictionary(*"124"), known=known[::2])
    assert "4" in found.to_polars()["right_id"]


def test_merge_takes_rows_in_either_direction():
    for known in (MIXED, links(*FORWARDS)):
        inventory = glosslink.merge({"a": LEFT, "b": RIGHT}, known=known)
        meanings = dict(inventory.to_polars()["id", "meaning"].rows())
        relations = inventory.relations.filter(status="reviewed")[:, :3].rows()
        assert relations == [(meanings["a:2"], meanings["b:3"], "broader")]


@pytest.mark.parametrize("dictionaries", [[], [LEFT, RIGHT]])
def test_evaluate_takes_rows_in_either_direction(dictionaries):
    both = pl.concat([MIXED, links(*FORWARDS)])
    for gold, found in ((MIXED, links(*FORWARDS)), (links(*FORWARDS), MIXED), (both, both)):
        scores = glosslink.evaluate([*dictionaries, gold], predictions=found).macro
        assert (scores.f, scores.accuracy) == (1, 1)


@pytest.mark.parametrize("dictionaries", [[], [LEFT, RIGHT]])
def test_evaluate_leaves_out_rows_that_contradict_each_other(dictionaries, caplog):
    sound = [("a:1", "b:1", "exact"), ("a:3", "b:3", "exact")]
    disputed = links(*sound, ("a:2", "b:2", "exact"), ("a:2", "b:2", "related"))
    for gold, found in ((disputed, disputed[:3]), (links(*sound), disputed)):
        caplog.clear()
        assert glosslink.evaluate([*dictionaries, gold], predictions=found).macro.f == 1
        assert "2 rows contradict each other, and are left out" in caplog.text


def test_a_decision_that_is_cut_stays_as_a_relation():
    right = RIGHT.with_columns(headword=pl.lit("creel"))
    known = links(("a:1", "b:1", "exact"), ("a:1", "b:2", "exact"))
    inventory = glosslink.merge({"a": LEFT, "b": right}, known=known)
    meanings = inventory.to_polars().filter(pl.col("id").is_in(["b:1", "b:2"]))["meaning"]
    (row,) = inventory.relations.filter(status="reviewed")[:, :3].rows()
    assert {*row} == {*meanings, "related"}


@pytest.mark.parametrize(
    ("own", "variant", "other", "has"),
    [
        ("fish trap", "", "Fish-trap", True),
        ("weir", "fishtrap", "fish trap", True),
        ("fish trap (gear)", "", "fish trap", True),
        ("fish trap", "", "fish tap", False),
    ],
)
def test_a_gap_has_its_headword_in_any_spelling(own, variant, other, has):
    def senses(word, variant, id):
        words = {"id": [id, "shared"], "headword": [word, "creel"], "variants": [variant, ""]}
        return pl.DataFrame(words | {"definition": [f"sense {id}", "a basket"]})

    both = {"a": senses(own, variant, "one"), "b": senses(other, "", "two")}
    known = links(("one", "two", "none"))
    gaps = glosslink.merge(both, known=known).gaps("a").filter(headword=other)
    assert gaps["has_headword"].to_list() == [has]
