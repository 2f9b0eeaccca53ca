"""`Links` as a value, and data frames in the place of files."""

import re
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from conftest import ROOT
from lxml import html

import glosslink
from glosslink import GlosslinkError, Links, formats
from glosslink.blocking import forms
from glosslink.data.candidates import MARKS
from glosslink.learning import datasets

BOTH = "harbour.csv", "pocket.ttl"
TIDE = {"id": ["s1"], "headword": ["tide"], "definition": ["the rise and fall of the sea"]}


def table(*rows):
    return pl.DataFrame(rows, ["left_id", "right_id", "relation"], orient="row")


def stated(links):
    return {*links.to_polars(with_none=True)["left_id", "right_id", "relation"].rows()}


@pytest.mark.parametrize("read", [Links.read, pl.read_csv, pd.read_csv])
def test_a_value_serves_as_its_file_does(folder, read):
    gold = read("gold.csv")
    for option in ("known", "candidates"):
        given, plain = (glosslink.link(*BOTH, **{option: one}) for one in (gold, "gold.csv"))
        assert given.to_polars().equals(plain.to_polars())
    assert glosslink.diff(gold, "gold.csv").is_empty()
    assert glosslink.evaluate(gold, predictions=gold).macro.f == 1
    dictionary = pd.read_csv("harbour.csv")
    assert glosslink.evaluate([dictionary, "pocket.ttl", gold], predictions=gold).macro.f == 1
    assert glosslink.convert(gold, "out.nt") == len(Links.read("gold.csv"))
    glosslink.write_report(gold, "report.html", gold=gold, left=dictionary, right="pocket.ttl")
    assert "<b>100.0%</b><span>F" in Path("report.html").read_text("utf-8")


def test_a_run_stands_for_its_links_and_not_for_the_pairs_it_left(folder):
    found = glosslink.link(*BOTH)
    found.write("found.csv")
    assert Links.read("found.csv") == found
    again = glosslink.link(*BOTH, known=found).to_polars(with_none=True)
    assert len(again.filter(status="reviewed")) == len(found)
    assert again.columns[-2:] == ["status", "right_headword"]


def test_filtering_keeps_the_dictionaries(folder):
    found = glosslink.link(*BOTH, known="gold.csv")
    nets = found.filter(headword="net")
    assert {link.headword for link in nets} == {"net"}
    assert set(nets.to_polars(with_none=True)["headword"]) == {"net"}
    assert sum(nets.summary.relations.values()) == len(nets) < len(found)
    assert len(nets.unmatched()) > len(found.unmatched())
    with pytest.raises(GlosslinkError, match=r"cannot filter.*colour"):
        found.filter(colour="red")


def test_the_later_links_win_a_join():
    old = table(("a", "x", "exact"), ("b", "y", "exact"), ("c", None, "none"), ("d", "w", "exact"))
    new = table(("a", "x", "none"), ("b", None, "none"), ("c", "z", "broader"))
    joined = Links.read(old).join(new)
    assert stated(joined) == {*new.rows(), ("d", "w", "exact")}
    assert [(link.left_id, link.headword) for link in joined] == [("d", None), ("c", None)]
    with pytest.raises(GlosslinkError, match="do not know their dictionaries"):
        joined.unmatched()


def test_the_file_behind_a_value_is_not_replaced(folder):
    gold = Links.read("gold.csv").filter(relation="exact")
    for links in (gold, glosslink.link(*BOTH, known=gold)):
        with pytest.raises(GlosslinkError, match="uses that file already"):
            links.write("gold.csv")


def test_a_pandas_index_and_lists():
    frame = pd.DataFrame(TIDE).assign(examples=[["high tide", "low tide"]]).set_index("id")
    assert glosslink.read(frame).senses["id", "example"].rows() == [("s1", "high tide; low tide")]


