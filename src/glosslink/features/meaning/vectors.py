"""Word vectors, and those that are shipped for English."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.odds import expit
from glosslink.features.grid import spans
from glosslink.features.tokens import place

ENGLISH = Path(__file__).parent / "english"
EQUAL_WORDS = -3  # the log-odds that two words with the same vector are opposites


@dataclass(frozen=True)
class WordVectors:
    words: pl.Series  # sorted
    rows: Array
    weight: Array  # multiplies a row
    trust: float  # their weight in a blend, where the wording has 1
    letters: int = 40

    def of(self, words: pl.Series) -> Array:
        """Zeros for a word that has none."""
        row = self.places(words)
        return self.rows[row] * (self.weight[row] * (row >= 0))[:, None]

    def places(self, words: pl.Series) -> Array:
        """A word that has no row takes that of a word with another ending, or else -1."""
        words = words.str.head(self.letters)
        row, letters = place(self.words, words), words.str.len_chars().to_numpy()
        word, ending = spans((letters.astype(np.intp) - 4).clip(0, 4) * (row < 0))
        if len(word):
            starts = words[word].str.head(pl.Series(letters[word] - ending))
            found = self.words.search_sorted(starts).to_numpy().clip(max=len(self.words) - 1)
            fits = np.flatnonzero(self.words[found].str.starts_with(pl.lit(starts)))
            fits = fits[np.unique(word[fits], return_index=True)[1]]  # the longest start
            row[word[fits]] = found[fits]
        return row


@cache
def english_words() -> pl.DataFrame:
    """Each `word`, its `weight` and its `opposites`."""
    return pl.read_parquet(ENGLISH / "words.parquet")


@cache
def english() -> WordVectors:
    words = english_words()
    rows = np.load(ENGLISH / "vectors.npy", mmap_mode="r")
    return WordVectors(words["word"], np.asarray(rows), words["weight"].to_numpy(), 1.5)


def opposition(left: Array, right: Array) -> Array:
    """The probability that the words of two unit English vectors are opposites, not synonyms. Their
    cosine cannot tell, but the direction of their difference can."""
    poles, shades = (((left - right) @ axes) ** 2 for axes in _axes())
    known = left.any(axis=1) & right.any(axis=1)
    return known * expit(poles.sum(axis=1) - shades.sum(axis=1) + EQUAL_WORDS)


@cache
def _axes() -> Array:
    """Directions in which opposites differ, and directions in which synonyms do."""
    return np.load(ENGLISH / "opposition.npy")


def opposites(words: pl.Series) -> tuple[Array, pl.Series]:
    """The place of each of the sorted `words` that has an English opposite, and that opposite."""
    word, opposite = _opposites()
    first, after = (word.search_sorted(words, side).to_numpy() for side in ("left", "right"))
    own, turn = spans((after - first).astype(np.intp))
    return own, opposite[first[own] + turn]


@cache
def _opposites() -> pl.DataFrame:
    return english_words().select("word", "opposites").drop_nulls().explode("opposites")


def unit(rows: Array) -> Array:
    """This uses `rows` up."""
    rows *= 1 / (np.sqrt(np.einsum("rw,rw->r", rows, rows))[:, None] + np.float32(1e-9))
    return rows
