"""Where each word stands in its definition: in which sentence, clause and brackets."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.features.constants import DEFINITION_WORDS, MAX_PARTS, PROMINENCE
from glosslink.features.tokens import LAST, Tokens, Words, fold, numbered
from glosslink.features.wording.vocabulary import Vocabulary


@dataclass(frozen=True)
class DefinitionWords(Words):
    """The words of a block's definitions. `text` is the gloss. For each use of a word, it says:"""

    core: Array  # whether it is in the definition proper: the first sentence, outside brackets
    prominence: Array  # a weight that falls along the text, in brackets and in later sentences
    opening: Array  # whether it comes no later than the second content word, as a genus term does
    headword: Array  # whether it is a form or derivative of the headword
    clause: Array  # the number of its part, where full stops and semicolons divide
    phrase: Array  # the same, where commas divide too

    @classmethod
    def parse(
        cls, tokens: Tokens, headwords: pl.Series, vocabulary: Vocabulary
    ) -> "DefinitionWords":
        """The tokens must be `indexed` by the vocabulary. `headwords` has one for each text."""
        word = vocabulary.word_of_type.take(tokens.type)
        stop, semicolon, comma, bracket = vocabulary.punctuation.take(tokens.type, axis=1)
        is_word = word >= 0
        outside = tokens.sum_before(bracket) <= 0
        position = tokens.sum_before(is_word)
        stop = stop & outside & (is_word | (position > 0))
        first_sentence = tokens.sum_before(stop) == 0
        clause = tokens.sum_before(stop | (semicolon & outside))
        phrase = clause + tokens.sum_before(comma)

        text, kept = tokens.text, is_word & (position < DEFINITION_WORDS)
        all_in_brackets = np.bincount(text, kept & outside)[text] == 0
        core = first_sentence & (outside | all_in_brackets)
        content = core & kept & np.append(vocabulary.informative, False)[word]
        opening = core & (tokens.sum_before(content) + content <= 2)
        uses = np.flatnonzero(kept)
        text, word, position, core, first_sentence, opening, clause, phrase = (
            column.take(uses)
            for column in (text, word, position, core, first_sentence, opening, clause, phrase)
        )
        start, end = _derivatives(headwords, vocabulary.words)
        return cls(
            texts=len(tokens.lengths),
            vocabulary=vocabulary.words,
            text=text,
            word=word,
            position=position,
            core=core,
            prominence=np.take(PROMINENCE, first_sentence + core.view(np.int8))
            / (1 + position / 25),
            opening=opening,
            headword=(start[text] <= word) & (word < end[text]),
            clause=np.minimum(clause, MAX_PARTS - 1),
            phrase=np.minimum(phrase, MAX_PARTS - 1),
        )


def _derivatives(headwords: pl.Series, words: pl.Series) -> Array:
    """For each headword, the start and the end of its derivatives among the sorted `words`. Those
    are the words that begin with its first three fifths, and with at least four of its letters."""
    keys, key = numbered(headwords)
    keys = fold(keys).str.replace(r"\B[\d_]+$", "")
    roots = keys.str.head(pl.Series(((keys.str.len_chars().to_numpy() * 3 + 4) // 5).clip(4)))
    bounds = words.search_sorted(pl.concat([roots, roots + LAST]))
    return bounds.to_numpy().reshape(2, -1)[:, key]
