"""Statistics of the words in two dictionaries' definitions. They need no list of words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array, repeated, sorted_unique
from glosslink.features import constants
from glosslink.features.tokens import Tokens, words_of_types

_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)
# What a mark adds to the count of clauses, of phrases, and of open brackets.
_PUNCTUATION = {
    **dict.fromkeys(";:", (1, 0, 0)),
    ",": (0, 1, 0),
    **dict.fromkeys("([<〈", (0, 0, 1)),
    **dict.fromkeys(")]>〉", (0, 0, -1)),
}

# A choice of character n-grams. It takes the length of each word, with a space at each end. For
# each size of n-gram it returns the n-grams' words, their starts in those words, and the size.
Grams = Callable[[Array], list[tuple[Array, Array, int]]]


def all_grams(lengths: Array) -> list[tuple[Array, Array, int]]:
    return [(*repeated((lengths - size + 1).clip(0)), size) for size in (3, 4)]


def end_grams(lengths: Array) -> list[tuple[Array, Array, int]]:
    """Those at a word's two ends, and all 4-grams of a very long word. They are a fifth as many as
    `all_grams`, and find nearly the same matches."""
    compound = lengths >= constants.COMPOUND_LETTERS + 2
    grams = [(*repeated(np.where(compound, lengths - 3, 0)), 4)]
    for size, shortest, at_end in constants.END_GRAMS:
        word = np.flatnonzero(lengths >= shortest + 2)
        grams.append((word, (lengths[word] - size) * at_end, size))
    return grams


class Counts(NamedTuple):
    """How one block's definitions use each type of token."""

    # The `token`, and how many `uses` it has, uses `inside` (not last in a text), and `texts`.
    table: pl.DataFrame
    texts: int

    @classmethod
    def of(cls, tokens: Tokens) -> "Counts":
        def count(types: Array) -> Array:
            return np.bincount(types, minlength=len(tokens.types)).astype(np.int32)

        bits = len(tokens.lengths).bit_length()
        once_a_text = sorted_unique(tokens.type.astype(np.int64) << bits | tokens.text) >> bits
        uses, last = count(tokens.type), tokens.lengths.cumsum()[tokens.lengths > 0] - 1
        inside = uses - count(tokens.type[last])
        table = {"token": tokens.types, "uses": uses, "inside": inside, "texts": count(once_a_text)}
        return cls(pl.DataFrame(table), len(tokens.lengths))


@dataclass(frozen=True)
class Vocabulary:
    # For each type of token:
    types: pl.Series  # sorted
    word_of_type: Array  # its index in `words`, or -1 for punctuation
    punctuation: Array  # (4, types): whether it ends a sentence, and the three of `_PUNCTUATION`
    # For each word:
    words: pl.Series  # sorted
    letters: Array
    frequency: Array  # the number of definitions that have it
    idf: Array
    stem: Array  # a number that words with the same first four letters share
    grams: sparse.csr_array  # a unit vector of its character n-grams, weighted by their idf

    @classmethod
    def of(cls, blocks: Sequence[Counts], grams: Grams = all_grams) -> "Vocabulary":
        counts = pl.concat(block.table for block in blocks).group_by("token").sum().sort("token")
        types, glosses = counts["token"], sum(block.texts for block in blocks)
        words, word = words_of_types(types)
        letters = words.str.len_chars().to_numpy().astype(np.intp)

        def by_word(values: pl.Series) -> Array:
            return np.bincount(word + 1, values.to_numpy(), 1)[1:]  # without punctuation's -1

        # The full stop of an abbreviation ends no sentence. An abbreviation is very short, or a
        # number, or nearly always has a full stop in the middle of a definition.
        dotted = types.str.ends_with(".")
        stops = by_word(counts["inside"] * dotted)
        abbreviation = (letters <= 2) | words.str.contains(r"^\d").to_numpy()
        abbreviation |= (stops >= 3) & (stops > 0.8 * by_word(counts["uses"]))
        punctuation = np.zeros((4, len(word)), np.int8)
        punctuation[0] = dotted.to_numpy() & ~np.append(abbreviation, False)[word]
        for mark in np.flatnonzero(word < 0).tolist():
            punctuation[1:, mark] = _PUNCTUATION.get(types[mark], 0)

        frequency = by_word(counts["texts"])
        usual = np.where(letters <= 3, constants.SHORT_WORD_SHARE, constants.LONG_WORD_SHARE)
        return cls(
            types=types,
            word_of_type=word,
            punctuation=punctuation,
            words=words,
            letters=letters,
            frequency=frequency,
            idf=_idf(frequency, usual, glosses),
            stem=words.str.head(4).rle_id().to_numpy(),
            grams=_gram_vectors(words, letters + 2, grams, frequency, glosses),
        )

    @cached_property
    def informative(self) -> Array:
        """For each word, whether it is rare enough to be evidence."""
        return self.idf > constants.COMMON_IDF

    @cached_property
    def weight(self) -> Array:
        """Each word's weight, before its place in a definition is taken into account."""
        return self.idf**0.7

    def indexed(self, tokens: Tokens) -> Tokens:
        """The same tokens, with their types numbered as this vocabulary numbers them."""
        places = self.types.search_sorted(tokens.types).to_numpy().astype(np.intp)
        return Tokens(tokens.lengths, places.take(tokens.type), self.types)


def _idf(frequency: Array, usual_share: Array | float, glosses: int) -> Array:
    prior = constants.PRIOR_GLOSSES
    share = (frequency + prior * usual_share) / (glosses + prior)
    return np.clip(-np.log(share), 0.05, constants.MAX_IDF)


def _gram_vectors(
    words: pl.Series, lengths: Array, chosen: Grams, frequency: Array, glosses: int
) -> sparse.csr_array:
    # All words stand in one text, with enough spaces for an n-gram that reaches past its word.
    text = np.frombuffer(f" {words.str.join('   ').item()}   ".encode("utf-32-le"), np.uint32)
    word_start = (lengths + 1).cumsum() - lengths - 1
    found = []
    for word, start, size in chosen(lengths):
        digest, start = np.zeros(len(word), np.uint64), word_start[word] + start
        for letter in range(size):
            digest = digest * _HASH_FACTOR + text[start + letter]
        found.append((word, digest))
    word, digest = map(np.concatenate, zip(*found, strict=True))
    digests, column = np.unique(digest, return_inverse=True)
    places = word.astype(np.int32), column.astype(np.int32)
    grams = sparse.csr_array((np.ones(len(word)), places), (len(words), len(digests)))

    word = np.arange(len(words)).repeat(np.diff(grams.indptr))
    uses = np.bincount(grams.indices, grams.data * frequency[word])
    grams.data *= (_idf(uses, 0.01, glosses) + 0.01)[grams.indices]
    grams.data /= np.sqrt(np.bincount(word, grams.data**2))[word]
    return grams
