"""Bounds on the log-odds of trees that take `meaning.v1`."""

import numpy as np

from glosslink.base.arrays import Array
from glosslink.features.block import Features
from glosslink.features.grid import Grid

UNLEARNED = ("lone_copy", "lone_unfounded")  # features that only these rules read
OPPOSITE, UNFOUNDED, COPY = -2, -0.6, 3  # log-odds: two upper bounds, and a lower one
FAINT, FEW_ENTRIES = 0.3, 5
ENCODED_ALIKE = 0.6  # from this cosine of the encoder up, a pair is not unfounded


def bounded(grid: Grid, odds: Array, features: Features) -> Array:
    """Opposites are no link, a lone pair with no evidence is in doubt, and a copy is a link."""
    if "opposite" not in features:  # only `meaning.v1` has it
        return odds
    opposite, copy, unfounded, meaning = (
        features.get(name, np.zeros(len(odds))) for name in ("opposite", *UNLEARNED, "meaning")
    )
    if "lone_unfounded" in features:  # a few entries cannot show what a word in common is worth
        faint = (features["words_shared"] < FAINT) & (features["entries"] < FEW_ENTRIES)
        unfounded = np.maximum(unfounded, faint & grid.lone)
    odds = np.where(opposite, odds.clip(max=OPPOSITE), odds)
    odds = np.where(unfounded * (meaning < ENCODED_ALIKE), odds.clip(max=UNFOUNDED), odds)
    return np.where(copy, odds.clip(min=COPY), odds)
