import csv
import json
import re
from pathlib import Path

import polars as pl
import pyoxigraph as ox
import pytest

import glosslink
from glosslink import GlosslinkError
from glosslink.features.cleaning import clean

INVERTED = {"broader": "narrower", "narrower": "broader"}
CONSTRAINTS = ["none", "one-to-one", "b-matching", "taxonomic"]


def dictionary(*rows):
    return pl.DataFrame(rows, ["id", "headword", "pos", "definition"], orient="row")


def facts(links, swap=False):
    return {
        (
            *((link.left_id, link.right_id)[:: -1 if swap else 1]),
            INVERTED.get(link.relation, link.relation) if swap else link.relation,
            link.confidence,
            link.relation_confidence,
        )
        for link in links
    }


def test_the_examples_link_as_a_reader_would(folder):
    links = glosslink.link("harbour.csv", "pocket.ttl")
    found = {(link.left_id, link.right_id.rpartition("/")[2]): link.relation for link in links}
    assert found["bank-2", "bank-n1"] == found["crane-2", "crane-n1"] == "exact"
    assert found["net-1", "net-n1"] == "broader"
    assert not {("bank-1", "bank-n1"), ("crane-1", "crane-n1"), ("anchor-3", "anchor-n1")} & {
        *found
    }
    gaps = dict(links.unmatched().filter(side="left")["id", "reason"].rows())
    assert (gaps["bank-3"], gaps["quay-1"]) == ("no counterpart", "no shared entry")
    assert len(gaps) + len({left for left, _ in found}) == 22
    summary = links.summary
    assert (summary.shared_entries, summary.left_only_entries, summary.right_only_entries) == (
        12,
        1,
        1,
    )


@pytest.mark.parametrize("constraint", CONSTRAINTS)
@pytest.mark.parametrize("language", ["english_nuig", "estonian", "hungarian"])
def test_neither_order_nor_side_matters(mwsa, language, constraint):
    left, right = mwsa(language)
    left = pl.concat([left, left.head(60).with_columns(pl.col("id") + "-twin")])  # for ties
    links = glosslink.link(left, right, constraint=constraint)
    shuffled = [frame.sample(fraction=1, shuffle=True, seed=1) for frame in (right, left)]
    assert len(links) > 300
    assert facts(glosslink.link(*shuffled, constraint=constraint), swap=True) == facts(links)


def test_a_dictionary_links_to_itself(folder):
    links = glosslink.link("harbour.csv", "harbour.csv")
    assert len(links) == 22
    assert all(link.left_id == link.right_id and link.relation == "exact" for link in links)


def test_rdf_and_tables_give_the_same_links(mwsa, save):
    frames = mwsa("italian")
    lemon = "http://www.w3.org/ns/lemon/ontolex#"
    for name, frame in zip(("left", "right"), frames, strict=True):
        frame.write_csv(f"{name}.csv")
        lines = [
            f"[] <{lemon}canonicalForm> [ <{lemon}writtenRep> {ox.Literal(word, language='it')} ];"
            f"<http://www.lexinfo.net/ontology/2.0/lexinfo#partOfSpeech> <{lemon}{pos}>;"
            f"<{lemon}sense> <{sense}> ."
            f"<{sense}> <http://www.w3.org/2004/02/skos/core#definition> {ox.Literal(text)} ."
            for word, pos, text, sense in frame.rows()
        ]
        save(f"{name}.ttl", "\n".join(lines))
    tables = glosslink.link("left.csv", "right.csv").to_polars()
    assert len(tables) > 300
    assert glosslink.link("left.ttl", "right.ttl").to_polars().equals(tables)


def test_whole_dictionaries(whole_pair):
    links = glosslink.link(*whole_pair)
    assert (len(links.left.senses), len(links.right.senses)) == (206_978, 155_550)
    # Equal headwords give 44,913 and 275,905; spacing and hyphens add a little.
    assert 44_913 <= links.summary.shared_entries < 45_800
    assert 275_905 <= links.summary.candidate_pairs < 278_000
    bank = links.to_polars().filter(
        pl.col("left_definition").str.starts_with("sloping land"), headword="bank"
    )
    assert len(bank) and not bank["right_definition"].str.contains("money").any()


def test_a_missing_or_unknown_tag_pairs_with_any():
    left = dictionary(("n", "Run", "noun", "a race"), ("v", "run", "v. i.", "to move fast"))
    for tag, expected in [("verb", 1), ("", 2), ("xyz", 2)]:
        links = glosslink.link(left, dictionary(("r", "RUN", tag, "to move fast")))
        assert links.summary.candidate_pairs == expected
        assert [link.left_id for link in links] == ["v"]


@pytest.mark.parametrize("text", ["1.", "(x)", "a", "水の流れ", "[Obs.]", "word " * 5000])
def test_odd_definitions_are_scored(text):
    for other in (text, "plain words"):
        left, right = dictionary(("l", "w", "", text)), dictionary(("r", "w", "", other))
        (link,) = glosslink.link(left, right, threshold=0)
        assert 0 < link.confidence < 1 and 0 < link.relation_confidence <= 1


