"""What glosslink writes, against the standards' own schemas and tools."""

import json
import subprocess
import sys
from pathlib import Path

import jsonschema
import polars as pl
import pyoxigraph as ox
import pytest
import xmlschema
import yaml

import glosslink
from glosslink import Links

ONTOLEX = "http://www.w3.org/ns/lemon/ontolex#"
PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "ontolex": ONTOLEX,
}
SENSES = {
    "headword": ["café", "невод", "creel", "creel"],
    "definition": ["a small <restaurant> & bar", "большая сеть", "a basket", "a rack for bobbins"],
}
IDS = {
    "plain": ["café-1", "невод 1", "creel(1)", "creel/2"],
    "iris": [f"https://example.org/слова/{word}" for word in ("café", "невод", "a", "b%20c")],
    "encoded": [f"https://example.org/{word}" for word in ("caf%C3%A9", "%D0%BD", "a", "b")],
    "curies": ["SEA:café", "SEA:невод", "SEA:3", "SEA:4"],
}
MIXED = ["café 1", "SEA:невод", "https://example.org/верша", "https://example.org/caf%C3%A9"]


@pytest.fixture(scope="module")
def schemas(shared):
    return shared / "formats/schemas"


def dictionaries(ids=IDS["plain"]):
    pl.DataFrame(SENSES | {"id": ids}).write_csv("свой.csv")
    pl.DataFrame(SENSES).write_csv("other.csv")
    return "свой.csv", "other.csv"


def mappings(name):
    return pl.read_csv(name, separator="\t", comment_prefix="#").to_dicts()


def decided(ids, known):
    links = glosslink.link(*dictionaries(ids), known=known).to_polars()
    return {*links.filter(status="reviewed")["left_id"]}


def results():
    """Links and inventories, with and without a language, parts of speech and decisions."""
    yield glosslink.link("harbour.csv", "pocket.ttl", known="gold.csv")
    yield glosslink.link(*dictionaries())
    yield Links.read("gold.csv")
    yield glosslink.merge("harbour.csv", "pocket.ttl", "lakeside.xml", known="gold.csv")
    yield glosslink.merge(*dictionaries())


def test_dmlex_fits_its_schemas(schemas, folder):
    xsd = xmlschema.XMLSchema11(schemas / "dmlex/dmlex_no-crosslingual.xsd")
    schema = json.loads((schemas / "dmlex/dmlex_no-crosslingual.schema.json").read_bytes())
    for result in results():
        result.write("a.dmlex.xml")
        xsd.validate("a.dmlex.xml")
        result.write("a.dmlex.json")
        jsonschema.validate(json.loads(Path("a.dmlex.json").read_bytes()), schema)


def test_dmlex_with_translations_fits_the_full_schemas(schemas, folder):
    own = pl.DataFrame(SENSES).with_columns(translation="headword", labels=pl.lit("rare"))
    found = glosslink.merge({"a": own, "b": own.with_columns(example="definition")})
    found.write("a.dmlex.xml")
    xmlschema.XMLSchema11(schemas / "dmlex/dmlex.xsd").validate("a.dmlex.xml")
    found.write("a.dmlex.json")
    schema = json.loads((schemas / "dmlex/dmlex.schema.json").read_bytes())
    jsonschema.validate(json.loads(Path("a.dmlex.json").read_bytes()), schema)


@pytest.mark.parametrize("stated", [True, False])
def test_merged_ontolex_fits_its_ontology(schemas, folder, stated):
    glosslink.merge(("harbour.csv", "pocket.ttl") if stated else dictionaries()).write("a.ttl")
    store = ox.Store()
    store.load(path="a.ttl")
    used = {term.value for quad in store for term in (quad.predicate, quad.object)}
    store.load(path=schemas / "ontolex/ontolex.owl", format=ox.RdfFormat.RDF_XML)

    def found(pattern):
        rows = store.query(f"SELECT ?x WHERE {{ {pattern} }}", prefixes=PREFIXES)
        return {row["x"].value for row in rows}

    assert {term for term in used if term.startswith(ONTOLEX)} <= found("?x rdfs:label ?label")
    texts = "?p rdfs:range rdf:langString . ?form ?p ?text BIND(LANG(?text) AS ?x)"
    assert found(texts) == {"en" if stated else "und"}
    for end, statement in (("domain", "?x ?p ?other"), ("range", "?other ?p ?x")):
        typed = f"?p rdfs:{end} ?class . {statement} . ?x a ?type FILTER(isIRI(?class))"
        assert found(typed)
        assert not found(f"{typed} FILTER NOT EXISTS {{ ?type rdfs:subClassOf* ?class }}")
    assert glosslink.read("a.ttl").languages == ["en"] * stated


def test_sssom_fits_its_schema(schemas, folder):
    from linkml.generators.jsonschemagen import JsonSchemaGenerator

    path = schemas / "sssom/sssom_schema.yaml"
    schema = JsonSchemaGenerator(str(path), top_class="mapping set", not_closed=False).generate()
    for links in (result for result in results() if isinstance(result, Links)):
        links.write("a.sssom.tsv", with_none=True)
        lines = Path("a.sssom.tsv").read_text("utf-8").splitlines()
        metadata = yaml.safe_load("\n".join(line[1:] for line in lines if line.startswith("#")))
        rows = [{k: v for k, v in row.items() if v is not None} for row in mappings("a.sssom.tsv")]
        jsonschema.validate(metadata | {"mappings": rows}, schema)


def test_sssom_parse_keeps_every_row(folder):
    glosslink.link(*dictionaries(MIXED)).write("a.sssom.tsv")
    command = ["-c", "from sssom.cli import main; main()", "parse", "a.sssom.tsv", "-o", "b.tsv"]
    subprocess.run([sys.executable, *command], check=True)
    given, parsed = map(mappings, ("a.sssom.tsv", "b.tsv"))
    assert len(parsed) == len(given) >= 4
    assert decided(MIXED, "b.tsv") == {*MIXED}


@pytest.mark.parametrize("kind", IDS)
def test_ids_come_back_from_sssom_as_they_were(folder, kind):
    links = glosslink.link(*dictionaries(IDS[kind]))
    links.write("a.sssom.tsv")
    assert Links.read("a.sssom.tsv") == links


def test_encoded_and_unencoded_ids_together_still_name_their_senses(folder):
    links = glosslink.link(*dictionaries(MIXED))
    links.write("a.sssom.tsv")
    assert glosslink.diff(links, "a.sssom.tsv").is_empty()
    assert decided(MIXED, "a.sssom.tsv") == {*MIXED}
