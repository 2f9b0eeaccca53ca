"""Who decided a link is written and read back, and only decisions count as decisions."""

from pathlib import Path

import polars as pl
import pytest

from glosslink.formats import links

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
