"""Who decided a link is written and read back, and only decisions count as decisions."""

from pathlib import Path

import polars as pl
import pytest

import glosslink
from glosslink import GlosslinkError
from glosslink.formats import links
from glosslink.learning import datasets

MARKED = ["csv", "tsv", "jsonl", "xlsx", "parquet", "ttl", "nt", "sssom.tsv", "rdf"]
THREE = pl.DataFrame(
    {
        "left_id": ["a", "b", "c"],
        "right_id": ["x", "y", "z"],
        "relation": ["exact", "broader", "related"],
        "confidence": [1, 0.9, 0.5],
        "relation_confidence": [1, None, 0.5],
        "status": ["reviewed", "bulk", "proposed"],
        "reviewer": ["=editor-1", 'editor "2"', None],
    },
    strict=False,
)


@pytest.mark.parametrize("format", MARKED)
def test_status_and_reviewer_survive(folder, format):
    links.write(THREE, f"a.{format}")
    found = links.read(f"a.{format}").with_columns(pl.col("reviewer").replace("", None))
    assert found["left_id", "status", "reviewer"].equals(THREE["left_id", "status", "reviewer"])
    if "relation_confidence" in found.columns:
        assert found["relation_confidence"].to_list() == [1, None, 0.5]


@pytest.mark.parametrize("format", ["sssom.tsv", "ttl", "rdf", "dmlex.json", "dmlex.xml"])
def test_a_bulk_accept_is_never_called_reviewed(folder, format):
    links.write(THREE.filter(status="bulk"), f"a.{format}")
    text = Path(f"a.{format}").read_text("utf-8")
    assert "bulk" in text and "reviewed" not in text and "Manual" not in text


def test_what_a_format_cannot_hold_is_said(folder, caplog):
    links.write(THREE.with_columns(relation=pl.Series(["none", "exact", "exact"])), "a.naisc")
    assert ".naisc has no place for rejections: 1 left out" in caplog.text
    assert "accepted in bulk: 2 left out" in caplog.text
    assert "comments" not in caplog.text and "comments" in links.cannot_hold("naisc")
    assert not links.cannot_hold("xlsx")


def test_older_marks_are_understood(save):
    table = (
        "left_id,right_id,relation,status,bulk\na,x,exact,reviewed,true\nb,y,exact,Reviewed,false\n"
    )
    assert links.read(save("a", table))["status"].to_list() == ["bulk", "reviewed"]
    rows = "subject_id\tpredicate_id\tobject_id\tmapping_justification\n"
    rows += "a\tskos:exactMatch\tx\tsemapv:ManualMappingCuration\n"
    rows += "b\tskos:exactMatch\ty\tsemapv:CompositeMatching\n"
    for tool, status in [("glosslink", "proposed"), ("another", None)]:
        found = links.read(save("b", f"#mapping_tool: {tool}\n{rows}"))
        assert found["status"].to_list() == ["reviewed", status]


@pytest.fixture
def numbered(save):
    """Two dictionaries with the same ids, for other senses."""
    left = [
        "oar,a pole for rowing",
        "oar,a person who rows",
        "mast,a spar for sails",
        "keel,a beam",
    ]
    right = ["keel,a ship's beam", "oar,a rowing pole", "oar,one who rows", "mast,a tall spar"]
    return [
        save(
            name, "id,headword,definition\n" + "".join(f"{n},{x}\n" for n, x in enumerate(rows, 1))
        )
        for name, rows in (("l.csv", left), ("r.csv", right))
    ]


@pytest.fixture
def mixed(save):
    rows = "1,2,broader,reviewed\n1,2,exact,proposed\n2,3,related,proposed\n"
    rows += "3,4,narrower,bulk\n4,1,exact,\n"
    return save("mixed.csv", "left_id,right_id,relation,status\n" + rows)


def test_known_fixes_decisions_only_and_carries_bulk_through(numbered, mixed, caplog):
    table = glosslink.link(*numbered, known=mixed).to_polars(with_none=True)
    assert table.filter(pl.col("status") != "proposed")["left_id", "relation", "status"].rows() == [
        ("4", "exact", "reviewed"),
        ("3", "narrower", "bulk"),
        ("1", "broader", "reviewed"),
    ]
    assert "mixed.csv: 2 row(s) are left as proposals" in caplog.text


def test_known_proposals_change_nothing(numbered):
    plain = glosslink.link(*numbered).to_polars(with_none=True)
    links.write(plain.with_columns(status=pl.lit("proposed"), relation=pl.lit("related")), "a.csv")
    again = glosslink.link(*numbered, known="a.csv").to_polars(with_none=True)
    assert again["relation", "confidence"].equals(plain["relation", "confidence"])
    assert set(again["status"]) == {"proposed"}


def test_gold_is_what_was_decided_pair_by_pair(numbered, mixed, save, caplog):
    (data,) = datasets.load([*numbered, mixed])
    labelled = data.pairs.drop_nulls("label")["left_id", "right_id", "label"]
    assert sorted(labelled.rows()) == [("1", "2", "broader"), ("4", "1", "exact")]
    assert "1 row(s) were accepted in bulk" in caplog.text
    header = "left_id,right_id,relation,status\n"
    proposals = save("p.csv", header + "1,2,broader,proposed\n2,3,exact,proposed\n")
    for gold in (mixed, [*numbered, mixed]):
        found = glosslink.evaluate(gold, predictions=proposals).pooled
        assert (found.pairs, found.precision, found.recall) == (2, 1, 0.5)
    glosslink.write_report(proposals, "report.html", gold=mixed)
    assert "<b>2</b><span>pairs judged" in Path("report.html").read_text("utf-8")
    with pytest.raises(GlosslinkError, match="nothing in it has been reviewed"):
        glosslink.train([*numbered, proposals])


@pytest.mark.parametrize(
    "rows",
    [
        "\n1,2,exact\n3,4,exact\n4,1,exact\n",
        ",headword\n3,4,exact,mast\n",
        ",headword,left_definition\n2,2,exact,oar,a person who rows\n",
    ],
)
def test_swapped_dictionaries_are_refused(numbered, save, rows):
    name = save("known.csv", "left_id,right_id,relation" + rows)
    assert len(glosslink.link(*numbered, known=name).to_polars().filter(status="reviewed"))
    right, left = numbered
    for call in (
        lambda: glosslink.link(left, right, known=name),
        lambda: glosslink.write_report(name, "report.html", left=left, right=right),
        lambda: datasets.load([left, right, name]),
    ):
        with pytest.raises(GlosslinkError, match="left dictionary is given first"):
            call()


def test_a_reworded_sense_keeps_its_decision_and_a_renumbered_one_does_not(numbered, save, caplog):
    rows = "left_id,right_id,relation,headword,left_definition\n"
    rows += "4,1,exact,Keel (n.),the lowest timber\n2,2,exact,oar,a pole for rowing\n"
    table = glosslink.link(*numbered, known=save("known.csv", rows)).to_polars()
    assert table.filter(status="reviewed")["left_id"].to_list() == ["4"]
    assert "known.csv, line 3: its headword or definitions contradict its ids" in caplog.text
