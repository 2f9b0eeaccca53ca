"""Merging dictionaries into an inventory of meanings."""

import json
from pathlib import Path

import polars as pl
import pytest
from lxml import etree, html
from typer.testing import CliRunner

import glosslink
from glosslink import GlosslinkError
from glosslink.cli import app
from glosslink.features.meaning import learning
from glosslink.pipeline.inventory import grouping, pairwise

FILES = ("harbour.csv", "pocket.ttl", "lakeside.xml")
TIDE = "the regular rise and fall of the sea"
FEAST = "a season or festival in the church year"


def dictionary(*definitions, headword="tide"):
    ids = [str(number) for number in range(1, len(definitions) + 1)]
    return pl.DataFrame({"id": ids, "headword": headword, "definition": definitions})


def decided(name, *rows):
    Path(name).write_text("\n".join(["left_id,right_id,relation,status", *rows, ""]))
    return name


def meanings(inventory):
    senses = inventory.to_polars().group_by("meaning")
    return {" ".join(sorted(own["dictionary"] + own["id"])) for _, own in senses}


@pytest.fixture
def three(folder):
    return dict.fromkeys("abc", dictionary(TIDE, FEAST))


def test_every_sense_appears_once_whatever_the_order(folder):
    found = glosslink.merge(*FILES)
    table = found.to_polars()
    assert table.equals(glosslink.merge(list(FILES[::-1])).to_polars())
    assert len(table) == sum(len(glosslink.read(file).senses) for file in FILES)
    assert not table["dictionary", "id"].is_duplicated().any()
    shore = table.filter(pl.col("meaning") == table.filter(id="riverside-1")["meaning"][0])
    assert shore.filter(dictionary="harbour")["id"].to_list() == ["bank-1"]
    assert shore.filter(dictionary="lakeside")["id"].to_list() == ["bank-1", "riverside-1"]
    assert table.filter(id="quay-1")["confidence"].to_list() == [None]


def test_ids_outlast_changes_to_other_entries(folder):
    before = glosslink.merge(*FILES).to_polars().filter(headword="crane")
    harbour = pl.read_csv("harbour.csv").filter(pl.col("headword") != "anchor").reverse()
    after = glosslink.merge({"harbour": harbour}, *FILES[1:]).to_polars().filter(headword="crane")
    assert before.drop("confidence").equals(after.drop("confidence"))


@pytest.mark.parametrize(
    ("exact", "expected"),
    [((0.9, 0.8, 0.2), [0, 0, 0]), ((0.9, 0.6, 0.0), [0, 0, 2]), ((0.3, 0.3, 0.3), [0, 1, 2])],
)
def test_groups_follow_probabilities_and_not_chains(exact, expected):
    senses = pl.DataFrame({"dictionary": [*"abc"], "key": "tide", "language": ""})
    senses = senses.with_columns(aliases=pl.lit([], pl.List(pl.String))).with_row_index("unit")
    ends = pl.DataFrame({"one": [0, 1, 0], "other": [1, 2, 2]}).cast(pl.UInt32)
    pairs = ends.with_columns(
        exact=pl.Series(exact), relation=pl.lit("exact"), standing=0, barred=False
    )
    alone = pl.DataFrame(schema={"sense": pl.UInt32, "dictionary": pl.String})
    assert grouping.groups(senses, pairs, alone).to_list() == expected


def test_vectors_are_learned_once(three, monkeypatch):
    lessons = []
    monkeypatch.setattr(pairwise, "MIN_DEFINITIONS", 1)
    monkeypatch.setattr(learning, "learn", lambda corpora: lessons.append(sum(map(len, corpora))))
    assert meanings(glosslink.merge(three)) == {"a1 b1 c1", "a2 b2 c2"}
    assert lessons == [6]


def test_a_dictionarys_senses_stay_apart_even_against_decisions(three):
    known = [
        decided("a-b.csv", "1,1,exact"),
        decided("b-c.csv", "1,1,exact"),
        decided("c-a.csv", "1,2,exact"),
    ]
    found = glosslink.merge(three, known=known)
    assert not found.to_polars()["meaning", "dictionary"].is_duplicated().any()
    assert found.conflicts["reason", "status"].row(0) == ("kept apart by a dictionary", "reviewed")


@pytest.mark.parametrize("row", ["1,1,none", "1,,none", "1,1,related"])
def test_a_decision_keeps_senses_apart_against_a_third_dictionary(three, row):
    found = glosslink.merge(three, known=decided("c-a.csv", row))
    assert not any("a1" in meaning and "c1" in meaning for meaning in meanings(found))
    assert found.conflicts["reason"].to_list() == ["kept apart by a decision"]


