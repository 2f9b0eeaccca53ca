"""Set operations on the words of each pair's two glosses."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.features.grid import Grid


@dataclass(frozen=True)
class WordSets:
    """A set of words for each gloss of a grid. A `weight` has a value for each word of the
    vocabulary; without one, words are counted."""

    grid: Grid
    matrix: sparse.csr_array  # (glosses, words): True where the set has the word

    @classmethod
    def of(cls, grid: Grid, gloss: Array, word: Array, words: int) -> "WordSets":
        """From the `gloss` and the `word` of each use, in a vocabulary of so many `words`."""
        uses = np.ones(len(word), bool), (gloss, word)
        return cls(grid, sparse.csr_array(uses, (len(grid.side), words)))

    def total(self, weight: Array | None = None) -> Array:
        """The weight of each pair's left set, and of its right one."""
        return _weighed(self.matrix, weight)[self.grid.ends]

    def shared(self, *weights: Array | None) -> list[Array]:
        """The weight of the words that both sets of a pair have, by each of the `weights`."""
        left, right = self.grid.ends
        both = self.matrix[left].multiply(self.matrix[right])
        return [_weighed(both, weight) for weight in weights]

    def found_in(self, other: "WordSets", weight: Array) -> Array:
        """The weight of a pair's left words that are in the right gloss's `other` set, and the
        reverse."""
        directions = self.grid.ends, self.grid.ends[::-1]
        return np.stack([self.matrix[a].multiply(other.matrix[b]) @ weight for a, b in directions])


def _weighed(sets: sparse.csr_array, weight: Array | None) -> Array:
    return np.diff(sets.indptr) if weight is None else sets @ weight
