"""The random check: its order, its estimates, and what must not flatter them."""

import json
import shutil
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
import pytest
from browsing import chromium, click, press, shows, visits  # noqa: F401
from judging import alone, answering, serving  # noqa: F401
from playwright.sync_api import expect
from reviewing import MODEL, create, example_project, listed, servers  # noqa: F401

import glosslink
from glosslink import Filter, GlosslinkError, Project, Scores
from glosslink.data.labels import EXACT, NONE
from glosslink.project import estimating, tallying
from glosslink.project.log import Conflict
from glosslink.scoring.adapting import adapt

ENTRIES = 600


@cache
def dictionaries():
    """Made-up entries. A third have two senses a side, which are copies. The others have one, and
    share half its words, which the model takes for a link."""
    random = np.random.default_rng(0)

    def words(count):
        return " ".join("".join(random.choice([*"abdeiklmnorstu"], 6)) for _ in range(count))

    sides = [], []
    for n in range(ENTRIES):
        word, first, second = words(2).replace(" ", ""), words(4), words(4)
        copies = [(f"{n}a", word, first), (f"{n}b", word, second)]
        for rows in sides:
            rows += [(f"{n}", word, f"{first} {words(3)}")] if n % 3 else copies
    return [pl.DataFrame(rows, ["id", "headword", "definition"], orient="row") for rows in sides]


def true(left, right):
    """Copies are linked, and only one in ten of the others."""
    return left == right and left.endswith(("a", "b", "0"))


@cache
def _large():
    with TemporaryDirectory() as scratch:
        return create(*dictionaries(), Path(scratch, "p")).path.read_bytes()


@pytest.fixture
def large(folder):
    (folder / "large.glosslink").write_bytes(_large())
    return Project("large.glosslink", "editor-1")


def numbers(project, count, state="audit"):
    return [item.number for item in project.queue(Filter(state), limit=count).entries]


def read(project, entries):
    for entry in map(project.entry, entries):
        ids = [(pair.left_id, pair.right_id) for pair in entry.pairs]
        project.accept(entry, [(*pair, "exact") for pair in ids if true(*pair)])


def unread(project):
    rows = project.to_polars().filter(pl.col("status") != "reviewed")
    return [true(*pair) for pair in rows["left_id", "right_id"].rows()]


def assert_honest(project):
    found, right = project.audit(), unread(project)
    assert found.links == len(right)
    assert found.precision.low <= np.mean(right) <= found.precision.high
    return found


def simulated(random, entries=1500):
    """Entries of uneven sizes, whose links are right or wrong together, and a too sure model."""
    entry = np.repeat(np.arange(entries), random.geometric(0.3, entries))
    confidence = random.beta(0.8, 0.6, len(entry))
    linked = random.random(len(entry)) < confidence * random.beta(1.2, 1, entries)[entry]
    return entry, confidence, linked


@pytest.mark.parametrize(
    ("habit", "widest"),
    [("plain", 0.25), ("skips wrong ones", 0.6), ("accepts right ones elsewhere", 0.45)],
)
def test_the_intervals_hold_the_truth(habit, widest):
    random, held, widths = np.random.default_rng(0), [], []
    for _ in range(150):
        entry, confidence, linked = simulated(random, entries := 600)
        proposed, rows = confidence > 0.4, np.arange(entries)
        wrong = np.bincount(entry, proposed & ~linked)
        sampled = done = rows < 60
        if habit == "skips wrong ones":
            done = sampled & (wrong < 3)
        elif habit != "plain":
            done = sampled | ((wrong == 0) & (random.random(entries) < 0.7))
        sample = estimating.sample(np.where(done, rows + 1, np.inf), ~done & ~sampled)
        senses = np.arange(2 * len(entry)).reshape(-1, 2)
        proposals = tallying.Proposals(
            *(entries, entry, senses, np.where(proposed, EXACT, NONE), confidence, confidence),
            *(proposed & False, done[entry], np.where(linked, EXACT, NONE), done[entry]),
        )
        rest = ~done[entry]
        truths = linked[rest & proposed].mean(), proposed[rest & linked].mean()
        for tally, truth in zip((proposals.links(), proposals.found()), truths, strict=True):
            share = estimating.share(sample, tally)
            held.append(share.low <= truth <= share.high)
            widths.append(share.high - share.low)
    assert np.mean(held) >= 0.93
    assert np.mean(widths) < widest


