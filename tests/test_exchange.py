"""Links out and in. Direction is tested against text written out here, never by a round trip."""

import json
import subprocess
import sys
from pathlib import Path

import openpyxl
import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import etree

import glosslink
from glosslink import GlosslinkError
from glosslink.formats import links
from glosslink.formats.links import reading

SKOS = "http://www.w3.org/2004/02/skos/core#"
READABLE = ["csv", "tsv", "jsonl", "xlsx", "parquet", "ttl", "nt", "naisc", "sssom.tsv", "rdf"]
COLUMNS = {
    "left_id": pl.String,
    "right_id": pl.String,
    "relation": pl.String,
    "confidence": pl.Float64,
}
# "animal" is wider than "dog".
WIDER = ("urn:l:animal", "urn:r:dog", "broader", 0.75)
STATED = {
    "nt": f"<urn:l:animal> <{SKOS}narrowMatch> <urn:r:dog> .\n",
    "ttl": "<urn:l:animal> skos:narrowMatch <urn:r:dog> .\n",
    "naisc": f"<urn:l:animal> <{SKOS}narrowMatch> <urn:r:dog> . # 0.7500\n",
    "sssom.tsv": "left:animal\tskos:narrowMatch\tright:dog\t",
    "rdf": '<entity1 rdf:resource="urn:l:animal"/>\n    <entity2 rdf:resource="urn:r:dog"/>\n'
    "    <relation>&gt;</relation>",
    "dmlex.xml": '<member ref="urn:l:animal" role="broader"/>'
    '<member ref="urn:r:dog" role="narrower"/>',
    "dmlex.json": '[{"ref":"urn:l:animal","role":"broader"},{"ref":"urn:r:dog","role":"narrower"}]',
}
SSSOM = "#curie_map:\t\t\r\n#  l: 'urn:l:'\t\r\n#  r: 'urn:r:'\r\n"
SSSOM += "subject_id\tpredicate_id\tobject_id\tpredicate_modifier\r\n"


def table(*rows):
    return pl.DataFrame(rows, COLUMNS, orient="row")


def stated(name):
    return links.read(name).select(list(COLUMNS)).rows()


@pytest.mark.parametrize("format", STATED)
def test_direction_on_the_way_out(folder, format):
    links.write(
        table(WIDER), f"a.{format}", links.Provenance("standard", "/far/zoo.csv", "pets.ttl")
    )
    text = Path(f"a.{format}").read_text("utf-8")
    assert STATED[format] in text
    assert format == "naisc" or ("zoo.csv and pets.ttl, by glosslink" in text and "far" not in text)


@pytest.mark.parametrize(
    "text",
    [
        STATED["nt"],
        f"@prefix skos: <{SKOS}> .\n{STATED['ttl']}",
        SSSOM + STATED["sssom.tsv"].replace("left", "l").replace("right", "r"),
        '<rdf:RDF xmlns="http://knowledgeweb.semanticweb.org/heterogeneity/alignment" '
        f'xmlns:rdf="urn:rdf#"><Alignment><map><Cell>{STATED["rdf"]}</Cell></map></Alignment></rdf:RDF>',
        "Left ID;Right ID;Relation\nurn:l:animal;urn:r:dog;skos:narrowMatch\n",
    ],
)
def test_direction_on_the_way_in_and_no_confidence_is_made_up(save, text):
    assert stated(save("a", text)) == [(*WIDER[:3], None)]


def test_reversed_skos(cli, save):
    cli(f"convert {save('a', STATED['naisc'])} --reversed-skos -o a.csv")
    assert stated("a") == [WIDER]
    assert stated("a.csv") == [(*WIDER[:2], "narrower", 0.75)]


ids = (
    st.text("=+-@'\"<>&#%:/ ,|\\aé水", min_size=1, max_size=6)
    .map(str.split)
    .filter(bool)
    .map(" ".join)
)


@pytest.mark.parametrize("format", READABLE)
@settings(
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
    max_examples=8,
)
@given(
    pairs=st.lists(
        st.tuples(ids, ids | ids.map("http://a.org/{}".format)),
        min_size=4,
        max_size=12,
        unique=True,
    )
)
def test_ids_relations_and_confidences_survive(folder, format, pairs):
    labels = ["exact", "broader", "narrower", "related"]
    rows = [(*pair, labels[n % 4], None if n == 1 else 0.5) for n, pair in enumerate(pairs)]
    links.write(table(*rows), f"a.{format}")
    kept = 3 if format in ("ttl", "nt") else 4
    assert {row[:kept] for row in stated(f"a.{format}")} == {row[:kept] for row in rows}


@pytest.mark.parametrize("format", [*READABLE, "dmlex.xml", "dmlex.json"])
def test_no_links_make_a_file_too(folder, format):
    links.write(table(), f"a.{format}")
    if format.startswith("dmlex"):
        (json.loads if "json" in format else etree.fromstring)(Path(f"a.{format}").read_bytes())
    else:
        assert stated(f"a.{format}") == []


