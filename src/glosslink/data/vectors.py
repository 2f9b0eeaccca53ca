"""Word vectors."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from glosslink.base.arrays import Array, repeated


@dataclass(frozen=True)
class WordVectors:
    words: pl.Series  # sorted
    rows: Array  # a vector for each word
    weight: Array  # multiplies each word's vector: rare words weigh more
    blend_weight: float  # how much these vectors count in a blend, where the wording has 1
    letters: int = 40  # words were cut after so many letters

    def of(self, words: pl.Series) -> Array:
        """The weighted vector of each word, or zeros."""
        row = self.places(words)
        return self.rows[row] * (self.weight[row] * (row >= 0))[:, None]

    def places(self, words: pl.Series) -> Array:
        """The row of each word, or -1. An unknown word takes the row of one that starts as it does,
        but for up to its last three letters: that is usually another inflection."""
        words = words.str.head(self.letters)
        row, letters = place(self.words, words), words.str.len_chars().to_numpy()
        tries = np.where(row < 0, (letters.astype(np.intp) - 4).clip(0, 4), 0)
        word, dropped = repeated(tries)
        if len(word):
            starts = words[word].str.head(pl.Series(letters[word] - dropped))
            found = self.words.search_sorted(starts).to_numpy().clip(max=len(self.words) - 1)
            fits = np.flatnonzero(self.words[found].str.starts_with(pl.lit(starts)))
            fits = fits[np.unique(word[fits], return_index=True)[1]]  # the longest start
            row[word[fits]] = found[fits]
        return row


def place(words: pl.Series, wanted: pl.Series) -> Array:
    """The index of each wanted word among the sorted `words`, or -1."""
    if not len(words):
        return np.full(len(wanted), -1)
    found = words.search_sorted(wanted).to_numpy().astype(np.intp).clip(max=len(words) - 1)
    return np.where(words[found] == wanted, found, -1)