def test_a_frame_of_pairs(folder):
    names = ["headword", "pos", "left_definition", "right_definition", "label"]
    pairs = pl.read_csv("pairs.tsv", separator="\t", has_header=False, new_columns=names)
    found = glosslink.classify(pairs)
    assert found.equals(glosslink.classify("pairs.tsv"))
    assert glosslink.evaluate(found, predictions=found).macro.accuracy == 1


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: glosslink.classify(table(("a", "b", "exact"))), "no column 'headword'"),
        (lambda: glosslink.link(*BOTH, known=pl.DataFrame(TIDE)), "known links: no column"),
        (lambda: glosslink.link(*BOTH, candidates=pl.DataFrame(TIDE)), "expected the columns"),
        (lambda: Links.read(table(("a", "b", "same"))), "row 1: the relation is not one of"),
        (lambda: Links.read(3), "cannot be read as a table"),
    ],
)
def test_a_wrong_frame_gets_a_message(folder, call, message):
    with pytest.raises(GlosslinkError, match=message):
        call()


def test_training_reads_a_folder_as_link_does(folder):
    Path("parts").mkdir()
    for number, part in enumerate(pl.read_csv("harbour.csv").iter_slices(12)):
        part.write_parquet(f"parts/part-{number}.parquet")
    (parts,), (plain,) = (datasets.load([left, BOTH[1], "gold.csv"]) for left in ("parts", BOTH[0]))
    assert parts.pairs.equals(plain.pairs)


def test_two_definitions():
    text = TIDE["definition"][0]
    same = glosslink.compare_definitions(text, text, headword="tide", threshold=0)
    other = glosslink.compare_definitions(text, "a garden tool with long teeth")
    assert same.relation == "exact"
    assert same.confidence > other.confidence


def test_text_stays_text_in_a_notebook():
    text = "<script>alert(1)</script> costs $2 & more"
    words = pl.DataFrame(TIDE | {"definition": [text]})
    found = glosslink.link(words, words, threshold=0)
    for result in (found, found.left, glosslink.explain(words, words, "tide")):
        shown = html.fromstring(result._repr_html_())
        assert "costs $2 & more" in shown.text_content() and not shown.xpath("//script")
    assert "1.00" in glosslink.evaluate(found, predictions=found)._repr_html_()


def test_both_headwords_are_shown():
    other = pl.DataFrame(TIDE | {"headword": ["ebb and flow"]})
    listed = table(("s1", "s1", ""))
    (link,) = glosslink.link(pl.DataFrame(TIDE), other, candidates=listed, threshold=0)
    assert (link.headword, link.right_headword) == ("tide", "ebb and flow")


def test_unmatched_senses_need_a_large_file_whole(folder, monkeypatch):
    small = pl.read_csv("harbour.csv").filter(headword="net")
    plain = glosslink.link(small, "harbour.csv").unmatched()
    monkeypatch.setattr(formats, "LARGE", 0)
    assert glosslink.link(small, "harbour.csv", whole=True).unmatched().equals(plain)
    with pytest.raises(GlosslinkError, match="whole=True"):
        glosslink.link(small, "harbour.csv").unmatched()


def test_an_oversized_entry_is_named(monkeypatch):
    monkeypatch.setattr(forms, "MAX_PAIRS", 3)
    words = pl.DataFrame({"headword": ["oar", "set", "set"], "definition": ["a", "b", "c"]})
    found = glosslink.link(words, words, threshold=0)
    assert (found.summary.oversized, found.summary.shared_entries) == (["set"], 2)
    assert found.unmatched()["headword", "reason"].rows() == [("set", "entry too large")] * 4


def test_no_threshold_is_scored_under_a_files_own():
    gold = table(("a", "x", "exact"), ("b", "y", "exact"))
    predictions = gold.with_columns(confidence=pl.Series([0.65, 0.95]))
    cuts = glosslink.evaluate(gold, predictions=predictions).pooled.thresholds
    assert [(cut.threshold, cut.links) for cut in cuts] == [(0.7, 1), (0.8, 1), (0.9, 1)]


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_review_may_be_interrupted_as_soon_as_it_has_an_address(folder):
    glosslink.Project.create("p.glosslink", *BOTH)
    command = [sys.executable, "-m", "glosslink", "review", "--project", "p.glosslink"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--port", "0", "--no-browser"], **pipes) as server:
        assert server.stdout.readline().startswith("Reviewing at")
        server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.communicate(timeout=60)[1]
    assert server.returncode == 0


def test_the_manual_lists_the_marks_and_public_names_load():
    named = set(re.findall(r"`(\w+)`", (ROOT / "docs/how-to/extend.md").read_text("utf-8")))
    assert {*MARKS} <= named
    assert all(getattr(glosslink, name) for name in glosslink.__all__)
