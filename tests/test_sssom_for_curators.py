"""SSSOM that can be handed in: real prefixes, the user's metadata, reviewers and justifications."""

from pathlib import Path

import jsonschema
import polars as pl
import pytest
import yaml

import glosslink
from glosslink import GlosslinkError, Links

OBO = "http://purl.obolibrary.org/obo/"
SET, LICENCE = "https://example.org/a.sssom.tsv", "https://creativecommons.org/licenses/by/4.0/"
ORCID = "0000-0000-0000-001X"
TERMS = {"fever": "a raised body temperature", "cough": "a sudden noisy expulsion of air"}


def written(name="a.sssom.tsv"):
    lines = Path(name).read_text("utf-8").splitlines()
    metadata = yaml.safe_load("\n".join(line[1:] for line in lines if line.startswith("#")))
    return metadata, pl.read_csv(name, separator="\t", comment_prefix="#")


def dictionary(start):
    ids = [f"{start}{number}" for number in (1, 2)]
    return pl.DataFrame({"id": ids, "headword": [*TERMS], "definition": [*TERMS.values()]})


def ontology(name, prefix, header=""):
    stanza = '[Term]\nid: {}\nname: {}\ndef: "{}" []\n'
    terms = (stanza.format(*row) for row in dictionary(f"{prefix}:000").rows())
    Path(name).write_text(f"format-version: 1.2\n{header}\n" + "\n".join(terms))
    return name


@pytest.mark.parametrize(
    ("start", "given", "curie", "namespace"),
    [
        ("HP:000", {}, "HP:0001", f"{OBO}HP_"),
        ("APOLLO_SV:000", {}, "APOLLO_SV:0001", f"{OBO}APOLLO_SV_"),
        (f"{OBO}SYMP_000", {}, "SYMP:0001", f"{OBO}SYMP_"),
        ("https://example.org/o/Rare_5", {}, "Rare:51", "https://example.org/o/Rare_"),
        ("https://example.org/t/D0", {"t": "https://example.org/t/"}, "t:D01", None),
        ("SEA:", {"SEA": "https://example.org/sea/"}, "SEA:1", None),
        ("HP:", {"HP": "https://example.org/hp/"}, "HP:1", None),
        ("SEA:", {}, "SEA:1", "urn:glosslink:prefix:SEA:"),
        ("s ", {"own": "https://example.org/own/"}, "own:s%201", None),
    ],
)
def test_ids_keep_their_prefix_and_name_their_senses(
    folder, caplog, start, given, curie, namespace
):
    dictionary(start).write_csv("own.csv")
    sides, prefix = ("own.csv", dictionary("MP:000")), curie.partition(":")[0]
    links = glosslink.link(*sides)
    links.write("a.sssom.tsv", prefixes=given)
    metadata, rows = written()
    assert rows.filter(subject_label="fever")["subject_id", "object_id"].row(0) == (
        curie,
        "MP:0001",
    )
    assert metadata["curie_map"][prefix] == (namespace or given[prefix])
    assert ("Give --prefix SEA=IRI" in caplog.text) == (start == "SEA:" and not given)
    again = glosslink.link(*sides, known="a.sssom.tsv")
    assert again == links and {*again.to_polars()["status"]} == {"reviewed"}
    glosslink.convert("a.sssom.tsv", "b.sssom.tsv")
    assert Links.read("b.sssom.tsv") == Links.read("a.sssom.tsv")


def test_one_prefix_never_stands_for_two_namespaces(folder):
    glosslink.link(dictionary("HP:"), dictionary("https://example.org/HP_0")).write("a.sssom.tsv")
    ids = Links.read("a.sssom.tsv").to_polars()["left_id", "right_id"].sort("left_id").row(0)
    assert ids == (f"{OBO}HP_1", "https://example.org/HP_01")


def test_commands_write_what_the_standards_tools_accept(folder, cli, shared):
    from linkml.generators.jsonschemagen import JsonSchemaGenerator
    from sssom.parsers import parse_sssom_table
    from sssom.validators import validate

    path = shared / "formats/schemas/sssom/sssom_schema.yaml"
    schema = JsonSchemaGenerator(str(path), top_class="mapping set", not_closed=False).generate()
    header = "idspace: SEA https://example.org/sea/\n"
    sides = ontology("l.obo", "HP"), ontology("r.obo", "SEA", header)
    project = glosslink.Project.create("p.glosslink", *sides, reviewer=f"https://orcid.org/{ORCID}")
    project.decide(("HP:0001", "SEA:0001", "exact"))
    options = f"-o a.sssom.tsv --set-id {SET} --license {LICENCE} --prefix x=https://example.org/x/"
    project.export("p.sssom.tsv")
    for command in ("link l.obo r.obo", "convert p.sssom.tsv", "export p.glosslink"):
        cli(f"{command} {options}")
        metadata, rows = written()
        assert (metadata["mapping_set_id"], metadata["license"]) == (SET, LICENCE)
        assert metadata["subject_source"] == "obo:hp.owl" and "x" in metadata["curie_map"]
        parsed = parse_sssom_table("a.sssom.tsv")
        assert [*map(parsed.converter.expand, sorted(parsed.df["object_id"]))] == [
            f"https://example.org/sea/000{number}" for number in (1, 2)
        ]
    validate(parsed)
    assert rows["subject_id", "mapping_justification", "reviewer_id"].sort("subject_id").rows() == [
        ("HP:0001", "semapv:ManualMappingCuration", f"orcid:{ORCID}"),
        ("HP:0002", "semapv:CompositeMatching", None),
    ]
    rows = rows.with_columns(pl.col("reviewer_id").str.split("|")).to_dicts()
    mappings = [{name: value for name, value in row.items() if value} for row in rows]
    jsonschema.validate(metadata | {"mappings": mappings}, schema)


