"""Which words in an entry resemble each other, and the measures of a pair that follow from that."""

import numpy as np
from scipy import sparse

from glosslink.base.arrays import Array, group_max
from glosslink.features.constants import MAX_PARTS, MIN_WORD_COSINE
from glosslink.features.grid import Grid
from glosslink.features.wording.structure import DefinitionWords
from glosslink.features.wording.vocabulary import Vocabulary

MAX_GRAM_PAIRS = 200_000_000  # of equal n-grams in one entry; memory grows with their number
TINY = 1e-9


class Alignment:
    """The matches between the words of each entry.

    Two uses of words match by the cosine of their character n-grams, which covers inflections and
    compounds. The matches are found once. Each method then takes a `weight` for each use of a word,
    and most return a value for each pair of glosses.
    """

    def __init__(self, grid: Grid, words: DefinitionWords, vocabulary: Vocabulary) -> None:
        self.grid, self.words = grid, words
        self.grams = _entry_grams(grid, words, vocabulary)
        first, second, cosine = _matches(self.grams)
        one, other = words.text[first], words.text[second]
        across = grid.side[one] != grid.side[other]

        def matched(chosen: Array) -> Array:
            weight, size = cosine * chosen, len(words.word)
            return np.bincount(first, weight, size) + np.bincount(second, weight, size)

        # For each use: how often words like it occur on its own side of the entry, itself included,
        # and how often on the other side.
        self.uses_on_own_side, self.uses_on_other_side = 1 + matched(~across), matched(across)

        def matches(chosen: Array) -> tuple[Array, Array, Array]:
            return first[chosen], second[chosen], cosine[chosen]

        self._within_gloss = matches(np.flatnonzero(one == other))
        self._within_side = matches(np.flatnonzero((one != other) & ~across))
        # The matches between the two glosses of a candidate `pair`: their uses, and their cosine.
        across = np.flatnonzero(across)
        pair = grid.cell(one[across], other[across])
        self.pair = pair[pair >= 0]
        self.left, self.right, self.word_cosine = matches(across[pair >= 0])

        # For the left use and for the right one: 1 if this is its best match in the pair, else 0.
        # Matches that tie share the 1.
        self._best = []
        for use in (self.left, self.right):
            _, group = np.unique(self.pair * len(words.word) + use, return_inverse=True)
            top = self.word_cosine == group_max(group, self.word_cosine, len(group))[group]
            self._best.append(top / np.bincount(group, top)[group])

    def overlap(self, weight: Array, strength: Array | None = None) -> Array:
        """The inner product of the two glosses. A match counts by its cosine, or its `strength`."""
        strength = self.word_cosine if strength is None else strength
        products = weight[self.left] * weight[self.right] * strength
        return np.bincount(self.pair, products, self.grid.pairs)

    def cosine(self, weight: Array, strength: Array | None = None) -> Array:
        """The `overlap`, divided by the norms of the two glosses: a soft cosine."""
        norms = self._norms(weight, self.words.text, len(self.grid.side))
        return self.overlap(weight, strength) / norms[self.grid.ends].prod(axis=0)

    def coverage(self, weight: Array) -> Array:
        """The share of the left gloss that the right one has too, and the reverse."""
        total = np.bincount(self.words.text, weight, len(self.grid.side)) + TINY
        found = [
            np.bincount(self.pair, weight[use] * self.word_cosine * best, self.grid.pairs)
            for use, best in zip((self.left, self.right), self._best, strict=True)
        ]
        return np.stack(found) / total[self.grid.ends]

    def part_cosines(self, weight: Array, part: Array) -> Array:
        """The cosine of each left part, such as a clause, with each right part. `part` has the
        number of each use's part. The shape is (parts, parts, pairs)."""
        group = self.words.text * MAX_PARTS + part
        unit = weight / self._norms(weight, group, len(self.grid.side) * MAX_PARTS)[group]
        cell = (part[self.left] * MAX_PARTS + part[self.right]) * self.grid.pairs + self.pair
        products = unit[self.left] * unit[self.right] * self.word_cosine
        cosines = np.bincount(cell, products, self.grid.pairs * MAX_PARTS**2)
        return cosines.reshape(MAX_PARTS, MAX_PARTS, -1)

    def siblings(self, weight: Array) -> sparse.csr_array:
        """The cosines between the glosses that one dictionary has in one entry."""
        gloss, glosses = self.words.text, len(self.grid.side)
        unit = weight / self._norms(weight, gloss, glosses)[gloss]
        first, second, cosine = self._within_side
        upper = sparse.csr_array(
            (unit[first] * unit[second] * cosine, (gloss[first], gloss[second])), (glosses,) * 2
        )
        return upper + upper.T

    def _norms(self, weight: Array, group: Array, groups: int) -> Array:
        """The Euclidean norm of each group of uses, such as a gloss. Matches within it count."""
        first, second, cosine = self._within_gloss
        products = weight[first] * weight[second] * cosine * (group[first] == group[second])
        squares = np.bincount(group, weight**2, groups)
        return np.sqrt(squares + 2 * np.bincount(group[first], products, groups) + TINY)


def _entry_grams(grid: Grid, words: DefinitionWords, vocabulary: Vocabulary) -> sparse.csr_array:
    """The n-grams of each use. Each entry has columns of its own, so no match leaves an entry."""
    grams = vocabulary.grams[words.word]
    entry = np.repeat(grid.entry[words.text], np.diff(grams.indptr))
    used, columns = np.unique(entry * grams.shape[1] + grams.indices, return_inverse=True)
    matrix = sparse.csr_array((grams.data, columns, grams.indptr), (grams.shape[0], len(used)))

    # An entry that would take too much memory does without its commonest n-grams.
    starts = np.searchsorted(used, np.arange(grid.entry[-1] + 2) * grams.shape[1])
    uses = np.bincount(columns)
    total, equal = (np.diff(np.append(0, (uses**n).cumsum())[starts]) for n in (1, 2))
    if equal.max() > MAX_GRAM_PAIRS:
        most = np.where(equal > MAX_GRAM_PAIRS, MAX_GRAM_PAIRS / 20 / total.clip(1), np.inf)
        matrix.data *= (uses <= most.repeat(np.diff(starts)))[columns]
        matrix.eliminate_zeros()
    return matrix


def _matches(grams: sparse.csr_array) -> tuple[Array, Array, Array]:
    """The earlier use, the later use and the cosine of each match."""
    products = (grams @ grams.T).tocoo()
    kept = np.flatnonzero((products.row < products.col) & (products.data >= MIN_WORD_COSINE))
    return products.row[kept], products.col[kept], products.data[kept].round(6)
