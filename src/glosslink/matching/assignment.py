"""The best set of options where each sense takes one link at most: the Hungarian method."""

import numpy as np
import polars as pl
from scipy.optimize import linear_sum_assignment

from glosslink.base.arrays import Array
from glosslink.base.parallel import batches
from glosslink.matching.options import Options, TooLarge

MAX_CELLS = 25_000_000  # an entry's left senses times its right ones


def solve(options: Options) -> Array:
    ends = pl.DataFrame(options.sense, ["left", "right"], orient="row")
    place = pl.all().rank("dense").over(pl.Series(options.entry)).cast(pl.Int64) - 1
    left, right = ends.select(place).to_numpy().T
    worth = options.gain + options.penalty() * options.lower.sum(axis=1)
    taken = np.zeros(len(options), bool)
    for rows in batches(options.entry, 1):
        shape = left[rows].max() + 1, right[rows].max() + 1
        if shape[0] * shape[1] > MAX_CELLS:
            raise TooLarge(options[rows], f"{shape[0]:,} senses compete for {shape[1]:,}")
        grid, chosen = np.zeros(shape), np.zeros(shape, bool)
        grid[left[rows], right[rows]] = worth[rows]
        chosen[linear_sum_assignment(grid, maximize=True)] = True
        taken[rows] = chosen[left[rows], right[rows]]
    return taken
