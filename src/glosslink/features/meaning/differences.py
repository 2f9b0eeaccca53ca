"""The words in which two definitions differ.

Vectors and shared words make "fit to eat" and "not fit to eat" very alike. Features of the words
that differ let a scorer learn when such a near miss is no link.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from glosslink.base.arrays import Array, combined, group_max, normalise
from glosslink.data.vectors import place
from glosslink.features.block import Features
from glosslink.features.constants import MAX_DIFFERING_WORDS, WEIGHT_BY_LETTERS
from glosslink.features.grid import Grid
from glosslink.features.meaning import english_vectors
from glosslink.features.meaning.comparing import Comparison, WordStatistics
from glosslink.features.meaning.function_words import function_words
from glosslink.features.meaning.spaces import VectorSpace
from glosslink.features.meaning.word_sets import WordSets
from glosslink.features.tokens import Words
from glosslink.features.wording.vocabulary import Vocabulary

# A word that may be another one with a negative affix: unsafe, hairless.
NEGATIVE = r"^(?:un|non|in|im|il|ir|dis|on|ne|nie|не|без)(\w{4,})$|^(\w{3,})(?:less|los|loos)$"
# In English "in-" negates in "invalid" but not in "invaluable", and `opposition` tells which.
ENGLISH_NEGATIVE = r"^(?:un|non)(\w{4,})$|^(\w{3,})less$"
NUMERALS = "two three four five six seven eight nine ten eleven twelve"
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
NUMBERS = {
    word: n for n, word in (*enumerate(NUMERALS.split(), 2), *enumerate(ORDINALS.split(), 1))
}
NUMBERS |= {"twenty": 20, "hundred": 100, "thousand": 1000}
DIGITS = 7  # of a number that are read
# Angle brackets and hyphens are symbols only between spaces.
SYMBOL = r"[\p{Sm}\p{Sc}%‰°♯♭♮\#--[|~<>]]| [<>*/-] |\b[<>]\b"


@dataclass(frozen=True)
class WordTraits:
    """Each array has a value for each word of a vocabulary."""

    weight: Array  # 0 for a function word
    number: Array  # 2 for "2", "2nd", "two" and "second"; -1 for other words
    base: Array  # the index of "safe" for "unsafe"; -1 for other words
    negator: str | None  # a regular expression, if the language is known

    @classmethod
    def of(cls, vocabulary: Vocabulary, english: bool) -> "WordTraits":
        words = vocabulary.words
        listed, negator = function_words(words, vocabulary.frequency)
        weight = np.where(listed, 0, weights_by_length(vocabulary))
        return cls(weight, numbers(words), bases(words, english), negator)


def weights_by_length(vocabulary: Vocabulary) -> Array:
    """A Chinese character, which takes three bytes, counts as a word of four letters."""
    dense = vocabulary.words.str.len_bytes().to_numpy() > 2 * vocabulary.letters
    return np.take(WEIGHT_BY_LETTERS, np.where(dense, 4, vocabulary.letters.clip(max=5)))


def numbers(words: pl.Series) -> Array:
    """The number that each word stands for, or -1."""
    digits = words.str.extract(f"^([0-9]{{1,{DIGITS}}})").cast(int)
    return digits.fill_null(words.replace_strict(NUMBERS, default=-1)).to_numpy()


def bases(words: pl.Series, english: bool) -> Array:
    """For each of the sorted `words`, the index of the word without its negative affix, or -1."""
    pattern = ENGLISH_NEGATIVE if english else NEGATIVE
    base, negative = np.full(len(words), -1), np.flatnonzero(words.str.contains(pattern))
    base[negative] = place(words, words[negative].str.replace(pattern, "$1$2"))
    return base


def compare_numbers(grid: Grid, words: Words, number: Array) -> tuple[Array, Array]:
    """How many numbers two definitions share, and the smaller of their counts of unshared ones."""
    numerals = words.only(number[words.word] >= 0)
    sets = WordSets.of(grid, numerals.text, number[numerals.word], 10**DIGITS)
    (same,) = sets.shared(None)
    return same, (sets.total() - same).min(axis=0)


def synonyms_used(found: Comparison, defining: WordSets, weight: Array) -> Array:
    """For each side, the weight of its synonyms that are among the other's `defining` words."""
    if (synonyms := found.texts.get("synonyms")) is None:
        return np.zeros(defining.grid.ends.shape)
    listed = WordSets.of(defining.grid, synonyms.text, synonyms.word, len(weight))
    return listed.found_in(defining, weight)


