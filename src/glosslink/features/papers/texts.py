"""The texts that a lens finds, as sequences of words and of characters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.features.cleaning import clean
from glosslink.features.grid import Grid
from glosslink.features.papers import languages

MAX_WORDS = 100


def ratio(part: Array, whole: Array) -> Array:
    """0 where there is no whole."""
    return part / np.where(whole == 0, np.inf, whole)


@dataclass(frozen=True)
class Sequences:
    """The units of all texts, one text after another. A unit is a number."""

    units: Array
    lengths: Array

    @cached_property
    def starts(self) -> Array:
        return np.append(0, self.lengths.cumsum())

    @cached_property
    def text(self) -> Array:
        """Each unit's text."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    def sum(self, values: Array) -> Array:
        return np.bincount(self.text, values, len(self.lengths))

    def only(self, kept: Array) -> "Sequences":
        return Sequences(self.units[kept], self.sum(kept).astype(int))

    def take(self, texts: Array) -> "Sequences":
        lengths = self.lengths[texts]
        shift = np.repeat(self.starts[texts] - lengths.cumsum() + lengths, lengths)
        return Sequences(self.units[shift + np.arange(len(shift))], lengths)

    def bags(self) -> sparse.csr_array:
        """How often each text has each unit."""
        shape = len(self.lengths), self.units.max(initial=0) + 1
        ones = np.ones(len(self.units), np.float32)
        bags = sparse.csr_array((ones, self.units.astype(np.int32), self.starts), shape, copy=True)
        bags.sum_duplicates()
        return bags

    def grams(self, longest: int) -> Iterator["Sequences"]:
        """The sequences of n-grams, for each n from 1."""
        room = self.starts[self.text + 1] - np.arange(len(self.units))
        gram, base = self.units.astype(np.int64), self.units.max(initial=0) + 1
        for n in range(1, longest + 1):
            if n > 1:
                codes = pl.Series(gram * base + np.roll(self.units, 1 - n))
                distinct = codes.unique().sort()
                numbers = pl.Series(np.arange(len(distinct)))
                gram = np.asarray(codes.replace_strict(distinct, numbers), np.int64)
            yield Sequences(gram, self.lengths).only(room >= n)

    def strings(self) -> Array:
        """Each text with one character for a unit, so that string metrics apply to words too."""
        whole = (self.units % 0x110000).astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
        return np.array([whole[a:b] for a, b in pairwise(self.starts.tolist())], object)


def idf(bags: sparse.csr_array) -> Array:
    """Each unit's inverse document frequency, which is never 0."""
    return np.log((bags.shape[0] + 1) / (np.bincount(bags.indices, minlength=bags.shape[1]) + 0.5))


@dataclass(frozen=True)
class Texts:
    """Cleaned, in lower case and without punctuation. Pairs are sorted by entry."""

    ends: Array  # (2, pairs): the left and the right text
    words: Sequences
    vocabulary: pl.Series  # the spelling of each word
    stated: Sequence[str]  # the languages that the dictionary states

    @classmethod
    def of(cls, pairs: pl.DataFrame, stated: Sequence[str]) -> tuple["Texts", Array]:
        """The texts of the pairs' definitions, and each pair's place among their `ends`."""
        grid = Grid.of(pairs)
        cleaned = clean(grid.glosses["definition"])["text"].str.to_lowercase()
        lists = cleaned.str.extract_all(r"\w+").list.head(MAX_WORDS)
        tokens = lists.explode().drop_nulls()
        vocabulary = tokens.unique().sort()
        units = tokens.cast(pl.Enum(vocabulary)).to_physical().to_numpy().astype(np.int64)
        words = Sequences(units, lists.list.len().to_numpy().astype(np.int64))
        return cls(grid.ends, words, vocabulary, stated), grid.sense_pairs["cell"].to_numpy()

    @cached_property
    def characters(self) -> Sequences:
        spaced = (self.vocabulary + " ").to_list()
        codes = np.frombuffer("".join(spaced).encode("utf-32-le"), "<u4")
        lengths = np.fromiter(map(len, spaced), int)
        spelled = Sequences(np.unique(codes, return_inverse=True)[1], lengths)
        sizes = self.words.sum(lengths[self.words.units]).astype(int)
        whole = Sequences(spelled.take(self.words.units).units, sizes)
        return whole.only(np.diff(whole.text, append=-1) == 0)  # without each text's last space

    @cached_property
    def language(self) -> str:
        return languages.identify(self.stated, self.vocabulary, np.bincount(self.words.units))

    @cached_property
    def content(self) -> Sequences:
        """The words without function words."""
        return self.words.only(~self.among(languages.function_words(self.language)))

    def among(self, spellings: Sequence[str]) -> Array:
        """Whether each word of each text is one of these."""
        return self.vocabulary.is_in(spellings).to_numpy()[self.words.units]
