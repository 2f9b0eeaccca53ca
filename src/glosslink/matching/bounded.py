"""Weighted b-matching: each sense has a lower and an upper bound on its number of links."""

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.config import Bounds
from glosslink.matching.program import Options, Program, solve
from glosslink.relations import Array


def match(options: Options, pairs: pl.DataFrame, left: Bounds, right: Bounds) -> Array:
    """The links that miss the lower bounds by least, and among those, gain most."""

    def state(part: Options) -> Program:
        ends, is_right = part.ends()
        count = len(part.gain)
        lower, upper = np.where(is_right[:, None], right, left).T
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

    if left[0] or right[0]:
        return solve(options, pairs, state)
    crowded = (np.bincount(options.left)[options.left] > left[1]) | (
        np.bincount(options.right)[options.right] > right[1]
    )
    taken = ~np.isin(options.entry, options.entry[crowded])  # elsewhere no bound is in the way
    taken[~taken] = solve(options[~taken], pairs, state)
    return taken