def features(found: Comparison, statistics: WordStatistics, traits: WordTraits) -> Features:
    grid, words = found.text.grid, found.words
    sets = WordSets.of(grid, words.text, words.word, len(traits.weight))
    shared_weight, shared = sets.shared(traits.weight, None)
    total_weight = sets.total(traits.weight).sum(axis=0)
    differing = sets.total().sum(axis=0) - 2 * shared
    negators = np.zeros(grid.ends.shape)
    if traits.negator:
        negators = grid.cleaned["text"].str.count_matches(traits.negator).to_numpy()[grid.ends]
    features = {
        "words_shared": 2 * shared_weight / (total_weight + 1e-9),
        "words_apart": total_weight - 2 * shared_weight,
        "words_changed": differing,
        "synonyms_used": synonyms_used(found, sets, traits.weight),
        "one_negates": ((negators[0] > 0) != (negators[1] > 0)) * found.pairs["similarity"],
    }

    near = differing <= np.minimum(4 * shared, MAX_DIFFERING_WORDS)
    english = statistics.spaces.get("english")
    for name, values in _of_near_misses(sets, near, english, traits).items():
        features[name] = np.zeros((*values.shape[:-1], grid.pairs))
        features[name][..., near] = values
    negators = negators + features.pop("affixed")
    features["negated"] = (negators[0] != negators[1]) & near
    features["numbers_differ"] += compare_numbers(grid, words, traits.number)[1]
    # The more alike the rest is, the more a difference matters.
    alike = 2 * shared / (2 * shared + differing + 1e-9)
    for name in ("negated", "opposition", "numbers_differ"):
        features[name] = features[name].clip(max=1) * alike
    return {name: values.astype(float).round(4) for name, values in features.items()}


def _of_near_misses(
    sets: WordSets, near: Array, english: VectorSpace | None, traits: WordTraits
) -> Features:
    """Features of only the `near` pairs, from the words that just one of the two glosses has."""
    ends, count = sets.grid.ends[:, near], int(near.sum())
    one, other = sets.matrix[ends[0]], sets.matrix[ends[1]]
    only_left, only_right = one > other, other > one
    bounds = np.stack([only_left.indptr, only_right.indptr])
    pair, uses = combined(bounds[:, :-1], np.diff(bounds))
    left, right = only_left.indices[uses[0]], only_right.indices[uses[1]]

    def highest(values: Array) -> Array:
        return group_max(pair, values.astype(float), count)

    symbols = [sets.grid.cleaned["text"].gather(end).str.extract_all(SYMBOL) for end in ends]
    own_symbols = (a.list.set_difference(b).list.len() for a, b in (symbols, symbols[::-1]))
    features = {
        "affixed": np.stack(
            [highest(traits.base[left] == right), highest(traits.base[right] == left)]
        ),
        "numbers_differ": np.minimum(*(side.to_numpy() for side in own_symbols)),
        "words_replaced": np.stack([only_left @ traits.weight, only_right @ traits.weight]),
        "opposition": np.zeros(count),
    }
    if english:
        vectors = [
            normalise(english.rows[english.row[word]] * english.weight[word, None])
            for word in (left, right)
        ]
        content = traits.weight[left] > 0, traits.weight[right] > 0
        cosine = (vectors[0] * vectors[1]).sum(axis=1).clip(0)
        # Only a word's nearest counterpart can be its opposite. In "rise and fall" against "rising
        # and falling", that of "rise" is "rising", and not "falling".
        nearest = [cosine == group_max(use, cosine, use.max(initial=0) + 1)[use] for use in uses]
        opposition = english_vectors.opposition(*vectors) * np.logical_or(*nearest)
        features["opposition"] = highest(opposition * np.logical_or(*content))
        features["replacement"] = highest(cosine * np.logical_and(*content))
    return features