@pytest.mark.parametrize(("status", "together"), [("reviewed", False), ("bulk", True)])
def test_decisions_that_disagree_are_listed(three, status, together):
    known = [decided("a-b.csv", "1,1,exact,reviewed"), decided("b-a.csv", f"1,1,none,{status}")]
    found = glosslink.merge(three, known=known)
    assert any("a1 b1" in meaning for meaning in meanings(found)) == together
    listed = found.conflicts.filter(reason="decisions disagree")
    assert {*listed["source", "relation"].rows()} == {("a-b.csv", "exact"), ("b-a.csv", "none")}


def test_the_hierarchy_has_no_cycles(three):
    known = [decided(f"{pair}.csv", "1,1,broader") for pair in ("a-b", "b-c", "c-a")]
    found = glosslink.merge(three, known=known)
    assert found.relations["relation"].to_list() == ["broader"] * 2
    assert found.conflicts["reason"].to_list() == ["cycle"]


def test_known_files_find_their_dictionaries(three):
    with pytest.raises(GlosslinkError, match="put its dictionaries in its name"):
        glosslink.merge(three, known=decided("links.csv", "1,2,exact"))
    with pytest.raises(GlosslinkError, match="not those of any two"):
        glosslink.merge(three, known=decided("links.csv", "7,8,exact"))
    narrower = "<http://www.w3.org/2004/02/skos/core#narrowMatch>"
    Path("old.nt").write_text(f"<urn:glosslink:left:c#1> {narrower} <urn:glosslink:right:a#2> .\n")
    found = glosslink.merge(three, known="old.nt")
    ids = {name + id: meaning for meaning, name, id in found.to_polars()[:, :3].rows()}
    assert found.relations.rows() == [(ids["c1"], ids["a2"], "broader", 1.0, "reviewed")]


def test_concepts_that_share_an_alias_stay_apart(folder):
    known = decided("harbour-items.csv", "bank-1,Q900000001,exact", "bank-1,Q900000002,exact")
    found = glosslink.merge("harbour.csv", "items.json", known=known)
    assert found.to_polars().filter(dictionary="items")["meaning"].is_unique().all()
    assert found.conflicts["reason"][0] == "kept apart by a dictionary"


def test_a_file_of_many_languages_is_read_in_the_others(folder):
    text = "das Steigen und Fallen des Meeres"
    item = {"type": "item", "id": "Q1", "labels": {"de": {"value": "Tide"}}}
    Path("q.json").write_text(json.dumps(item | {"descriptions": {"de": {"value": text}}}))
    own = dictionary(text, headword="Tide").with_columns(language=pl.lit("de"))
    assert meanings(glosslink.merge({"a": own}, "q.json")) == {"a1 qQ1"}


def test_a_project_binds(folder):
    project = glosslink.Project.create("p.glosslink", "pocket.ttl", "harbour.csv")
    left, right = project.to_polars().filter(right_id="tide-1")["left_id", "right_id"].row(0)
    project.decide((left, right, "none"))
    table = glosslink.merge(*FILES, known=["p.glosslink"]).to_polars()
    assert table.filter(headword="tide")["meaning"].n_unique() == 2


def test_dictionaries_that_share_nothing(three, caplog):
    apart = {"d": dictionary("a stone platform", headword="quay")}
    assert "d1" in meanings(glosslink.merge(three, apart, blocking="exact"))
    assert "a and d have no shared headwords" in caplog.text
    with pytest.raises(GlosslinkError, match="no shared headwords"):
        glosslink.merge({"a": three["a"]}, apart, blocking="exact")


def test_senses_of_different_headwords_meet_by_meaning(three):
    flood = {"d": dictionary(TIDE, headword="tidal flow")}
    assert "a1 b1 c1 d1" in meanings(glosslink.merge(three, flood, blocking="meaning"))


def test_gaps_are_ranked(three):
    more = pl.concat(
        [three["b"], dictionary("a stone platform", headword="quay").with_columns(id=pl.lit("3"))]
    )
    gaps = glosslink.merge(three | {"a": dictionary(TIDE), "b": more}).gaps("a")
    assert gaps["definition", "dictionaries", "has_headword"].rows() == [
        (FEAST, 2, True),
        ("a stone platform", 1, False),
    ]


@pytest.mark.parametrize("ending", ["ttl", "dmlex.json", "dmlex.xml"])
def test_a_merged_dictionary_reads_back(three, ending):
    odd = 'a "flood" of \\ things & more'
    found = glosslink.merge(three | {"a": dictionary(TIDE, odd, odd)}, lang="en")
    found.write(f"merged.{ending}")
    merged = glosslink.read(f"merged.{ending}")
    assert sorted(merged.senses["definition"]) == sorted([TIDE, FEAST, odd, odd])
    assert (merged.languages, list(merged.problems)) == (["en"], [])


