"""Which words of an entry's glosses resemble each other, and what that makes of each pair."""

import numpy as np
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.features.grid import Grid, distinct, largest
from glosslink.features.wording.vocabulary import Vocabulary
from glosslink.features.wording.words import MAX_PARTS, Words

MIN_LIKENESS = 0.1
MAX_ECHOES = 200_000_000  # pairs of equal n-grams in one entry, which memory follows
TINY = 1e-9


class Alignment:
    """Two words match by the cosine of their character n-grams, which covers inflection and
    compounds. Matches are found once; each measure is another weighting of the same words."""

    def __init__(self, grid: Grid, words: Words, vocabulary: Vocabulary) -> None:
        self.grid, self.words = grid, words
        self.grams = _entry_grams(grid, words, vocabulary)
        first, second, likeness = _matches(self.grams)
        one, other = words.gloss[first], words.gloss[second]
        across = grid.side[one] != grid.side[other]

        def support(chosen: Array) -> Array:
            weight, size = likeness * chosen, len(words.word)
            return np.bincount(first, weight, size) + np.bincount(second, weight, size)

        # How often each word's like occurs in the entry: on its own side, and on the other.
        self.own, self.other = 1 + support(~across), support(across)

        def matches(chosen: Array) -> tuple[Array, Array, Array]:
            return first[chosen], second[chosen], likeness[chosen]

        self._within = matches(np.flatnonzero(one == other))
        self._siblings = matches(np.flatnonzero((one != other) & ~across))
        across = np.flatnonzero(across)
        pair = grid.cell(one[across], other[across])
        self.pair = pair[pair >= 0]
        self.left, self.right, self.likeness = matches(across[pair >= 0])
        self._pairs = grid.ends.shape[1]

        # Each match's share in being the best one of its left word, and of its right word.
        self._best = []
        for end in (self.left, self.right):
            _, group = distinct(self.pair * len(words.word) + end)
            top = self.likeness == largest(group, self.likeness, len(group))[group]
            self._best.append(top / np.bincount(group, top)[group])

    def overlap(self, weight: Array, likeness: Array | None = None) -> Array:
        """The weight that the glosses of each pair have in common."""
        likeness = self.likeness if likeness is None else likeness
        return np.bincount(
            self.pair, weight[self.left] * weight[self.right] * likeness, self._pairs
        )

    def cosine(self, weight: Array, likeness: Array | None = None, damping: float = TINY) -> Array:
        norms = self._norms(weight, self.words.gloss, len(self.grid.side), damping)
        return self.overlap(weight, likeness) / norms[self.grid.ends].prod(axis=0)

    def coverage(self, weight: Array) -> Array:
        """The share of the left gloss that the right one has too, and the reverse."""
        total = np.bincount(self.words.gloss, weight, len(self.grid.side)) + TINY
        found = [
            np.bincount(self.pair, weight[end] * self.likeness * best, self._pairs)
            for end, best in zip((self.left, self.right), self._best, strict=True)
        ]
        return np.stack(found) / total[self.grid.ends]

    def parts(self, weight: Array, part: Array) -> Array:
        """The cosine of each left part with each right part, in shape (parts, parts, pairs)."""
        group = self.words.gloss * MAX_PARTS + part
        unit = weight / self._norms(weight, group, len(self.grid.side) * MAX_PARTS)[group]
        cell = (part[self.left] * MAX_PARTS + part[self.right]) * self._pairs + self.pair
        products = unit[self.left] * unit[self.right] * self.likeness
        cosines = np.bincount(cell, products, self._pairs * MAX_PARTS**2)
        return cosines.reshape(MAX_PARTS, MAX_PARTS, -1)

    def siblings(self, weight: Array) -> sparse.csr_array:
        """The cosines between the glosses that one dictionary has for an entry."""
        gloss, glosses = self.words.gloss, len(self.grid.side)
        unit = weight / self._norms(weight, gloss, glosses)[gloss]
        first, second, likeness = self._siblings
        upper = sparse.csr_array(
            (unit[first] * unit[second] * likeness, (gloss[first], gloss[second])), (glosses,) * 2
        )
        return upper + upper.T

    def _norms(self, weight: Array, group: Array, groups: int, damping: float = TINY) -> Array:
        first, second, likeness = self._within
        echoes = weight[first] * weight[second] * likeness * (group[first] == group[second])
        squares = np.bincount(group, weight**2, groups) + 2 * np.bincount(
            group[first], echoes, groups
        )
        return np.sqrt(squares + damping)


def _entry_grams(grid: Grid, words: Words, vocabulary: Vocabulary) -> sparse.csr_array:
    """Each word's n-grams. An entry has columns of its own, so products stay inside entries."""
    grams = vocabulary.grams[words.word]
    keys = (
        np.repeat(grid.entry[words.gloss], np.diff(grams.indptr)) * grams.shape[1] + grams.indices
    )
    used, columns = distinct(keys)
    starts = np.searchsorted(used, np.arange(grid.entry[-1] + 2) * grams.shape[1])
    uses = np.bincount(columns)
    total, echoes = (np.diff(np.append(0, (uses**n).cumsum())[starts]) for n in (1, 2))
    matrix = sparse.csr_array((grams.data, columns, grams.indptr), (grams.shape[0], len(used)))
    if echoes.max() > MAX_ECHOES:  # such an entry does without its commonest n-grams
        most = np.where(echoes > MAX_ECHOES, MAX_ECHOES / 20 / total.clip(1), np.inf)
        matrix.data *= (uses <= most.repeat(np.diff(starts)))[columns]
        matrix.eliminate_zeros()
    return matrix


def _matches(grams: sparse.csr_array) -> tuple[Array, Array, Array]:
    """The earlier word, the later word and the likeness of each match."""
    products = (grams @ grams.T).tocoo()
    kept = np.flatnonzero((products.row < products.col) & (products.data >= MIN_LIKENESS))
    return products.row[kept], products.col[kept], products.data[kept].round(6)
