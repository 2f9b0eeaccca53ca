"""Texts cut into words and marks, in any script."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.data.normalising import where
from glosslink.features.grid import distinct, ordered

_SPACELESS = r"\p{Han}\p{Hiragana}"  # one token a character
_TOKEN = rf"[\w--[{_SPACELESS}]]{{1,40}}\.?|[{_SPACELESS}()\[\]<>〈〉;:,.]"
LAST = "\U0010ffff"  # sorts after any ending of a word
_NO_WORDS = pl.Series([["", *"()[]<>〈〉;:,"]])
_BARE = pl.first().str.normalize("NFD").str.replace_all(r"\p{Mn}", "")
_FIRST_USE = pl.col("use").min().over("text")


@dataclass(frozen=True)
class Tokens:
    """Each word of some texts, with its full stop, and each mark that structures them."""

    lengths: Array  # of each text
    kind: Array  # each token's place among the `kinds`
    kinds: pl.Series

    @classmethod
    def of(cls, texts: pl.Series) -> "Tokens":
        lists = texts.str.to_lowercase().str.extract_all(_TOKEN)
        kinds, kind = numbered(lists.explode(empty_as_null=False).alias("token"))
        return cls(lists.list.len().to_numpy().astype(np.intp), kind, kinds)

    @classmethod
    def joined(cls, parts: Sequence["Tokens"]) -> "Tokens":
        """A kind may then recur."""
        starts = accumulate((len(part.kinds) for part in parts), initial=0)
        return cls(
            np.concatenate([part.lengths for part in parts]),
            np.concatenate([part.kind + start for part, start in zip(parts, starts, strict=False)]),
            pl.concat(part.kinds for part in parts),
        )

    @cached_property
    def text(self) -> Array:
        return np.arange(len(self.lengths)).repeat(self.lengths)

    def before(self, values: Array) -> Array:
        """For each token, the sum of the earlier values of the same text."""
        total = np.zeros(len(values) + 1, np.int32)
        np.cumsum(values, out=total[1:])
        return total[:-1] - total[self.lengths.cumsum() - self.lengths].take(self.text)

    def split(self, size: int) -> list["Tokens"]:
        """Into runs of so many texts."""
        lengths = self.lengths.reshape(-1, size)
        kinds = np.split(self.kind, lengths.sum(axis=1).cumsum()[:-1])
        return [Tokens(*run, self.kinds) for run in zip(lengths, kinds, strict=True)]

    def only(self, texts: Array) -> "Tokens":
        """The texts that a mask chooses."""
        kinds, kind = distinct(self.kind[texts.repeat(self.lengths)])
        return Tokens(self.lengths[texts], kind, self.kinds[kinds])

    def counts(self) -> Array:
        """For each kind: its uses, those before the end of a text, and the texts that have it."""
        size, shift = len(self.kinds), len(self.lengths).bit_length()
        last = self.kind[self.lengths.cumsum()[self.lengths > 0] - 1]
        having = ordered(self.kind.astype(np.int64) << shift | self.text) >> shift
        uses, ends, texts = (np.bincount(k, minlength=size) for k in (self.kind, last, having))
        return np.array([uses, uses - ends, texts], np.int32)


def numbered(texts: pl.Series) -> tuple[pl.Series, Array]:
    """The distinct texts, and each one's place among them."""
    uses = texts.to_frame("text").with_row_index("use")
    first = uses.select(_FIRST_USE).to_series().to_numpy()
    new = np.flatnonzero(first == np.arange(len(first)))
    places = np.empty(len(first), np.int32)
    places[new] = np.arange(len(new))
    return texts[new], places.take(first)


def fold(words: pl.Series) -> pl.Series:
    """Without accents and full stops."""
    words = words.str.replace_all(".", "", literal=True)
    return where(words.str.len_bytes() != words.str.len_chars(), words.to_frame(), _BARE, words)


def spelled(tokens: pl.Series, letters: int | None = None) -> tuple[pl.Series, Array]:
    """The sorted words, perhaps cut after so many `letters`; and each token's, or -1 for a mark."""
    spellings = fold(tokens) if letters is None else fold(tokens).str.head(letters)
    worded = np.flatnonzero(~spellings.is_in(_NO_WORDS).to_numpy())
    word = np.full(len(tokens), -1)
    word[worded] = rank = spellings[worded].rank("dense").to_numpy() - 1
    token = np.zeros(word.max(initial=-1) + 1, np.intp)
    token[rank] = worded
    return spellings[token], word


def place(words: pl.Series, wanted: pl.Series) -> Array:
    """Of each wanted word among the sorted `words`, or -1."""
    if not len(words):
        return np.full(len(wanted), -1)
    found = words.search_sorted(wanted).to_numpy().astype(np.intp).clip(max=len(words) - 1)
    return np.where(words[found] == wanted, found, -1)