@pytest.mark.parametrize(("entries", "drawn"), [(50_000, 100), (600, 30)])
def test_the_advised_entries_halve_the_doubt(entries, drawn):
    def sample(size):
        waiting = np.arange(entries) >= size
        return estimating.sample(np.where(waiting, np.inf, np.arange(entries)), waiting)

    first = sample(drawn)
    second = sample(drawn + estimating.to_halve(first))
    before, after = (np.sqrt(it.variance) / it.rest for it in (first, second))
    assert after / before == pytest.approx(0.5, abs=0.01)


def test_a_sure_model_does_not_narrow_a_faultless_sample():
    """Were 3 links in 100 wrong, one sample of a hundred links in twenty would still have none."""
    waiting = np.arange(50_000) >= 100
    sample = estimating.sample(np.where(waiting, np.inf, np.arange(len(waiting))), waiting)
    expected, surprise = np.outer(waiting, [0.999, 0.001]), np.outer(~waiting, [0.001, -0.001])
    found, most = np.outer(~waiting, [1, 0]), np.outer(waiting, [1, 1])
    tally = estimating.Tally(expected, found, surprise, most * 0, most)
    assert 0.94 < estimating.share(sample, tally).low < 0.97
    unmet = estimating.Tally(expected, found * 0, surprise * 0, most * 0, most)
    assert estimating.share(sample, unmet).low == 0  # the sample holds none of these links
    cut, more = estimating.lowest_cut(sample, [(0.9, tally)], 0.99)
    assert cut is None and 200 < more < 500


def test_an_entry_s_own_labels_do_not_move_its_held_out_score():
    entry, confidence, linked = simulated(np.random.default_rng(1), 40)
    ids = np.arange(len(entry))
    pairs = pl.DataFrame({"entry": entry, "left_id": ids, "right_id": ids})
    scores = Scores(confidence, np.full((len(entry), 4), 0.25))
    one, other = (
        adapt(pairs.with_columns(known=np.where(it, "exact", "none")), scores, held_out=True)
        for it in (linked, linked ^ (entry == 0))
    )
    same = one.confidence == other.confidence
    assert same[entry == 0].all() and not same[entry == 1].any()


def test_a_check_finds_the_level_and_learning_mends_it(large, cli):
    order, guess = listed(large, "audit"), large.audit()
    assert order != sorted(order) and order != listed(large)
    assert (guess.entries, guess.precision.low, guess.precision.high) == (0, 0, 1)
    assert "guesses" in str(guess) and large.bulk(precision=0.7).links == 0
    read(large, numbers(large, 30))
    before = assert_honest(large)
    assert before.precision.high < guess.precision.estimate
    assert large.learn() and listed(large, "audit")[:20] == order[30:]
    after = assert_honest(large)
    assert after.precision.estimate > before.precision.estimate
    assert (after.entries, after.waiting, large.status().checked) == (30, 570, 30)
    assert f"About {after.more} more would halve" in str(after)
    assert after.true_gaps.low <= 0.9 <= after.true_gaps.high

    told = json.loads(cli("audit large.glosslink --json").stdout)
    assert told["entries"] == 30 and told["recall"] == vars(after.recall)
    glosslink.write_report(large, "report.html")
    assert after.sentences()[0] in Path("report.html").read_text("utf-8")


def test_other_work_does_not_flatter_the_estimate(large):
    order = numbers(large, 100)
    read(large, order[60:80])  # out of turn
    assert large.audit().entries == 0
    read(large, order[9::-1] + order[10:30])
    plain = assert_honest(large)
    read(Project(large.path, "editor-2"), order[:5])
    assert large.audit() == plain
    large.accept_bulk(large.bulk(0.5))
    assert large.audit() == plain and numbers(large, 5) == order[30:35]
    large.learn()  # it turns against links that stay accepted
    assert assert_honest(large).links == plain.links

    large.skip(order[30])
    read(large, order[31:60])
    found = assert_honest(large)
    assert (found.entries, found.skipped, large.status().checked) == (59, 1, 59)
    read(large, [order[30]])
    assert large.audit().precision.low > found.precision.low
    with pytest.raises(GlosslinkError, match="blind"):
        Project(large.path, "editor-2", blind=True).audit()


