"""The array work behind the features, each against a plain way to the same result."""

import numpy as np
import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from glosslink.features.grid import Grid
from glosslink.features.meaning.word_sets import WordSets

seeded = settings(derandomize=True, max_examples=60, deadline=None)
senses = st.integers(0, 3).map(str)
grids = st.lists(st.tuples(st.integers(0, 2), senses, senses), min_size=1, max_size=25).map(
    lambda rows: (
        pl.DataFrame(rows, ["entry", "left_definition", "right_definition"], orient="row")
        .with_columns(key=pl.lit("word"))
        .pipe(Grid.of)
    )
)


@seeded
@given(grids, st.randoms(use_true_random=False))
def test_a_rival_is_the_best_other_pair_of_a_sense(grid, random):
    values = np.array([random.randint(0, 4) / 4 for _ in grid.ends.T])
    others = ~np.eye(len(values), dtype=bool)
    expected = [(values * (others & (end == end[:, None]))).max(axis=1) for end in grid.ends]
    assert np.array_equal(grid.rival(values), expected)


@seeded
@given(grids, st.randoms(use_true_random=False))
def test_word_sets_meet_as_sets_do(grid, random):
    def drawn():
        uses = [(random.randrange(len(grid.side)), random.randrange(5)) for _ in range(30)]
        sets = [{word for own, word in uses if own == gloss} for gloss in range(len(grid.side))]
        return WordSets.of(grid, *np.array(uses).T, 5), sets

    (one, ones), (other, others), weight = drawn(), drawn(), 2.0 ** np.arange(5)

    def met(first, second, ends):
        return [sum(weight[word] for word in first[a] & second[b]) for a, b in ends.T]

    assert one.shared(weight)[0].tolist() == met(ones, ones, grid.ends)
    both_ways = [met(ones, others, ends) for ends in (grid.ends, grid.ends[::-1])]
    assert one.found_in(other, weight).tolist() == both_ways
