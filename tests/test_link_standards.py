"""What SSSOM, the Alignment format and DMLex ask of a file of links."""

from pathlib import Path
from zipfile import ZipFile

import polars as pl
import pytest
from lxml import etree

import glosslink
from glosslink import GlosslinkError, Links

PREFIXES = "curie_map:\n  FISH: http://example.org/fish/\n  GEAR: http://example.org/obo/GEAR_\n"
ROWS = "subject_id\tpredicate_id\tobject_id\nFISH:7\tskos:exactMatch\tGEAR:9\n"
EMBEDDED = "".join(f"#{line}\n" for line in PREFIXES.splitlines()) + ROWS
IRIS = ("http://example.org/fish/7", "http://example.org/obo/GEAR_9")


def dictionary(id):
    return pl.DataFrame({"id": [id], "headword": ["creel"], "definition": ["a basket for fish"]})


def ids(source):
    return Links.read(source).to_polars()["left_id", "right_id"].rows()


@pytest.mark.parametrize("own", [("FISH:7", "GEAR:9"), IRIS, ("FISH:7", IRIS[1])])
def test_a_curie_names_a_sense_as_written_or_as_an_iri(save, own):
    gold, sides = save("gold.sssom.tsv", EMBEDDED), [*map(dictionary, own)]
    glosslink.convert(gold, "gold2.csv")
    for known in (gold, Links.read(gold), "gold2.csv"):
        found = glosslink.link(*sides, known=known)
        assert found.to_polars()["left_id", "right_id", "status"].rows() == [(*own, "reviewed")]
    found.write("found.sssom.tsv")
    for one, other in ((gold, found), (found, gold), (gold, "found.sssom.tsv")):
        assert glosslink.diff(one, other).is_empty()
        assert glosslink.evaluate(one, predictions=other).macro.f == 1
        assert glosslink.evaluate([*sides, one], predictions=other).macro.f == 1
    glosslink.write_report(found.to_polars(), "report.html", gold=gold)
    assert "<b>100.0%</b><span>F" in Path("report.html").read_text("utf-8")


def test_sssom_keeps_its_curies(save):
    glosslink.convert(save("in.sssom.tsv", EMBEDDED), "out.sssom.tsv")
    assert "FISH:7\tskos:exactMatch\tGEAR:9" in Path("out.sssom.tsv").read_text("utf-8")
    assert ids("out.sssom.tsv") == [IRIS]


def test_metadata_beside_the_table(save):
    files = save("m.sssom.tsv", ROWS), save("m.sssom.yml", PREFIXES)
    with ZipFile("both.zip", "w") as archive:
        for name in files:
            archive.write(name, f"set/{name}")
    assert ids("m.sssom.tsv") == ids("both.zip") == [IRIS]
    save("m.sssom.yml", "curie_map: [")
    with pytest.raises(GlosslinkError, match="metadata: its curie_map is not YAML"):
        ids("m.sssom.tsv")


def test_an_undeclared_prefix_never_becomes_an_iri(save, caplog):
    glosslink.convert(save("in.sssom.tsv", EMBEDDED + "NET:1\tskos:exactMatch\tGEAR:2\n"), "t.csv")
    assert "line 6: no curie_map declares the prefix 'NET'" in caplog.text
    for source in ("in.sssom.tsv", "t.csv"):
        with pytest.raises(GlosslinkError, match="declare the prefix 'NET'"):
            glosslink.convert(source, "out.ttl")
    assert not Path("out.ttl").exists()


def test_every_cell_has_a_measure(folder):
    rows = {"left_id": ["a", "b"], "right_id": ["x", "y"], "relation": ["broader", "none"]}
    glosslink.convert(pl.DataFrame(rows | {"confidence": [0.25, None]}), "a.rdf", with_none=True)
    assert [one.text for one in etree.parse("a.rdf").iter("{*}measure")] == ["0.25", "1.0"]
    assert Links.read("a.rdf").to_polars(with_none=True)["confidence"].to_list() == [0.25, None]


@pytest.mark.parametrize("with_text", [True, False])
def test_dmlex_xml_holds_the_members_of_its_relations(folder, with_text):
    found = glosslink.link("harbour.csv", "pocket.ttl", known="gold.csv")
    (found if with_text else Links.read("gold.csv")).write("a.dmlex.xml")
    root = etree.parse("a.dmlex.xml").getroot()
    senses = [sense.get("id") for sense in root.iter("{*}sense")]
    assert sorted(senses) == sorted({member.get("ref") for member in root.iter("{*}member")})
    names = [(e.findtext("{*}headword"), e.get("homographNumber")) for e in root.iter("{*}entry")]
    assert len(names) == len(set(names)) > 0
    assert [etree.QName(root[i]).localname for i in (0, -1)] == ["entry", "relationType"]
    assert glosslink.read("a.dmlex.xml").senses_with_definition == len(senses) * with_text
