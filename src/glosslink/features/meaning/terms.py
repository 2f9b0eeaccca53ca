"""Texts as bags of words."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.features.grid import distinct
from glosslink.features.tokens import Tokens, spelled


@dataclass(frozen=True)
class Terms:
    """The arrays have an item for each use of a word, in reading order."""

    texts: int
    words: pl.Series  # distinct and sorted: in lower case, and without accents
    text: Array
    word: Array
    position: Array

    @classmethod
    def of(cls, texts: pl.Series, letters: int = 40) -> "Terms":
        """Words are cut after so many `letters`."""
        tokens = Tokens.of(texts)
        return cls.among(tokens, *spelled(tokens.kinds, letters))

    @classmethod
    def among(cls, tokens: Tokens, words: pl.Series, word: Array) -> "Terms":
        """Each kind of token is a `word`, or -1."""
        word = word.take(tokens.kind)
        uses = np.flatnonzero(word >= 0)
        columns = tokens.text, word, tokens.before(word >= 0)
        return cls(len(tokens.lengths), words, *(column.take(uses) for column in columns))

    def only(self, chosen: Array) -> "Terms":
        columns = self.text, self.word, self.position
        return Terms(self.texts, self.words, *(column[chosen] for column in columns))

    def compact(self) -> tuple[Array, "Terms"]:
        """The texts that have a word, and these terms as theirs alone."""
        stated, text = distinct(self.text)
        return stated, replace(self, texts=len(stated), text=text)

    def first_of(self, group: Array) -> "Terms":
        """The first text of each group, where the texts are in the order of their groups."""
        first = self.only((np.diff(group, prepend=-1) != 0)[self.text])
        return replace(first, texts=group[-1] + 1, text=group[first.text])

    @property
    def prominence(self) -> Array:
        return 1 / (1 + self.position.astype(np.float32) / 20)

    def matrix(self, weight: Array, column: Array, columns: int) -> sparse.csr_array:
        """A row for each text, with each use's weight in its column."""
        starts = np.append(0, np.bincount(self.text, minlength=self.texts).cumsum())
        parts = weight.astype(np.float32), column.astype(np.int32), starts.astype(np.int32)
        return sparse.csr_array(parts, (self.texts, columns))

    def bags(self, weight: Array | None = None) -> sparse.csr_array:
        """The sum of each word's weights in each text."""
        weight = np.ones(len(self.word)) if weight is None else weight
        bags = self.matrix(weight, self.word, len(self.words))
        bags.sum_duplicates()
        return bags
