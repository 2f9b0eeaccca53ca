"""Features that set a pair's value against those of its rivals, in its row and in its column."""

import numpy as np

from glosslink.base.arrays import Array, group_max
from glosslink.features.block import Features
from glosslink.features.grid import Grid


def with_margins(grid: Grid, name: str, values: Array) -> Features:
    """The value; on each side, its `margin` over the best rival, or over 0 if no rival is above
    that; and the sum of the two margins, its `lead`."""
    margin = values - grid.rival(np.fmax(values, 0))
    return {name: values, f"{name}_margin": margin, f"{name}_lead": margin.sum(axis=0)}


def softmax_shares(grid: Grid, values: Array, **temperatures: float) -> Features:
    """For each named temperature: the pair's `share` in a softmax over its row and over its column,
    and their product. "No counterpart" competes too, with the value 0."""
    features: Features = {}
    for name, temperature in temperatures.items():
        odds = np.exp(values / temperature)
        share = odds / (grid.sum(odds) + 1)
        features |= {f"{name}_share": share, f"{name}_mutual": share.prod(axis=0)}
    return features


def best_in_entry(grid: Grid, similarity: Array) -> Features:
    """The highest similarity in the pair's row and column, and in its whole entry."""
    entry = grid.entry[grid.ends[0]]
    best = group_max(entry, similarity, len(entry))[entry]
    return {"row_best": grid.max(similarity), "entry_best": best}