@pytest.mark.parametrize(
    ("reviewer", "id", "label"),
    [
        (ORCID.lower(), f"orcid:{ORCID}", None),
        (f"editor-1 (ORCID: {ORCID})", f"orcid:{ORCID}", "editor-1"),
        (f"orcid:{ORCID}|orcid:{ORCID}", f"orcid:{ORCID}|orcid:{ORCID}", None),
        ("editor-1", None, "editor-1"),
    ],
)
def test_an_orcid_is_the_reviewers_id(folder, reviewer, id, label):
    row = {"left_id": "a1", "right_id": "b1", "relation": "exact", "reviewer": reviewer}
    glosslink.convert(pl.DataFrame([row]), "b.sssom.tsv")
    glosslink.link(dictionary("a"), dictionary("b"), known="b.sssom.tsv").write("a.sssom.tsv")
    for name in ("b.sssom.tsv", "a.sssom.tsv"):
        found = written(name)[1].sort("subject_id").row(0, named=True)
        assert (found.get("reviewer_id"), found.get("reviewer_label")) == (id, label)


def test_each_row_has_its_own_justification(folder):
    columns = ["left_id", "status", "right_headword", "right_definition"]
    kinds = {
        "LexicalMatching": ("a", "proposed", "Fever", ""),
        "CompositeMatching": ("b", "proposed", "pyrexia", ""),
        "ManualMappingCuration": ("c", "reviewed", "fever", ""),
        "UnspecifiedMatching": ("d", "", "fever", ""),
    }
    rows = pl.DataFrame(
        [*kinds.values(), ("e", "proposed", "fever", "heat")], columns, orient="row"
    )
    same = {"relation": "exact", "headword": "fever", "left_definition": "heat", "right_id": "x"}
    glosslink.convert(rows.with_columns(**{k: pl.lit(v) for k, v in same.items()}), "a.sssom.tsv")
    found = written()[1]["mapping_justification"].str.strip_prefix("semapv:")
    assert found.to_list() == [*kinds, "CompositeMatching"]


@pytest.mark.parametrize(
    ("status", "kind"), [("", "LexicalMatching"), ("reviewed", "ManualMappingCuration")]
)
def test_a_known_match_is_called_curated_only_if_it_was(folder, status, kind):
    row = {"left_id": "a1", "right_id": "b1", "relation": "exact", "status": status}
    known = pl.DataFrame([row | {"mapping_justification": "semapv:LexicalMatching"}])
    glosslink.link(dictionary("a"), dictionary("b"), known=known).write("a.sssom.tsv")
    assert written()[1].sort("subject_id")["mapping_justification"][0] == f"semapv:{kind}"


def test_a_prefix_declares_what_a_file_left_out(save):
    source = save("in.tsv", "subject_id\tpredicate_id\tobject_id\nNET:1\tskos:exactMatch\tHP:2\n")
    glosslink.convert(source, "a.sssom.tsv", prefixes={"NET": "https://example.org/net/"})
    ids = Links.read("a.sssom.tsv").to_polars()["left_id", "right_id"].rows()
    assert ids == [("https://example.org/net/1", f"{OBO}HP_2")]


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("a.csv", {"license": LICENCE}, "need an output named .sssom.tsv"),
        ("a.sssom.tsv", {"license": "CC-BY"}, "is not a licence"),
        ("a.sssom.tsv", {"set_id": "urn:x:1"}, "is not a set's id"),
        ("a.sssom.tsv", {"prefixes": {"HP": ""}}, "is not a prefix and its IRI"),
        ("a.sssom.tsv", {"prefixes": {"skos": SET}}, "has a fixed meaning"),
    ],
)
def test_bad_metadata_writes_nothing(folder, name, given, message):
    with pytest.raises(GlosslinkError, match=message):
        glosslink.convert("gold.csv", name, **given)
    assert not Path(name).exists()


def test_converting_keeps_the_licence_unless_another_is_given(folder):
    links = pl.DataFrame({"left_id": ["HP:1"], "right_id": ["MP:1"], "relation": ["exact"]})
    glosslink.convert(links, "old.sssom.tsv", license=LICENCE)
    for given, kept in [(None, LICENCE), ("https://example.org/terms",) * 2]:
        glosslink.convert("old.sssom.tsv", "a.sssom.tsv", license=given)
        assert written()[0]["license"] == kept
