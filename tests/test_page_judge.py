"""Where the judge and the scorer differ: in the queue, and in Chromium."""

import polars as pl
import pytest
from browsing import chromium, press, shows, visits  # noqa: F401
from playwright.sync_api import expect
from reviewing import MODEL, POCKET, create, listed, servers  # noqa: F401

import glosslink
from glosslink.pipeline.judge import consulting

# The scorer links both: the first only by the run's low threshold.
SAID = {("net-1", "net-n2"): "none", ("bank-2", "bank-n1"): "narrower"}


@pytest.fixture
def judged(folder, monkeypatch):
    """A project whose judge agrees with the scorer, but for what it has `SAID`."""
    alone = glosslink.link("harbour.csv", "pocket.ttl", model=MODEL, threshold=0.3)
    said = {(it.left_id, it.right_id.removeprefix(POCKET)): it.relation for it in alone} | SAID

    def consult(judge, candidates, scores, _):
        pairs = candidates.pairs["left_id", "right_id"].rows()
        opinions = [said.get((left, right.removeprefix(POCKET)), "none") for left, right in pairs]
        return pl.DataFrame({"opinion": opinions, "judge": "<b>wise</b>"}), scores

    monkeypatch.setattr(consulting, "consult", consult)
    return create("harbour.csv", "pocket.ttl", threshold=0.3, judge=glosslink.Judge(model="wise"))


def test_a_relation_and_the_runs_own_threshold_count(judged):
    assert 0.3 < judged.entry("net").pairs[1].confidence < 0.5
    assert sorted(listed(judged)[:2]) == sorted(listed(judged, "judge-differs")) == ["bank", "net"]
    judged.accept(judged.entry("net"))
    assert listed(judged, "judge-differs") == ["bank"]


def test_an_entry_opens_on_the_difference_with_both_opinions(judged, visit):
    page = visit(judged, "bank")
    shows(page, "#verdict", "Left 2 is the same as right 1")
    shows(page, "#verdict", "Judge <b>wise</b>: right is wider")
    shows(page, "#notes", "judge: right is widerscorer: same")
    expect(page.locator(".sense .doubted")).to_have_count(2)
    expect(page.locator(".pill:has(.doubted)")).to_have_count(1)
    press(page, "ArrowUp")
    shows(page, "#verdict", "Left 1")
    page.get_by_title("Select this pair").click()
    shows(page, "#verdict", "Left 2")
    press(page, "y")
    expect(page.locator("#board .doubted")).to_have_count(0)
    page.get_by_label("State").click()
    press(page, "ArrowDown ArrowDown ArrowDown Enter")
    expect(page.locator("#queue .word")).to_have_text(["net"])