def test_dmlex_names_its_sources_and_keeps_the_schemas_rules(folder):
    found = glosslink.merge(*FILES, {"copy": pl.read_csv("harbour.csv")})
    found.write("merged.dmlex.xml")
    found.write("merged.dmlex.json")
    root = etree.parse("merged.dmlex.xml")

    def values(path):
        return root.xpath(path, namespaces={"d": root.getroot().nsmap[None]})

    assert len(ids := values("//@id")) == len({*ids})
    assert set() < {*values("//@ref")} <= {*ids}
    assert "copy + harbour" in values("//@definitionType")
    assert {*values("//@definitionType")} == {*values("//d:definitionTypeTag/@tag")}
    assert {*values("//d:relation/@type")} <= {*values("//d:relationType/@type")}
    entries = json.loads(Path("merged.dmlex.json").read_text("utf-8"))["entries"]
    assert len({(e["headword"], e["homographNumber"]) for e in entries}) == len(values("//d:entry"))


def test_a_dictionary_has_one_iri(three):
    for name, table in three.items():
        table.with_columns(id=pl.col("id") + " /x").write_csv(f"{name}.csv")
    for base, start in (
        (None, "urn:glosslink:"),
        ("https://example.org/id", "https://example.org/id/"),
    ):
        glosslink.link("a.csv", "b.csv").write("ab.nt", base_iri=base)
        glosslink.link("b.csv", "c.csv").write("bc.nt", base_iri=base)
        glosslink.merge("a.csv", "b.csv").write("merged.ttl", base_iri=base)
        for file in ("ab.nt", "bc.nt", "merged.ttl"):
            assert f"<{start}b#1%20%2Fx>" in Path(file).read_text()
        again = glosslink.link("a.csv", "b.csv", known="ab.nt").to_polars()
        assert again["status"].to_list() == ["reviewed"] * 2
    glosslink.link("a.csv", "b.csv").write("ab.sssom.tsv")
    assert "\tb:1%20%2Fx\t" in Path("ab.sssom.tsv").read_text()
    assert glosslink.Links.read("ab.sssom.tsv") == glosslink.link("a.csv", "b.csv")
    glosslink.link("a.csv", "a.csv").write("aa.nt")
    assert "<urn:glosslink:right:a#" in Path("aa.nt").read_text()


def test_the_command_and_its_report(folder):
    dictionary(f"{TIDE} &lt;script&gt;").write_csv("own.csv")
    arguments = ["merge", *FILES, "meaning=own.csv", "-o", "all.xlsx", "--gaps", "own"]
    assert "there are harbour" in str(CliRunner().invoke(app, arguments).exception)
    done = CliRunner().invoke(app, [*arguments[:-1], "harbour.csv"])
    assert "A landing place for cargo." in done.stdout
    matrix = pl.read_excel("all.xlsx", sheet_name="matrix").filter(headword="tide")
    assert matrix[:, 3:].null_count().row(0) == (0, 1, 0, 0)
    glosslink.write_report("all.xlsx", "report.html")
    page = html.parse("report.html")
    assert "tide" in page.xpath("//summary/b/text()")
    assert page.xpath("//tr[th='harbour' and td]/td/text()")[0] == "22"
    assert not page.xpath("//script")


def test_any_table_of_an_inventory_gives_one_report(folder):
    found, bodies = glosslink.merge(*FILES), set()
    for name in ("all.csv", "all.jsonl", "all.parquet"):
        found.write(name)
    for source in ("all.csv", "all.jsonl", "all.parquet", found):
        glosslink.write_report(source, "report.html")
        bodies.add(Path("report.html").read_text("utf-8").partition("</h1>")[2])
    assert len(bodies) == 1
    found.write("all.ttl")
    with pytest.raises(GlosslinkError, match="it is a merged dictionary"):
        glosslink.write_report("all.ttl", "report.html")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (FILES[:1], "two or more"),
        ([*FILES, "harbour.csv"], "go by the name 'harbour'"),
        ([*FILES, "-o", "harbour.csv"], "uses that file already"),
        ([*FILES, "-o", "out.rdf"], "must end in"),
        ([*FILES, "--base-iri", "no iri"], "not a base IRI"),
    ],
)
def test_bad_arguments(folder, arguments, message):
    error = CliRunner().invoke(app, ["merge", *arguments]).exception
    assert isinstance(error, GlosslinkError)
    assert message in str(error)
