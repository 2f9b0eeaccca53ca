"""Word-by-word comparison of many pairs of texts at once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from glosslink.base.arrays import Array
from glosslink.base.parallel import each
from glosslink.features.papers.texts import Sequences, Texts

TILE_PAIRS = 48


@dataclass(frozen=True)
class Tile:
    """A few neighbouring pairs. In its matrices, each word of its left texts has a row and each
    word of its right texts a column, so a pair's words meet in one block."""

    rows: Sequences
    columns: Sequences
    ends: tuple[Array, Array]

    def flipped(self) -> "Tile":
        return Tile(self.columns, self.rows, self.ends[::-1])

    def across(self, reduction: np.ufunc, matrix: Array) -> Array:
        """Reduce each row over each right text."""
        return reduction.reduceat(matrix, self.columns.starts[:-1], axis=1)

    def total(self, values: Array) -> Array:
        """For each pair, the sum over its left words of what `across` gave."""
        return np.add.reduceat(values, self.rows.starts[:-1])[self.ends]

    def mean(self, values: Array) -> Array:
        return self.total(values) / self.rows.lengths[self.ends[0]]


def tiled(
    texts: Texts, measure: Callable[[Tile], list[Array]], names: list[str]
) -> dict[str, Array]:
    """The features with these `names`, which `measure` gives for each tile. They are 0 where a text
    has no words."""
    words, found = texts.words, np.zeros((len(names), texts.ends.shape[1]), np.float32)
    worded = np.flatnonzero(words.lengths[texts.ends].all(axis=0))

    def work(start: int) -> None:
        pairs = worded[start : start + TILE_PAIRS]
        (left, row), (right, column) = (np.unique_inverse(end) for end in texts.ends[:, pairs])
        found[:, pairs] = measure(Tile(words.take(left), words.take(right), (row, column)))

    list(each(work, range(0, len(worded), TILE_PAIRS)))
    return dict(zip(names, found, strict=True))
