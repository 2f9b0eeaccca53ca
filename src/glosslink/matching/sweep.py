"""What the approximate matchers share: options come up in order of gain, each to be taken or passed
over. All entries move in step, so a turn is a few array operations."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from glosslink.base.arrays import Array
from glosslink.base.parallel import batches, each
from glosslink.matching.options import Options

CELLS = 20_000_000  # options times the search's effort, in one batch


class Sweep:
    """`width` sets of links for each entry, built side by side. Entries are numbered from the
    largest, so `turns[k]` has the k-th best option of entries 0, 1, 2 and so on."""

    def __init__(self, options: Options, width: int = 1) -> None:
        self.options, self.penalty = options, options.penalty()
        place = np.arange(len(options)) - np.searchsorted(options.entry, options.entry)
        self.turns = np.split(np.argsort(place, kind="stable"), np.bincount(place).cumsum()[:-1])
        self.links = np.zeros((options.senses, width), np.int32)
        self.role = np.zeros((options.senses, width), np.int8)

    def worth(self, turn: Array) -> Array:
        """What each option adds to each set of links; negative if it is barred or not worth it."""
        options = self.options
        sense = options.sense[turn]
        links = self.links[sense]
        fits = (links == 0) | (self.role[sense] == options.role[turn, :, None])
        fits &= links < options.upper[turn, :, None]
        needed = (links < options.lower[turn, :, None]).view(np.int8)
        bonus = self.penalty[turn, None] * (needed[:, 0] + needed[:, 1])
        return np.where(fits[:, 0] & fits[:, 1], options.gain[turn, None] + bonus, -np.inf)

    def take(self, turn: Array, taken: Array) -> None:
        entry, column = np.nonzero(taken)
        ends = self.options.sense[turn[entry]], column[:, None]
        self.links[ends] += 1
        self.role[ends] = self.options.role[turn[entry]]


def in_batches(search: Callable[[Options], Array], options: Options, effort: int) -> Array:
    """Run a search on options in the order that `Sweep` needs, within bounded memory."""
    order = np.lexsort((-options.gain, options.entry, -options.penalty()))
    entry = np.cumsum(np.diff(options.entry[order], prepend=-1) != 0)
    ordered = replace(options[order], entry=entry)
    parts = each(lambda rows: search(ordered[rows].renumbered()), batches(entry, CELLS // effort))
    return np.concatenate(list(parts))[np.argsort(order)]
