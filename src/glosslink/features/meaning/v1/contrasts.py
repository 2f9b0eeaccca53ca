"""What sets two senses apart however alike their words are, and what shows them to be copies."""

from dataclasses import dataclass

import numpy as np

from glosslink.base.arrays import Array
from glosslink.features.grid import Grid, ordered, spans
from glosslink.features.meaning.bags import Bags
from glosslink.features.meaning.differences import NEGATIVE, bases, numbers, weights
from glosslink.features.meaning.terms import Terms
from glosslink.features.meaning.v1 import small_words
from glosslink.features.meaning.vectors import opposites
from glosslink.features.table import Features
from glosslink.features.tokens import place
from glosslink.features.wording.vocabulary import Vocabulary
from glosslink.features.wording.words import Words

# In English the antonyms tell "invalid" from "invaluable".
ENGLISH_NEGATIVE = r"^(?:un|non)(\w{4,})$|^(\w{3,})less$"
SCOPE = 4  # words that a negation reaches, within its phrase
SHORT = 18  # words in both definitions; in more, one that differs may be a detail


@dataclass(frozen=True)
class Logic:
    """What each word of a vocabulary does to a definition's sense."""

    negation: Array
    counts: Array  # 0 for a word that a negation may replace, or bring with it
    weight: Array
    stem: Array
    number: Array  # 2 for "2", "2nd", "two" and "second"; -1 for other words
    base: Array  # "safe" for "unsafe"; -1 for other words
    opposites: tuple[Array, Array]  # where each word's start among them, and all of them

    @classmethod
    def of(cls, vocabulary: Vocabulary, english: bool) -> "Logic":
        words, size = vocabulary.words, len(vocabulary.words)
        places = small_words.among(words)
        kinds = {kind: np.bincount(p + 1, minlength=size + 1)[1:] > 0 for kind, p in places.items()}
        pairs = small_words.poles(words, vocabulary.letters, english)
        if english:
            word, antonym = opposites(words)
            pairs = np.hstack([pairs, [word, place(words, antonym)]])
        pairs = pairs[:, pairs[1] >= 0]
        word, opposite = np.divmod(ordered(pairs[0] * size + pairs[1]), max(size, 1))
        return cls(
            kinds["english negation" if english else "negation"],
            1.0 - kinds["negated with"],
            weights(vocabulary) * ~kinds["function"],
            vocabulary.stem,
            numbers(words),
            bases(words, ENGLISH_NEGATIVE if english else NEGATIVE),
            (np.searchsorted(word, np.arange(size + 1)), opposite),
        )


def contrasts(grid: Grid, words: Words, synonyms: Terms | None, logic: Logic) -> Features:
    gloss, word, glosses = words.gloss, words.word, len(grid.side)
    negation = logic.negation[word]
    negated = _negated(words, negation)
    said = Bags.of(grid, gloss[~negation], word[~negation])
    plain = np.flatnonzero(~negation & ~negated)
    affirmed = Bags.of(grid, gloss[plain], word[plain])

    def against(gloss: Array, word: Array) -> Array:
        """How many words one side only denies, and the other only affirms."""
        if not len(word):
            return np.zeros(grid.ends.shape[1])
        denied = Bags.of(grid, gloss, word)
        either = affirmed.places(denied)
        only = np.ones(len(affirmed.keys), bool)
        only[either[either >= 0]] = False
        return denied.only(either < 0).found(affirmed.only(only), logic.counts).sum(axis=0)

    prefixed = plain[logic.base[word[plain]] >= 0]
    contradicted = against(
        np.append(gloss[negated], gloss[prefixed]),
        np.append(word[negated], logic.base[word[prefixed]]),
    )
    starts, others = logic.opposites
    use, turn = spans(np.diff(starts)[word[plain]])
    opposed = against(gloss[plain[use]], others[starts[word[plain[use]]] + turn])
    numerals = np.flatnonzero(logic.number[word] >= 0)
    figures = Bags.of(grid, gloss[numerals], logic.number[word[numerals]])
    (same_numbers,) = figures.common(None)
    other_numbers = (figures.sum() - same_numbers).min(axis=0)

    def having(uses: Array) -> Array:
        return np.bincount(gloss[uses], minlength=glosses)[grid.ends] > 0

    weights = logic.weight, logic.counts, logic.counts * (logic.weight > 0)
    shared, same, same_telling = said.common(*weights)
    total, size = (said.sum(weight).sum(axis=0) for weight in weights[:2])
    apart, negates = size - 2 * same, having(negation)
    one_negates = negates[0] != negates[1]
    # The same words but for a negation, or but for one word that is the other's opposite.
    one_telling = (said.sum(weights[2]) - same_telling == 1).all(axis=0)
    lone_word = (apart == 2) | (one_telling & (apart <= 4) & (opposed > 0))
    swapped = ~negates.any(axis=0) & lone_word & (contradicted + opposed + other_numbers > 0)
    opposite = ((one_negates & (apart == 0)) | swapped) & (size > 0) & (size <= SHORT)
    # Or "not allowed by law" against "permitted by law".
    opens = having(negation & (words.position == 0)).any(axis=0)
    simple = ~having(prefixed).any(axis=0) & (opposed == 0)
    reworded = one_negates & opens & simple & (contradicted >= 2) & (apart <= 2)
    used = np.zeros(grid.ends.shape)
    if synonyms:
        used = Bags.of(grid, synonyms.text, synonyms.word).found(said, logic.weight)
    found = {
        "words_shared": 2 * shared / (total + 1e-9),
        "words_apart": total - 2 * shared,
        "one_negates": one_negates,
        "contradicted": contradicted,
        "opposed": opposed,
        "numbers_shared": same_numbers,
        "numbers_differ": other_numbers,
        "opposite": opposite | reworded,
        "synonyms_used": used,
        "lone_copy": _copied(grid, grid.lone & (apart <= 2)),
    }
    return {name: values.astype(float).round(4) for name, values in found.items()}


def strange(grid: Grid, words: Words, logic: Logic) -> Array:
    """Whether the definitions of a pair have no telling word that starts alike."""
    telling = logic.weight[words.word] > 0.5
    return Bags.of(grid, words.gloss[telling], logic.stem[words.word[telling]]).common(None)[0] == 0


def _copied(grid: Grid, wanted: Array) -> Array:
    """Whether each `wanted` pair has the same wording, but for case and punctuation."""
    same = np.zeros(len(wanted), bool)
    if wanted.any():
        texts = (grid.glosses["definition"].gather(end[wanted]) for end in grid.ends)
        left, right = (text.str.to_lowercase().str.replace_all(r"\W+", "") for text in texts)
        same[wanted] = (left == right) & (left != "")
    return same


def _negated(words: Words, negation: Array) -> Array:
    """Whether each word follows a negation closely."""
    negated = np.zeros(len(negation), bool)
    first = np.flatnonzero(negation)[:, None]
    later = np.minimum(first + np.arange(1, SCOPE + 1), len(negation) - 1)
    near = (words.gloss[later] == words.gloss[first]) & (words.phrase[later] == words.phrase[first])
    negated[later[near]] = True
    return negated & ~negation
