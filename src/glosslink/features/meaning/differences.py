"""What two definitions have in common word for word, and what is left of them where that is most.

Vectors and shared words make "fit to eat" and "not fit to eat" very alike. The features of the
words that differ let a scorer learn when such a difference matters.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.features.grid import Grid, spans
from glosslink.features.meaning import vectors
from glosslink.features.meaning.bags import Bags
from glosslink.features.meaning.comparing import Comparison, Language
from glosslink.features.meaning.small_words import SmallWords
from glosslink.features.meaning.spaces import Space
from glosslink.features.meaning.vectors import unit
from glosslink.features.table import Features
from glosslink.features.tokens import place
from glosslink.features.wording.vocabulary import Vocabulary

TELLING = np.array([0, 0, 0, 0.2, 0.6, 1])  # a word's weight, by its length
CLOSE = 7  # the most words that only one of two close definitions has
# A word that may be the negation of another: unsafe, hairless.
NEGATIVE = r"^(?:un|non|in|im|il|ir|dis|on|ne|nie|не|без)(\w{4,})$|^(\w{3,})(?:less|los|loos)$"
NUMERALS = "two three four five six seven eight nine ten eleven twelve"
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
NUMBERS = {
    word: n for n, word in (*enumerate(NUMERALS.split(), 2), *enumerate(ORDINALS.split(), 1))
}
NUMBERS |= {"twenty": 20, "hundred": 100, "thousand": 1000}
# Angle brackets and hyphens are symbols only between spaces.
SYMBOL = r"[\p{Sm}\p{Sc}%‰°♯♭♮\#--[|~<>]]| [<>*/-] |\b[<>]\b"
_DIGITS = pl.Series(["0", ":"])  # the words that start with one sort between these


@dataclass(frozen=True)
class WordTraits:
    """The arrays have a value for each word of a vocabulary."""

    weight: Array
    number: Array  # 2 for "2", "2nd", "two" and "second"; -1 for other words
    base: Array  # "safe" for "unsafe"; -1 for other words
    negator: str | None  # a pattern, if the language is known

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> "WordTraits":
        words = vocabulary.words
        small = SmallWords.of(words, vocabulary.frequency)
        weight = weights(vocabulary) * ~small.common
        return cls(weight, numbers(words), bases(words, NEGATIVE), small.negator)


def weights(vocabulary: Vocabulary) -> Array:
    """A character of Chinese tells as much as four letters."""
    dense = vocabulary.words.str.len_bytes().to_numpy() > 2 * vocabulary.letters
    return TELLING[np.where(dense, 4, vocabulary.letters.clip(max=5))]


def numbers(words: pl.Series) -> Array:
    number, spelt = np.full(len(words), -1), place(words, pl.Series([*NUMBERS]))
    number[spelt[spelt >= 0]] = np.array([*NUMBERS.values()])[spelt >= 0]
    first, after = words.search_sorted(_DIGITS)
    if first < after:
        number[first:after] = words[first:after].str.extract("^([0-9]{1,7})").cast(int)
    return number


def bases(words: pl.Series, pattern: str) -> Array:
    base = np.full(len(words), -1)
    if len(negative := np.flatnonzero(words.str.contains(pattern))):
        base[negative] = place(words, words[negative].str.replace(pattern, "$1$2"))
    return base


def differences(found: Comparison, language: Language, traits: WordTraits) -> Features:
    grid, words = found.text.grid, found.words
    said = Bags.of(grid, words.gloss, words.word)
    weight, count = said.common(traits.weight, None)
    total, apart = said.sum(traits.weight).sum(axis=0), said.sum().sum(axis=0) - 2 * count
    numerals = np.flatnonzero(traits.number[words.word] >= 0)
    figures = Bags.of(grid, words.gloss[numerals], traits.number[words.word[numerals]])
    (same_numbers,) = figures.common(None)
    used = np.zeros(grid.ends.shape)
    if synonyms := found.texts.get("synonyms"):
        used = Bags.of(grid, synonyms.text, synonyms.word).found(said, traits.weight)
    features = {
        "words_shared": 2 * weight / (total + 1e-9),
        "words_apart": total - 2 * weight,
        "words_changed": apart,
        "synonyms_used": used,
    }
    negators = np.zeros(grid.ends.shape)
    if traits.negator:
        negators = grid.cleaned["text"].str.count_matches(traits.negator).to_numpy()[grid.ends]
    features["one_negates"] = ((negators[0] > 0) != (negators[1] > 0)) * found.pairs["similarity"]

    close = apart <= np.minimum(3 * count, CLOSE)
    bags = sparse.csr_array(
        (np.ones(len(said.keys)), (said.gloss, said.word)), (len(grid.side), len(traits.weight))
    )
    for name, values in _of_close(grid, close, bags, language, traits).items():
        features[name] = np.zeros((*values.shape[:-1], len(apart)))
        features[name][..., close] = values
    negators = negators + features.pop("affixed")
    features["negated"] = (negators[0] != negators[1]) * close
    features["numbers_differ"] += (figures.sum() - same_numbers).min(axis=0)
    # The more alike the rest is, the more a difference matters.
    alike = 2 * count / (2 * count + apart + 1e-9)
    for name in ("negated", "opposition", "numbers_differ"):
        features[name] = features[name].clip(max=1) * alike
    return {name: values.astype(float).round(4) for name, values in features.items()}


def _of_close(
    grid: Grid, close: Array, bags: sparse.csr_array, language: Language, traits: WordTraits
) -> Features:
    """Features of the `close` pairs. `bags` has a 1 for each word of each gloss."""
    ends, count = grid.ends[:, close], int(close.sum())
    change = bags[ends[0]] - bags[ends[1]]
    own = [change.maximum(0), (-change).maximum(0)]  # the words that only each side has
    texts = [grid.cleaned["text"].gather(end) for end in ends]
    pair, left, right = _word_pairs(*own)

    def any_of(word_pairs: Array) -> Array:
        return np.bincount(pair[word_pairs], minlength=count) > 0

    symbols = [text.str.extract_all(SYMBOL) for text in texts]
    replaced = np.stack([side @ traits.weight for side in own])
    features = {
        "affixed": np.stack(
            [any_of(traits.base[left] == right), any_of(traits.base[right] == left)]
        ),
        "numbers_differ": np.minimum(
            *(a.list.set_difference(b).list.len().to_numpy() for a, b in (symbols, symbols[::-1]))
        ),
        "words_replaced": replaced,
        "opposition": np.zeros(count),
    }
    if english := language.spaces.get("english"):
        rows = [_rows(english, word) for word in (left, right)]
        worded = traits.weight[left] + traits.weight[right] > 0
        np.maximum.at(features["opposition"], pair, vectors.opposition(*rows) * worded)
        nearest = np.zeros(count)
        telling = (traits.weight[left] > 0) & (traits.weight[right] > 0)
        np.maximum.at(nearest, pair, (rows[0] * rows[1]).sum(axis=1) * telling)
        features["replacement"] = nearest
    return features


def _word_pairs(left: sparse.csr_array, right: sparse.csr_array) -> tuple[Array, Array, Array]:
    """Each word of each row on the left with each of that row's on the right: row, word, word."""
    lengths = np.diff(right.indptr)
    row, turn = spans(np.diff(left.indptr) * lengths)
    first, second = np.divmod(turn, lengths[row])
    return row, left.indices[left.indptr[row] + first], right.indices[right.indptr[row] + second]


def _rows(space: Space, words: Array) -> Array:
    """Unit vectors, or zeros for a word that has none."""
    return unit(space.rows[space.row[words]] * space.weight[words, None])