def test_a_new_edition_s_entries_must_join_the_sample(folder):
    left, right = (side.head(400) for side in dictionaries())
    project = create(left.head(300), right)
    read(project, numbers(project, 30))
    project.update(left=left)
    assert project.audit().entries < 30
    while project.status().checked < 45:
        read(project, numbers(project, 1))
    assert project.progress().entries["done"] == assert_honest(project).entries == 45


def test_bulk_accept_by_precision(large):
    read(large, numbers(large, 20))
    large.learn()
    early = large.bulk(precision=0.9)
    assert early.links == 0 and early.more > 0
    read(large, numbers(large, 80))
    large.learn()
    seen = large.bulk(precision=0.9)
    assert large.bulk(precision=0.5).links >= seen.links > 300
    other = Project(shutil.copy(large.path, "other.glosslink"), "editor-1")
    read(other, numbers(other, 1))
    with pytest.raises(Conflict):
        other.accept_bulk(seen)
    large.accept_bulk(seen)
    rows = large.export("links.sssom.tsv").filter(status="bulk")
    assert np.mean([true(*pair) for pair in rows["left_id", "right_id"].rows()]) >= 0.9
    claim = "at least 90% right, by a random check of 100 entries"
    assert Path("links.sssom.tsv").read_text("utf-8").count(claim) == seen.links == len(rows)
    assert large.bulk(precision=0.9).links == 0  # the rest cannot lean on those
    for wrong in ({}, {"precision": 1}, {"confidence": 0.5, "precision": 0.5}):
        with pytest.raises(GlosslinkError):
            large.bulk(**wrong)


def test_a_judge_reads_the_sample_and_corrects_the_unread(large, caplog):
    left, right = dictionaries()
    pairs = zip(left["id"], left["definition"], right["definition"], strict=True)
    with serving(answering({(a, b): "exact" for id, a, b in pairs if true(id, id)})) as host:
        found = large.audit(judge=host.judge(), entries=60)
        assert (found.judge, found.entries, found.links) == ("wise", 60, len(unread(large)))
        assert found.precision.low <= np.mean(unread(large)) <= found.precision.high < 0.8
        assert "opinion of the language model wise" in str(found) and not large.history()

        plain = glosslink.link(left, right, model=MODEL)
        judged = glosslink.link(left, right, model=MODEL, judge=host.judge(share=0.25))
    before, after = plain.to_polars(), judged.to_polars().filter(status="proposed")
    right = [np.mean([true(*row[:2]) for row in it.rows()]) for it in (before, after)]
    assert right[1] > right[0] + 0.1
    assert "random entries changed" in caplog.text
    assert plain.summary.expected_wrong == pytest.approx((1 - before["confidence"]).sum(), abs=0.1)


def test_a_finished_review_leaves_nothing_to_estimate(project):
    for number in numbers(project, 50):
        project.accept(project.entry(number))
    assert project.audit().precision is None and "nothing to estimate" in str(project.audit())


def test_the_page_starts_with_a_sample_and_leads_on(large, visit):
    order = listed(large, "audit")
    read(large, numbers(large, 28))
    large.learn()
    page = visit(large)
    shows(page, "#check", "Check a sample: 28 of 30")
    for word, key in zip(order[28:31], ("s", "Enter", "Enter"), strict=True):
        shows(page, "#heading", word)
        press(page, key)
    shows(page, "dialog", "30 random entries")
    shows(page, "dialog", "1 skipped entry")
    click(page, "Check more")
    shows(page, "#check", "30 done")
    press(page, "q")
    shows(page, "dialog", "unread links are right")
    press(page, "Enter")
    expect(page.get_by_label("State")).to_have_value("to-review")
    expect(page.locator("#check")).to_be_hidden()

    press(page, "b")
    shows(page, "dialog", "does not show that of any links")
    page.get_by_role("slider").press("Home")
    shows(page, "dialog", "50%or more are right")
    click(page, f"Accept {large.bulk(precision=0.5).links} links")
    shows(page, "#toast", "Accepted in bulk")
    assert "at least 50% right" in large.history("bulk")[0].text
