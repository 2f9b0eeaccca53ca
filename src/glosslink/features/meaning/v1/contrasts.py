"""What sets two senses apart however alike their words are, and what shows them to be copies."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.data.vectors import place
from glosslink.features.block import Features
from glosslink.features.grid import Grid
from glosslink.features.meaning import differences
from glosslink.features.meaning.comparing import Comparison
from glosslink.features.meaning.english_vectors import listed_opposites
from glosslink.features.meaning.v1 import word_lists
from glosslink.features.meaning.word_sets import WordSets
from glosslink.features.wording.structure import DefinitionWords
from glosslink.features.wording.vocabulary import Vocabulary

SCOPE = 4  # words that a negation reaches, within its phrase
SHORT = 18  # only two definitions with at most so many words in all can be `opposite`


@dataclass(frozen=True)
class WordRoles:
    """Each array has a value for each word of a vocabulary."""

    negation: Array  # whether it is one
    counted: Array  # 0 for a word of `NEGATED_WITH`, else 1
    weight: Array
    stem: Array
    number: Array  # 2 for "2", "2nd", "two" and "second"; -1 for other words
    base: Array  # the index of "safe" for "unsafe"; -1 for other words
    opposites: sparse.csr_array  # (words, words)

    @classmethod
    def of(cls, vocabulary: Vocabulary, english: bool) -> "WordRoles":
        words = vocabulary.words
        pairs = word_lists.opposites(words, vocabulary.letters, english)
        if english:
            word, antonym = listed_opposites(words)
            pairs = np.hstack([pairs, [word, place(words, antonym)]])
        word, opposite = pairs[:, pairs[1] >= 0]
        negations = word_lists.ENGLISH_NEGATIONS if english else word_lists.NEGATIONS
        function_word = word_lists.among(words, word_lists.FUNCTION_WORDS)
        return cls(
            word_lists.among(words, negations),
            1.0 - word_lists.among(words, word_lists.NEGATED_WITH),
            np.where(function_word, 0, differences.weights_by_length(vocabulary)),
            vocabulary.stem,
            differences.numbers(words),
            differences.bases(words, english),
            sparse.csr_array((np.ones(len(word), bool), (word, opposite)), (len(words),) * 2),
        )


def contrasts(found: Comparison, roles: WordRoles) -> Features:
    grid, words = found.text.grid, found.words
    gloss, word, size = words.text, words.word, len(roles.weight)
    negation = roles.negation[word]
    negated = _in_scope(words, negation)
    said = WordSets.of(grid, gloss[~negation], word[~negation], size)
    plain = np.flatnonzero(~negation & ~negated)
    affirmed = WordSets.of(grid, gloss[plain], word[plain], size)

    def clashes(denied: WordSets) -> Array:
        """How many words one side only denies, and the other only affirms."""
        only_affirmed = WordSets(grid, affirmed.matrix > denied.matrix)
        only_denied = WordSets(grid, denied.matrix > affirmed.matrix)
        return only_denied.found_in(only_affirmed, roles.counted).sum(axis=0)

    prefixed = plain[roles.base[word[plain]] >= 0]
    denied_in = np.append(gloss[negated], gloss[prefixed])
    denied_words = np.append(word[negated], roles.base[word[prefixed]])
    contradicted = clashes(WordSets.of(grid, denied_in, denied_words, size))
    opposed = clashes(WordSets(grid, affirmed.matrix @ roles.opposites))
    same_numbers, other_numbers = differences.compare_numbers(grid, words, roles.number)

    def having(uses: Array) -> Array:
        return np.bincount(gloss[uses], minlength=words.texts)[grid.ends] > 0

    content = roles.counted * (roles.weight > 0)
    shared_weight, same, same_content = said.shared(roles.weight, roles.counted, content)
    total_weight = said.total(roles.weight).sum(axis=0)
    length = said.total(roles.counted).sum(axis=0)
    apart, negates = length - 2 * same, having(negation)
    one_negates = negates[0] != negates[1]
    # The same words but for a negation, or but for one word that is the other's opposite.
    one_content_word = (said.total(content) - same_content == 1).all(axis=0)
    one_word = (apart == 2) | (one_content_word & (apart <= 4) & (opposed > 0))
    swapped = ~negates.any(axis=0) & one_word & (contradicted + opposed + other_numbers > 0)
    opposite = ((one_negates & (apart == 0)) | swapped) & (length > 0) & (length <= SHORT)
    # Or "not allowed by law" against "permitted by law".
    opens = having(negation & (words.position == 0)).any(axis=0)
    simple = ~having(prefixed).any(axis=0) & (opposed == 0)
    reworded = one_negates & opens & simple & (contradicted >= 2) & (apart <= 2)
    features = {
        "words_shared": 2 * shared_weight / (total_weight + 1e-9),
        "words_apart": total_weight - 2 * shared_weight,
        "one_negates": one_negates,
        "contradicted": contradicted,
        "opposed": opposed,
        "numbers_shared": same_numbers,
        "numbers_differ": other_numbers,
        "opposite": opposite | reworded,
        "synonyms_used": differences.synonyms_used(found, said, roles.weight),
        "lone_copy": _copied(grid, grid.lone & (apart <= 2)),
    }
    return {name: values.astype(float).round(4) for name, values in features.items()}


def share_no_stem(grid: Grid, words: DefinitionWords, roles: WordRoles) -> Array:
    """Whether no content words of a pair's two definitions start alike."""
    content = words.only(roles.weight[words.word] > 0.5)
    stems = WordSets.of(grid, content.text, roles.stem[content.word], len(roles.stem))
    return stems.shared(None)[0] == 0


def _copied(grid: Grid, wanted: Array) -> Array:
    """Whether each `wanted` pair has the same wording, but for case and punctuation."""
    same = np.zeros(len(wanted), bool)
    texts = (grid.glosses["definition"].gather(end[wanted]) for end in grid.ends)
    left, right = (text.str.to_lowercase().str.replace_all(r"\W+", "") for text in texts)
    same[wanted] = (left == right) & (left != "")
    return same


def _in_scope(words: DefinitionWords, negation: Array) -> Array:
    """For each use of a word, whether it closely follows one of the uses that are a `negation`."""
    negated = np.zeros(len(negation), bool)
    first = np.flatnonzero(negation)[:, None]
    later = np.minimum(first + np.arange(1, SCOPE + 1), len(negation) - 1)
    near = (words.text[later] == words.text[first]) & (words.phrase[later] == words.phrase[first])
    negated[later[near]] = True
    return negated & ~negation
