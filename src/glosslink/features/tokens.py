"""Texts cut into tokens, in any script, and the table of their words that all features read."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array

_SPACELESS = r"\p{Han}\p{Hiragana}"  # scripts in which each character is a token
_TOKEN = rf"[\w--[{_SPACELESS}]]{{1,40}}\.?|[{_SPACELESS}()\[\]<>〈〉;:,.]"
_PUNCTUATION = pl.Series([["", *"()[]<>〈〉;:,"]])  # a full stop is "" once it is folded
LAST = "\U0010ffff"  # the words that start with s sort between s and s + LAST


@dataclass(frozen=True)
class Tokens:
    """The tokens of some texts, one text after the other. A token is a word in lower case, with its
    full stop if it has one, or a punctuation mark. Tokens that are written alike have one type."""

    lengths: Array  # the number of tokens in each text
    type: Array  # for each token, its index in `types`
    types: pl.Series

    @classmethod
    def of(cls, texts: pl.Series) -> "Tokens":
        lists = texts.str.to_lowercase().str.extract_all(_TOKEN)
        types, type = numbered(lists.explode(empty_as_null=False).alias("token"))
        return cls(lists.list.len().to_numpy().astype(np.intp), type, types)

    @cached_property
    def text(self) -> Array:
        """The index of each token's text."""
        return np.arange(len(self.lengths)).repeat(self.lengths)

    def sum_before(self, values: Array) -> Array:
        """For each token, the sum of the values of the earlier tokens in its text."""
        total = np.zeros(len(values) + 1, np.int32)
        np.cumsum(values, out=total[1:])
        return total[:-1] - total[self.lengths.cumsum() - self.lengths].take(self.text)

    def split(self, size: int) -> list["Tokens"]:
        """The first `size` texts, the next `size` texts, and so on."""
        lengths = self.lengths.reshape(-1, size)
        types = np.split(self.type, lengths.sum(axis=1).cumsum()[:-1])
        return [Tokens(*run, self.types) for run in zip(lengths, types, strict=True)]


@dataclass(frozen=True)
class Words:
    """The words of some texts, without the punctuation. Each array has an item for each use of a
    word, in reading order."""

    texts: int
    vocabulary: pl.Series  # the distinct words, sorted: in lower case, and without accents
    text: Array  # the index of the text that uses the word
    word: Array  # its index in `vocabulary`
    position: Array  # in its text, from 0

    @classmethod
    def of(cls, texts: pl.Series, letters: int = 40) -> "Words":
        """Words are cut after so many `letters`."""
        tokens = Tokens.of(texts)
        return cls.in_tokens(tokens, *words_of_types(tokens.types, letters))

    @staticmethod
    def in_tokens(tokens: Tokens, vocabulary: pl.Series, word_of_type: Array) -> "Words":
        """The last two arguments are what `words_of_types` returns."""
        word = word_of_type.take(tokens.type)
        uses = np.flatnonzero(word >= 0)
        columns = tokens.text, word, tokens.sum_before(word >= 0)
        return Words(len(tokens.lengths), vocabulary, *(column.take(uses) for column in columns))

    def only(self, chosen: Array) -> Self:
        """The uses that a mask chooses. Texts and positions keep their numbers."""
        uses = np.flatnonzero(chosen)
        arrays: dict[str, Any] = {
            name: v.take(uses) for name, v in vars(self).items() if isinstance(v, np.ndarray)
        }
        return replace(self, **arrays)

    @property
    def earliness(self) -> Array:
        """A weight for each use: 1 for a text's first word, and a half for its twenty-first."""
        return 1 / (1 + self.position.astype(np.float32) / 20)

    def matrix(self, weight: Array, column: Array, columns: int) -> sparse.csr_array:
        """A row for each text, in which each use puts its `weight` in its `column`."""
        starts = np.append(0, np.bincount(self.text, minlength=self.texts).cumsum())
        parts = weight.astype(np.float32), column.astype(np.int32), starts.astype(np.int32)
        return sparse.csr_array(parts, (self.texts, columns))

    def bags(self, weight: Array | None = None) -> sparse.csr_array:
        """A bag of words for each text: each word's count, or the sum of its uses' `weight`."""
        weight = np.ones(len(self.word)) if weight is None else weight
        bags = self.matrix(weight, self.word, len(self.vocabulary))
        bags.sum_duplicates()
        return bags


def numbered(texts: pl.Series) -> tuple[pl.Series, Array]:
    """The distinct texts in the order of their first use, and each text's index among them."""
    distinct = texts.unique(maintain_order=True)
    return distinct, texts.cast(pl.Enum(distinct)).to_physical().to_numpy().astype(np.int32)


def fold(words: pl.Series) -> pl.Series:
    """The words without their accents and full stops."""
    return words.str.normalize("NFD").str.replace_all(r"[.\p{Mn}]", "")


def words_of_types(types: pl.Series, letters: int | None = None) -> tuple[pl.Series, Array]:
    """The sorted words that these types of token fold to, perhaps cut after so many `letters`; and
    the index of each type's word, or -1 for punctuation."""
    folded = fold(types) if letters is None else fold(types).str.head(letters)
    is_word = np.flatnonzero(~folded.is_in(_PUNCTUATION).to_numpy())
    word = np.full(len(types), -1)
    word[is_word] = rank = folded[is_word].rank("dense").to_numpy() - 1
    type_of_word = np.zeros(word.max(initial=-1) + 1, np.intp)
    type_of_word[rank] = is_word
    return folded[type_of_word], word
