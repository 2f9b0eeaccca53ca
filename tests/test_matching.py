"""The matchers against brute force."""

from collections import Counter
from itertools import product

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glosslink import GlosslinkError
from glosslink.data.labels import BROADER, EXACT, INVERSE, LABELS, NARROWER, NONE, RELATED
from glosslink.data.scores import Scores
from glosslink.matching import MatcherStage
from glosslink.matching.threshold import choose

THRESHOLD = 0.4
CONSTRAINTS = ["none", "one-to-one", "bijection", "b-matching", "taxonomic"]
SEARCHES = [{"name": "greedy"}, {"name": "beam", "width": 3}, {"name": "mcts", "iterations": 6}]
bounds = st.tuples(st.integers(0, 2), st.integers(0, 3)).map(sorted)
matchers = st.sampled_from([{"name": "exact"}, *SEARCHES])


@st.composite
def entries(draw, most):
    """Some cells of a grid, with few distinct scores, so that ties are common."""
    grid = draw(st.permutations(list(product("abc", "wxyz"))))
    cells = grid[: draw(st.integers(1, most))]
    confidence = [draw(st.sampled_from([0.7, 0.1, 0.35, 0.4, 0.55, 0.93])) for _ in cells]
    relations = np.array([[draw(st.integers(1, 4)) for _ in range(4)] for _ in cells])
    return cells, Scores(np.array(confidence), relations / relations.sum(axis=1, keepdims=True))


@st.composite
def problems(draw, constraint):
    """An entry that is small enough for brute force, its known labels, and a matcher's settings."""
    cells, scores = draw(entries(5 if constraint == "taxonomic" else 8))
    known = draw(st.dictionaries(st.sampled_from(range(len(cells))), st.integers(0, 4), max_size=2))
    rules = {"constraint": constraint}
    if constraint == "b-matching":
        rules |= {"left_bounds": draw(bounds), "right_bounds": draw(bounds)}
    if constraint == "bijection":
        rules |= {"threshold": None, "smoothing": draw(st.sampled_from([0.001, 0.5]))}
    return cells, scores, known, rules


def run(cells, scores, known=(), **settings):
    left, right = zip(*cells, strict=True)
    pairs = pl.DataFrame({"left_id": left, "right_id": right}).with_columns(
        headword=pl.lit("word"),
        left_definition="left_id",
        right_definition="right_id",
        known=pl.Series([LABELS[known[n]] if n in known else None for n in range(len(cells))]),
    )
    return MatcherStage.model_validate({"threshold": THRESHOLD} | settings).match(pairs, scores)


def value(labels, cells, scores, known, rules):
    """Less shortfall is better, then more gain. None if a new link breaks a rule: known links may
    clash with each other."""
    constraint = rules["constraint"]
    linked = [n for n, label in enumerate(labels) if label != NONE]
    new = [n for n in linked if n not in known]
    limits = {"one-to-one": (0, 1), "bijection": (1, 1)}.get(constraint, (0, 99))
    short = 0
    for side, name in enumerate(["left_bounds", "right_bounds"]):
        lower, upper = rules.get(name, limits)
        degree = Counter(cells[n][side] for n in linked)
        short += sum(max(lower - degree[sense], 0) for sense in {cell[side] for cell in cells})
        for n in new:
            own = {labels[other] for other in linked if cells[other][side] == cells[n][side]}
            repeats = own in ({RELATED}, {(BROADER, NARROWER)[side]})
            if degree[cells[n][side]] > (1 if constraint == "taxonomic" and not repeats else upper):
                return None
    gain = scores.confidence[new] - THRESHOLD
    if constraint == "bijection":
        gain = np.log(scores.confidence[new] + rules["smoothing"])
    if constraint == "taxonomic":
        gain *= scores.nameable()[new, [labels[n] for n in new]]
    return -short, gain.sum()


def optimum(cells, scores, known, rules):
    free = range(5) if rules["constraint"] == "taxonomic" else (EXACT, NONE)
    choices = product(*([known[n]] if n in known else free for n in range(len(cells))))
    return max(filter(None, (value(labels, cells, scores, known, rules) for labels in choices)))


def outcome(problem, **matcher):
    cells, scores, known, rules = problem
    found = run(cells, scores, known, **rules, **matcher)
    assert {n: found.labels[n] for n in known} == known
    reached = value(found.labels, *problem)
    assert reached is not None
    assert found.unmet == (["word"] if reached[0] and rules["constraint"] == "b-matching" else [])
    return reached


@pytest.mark.parametrize("constraint", CONSTRAINTS)
@given(data=st.data())
def test_exact_is_optimal_beside_known_pairs_and_so_are_ample_searches(constraint, data):
    problem = data.draw(problems(constraint))
    best = pytest.approx(optimum(*problem), abs=2e-5)
    assert outcome(problem) == best
    assert outcome(problem, name="beam", width=1000) == best


