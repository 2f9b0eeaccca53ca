"""Linking synsets to Wikidata items and to other synsets, and the pages on graphs and matching."""

import polars as pl
import pytest

import glosslink
from glosslink import GlosslinkError
from glosslink.data.lexicon import Lexicon

FILES = "lakeside.xml", "items.json"
LINKS = {
    ("shore", "Q900000001"),
    ("lender", "Q900000002"),
    ("incline", "Q900000003"),
    ("firm", "Q900000004"),
}


def ids(links):
    return links.to_polars()["left_id", "right_id"].rows()


def synsets(*rows):
    """From each synset's id, lemmas and definition."""
    senses = [
        (f"{own}.{word}", word, text, own) for own, words, text in rows for word in words.split()
    ]
    records = pl.DataFrame(senses, ["id", "headword", "definition", "concept"], orient="row")
    return Lexicon.of("test", "test", records.with_columns(place="id"))


@pytest.mark.parametrize("options", ["", "--config pagerank"])
def test_synsets_link_to_items_once_each(cli, options):
    cli(f"link lakeside.xml items.json --level concept -o a.csv --unmatched b.csv {options}")
    assert sorted(pl.read_csv("a.csv")["left_id", "right_id"].rows()) == sorted(LINKS)
    assert pl.read_csv("b.csv")["id"].to_list() == ["Q900000005"]


def test_either_side_gives_the_same_links(folder):
    one, other = (glosslink.link(*files, level="concept") for files in (FILES, FILES[::-1]))
    assert {(link.left_id, link.right_id, link.confidence) for link in one} == {
        (link.right_id, link.left_id, link.confidence) for link in other
    }


def test_only_concepts_that_share_a_lemma_are_compared_and_each_pair_once():
    left = synsets(("a", "bank shore coast", "land by water"), ("b", "bank", "a lender"))
    right = synsets(("x", "shore coast", "land beside water"), ("y", "bank", "a money lender"))
    pairs = glosslink.link(left, right, level="concept").to_polars(with_none=True)
    assert sorted(pairs["left_id", "right_id"].rows()) == [("a", "x"), ("a", "y"), ("b", "y")]


def test_the_constraint_holds_across_a_concepts_lemmas():
    left = synsets(("a", "shore coast", "the land along the edge of the sea"))
    right = synsets(
        ("x", "shore", "a prop that holds up the side of a wall"),
        ("y", "coast", "the land along the edge of the sea"),
    )
    settings = {"constraint": "one-to-one", "threshold": 0.01}
    assert len(glosslink.link(left, right, **settings)) == 2
    assert ids(glosslink.link(left, right, level="concept", **settings)) == [("a", "y")]


def test_known_pairs_and_candidates_name_concepts(save):
    save("known.csv", "left_id,right_id,relation\nshore,Q900000001,none\n")
    found = glosslink.link(*FILES, level="concept", known="known.csv")
    assert set(ids(found)) & LINKS == LINKS - {("shore", "Q900000001")}
    save("listed.csv", "left_id,right_id\nshore,Q900000001\n")
    found = glosslink.link(*FILES, level="concept", candidates="listed.csv")
    assert found.to_polars(with_none=True)["left_id", "right_id"].rows() == [
        ("shore", "Q900000001")
    ]


def test_a_sense_without_a_concept_stands_for_one_but_some_side_needs_concepts(folder):
    plain = pl.DataFrame({"id": ["1"], "headword": ["riverside"], "definition": ["a river's edge"]})
    assert ids(glosslink.link("lakeside.xml", plain, level="concept", threshold=0)) == [
        ("shore", "1")
    ]
    with pytest.raises(GlosslinkError, match="has concepts"):
        glosslink.link(plain, plain, level="concept")
