"""What leaves a project."""

import polars as pl
import pytest
from reviewing import POCKET, example_project  # noqa: F401

from glosslink.formats import links as link_files


@pytest.fixture
def decided(project):
    project.decide(
        ("bank-1", POCKET + "bank-n2", "broader"), ("tide-1", POCKET + "tide-n1", "none")
    )
    project.decide(("crane-1", None, "none"))
    project.accept_bulk(project.bulk(0.81))
    return project


def test_rejections_come_on_request_and_the_summary_counts_them(decided, cli):
    said = cli("export harbour.glosslink -o links.csv").stderr
    assert "Links: 1 reviewed, 3 accepted in bulk, 12 proposed" in said
    assert "Rejections: 2. Senses with no counterpart: 1. Both were left out" in said
    assert "none" not in pl.read_csv("links.csv")["relation"]
    said = cli("export harbour.glosslink -o all.csv --with-none --reviewed --no-bulk").stderr
    assert "1 reviewed, 0 accepted in bulk, 0 proposed" in said and "left out" not in said
    assert pl.read_csv("all.csv")["relation"].to_list() == ["broader", "none", "none", "none"]


@pytest.mark.parametrize("suffix", ["sssom.tsv", "xlsx", "jsonl"])
def test_each_row_says_how_it_was_decided(decided, suffix):
    columns = ["left_id", "right_id", "relation", "status"]
    table = decided.export(f"out.{suffix}", with_none=True)
    assert table.filter("bulk")["status"].to_list() == ["bulk"] * 3
    assert table.filter(left_id="bank-1")["confidence", "status", "reviewer"].rows() == [
        (1, "reviewed", "editor-1")
    ]
    assert {*link_files.read(f"out.{suffix}")[columns].rows()} == {*table[columns].rows()}


def test_every_comment_reaches_a_table(project, caplog):
    project.decide(("bank-3", POCKET + "wharf-n1", "related"))
    for word, text in [("wharf", "Right only."), ("quay", "Unlinked."), ("bank", "=1+1")]:
        project.comment(project.entry(word), text)
    table = project.export("links.csv", reviewed=True)
    assert table["left_id", "headword", "status", "comment"].rows() == [
        ("bank-3", "bank", "reviewed", "editor-1: Right only. | editor-1: =1+1"),
        (None, "quay", "comment", "editor-1: Unlinked."),
    ]
    assert len(link_files.read("links.csv")) == 1
    project.export("links.sssom.tsv")
    assert "comments on entries without a link: 1 left out" in caplog.text
