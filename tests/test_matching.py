"""The matchers against brute force."""

from collections import Counter
from itertools import product

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glosslink.matching.exact import Exact
from glosslink.matching.threshold import choose
from glosslink.relations import BROADER, EXACT, INVERSE, NARROWER, NONE, RELATED, Scores

THRESHOLD = 0.4
bounds = st.tuples(st.integers(0, 2), st.integers(0, 3)).map(sorted)


@st.composite
def entries(draw, most):
    """Some cells of a grid, with few distinct scores, so that ties are common."""
    cell = st.tuples(st.sampled_from("abc"), st.sampled_from("wxyz"))
    cells = draw(st.lists(cell, min_size=1, max_size=most, unique=True))
    confidence = [draw(st.sampled_from([0.1, 0.35, 0.4, 0.55, 0.7, 0.93])) for _ in cells]
    relations = np.array([[draw(st.integers(1, 4)) for _ in range(4)] for _ in cells])
    return cells, Scores(np.array(confidence), relations / relations.sum(axis=1, keepdims=True))


def run(cells, scores, **settings):
    left, right = zip(*cells, strict=True)
    pairs = pl.DataFrame({"left_id": left, "right_id": right}).with_columns(
        entry=1, headword=pl.lit("word"), left_definition="left_id", right_definition="right_id"
    )
    return Exact(threshold=THRESHOLD, **settings).match(pairs, scores)


def bounded_value(cells, scores, taken, left, right):
    """Less shortfall is better, then more gain; None if an upper bound is broken."""
    degree = Counter(sense for cell, on in zip(cells, taken, strict=True) if on for sense in cell)
    limits = {
        sense: bound for cell in cells for sense, bound in zip(cell, (left, right), strict=True)
    }
    if any(degree[sense] > upper for sense, (_, upper) in limits.items()):
        return None
    short = sum(max(lower - degree[sense], 0) for sense, (lower, _) in limits.items())
    return -short, round((scores.confidence - THRESHOLD) @ taken, 6)


def best_bounded(cells, scores, *limits):
    choices = product([0, 1], repeat=len(cells))
    return max(filter(None, (bounded_value(cells, scores, c, *limits) for c in choices)))


@given(entries(9))
def test_one_to_one_is_optimal(entry):
    taken = run(*entry, constraint="one-to-one").labels != NONE
    assert bounded_value(*entry, taken, (0, 1), (0, 1)) == best_bounded(*entry, (0, 1), (0, 1))


@given(entries(8), bounds, bounds)
def test_b_matching_is_optimal_and_reports_unmet_bounds(entry, left, right):
    found = run(*entry, constraint="b-matching", left_bounds=left, right_bounds=right)
    best = best_bounded(*entry, left, right)
    assert bounded_value(*entry, found.labels != NONE, left, right) == best
    assert found.unmet == (["word"] if best[0] else [])


def is_taxonomic(cells, labels):
    links = [(cell, label) for cell, label in zip(cells, labels, strict=True) if label != NONE]
    for side, may_repeat in enumerate([(BROADER, RELATED), (NARROWER, RELATED)]):
        for sense in {cell[side] for cell, _ in links}:
            own = [label for cell, label in links if cell[side] == sense]
            if len(set(own)) > 1 or (len(own) > 1 and own[0] not in may_repeat):
                return False
    return True


@given(entries(5))
def test_taxonomic_is_optimal(entry):
    cells, scores = entry
    gains = np.pad((scores.confidence - THRESHOLD)[:, None] * scores.nameable(), ((0, 0), (0, 1)))

    def gain(labels):
        return gains[range(len(cells)), labels].sum()

    labels = run(*entry, constraint="taxonomic").labels
    best = max(gain(c) for c in product(range(5), repeat=len(cells)) if is_taxonomic(cells, c))
    assert is_taxonomic(cells, labels)
    assert gain(labels) == pytest.approx(best, abs=1e-5)


@given(entries(12), st.sampled_from(["none", "one-to-one", "b-matching", "taxonomic"]))
def test_ties_fall_the_same_way_in_any_order_and_from_either_side(entry, constraint):
    cells, scores = entry
    turned = Scores(scores.confidence[::-1], scores.relations[::-1, INVERSE[:4]])
    swapped = run([cell[::-1] for cell in cells[::-1]], turned, constraint=constraint).labels
    assert run(*entry, constraint=constraint).labels.tolist() == INVERSE[swapped[::-1]].tolist()


def test_a_wider_sense_takes_several_narrower_ones_but_not_the_reverse():
    cells = [("a", "x"), ("a", "y")]
    wider, narrower = (Scores(np.array([0.9, 0.8]), np.eye(4)[[r, r]]) for r in (BROADER, NARROWER))
    assert run(cells, wider, constraint="taxonomic").labels.tolist() == [BROADER, BROADER]
    assert run(cells, narrower, constraint="taxonomic").labels.tolist() == [NARROWER, NONE]


def test_a_pair_right_at_the_threshold_keeps_its_likeliest_relation():
    scores = Scores(np.array([THRESHOLD]), np.array([[0.2, 0.1, 0.6, 0.1]]))
    assert run([("a", "x")], scores, constraint="taxonomic").labels.tolist() == [NARROWER]


def test_the_threshold_is_lower_where_links_are_rare():
    likely = np.linspace(0.2, 1, 100)
    plain, rare = (
        choose(Scores(confidence, np.eye(4)[[EXACT] * len(confidence)]))
        for confidence in (likely, np.concatenate([likely, np.full(3000, 0.01)]))
    )
    assert 0.3 <= rare < plain <= 0.6
