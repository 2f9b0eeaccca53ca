"""What the two dictionaries say about their own words: no language needs a resource."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.features.grid import spans
from glosslink.features.tokens import Tokens, spelled

MAX_IDF = 5.5  # beyond one gloss in 250, words count alike in small and large dictionaries
COMMON_IDF = 2  # one gloss in seven
PRIOR_GLOSSES = 20  # the weight of the guess that short words are common
LONG = 15  # letters: a compound, or a phrase in a script without spaces
# The n-grams at the ends of a word: their size, the shortest word with one, and which end.
ENDS = ((4, 1, 0), (6, 3, 0), (5, 5, 1))
_PRIME = np.uint64(0x9E3779B97F4A7C15)  # of the hash of an n-gram
_ROLES = {
    mark: role
    for marks, role in {
        ";:": (1, 0, 0),
        ",": (0, 1, 0),
        "([<〈": (0, 0, 1),
        ")]>〉": (0, 0, -1),
    }.items()
    for mark in marks
}

Counts = tuple[pl.Series, Array, int]  # kinds of tokens, their counts, and the glosses counted
# From the lengths of words with a space at each end: each n-gram's word, start and size.
Cuts = Callable[[Array], list[tuple[Array, Array, int]]]


def throughout(lengths: Array) -> list[tuple[Array, Array, int]]:
    return [(*spans((lengths - size + 1).clip(0)), size) for size in (3, 4)]


def at_the_ends(lengths: Array) -> list[tuple[Array, Array, int]]:
    """A fifth as many n-grams, which find nearly the same matches."""
    cuts = [(*spans((lengths - 3) * (lengths >= LONG + 2)), 4)]
    for size, shortest, last in ENDS:
        word = np.flatnonzero(lengths >= shortest + 2)
        cuts.append((word, (lengths[word] - size) * last, size))
    return cuts


@dataclass(frozen=True)
class Vocabulary:
    tokens: pl.Series  # sorted
    word: Array  # of each token; -1 for a mark
    roles: Array  # of each token: whether it is a full stop, a semicolon, a comma; ±1 for a bracket
    words: pl.Series  # sorted
    letters: Array
    frequency: Array  # the glosses that have each word
    idf: Array
    stem: Array  # equal for words that start with the same four letters
    grams: sparse.csr_array  # unit vectors of character n-grams

    @classmethod
    def of(cls, parts: Sequence[Counts], cuts: Cuts = throughout) -> "Vocabulary":
        kinds, counts, sizes = zip(*parts, strict=True)
        merged = pl.DataFrame([pl.concat(kinds), *map(pl.Series, "abc", np.hstack(counts))])
        tokens, *columns = merged.group_by("token").sum().sort("token")
        uses, inside, having = (column.to_numpy() for column in columns)
        words, word = spelled(tokens)
        letters = words.str.len_chars().to_numpy().astype(np.intp)

        def total(values: Array) -> Array:
            return np.bincount(word + 1, values, 1)[1:]

        # A word that nearly always has a full stop in mid-gloss is an abbreviation.
        dotted = tokens.str.ends_with(".").to_numpy()
        stops = total(inside * dotted)
        abbreviation = (letters <= 2) | words.str.contains(r"^\d").to_numpy()
        abbreviation |= (stops >= 3) & (stops > 0.8 * total(uses))
        roles = np.zeros((4, len(word)), np.int8)
        roles[0] = dotted & ~np.append(abbreviation, False)[word]
        for mark in np.flatnonzero(word < 0).tolist():
            roles[1:, mark] = _ROLES.get(tokens[mark], 0)
        frequency, glosses = total(having), sum(sizes)
        return cls(
            *(tokens, word, roles, words, letters, frequency),
            _idf(frequency, np.where(letters <= 3, 0.1, 0.005), glosses),
            words.str.head(4).rle_id().to_numpy(),
            _grams(words, letters + 2, cuts, frequency, glosses),
        )

    @cached_property
    def telling(self) -> Array:
        """Whether each word is rare enough to tell anything."""
        return self.idf > COMMON_IDF

    @cached_property
    def weight(self) -> Array:
        """Of each word, wherever it stands."""
        return self.idf**0.7

    @cached_property
    def _index(self) -> tuple[Array, Array]:
        return np.unique(self.tokens.hash().to_numpy(), return_index=True)

    def adopted(self, tokens: Tokens) -> Tokens:
        """The same tokens, with all of its own as their kinds."""
        digests, order = self._index
        wanted, place = np.unique(tokens.kinds.hash().to_numpy(), return_inverse=True)
        places = order[np.searchsorted(digests, wanted)][place]
        return Tokens(tokens.lengths, places.take(tokens.kind), self.tokens)


def _idf(frequency: Array, guess: Array | float, glosses: int) -> Array:
    share = (frequency + PRIOR_GLOSSES * guess) / (glosses + PRIOR_GLOSSES)
    return np.clip(-np.log(share), 0.05, MAX_IDF)


def _grams(
    words: pl.Series, lengths: Array, cuts: Cuts, frequency: Array, glosses: int
) -> sparse.csr_array:
    """An n-gram that reaches past its word has spaces there."""
    text = np.frombuffer(f" {words.str.join('   ').item()}   ".encode("utf-32-le"), np.uint32)
    first = (lengths + 1).cumsum() - lengths - 1
    found = []
    for word, start, size in cuts(lengths):
        code, start = np.zeros(len(word), np.uint64), first[word] + start
        for letter in range(size):
            code = code * _PRIME + text[start + letter]
        found.append((word, code))
    word, code = map(np.concatenate, zip(*found, strict=True))
    codes, column = np.unique(code, return_inverse=True)
    places = word.astype(np.int32), column.astype(np.int32)
    grams = sparse.csr_array((np.ones(len(word)), places), (len(words), len(codes)))
    word = np.arange(len(words)).repeat(np.diff(grams.indptr))
    uses = np.bincount(grams.indices, grams.data * frequency[word])
    grams.data *= (_idf(uses, 0.01, glosses) + 0.01)[grams.indices]
    grams.data /= np.sqrt(np.bincount(word, grams.data**2))[word]
    return grams