def test_sssom_passes_its_own_validator_and_keeps_rejections(folder):
    found = glosslink.link("harbour.csv", "pocket.ttl")
    found.write("links.sssom.tsv")
    rows = [WIDER, ("a b/c", "http://b.org/e#1", "none", 0.25), ("=1", None, "none", None)]
    links.write(
        table(*rows).with_columns(status=pl.lit("reviewed"), reviewer=pl.lit("editor-1")),
        "mixed.sssom.tsv",
    )
    assert stated("mixed.sssom.tsv") == rows
    code = f"""from sssom.parsers import parse_sssom_table
from sssom.validators import validate
for name, rows in [("links", {len(found)}), ("mixed", 9)]:
    mappings = parse_sssom_table(name + ".sssom.tsv")
    validate(mappings, fail_on_error=True)
    assert len(mappings.df) == rows"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_negated_row_is_never_a_link(save, caplog):
    name = save(
        "a", SSSOM + "l:a\tskos:exactMatch\tr:b\tNot\nl:a\tskos:exactMatch\tsssom:NoTermFound\n"
    )
    assert stated(name) == []
    assert "line 5: left out, as it only rules out one relation" in caplog.text


def test_real_files_of_links(shared):
    counts = {
        **{"sssom/mp-hp-exact": 42, "sssom/foodie": 4, "sssom/no-term-found": 1},
        **{"sssom/negated": 8, "sssom/trailing-tabs": 8, "alignment/naisc-lines-not-xml": 25},
        **{"alignment/logmap-anatomy": 1407, "alignment/melt-extensions": 15},
        "alignment/oaei-ordo-hp": 646,
    }
    for name, count in counts.items():  # the rows of each, less those that deny
        (path,) = (shared / "formats").glob(f"{name}.*")
        assert len(reading.rows(path).filter(~pl.col("denied"))) == count


def test_a_workbook_holds_text_as_text(folder):
    frame = pl.DataFrame({"id": ["007"], "headword": ["@w"], "definition": ["=SUM(A1) of cells"]})
    glosslink.link(frame, frame).write("a.xlsx")
    cells = openpyxl.load_workbook("a.xlsx").active[2]
    assert [(cells[n].value, cells[n].data_type) for n in (0, 7)] == [
        ("007", "s"),
        ("=SUM(A1) of cells", "s"),
    ]


def test_exports_hold_only_links_unless_asked(cli):
    cli("link harbour.csv pocket.ttl --with-none -o all.csv")
    glosslink.convert("all.csv", "links.parquet")
    everything, positive = pl.read_csv("all.csv"), pl.read_parquet("links.parquet")
    assert "none" in everything["relation"]
    assert positive.equals(glosslink.link("harbour.csv", "pocket.ttl").to_polars())


def test_diff(cli):
    links.write(
        table(("a", "x", "exact", 0.5), ("b", "y", "exact", 0.5), ("c", "z", "exact", 1)), "old.ttl"
    )
    links.write(
        table(("a", "x", "exact", 0.9), ("b", "y", "related", 0.5), ("d", "z", "exact", 1)),
        "new.csv",
    )
    result = cli("diff old.ttl new.csv")
    assert [line.split("\t")[:2] for line in result.stdout.splitlines()[1:]] == [
        ["changed", "b"],
        ["removed", "c"],
        ["added", "d"],
    ]
    assert "1 added, 1 removed, 1 changed" in result.stderr


def test_a_file_is_not_converted_onto_itself(folder):
    with pytest.raises(GlosslinkError, match="uses that file already"):
        glosslink.convert("gold.csv", "gold.csv")


@pytest.mark.parametrize("format", ["csv", "tsv", "jsonl", "xlsx", "parquet"])
def test_convert_keeps_a_tables_other_columns(save, format):
    text = (
        "left_id,right_id,relation,place,=sum,,note,note,\na,x,exact,007,-,bare,1,2,\nb,y,exact\n"
    )
    glosslink.convert(save("notes.csv", text), f"a.{format}")
    glosslink.convert(f"a.{format}", "b.parquet")
    found = pl.read_parquet("b.parquet")
    own = {"place": "007", "=sum": "-", "column 6": "bare", "note": "1", "note 8": "2"}
    assert found.drop(COLUMNS).row(0, named=True) == own
    assert len(found) == 2


def test_convert_keeps_the_justification_and_names_the_columns_it_drops(save, caplog):
    kinds = ["semapv:ManualMappingCuration", "semapv:LexicalMatching"]
    text = SSSOM.replace("predicate_modifier", "mapping_justification\tmapping_date")
    text += "".join(
        f"l:{n}\tskos:exactMatch\tr:{n}\t{k}\t2020-01-01\n" for n, k in enumerate(kinds)
    )
    glosslink.convert(save("a", text), "a.csv")
    assert pl.read_csv("a.csv")["status", "mapping_date"].row(0) == ("reviewed", "2020-01-01")
    glosslink.convert("a.csv", "b.sssom.tsv")
    assert links.read("b.sssom.tsv")["mapping_justification"].to_list() == kinds
    assert "which are left out: mapping_date" in caplog.text


def test_a_long_table_needs_no_notes(folder):
    many = table(WIDER)[[0] * 70_000]
    links.write(many, "a.dmlex.json")
    assert Path("a.dmlex.json").read_text("utf-8").count("urn:r:dog") == 70_000


def test_a_workbook_says_what_it_cuts_and_an_error_is_no_confidence(folder, caplog):
    links.write(table(WIDER).with_columns(left_definition=pl.lit("a" * 40_000)), "a.xlsx")
    assert "left_definition is cut short in 1 row(s), first in row 2" in caplog.text
    book = openpyxl.load_workbook("a.xlsx")
    book.active["D2"] = "#DIV/0!"
    assert book.active["D2"].data_type == "e"
    book.save("a.xlsx")
    with pytest.raises(GlosslinkError, match="row 2: confidence '#DIV/0!' is not between"):
        links.read("a.xlsx")
