"""Weighted b-matching: each sense has a lower and an upper bound on its number of links."""

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.matching.program import Options, Program, solve
from glosslink.relations import Array


def match(options: Options, pairs: pl.DataFrame, bounds: Array) -> Array:
    """The links that miss the lower bounds by least, and among those, gain most. `bounds` has a
    row for each sense."""

    def state(part: Options) -> Program:
        ends, _ = part.ends()
        count = len(part.gain)
        lower, upper = bounds[np.unique([part.left, part.right])].T
        degree = sparse.csr_array(
            (np.ones(2 * count), (ends.ravel(), np.tile(np.arange(count), 2)))
        )
        # Falling one link short costs more than any rearrangement of the links can gain.
        penalty = np.full(len(lower), 2 * np.bincount(part.entry).max() + 1.0)
        return Program(
            gain=np.concatenate([part.gain, -penalty]),
            most=np.concatenate([np.ones(count), lower]),
            matrix=sparse.hstack([degree, sparse.eye_array(len(lower))]),
            lower=lower,
            upper=upper,
        )

    if bounds[:, 0].any():
        return solve(options, pairs, state)
    over = options.degree(len(bounds)) > bounds[:, 1]
    crowded = over[options.left] | over[options.right]
    taken = ~np.isin(options.entry, options.entry[crowded])  # elsewhere no bound is in the way
    taken[~taken] = solve(options[~taken], pairs, state)
    return taken
