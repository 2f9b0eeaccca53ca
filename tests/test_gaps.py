"""What a dictionary lacks, and what could not be compared with it."""

import polars as pl
import pytest
from conftest import ROOT

import glosslink
from glosslink.pipeline import gaps

TIDE = "the regular rise and fall of the sea"
FEAST = "a season or festival in the church year"


def dictionary(*senses):
    table = pl.DataFrame(senses, ["headword", "definition"], orient="row")
    return table.with_columns(id=pl.format("s{}", pl.row_index() + 1))


def states(table):
    return {
        word: (state, reason) for word, state, reason in table["headword", "state", "reason"].rows()
    }


def test_senses_in_another_language_are_not_absent(caplog):
    german = pl.read_csv(ROOT / "benchmarks/learner-german.csv")
    english = pl.read_csv(ROOT / "recipes/dictionaries/learner.csv").join(german, "id", "semi")
    english = english["id", "headword", "definition"]
    german = english.update(german, on="id").extend(
        dictionary(("quux", "ein Wort"))[english.columns]
    )
    found = glosslink.merge({"mine": english, "copy": english, "german": german}).gaps("mine")
    assert "german and mine define their headwords in different languages" in caplog.text
    assert "copy and mine define" not in caplog.text
    alone = glosslink.link(english, german).unmatched().filter(side="right")
    for table, confidence in ((found, "confidence"), (alone, "gap_confidence")):
        assert table.drop_nulls(confidence)["headword"].to_list() == ["quux"]
        assert ("could not be compared", "other language") in states(table).values()


def test_a_dictionary_without_definitions_still_shows_missing_headwords(caplog):
    mine, words = dictionary(("tide", TIDE)), dictionary(("tide", ""), ("quay", ""))
    for more in ({}, {"copy": mine}):
        found = glosslink.merge({"mine": mine, "words": words} | more, blocking="exact").gaps(
            "mine"
        )
        assert states(found) == {
            "quay": ("absent", "no definition"),
            "tide": ("could not be compared", "no definition"),
        }
        assert found["has_headword"].to_list() == [False, True]
    assert "no sense in words has a definition" in caplog.text


def test_a_bare_word_is_not_absent_where_its_headword_is():
    mine, words = dictionary(("tide", TIDE)), dictionary(("tide", ""), ("quay", ""))
    found = glosslink.merge({"mine": mine, "words": words}, threshold=1).gaps("mine")
    assert states(found) == {
        "quay": ("absent", "no counterpart"),
        "tide": ("could not be compared", "no definition"),
    }


def test_an_undefined_sense_of_ones_own_may_be_the_missing_one():
    mine = dictionary(("tide", TIDE), ("tide", ""))
    other = dictionary(("tide", TIDE), ("tide", FEAST))
    expected = {"tide": ("could not be compared", "no definition")}
    assert states(glosslink.merge({"mine": mine, "other": other}).gaps("mine")) == expected
    assert states(glosslink.link(mine, other).unmatched().filter(side="right")) == expected


def test_a_linked_meaning_is_no_gap_and_a_rejected_one_is_sure():
    both = {"mine": dictionary(("tide", TIDE)), "other": dictionary(("tide", FEAST))}
    for relation, expected in (("broader", ("linked", None)), ("none", ("absent", 1))):
        known = pl.DataFrame({"left_id": "s1", "right_id": "x", "relation": relation})
        both["other"] = both["other"].with_columns(id=pl.lit("x"))
        found = glosslink.merge(both, known=known).gaps("mine")
        assert found["state", "confidence"].rows() == [expected]


def test_each_rival_lowers_the_confidence_once():
    rows = [("one", "a", 0.2), ("twice", "a", 0.2), ("twice", "a", 0.1)]
    rows += [("two", "a", 0.2), ("two", "b", 0.1)]
    pairs = pl.DataFrame(rows, ["subject", "rival", "confidence"], orient="row")
    found = dict(gaps.confidence(pairs).rows())
    assert 0 < found["two"] < found["one"] == found["twice"] < 1


def test_a_headword_counts_in_any_spelling(shared):
    found = glosslink.merge(sorted((shared / "cases/gap-spelling").glob("*.csv"))).gaps("e")
    assert found["definition", "has_headword"].rows() == [("a drug", True)]


def test_a_decision_that_is_cut_stays_as_a_relation(shared):
    case = shared / "cases/cut-decision"
    found = glosslink.merge(case / "a.csv", case / "b.csv", known=case / "two.csv")
    meanings = dict(found.to_polars()["id", "meaning"].rows())
    ((*ends, relation, _, status),) = found.relations.rows()
    assert {*ends} == {meanings["b1"], meanings["b2"]}
    assert (relation, status) == ("related", "reviewed")


@pytest.mark.parametrize("side", ["left", "right"])
def test_unmatched_senses_and_gaps_agree(folder, side):
    files = ["harbour.csv", "pocket.ttl"][:: 1 if side == "right" else -1]
    alone = glosslink.link("harbour.csv", "pocket.ttl").unmatched().filter(side=side)
    found = glosslink.merge(files).gaps(files[0]).filter(state="absent")
    assert len(found) > 1
    expected = dict(alone["definition", "gap_confidence"].rows())
    assert dict(found["definition", "confidence"].rows()) == pytest.approx(expected, abs=1e-3)
