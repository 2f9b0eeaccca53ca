"""Beam search."""

import numpy as np
from pydantic import Field

from glosslink.base.arrays import Array
from glosslink.matching.constrained import Constrained
from glosslink.matching.options import Options, check_size
from glosslink.matching.sweep import CELLS, Sweep, in_batches


class Beam(Constrained):
    """Tries each link both taken and passed over, and keeps the best sets so far."""

    name: str = "beam"
    width: int = Field(default=100, ge=1, le=10_000, description="Sets of links kept for an entry")

    def solve(self, options: Options) -> Array:
        check_size(options, CELLS // 10 // self.width)
        return in_batches(self._search, options, self.width)

    def _search(self, options: Options) -> Array:
        sweep, width = Sweep(options, self.width), self.width
        owner = np.zeros(options.senses, int)
        owner[options.sense] = options.entry[:, None]
        value = np.full((len(sweep.turns[0]), width), -np.inf)
        value[:, 0] = 0
        history = []
        for turn in sweep.turns:
            so_far, worth = value[: len(turn)], sweep.worth(turn)
            grown = np.hstack([so_far, np.where(worth >= 0, so_far + worth, -np.inf)])
            kept = _best(grown, greedy=np.where(worth[:, 0] >= 0, width, 0))
            so_far[:] = np.take_along_axis(grown, kept, axis=1)
            senses = np.flatnonzero(owner < len(turn))
            for state in (sweep.links, sweep.role):
                state[senses] = state[senses[:, None], (kept % width)[owner[senses]]]
            sweep.take(turn, kept >= width)
            history.append(kept.astype(np.int16))

        taken, column = np.zeros(len(options), bool), value.argmax(axis=1)
        for turn, kept in zip(sweep.turns[::-1], history[::-1], strict=True):
            entries = np.arange(len(turn))
            taken[turn], column[entries] = np.divmod(kept[entries, column[entries]], width)
        return taken


def _best(values: Array, greedy: Array) -> Array:
    """The better half of each row's columns. The greedy set stays first, so that the search never
    ends with less than it."""
    rank = -values
    rank[np.arange(len(rank)), greedy] = -np.inf
    return np.argsort(rank, axis=1, kind="stable")[:, : values.shape[1] // 2]