@pytest.mark.parametrize(
    ("definition", "text", "labels"),
    [
        ("10.d.β/|\\A <i>small</i> boat", "A small boat", ""),
        ("2. 4 ) (dated) a small boat", "a small boat", "(dated)"),
        ("3-Naut. A boat. [Obs.]", "A boat.", "Naut.   [Obs.]"),
        ('a [[ship|boat]]; "we took the boat"', "a boat", ""),
        ("<of water> to flow", "<of water> to flow", ""),
        ("(a boat)", "(a boat)", ""),
    ],
)
def test_cleaning(definition, text, labels):
    assert clean(pl.Series([definition])).row(0) == (text, labels)


def test_an_oversized_entry_is_refused_by_name():
    frame = dictionary(*((str(n), "set", "", f"sense {n}") for n in range(317)))
    with pytest.raises(GlosslinkError, match=r"is too large: 'set'; .* 100,000 pairs"):
        glosslink.link(frame, frame)


def test_an_entry_that_repeats_itself_is_scored_and_one_too_large_for_the_solver_is_named():
    frame = dictionary(*((str(n), "set", "", "word " * 59 + str(n)) for n in range(150)))
    assert glosslink.link(frame, frame).summary.candidate_pairs == 150**2
    frame = frame.with_columns(definition=pl.col("definition").str.slice(-8))
    with pytest.raises(GlosslinkError, match="'set' is too large to match"):
        glosslink.link(frame, frame, constraint="taxonomic", threshold=0)


def spoken(language, headword="neve", definition="fallen snow"):
    return pl.DataFrame({"headword": [headword], "definition": definition, "language": language})


@pytest.mark.parametrize("blocking", ["exact", "approximate"])
def test_headwords_of_two_languages_are_not_paired(blocking):
    with pytest.raises(GlosslinkError, match=r"different languages: it and en\..*Give two"):
        glosslink.link(spoken("it"), spoken("en", "névé"), blocking=blocking)


def test_a_merge_goes_on_without_the_pairs_that_have_no_common_language(caplog):
    found = glosslink.merge({"a": spoken("en"), "b": spoken("en-GB"), "c": spoken("it")})
    assert sorted(found.to_polars()["meaning"].value_counts()["count"]) == [1, 2]
    assert "different languages: en and it" in caplog.text


@pytest.mark.parametrize("languages", ["pt-BR pt-PT", "nb nn", "hr sr", "zh yue", "ar arz"])
def test_varieties_of_one_language_are_paired(languages):
    assert len(glosslink.link(*map(spoken, languages.split()))) == 1


def test_bilingual_dictionaries_pair_by_their_headwords_language(save):
    text = Path("pocket.ttl").read_text()
    for code in ("de", "fr"):
        save(f"{code}.ttl", re.sub(r'(definition "[^"]*")@en', rf"\1@{code}", text))
    assert "@fr" in Path("fr.ttl").read_text() and len(glosslink.link("de.ttl", "fr.ttl"))


@pytest.mark.parametrize(
    "text", ["TBA", "n/a", "--", "???", "[no definition]", "Definition needed.", "#N/A", "NULL"]
)
def test_a_placeholder_is_an_empty_definition(text):
    frame = dictionary(("1", "quay", "", text), ("2", "keel", "", "the spine of a boat"))
    assert [problem.kind for problem in glosslink.read(frame).problems] == ["empty definition"]
    assert [link.left_id for link in glosslink.link(frame, frame)] == ["2"]


@pytest.mark.parametrize(
    ("headword", "text"),
    [("sodium", "Na"), ("TBD", "to be determined"), ("nane", "None."), ("percent", "%")],
)
def test_a_definition_may_look_like_a_placeholder(headword, text):
    assert glosslink.read(dictionary(("1", headword, "", text))).senses["definition"].item() == text


def test_a_placeholder_is_no_concept():
    frame = pl.DataFrame(
        {"headword": [*"abcd"], "definition": "x", "synset": ["NA", "-", "?", "7"]}
    )
    assert glosslink.read(frame).senses["concept"].to_list() == ["", "", "", "7"]


def test_formulas_stay_text_and_ids_come_back(folder):
    frame = dictionary(("-1", "@w", "", "=SUM(A1) of cells"))
    links = glosslink.link(frame, frame)
    links.write("a.csv")
    links.write("a.jsonl")
    (row,) = csv.DictReader(Path("a.csv").read_text().splitlines())
    assert (row["headword"], row["left_definition"]) == ("'@w", "'=SUM(A1) of cells")
    assert json.loads(Path("a.jsonl").read_text())["headword"] == "@w"
    assert glosslink.evaluate("a.jsonl", predictions="a.csv").macro.f == 1


def test_a_failed_write_changes_nothing(folder, save):
    links = glosslink.link("harbour.csv", "pocket.ttl")
    save("out.csv", "earlier")
    before = set(folder.iterdir())
    with pytest.raises(GlosslinkError, match="does not exist"):
        links.write("out.csv", unmatched="missing/gaps.csv")
    assert Path("out.csv").read_text() == "earlier"
    assert set(folder.iterdir()) == before


def test_explain_agrees_with_link(folder):
    pairs = glosslink.explain("harbour.csv", "pocket.ttl", "NET").pairs
    links = glosslink.link("harbour.csv", "pocket.ttl").to_polars().filter(headword="net")
    assert pairs.select(links.columns[:-1]).equals(links.drop("right_headword"))
    total = pairs["exact", "broader", "narrower", "related", "none"].sum_horizontal()
    assert total.to_list() == pytest.approx([1, 1], abs=1e-3)
    assert "catching" in " ".join(pairs["evidence"][0])