@pytest.mark.parametrize("constraint", CONSTRAINTS[1:])
@settings(max_examples=15)
@given(data=st.data())
def test_a_long_tree_search_finds_the_optimum(constraint, data):
    problem = data.draw(problems(constraint))
    best = pytest.approx(optimum(*problem), abs=2e-5)
    assert outcome(problem, name="mcts", iterations=150) == best


@pytest.mark.parametrize("constraint", CONSTRAINTS[1:])
@settings(max_examples=50)
@given(data=st.data())
def test_short_searches_obey_the_rules_and_do_no_worse_than_greedy(constraint, data):
    problem = data.draw(problems(constraint))
    (short, gain), *others = (outcome(problem, **search) for search in SEARCHES)
    assert min(others) >= (short, gain - 2e-5)


@pytest.mark.parametrize(
    ("name", "taken"),
    [("greedy", [0]), ("beam", [1, 2]), ("mcts", [1, 2]), ("exact", [1, 2])],
)
def test_only_greedy_falls_for_the_best_single_link(name, taken):
    cells = [("a", "x"), ("a", "y"), ("b", "x")]
    scores = Scores(np.array([0.9, 0.8, 0.8]), np.eye(4)[[EXACT] * 3])
    labels = run(cells, scores, name=name, constraint="one-to-one").labels
    assert np.flatnonzero(labels != NONE).tolist() == taken


def test_smoothing_lets_a_bijection_include_a_rejected_pair_unless_a_threshold_bars_it():
    cells = list(product("ab", "xy"))
    scores = Scores(np.array([0.99, 0.3, 0.3, 0.01]), np.eye(4)[[EXACT] * 4])

    def taken(**settings):
        labels = run(cells, scores, constraint="bijection", **settings).labels
        return np.flatnonzero(labels != NONE).tolist()

    assert taken(threshold=None) == [0, 3]
    assert taken(threshold=None, smoothing=1e-6) == [1, 2]
    assert taken(threshold=0.5) == [0]


@given(entries(12), st.sampled_from(CONSTRAINTS), matchers)
def test_ties_fall_the_same_way_in_any_order_and_from_either_side(entry, constraint, matcher):
    cells, scores = entry
    settings = {"constraint": constraint, **matcher}
    turned = Scores(scores.confidence[::-1], scores.relations[::-1, INVERSE[:4]])
    swapped = run([cell[::-1] for cell in cells[::-1]], turned, **settings).labels
    assert run(*entry, **settings).labels.tolist() == INVERSE[swapped[::-1]].tolist()


@settings(max_examples=50)
@given(st.lists(entries(12), min_size=2, max_size=4), st.sampled_from(CONSTRAINTS[1:]), matchers)
def test_entries_do_not_affect_each_other(entries, constraint, matcher):
    settings = {"constraint": constraint, **matcher}
    cells = [[(f"{a}{n}", f"{b}{n}") for a, b in entry[0]] for n, entry in enumerate(entries)]
    scores = [scores for _, scores in entries]
    apart = [run(*entry, **settings).labels for entry in zip(cells, scores, strict=True)]
    joined = Scores(
        np.concatenate([part.confidence for part in scores]),
        np.concatenate([part.relations for part in scores]),
    )
    together = run([cell for entry in cells for cell in entry], joined, **settings).labels
    assert together.tolist() == np.concatenate(apart).tolist()


def test_a_repeated_pair_counts_once_and_its_known_row_stands_for_it():
    cells = [("a", "x"), ("a", "x"), ("a", "y")]
    scores = Scores(np.array([0.5, 0.9, 0.7]), np.eye(4)[[EXACT] * 3])
    assert run(cells, scores, constraint="one-to-one").labels.tolist() == [EXACT, EXACT, NONE]
    rejected = run(cells, scores, {0: NONE}, constraint="one-to-one")
    assert rejected.labels.tolist() == [NONE, NONE, EXACT]


@pytest.mark.parametrize(
    "search", [{"name": "beam", "width": 10_000}, {"name": "mcts", "iterations": 10_000}]
)
def test_a_search_refuses_an_entry_that_is_too_large_for_its_effort(search):
    cells = [(f"a{n}", "x") for n in range(300)]
    scores = Scores(np.full(300, 0.9), np.eye(4)[[EXACT] * 300])
    with pytest.raises(GlosslinkError, match=r"'word' is too large to match .* over 200 possible"):
        run(cells, scores, constraint="one-to-one", **search)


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
        choose(Scores(confidence, np.eye(4)[[EXACT] * len(confidence)]), 0.38, 0.55)
        for confidence in (likely, np.concatenate([likely, np.full(3000, 0.01)]))
    )
    assert 0.38 == rare < plain <= 0.55


def test_exact_is_optimal_where_fractions_of_links_would_gain_more():
    relations = [[7, 40, 53, 0], [16, 35, 11, 37], [3, 46, 15, 36], [24, 4, 65, 7]]
    scores = Scores(np.array([0.8, 0.8, 0.8, 0.6]), np.array(relations) / 100)
    problem = list(product("ab", "wx")), scores, {}, {"constraint": "taxonomic"}
    assert outcome(problem) == pytest.approx(optimum(*problem))
