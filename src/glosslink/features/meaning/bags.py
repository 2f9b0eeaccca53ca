"""Sets of words, one for each gloss of a grid."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from glosslink.base.arrays import Array
from glosslink.features.grid import Grid, ordered, spans


@dataclass(frozen=True)
class Bags:
    """The bits of a key are a word, an entry, a side and a gloss. So the uses of a word on one side
    of an entry stand together, and those on the other side next to them."""

    grid: Grid
    keys: Array  # sorted
    shift: int  # the bits of a gloss, and of an entry

    @classmethod
    def of(cls, grid: Grid, gloss: Array, word: Array) -> "Bags":
        shift = len(grid.side).bit_length()
        places = (grid.half << shift | np.arange(len(grid.side))).take(gloss)
        return cls(grid, ordered(word.astype(np.int64) << 2 * shift + 1 | places), shift)

    @cached_property
    def gloss(self) -> Array:
        return self.keys & (1 << self.shift) - 1

    @cached_property
    def word(self) -> Array:
        return self.keys >> 2 * self.shift + 1

    def only(self, chosen: Array) -> "Bags":
        return replace(self, keys=self.keys[chosen])

    def places(self, other: "Bags") -> Array:
        """Where each of the other's words is among these, or -1."""
        found = np.searchsorted(self.keys, other.keys)
        return np.where(np.append(self.keys, -1)[found] == other.keys, found, -1)

    def sum(self, weight: Array | None = None) -> Array:
        """The number of each side's words, or their weight, in shape (2, pairs)."""
        weights = None if weight is None else weight[self.word]
        return np.bincount(self.gloss, weights, len(self.grid.side))[self.grid.ends]

    def met(self, other: "Bags") -> tuple[Array, Array, Array]:
        """Each time that a gloss's partner has one of its words among the `other`: the pair, the
        gloss's side, and the word."""
        opposite = (self.keys >> self.shift ^ 1) << self.shift
        start = np.searchsorted(other.keys, opposite)
        own, turn = spans(np.searchsorted(other.keys, opposite + (1 << self.shift)) - start)
        one = replace(self, keys=self.keys[own])
        ends = one.gloss, replace(other, keys=other.keys[start[own] + turn]).gloss
        pair = self.grid.cell(np.minimum(*ends), np.maximum(*ends))
        kept = pair >= 0
        return pair[kept], self.grid.side[ends[0][kept]], one.word[kept]

    def common(self, *weights: Array | None) -> list[Array]:
        """For each weight of words, that of the words which both glosses of each pair have."""
        pair, _, word = self.only(self.grid.side[self.gloss] == 0).met(self)
        pairs = self.grid.ends.shape[1]
        return [np.bincount(pair, None if w is None else w[word], pairs) for w in weights]

    def found(self, other: "Bags", weight: Array) -> Array:
        """The weight of each side's words that its partner has among the `other`."""
        pair, side, word = self.met(other)
        pairs = self.grid.ends.shape[1]
        return np.bincount(pair + pairs * (side > 0), weight[word], 2 * pairs).reshape(2, -1)
