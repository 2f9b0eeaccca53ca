"""Linking around earlier decisions."""

import json

import polars as pl
import pytest

import glosslink
from glosslink import GlosslinkError
from glosslink.formats import links
from glosslink.learning import datasets

POCKET = "https://example.org/pocket/"


@pytest.fixture
def decide(folder):
    def run(*rows, format="csv", **options):
        full = [(left, right and POCKET + right, relation, None) for left, right, relation in rows]
        columns = ["left_id", "right_id", "relation", "confidence"]
        links.write(pl.DataFrame(full, columns, orient="row"), f"known.{format}")
        found = glosslink.link("harbour.csv", "pocket.ttl", known=f"known.{format}", **options)
        return {(one.left_id, one.right_id.removeprefix(POCKET)): one.relation for one in found}

    return run


@pytest.mark.parametrize("format", ["csv", "xlsx", "sssom.tsv", "rdf"])
def test_decisions_are_fixed_in_any_format(decide, format):
    rows = [
        ("bank-2", "bank-n1", "none"),
        ("net-1", "net-n1", "related"),
        ("quay-1", "dock-n1", "narrower"),
    ]
    found = decide(*rows, format=format)
    assert [found.get(row[:2], "none") for row in rows] == [row[2] for row in rows]
    assert found["crane-2", "crane-n1"] == "exact"


@pytest.mark.parametrize("constraint", ["none", "one-to-one", "taxonomic"])
def test_the_rest_of_an_entry_is_decided_around_them(decide, constraint):
    found = decide(("crane-1", "crane-n1", "exact"), constraint=constraint)
    assert {pair for pair in found if pair[0].startswith("crane")} == {("crane-1", "crane-n1")}


def test_they_hold_even_against_the_constraint(decide):
    rows = [("bank-1", "bank-n1", "exact"), ("bank-3", "bank-n1", "exact")]
    found = decide(*rows, constraint="one-to-one")
    assert {left for left, right in found if right == "bank-n1"} == {"bank-1", "bank-3"}


def test_a_sense_with_no_counterpart_gets_no_link(decide):
    assert not [
        pair for pair in decide(("net-1", None, "none"), format="sssom.tsv") if pair[0] == "net-1"
    ]


def test_a_denied_relation_is_not_proposed(save):
    rows = "subject_id\tpredicate_id\tobject_id\tpredicate_modifier\n"
    rows += f"bank-2\tskos:exactMatch\t{POCKET}bank-n1\tNot\n"
    found = glosslink.link("harbour.csv", "pocket.ttl", known=save("a", rows), threshold=0)
    (link,) = [
        link for link in found if (link.left_id, link.right_id) == ("bank-2", POCKET + "bank-n1")
    ]
    assert link.relation != "exact" and link.confidence < 0.5


def test_unknown_ids_and_contradictions_are_reported_by_row(decide, caplog):
    assert (
        decide(("net-1", "net-n1", "exact"), ("gone", "net-n1", "exact"))["net-1", "net-n1"]
        == "exact"
    )
    assert "known.csv, line 3: left out, as harbour.csv has no sense 'gone'" in caplog.text
    with pytest.raises(GlosslinkError, match="left dictionary is given first"):
        decide(("gone", "net-n1", "exact"))
    for other in [("net-1", "net-n1", "none"), ("net-1", None, "none")]:
        with pytest.raises(GlosslinkError, match=r"line \d: it contradicts line \d"):
            decide(("net-1", "net-n1", "exact"), other)


def test_another_tools_iris_find_plain_ids(save):
    line = "<http://x.org/h#net-1> <http://www.w3.org/2004/02/skos/core#relatedMatch> "
    line += f"<{POCKET}net-n1> . # 1.0"
    table = glosslink.link("harbour.csv", "pocket.ttl", known=save("a", line)).to_polars()
    assert table.filter(status="reviewed")["left_id", "relation", "confidence"].rows() == [
        ("net-1", "related", 1)
    ]


def test_mwsa_json_is_gold(save):
    entry = {
        "lemma": "oar",
        "part-of-speech_tag": "noun",
        "resource_1_senses": [
            {"#text": "a pole for rowing"},
            {"#text": "an athlete in a racing crew"},
        ],
        "resource_2_senses": [{"#text": "a rowing pole", "external_ID": "x"}],
        "alignment": [
            {
                "sense_source": "a pole for rowing",
                "sense_target": "a rowing pole",
                "semantic_relationship": "exact",
            }
        ],
    }
    name = save("a.json", json.dumps({"header": {}, "body": [entry]}))
    assert datasets.load(name)[0].pairs["left_definition", "label"].rows() == [
        ("a pole for rowing", "exact"),
        ("an athlete in a racing crew", "none"),
    ]
    assert glosslink.evaluate(name, model="standard").macro.f == 1
