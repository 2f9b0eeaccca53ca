"""Word vectors, and those that are shipped for English."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.features.tokens import place

ENGLISH = Path(__file__).parent / "english"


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
        words, row = words.str.head(self.letters), np.full(len(words), -1)
        left = np.arange(len(words))
        for ending in range(4):
            starts = words.str.head(-ending) if ending else words
            found = self.words.search_sorted(starts).clip(upper_bound=len(self.words) - 1)
            near, long = self.words.gather(found), starts.str.len_chars() >= 5
            fits = ((near == words) | (long & near.str.starts_with(pl.lit(starts)))).to_numpy()
            row[left[fits]] = found.to_numpy()[fits]
            if not (unfound := long.to_numpy() & ~fits).any():
                break
            words, left = words.filter(unfound), left[unfound]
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


def opposites(words: pl.Series) -> tuple[Array, pl.Series]:
    """The place of each of the sorted `words` that has an English opposite, and that opposite."""
    word, opposite = _opposites()
    found = place(words, word)
    return found[found >= 0], opposite.filter(found >= 0)


@cache
def _opposites() -> pl.DataFrame:
    return english_words().select("word", "opposites").drop_nulls().explode("opposites")


def unit(rows: Array) -> Array:
    """This uses `rows` up."""
    rows *= 1 / (np.sqrt(np.einsum("rw,rw->r", rows, rows))[:, None] + np.float32(1e-9))
    return rows
