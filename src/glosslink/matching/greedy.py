"""Greedy matching. Under b-matching it is algorithm 1 of the ELEXIS paper."""

import numpy as np

from glosslink.base.arrays import Array
from glosslink.matching.constrained import Constrained
from glosslink.matching.options import Options
from glosslink.matching.sweep import Sweep, in_batches


class Greedy(Constrained):
    """Takes links from the best down, passing over those that break the constraint."""

    name: str = "greedy"

    def solve(self, options: Options) -> Array:
        return in_batches(_search, options, effort=1)


def _search(options: Options) -> Array:
    sweep, taken = Sweep(options), np.zeros((len(options), 1), bool)
    for turn in sweep.turns:
        taken[turn] = sweep.worth(turn) >= 0
        sweep.take(turn, taken[turn])
    return taken[:, 0]
