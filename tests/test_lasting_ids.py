"""Meanings keep their ids from one inventory to the next, and `diff` says what has changed."""

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import glosslink
from glosslink import GlosslinkError
from glosslink.cli import app
from glosslink.data import lineage

TEXTS = {
    "a": "the rise of the sea",
    "b": "a festival",
    "c": "moving water",
    "d": "trend",
    "e": "ebb",
}
FILES = ("harbour.csv", "pocket.ttl", "lakeside.xml")


def inventory(*meanings, prefix="m"):
    """Each meaning is given as letters, one for each sense. Each has a dictionary of its own."""
    rows = [
        (f"{prefix}{n}", sense, f"{prefix}-{sense}", "tide", "noun", TEXTS[sense])
        for n, senses in enumerate(meanings)
        for sense in senses
    ]
    columns = ["meaning", "dictionary", "id", "headword", "pos", "definition"]
    return pl.DataFrame(rows, columns, orient="row")


def carried(old, new):
    new = inventory(*new, prefix="x")
    ids, retired = lineage.carry(inventory(*old), new, 2)
    return dict(zip(new["dictionary"], ids, strict=True)), retired["meaning", "successor"].rows()


def test_after_a_split_the_larger_part_keeps_the_id():
    ids, retired = carried(["abc"], ["a", "bc"])
    assert ids["b"] == ids["c"] == "m0" != ids["a"]
    assert not retired


def test_a_retired_id_says_where_it_went():
    ids, retired = carried(["a", "bc", "d"], ["abc"])
    assert {*ids.values()} == {"m1"}
    assert retired == [("m0", "m1"), ("m2", None)]


def test_meanings_that_agree_in_every_word_stay_whole():
    old = inventory("ab", "ab").with_columns(id=pl.Series([*"1234"]))
    assert glosslink.diff(old, old.with_columns(id=pl.Series([*"5876"]))).is_empty()


groupings = st.dictionaries(st.sampled_from([*TEXTS]), st.integers(0, 2), min_size=1).map(
    lambda groups: [[s for s in groups if groups[s] == n] for n in sorted({*groups.values()})]
)


@settings(max_examples=8)
@given(st.lists(groupings, min_size=2, max_size=3))
def test_no_id_ever_comes_back(editions):
    previous, gone = inventory(*editions[-1]), set()
    for number, meanings in enumerate(editions * 2, 2):
        senses = inventory(*meanings)
        ids, retired = lineage.carry(previous, senses, number)
        assert ids.n_unique() == len(meanings)
        assert {*retired["meaning"]} == {*previous["meaning"]} - {*ids}
        assert {*retired["successor"].drop_nulls()} <= {*ids}
        gone |= {*retired["meaning"]}
        assert not gone & {*ids}
        previous = senses.with_columns(meaning=ids)


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_ids_outlast_new_numbers_a_new_name_and_a_rewording(folder, ending):
    before = glosslink.merge(*FILES)
    before.write(f"old.{ending}")
    reworded = pl.col("definition").str.replace("stone platform", "stone or wooden platform")
    own = pl.read_csv("harbour.csv").with_columns(reworded, id=pl.col("id").reverse())
    after = glosslink.merge({"second": own}, *FILES[1:], previous=f"old.{ending}")
    assert after.retired.is_empty()
    assert after.relations.sort(pl.all())[:, :2].n_unique() == len(before.relations)
    old, new = (dict(one.to_polars()["meaning", "headword"].rows()) for one in (before, after))
    assert old.keys() == new.keys() >= {*after.relations["left_meaning"]}
    assert glosslink.diff(before, after)["change", "headword"].rows() == [("changed", "quay")]


def test_the_command_lists_retired_ids_and_never_uses_them_again(folder):
    def merge(*arguments):
        done = CliRunner().invoke(app, ["merge", *arguments, "pocket.ttl"], catch_exceptions=False)
        return done.stderr

    def quay(name):
        return pl.read_csv(name).filter(headword="quay")["meaning"].item()

    pl.read_csv("harbour.csv").filter(pl.col("headword") != "quay").write_csv("less.csv")
    merge("harbour.csv", "-o", "1.csv")
    said = merge("harbour=less.csv", "-o", "2.csv", "--previous", "1.csv")
    assert f"{quay('1.csv')} (quay): gone" in said
    merge("harbour.csv", "-o", "3.csv", "--previous", "2.csv")
    merge("harbour=less.csv", "-o", "4.csv", "--previous", "3.csv", "--retired", "retired.csv")
    merge("harbour.csv", "-o", "5.csv", "--previous", "4.csv")
    assert quay("retired.csv") == quay("3.csv")
    assert len({*map(quay, ("1.csv", "3.csv", "5.csv"))}) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--previous gold.csv", "expected an inventory's table"),
        ("--previous old.csv -o old.csv", "uses that file already"),
        ("--previous odd.csv", "needs an id of letters"),
        ("--retired a.csv", "needs --previous"),
    ],
)
def test_bad_arguments(folder, arguments, message):
    inventory("ab").write_csv("old.csv")
    inventory("ab", prefix="> ").write_csv("odd.csv")
    error = CliRunner().invoke(app, ["merge", *FILES, *arguments.split()]).exception
    assert isinstance(error, GlosslinkError)
    assert message in str(error)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (["ab", "c"], ["c", "ab"], []),
        (["abc"], ["bcd"], [("removed", "a"), ("added", "d")]),
        (["abc"], ["ab", "c"], [("split", "c")]),
        (["ab", "c"], ["abc"], [("joined", "c")]),
        (["abc", "de"], ["ab", "cde"], [("moved", "c")]),
    ],
)
def test_diff_of_inventories_goes_by_content(old, new, expected):
    found = glosslink.diff(inventory(*old), inventory(*new, prefix="x"))
    assert found["change", "dictionary"].rows() == expected


def test_diff_shows_headwords_and_definitions(folder):
    inventory("abc", "de").write_csv("old.csv")
    inventory("ab", "cde").write_csv("new.csv")
    done = CliRunner().invoke(app, ["diff", "old.csv", "new.csv"])
    assert all(text in done.stdout for text in ("tide", TEXTS["c"], TEXTS["a"], TEXTS["d"]))
    assert "1 moved" in done.stderr
    with pytest.raises(GlosslinkError, match=r"old.csv is an inventory, and gold.csv is not"):
        glosslink.diff("gold.csv", "old.csv")
    project = glosslink.Project.create("p.glosslink", *FILES[:2])
    project.export("links.csv")
    gone = project.to_polars().filter(headword="tide")
    project.decide((*gone["left_id", "right_id"].row(0), "none"))
    texts = ["headword", "left_definition", "right_definition"]
    assert glosslink.diff("links.csv", project.to_polars())[texts].equals(gone[texts])
