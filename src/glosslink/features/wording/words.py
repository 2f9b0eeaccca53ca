"""The words of a block's glosses, each with its place in the structure of its gloss."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.features.tokens import LAST, Tokens, fold, numbered
from glosslink.features.wording.vocabulary import Vocabulary

MAX_WORDS = 60
MAX_PARTS = 5  # later clauses and phrases of a gloss count as one


@dataclass(frozen=True)
class Words:
    """Arrays with an item for each word of each gloss, in reading order."""

    gloss: Array
    word: Array  # in the vocabulary
    position: Array
    core: Array  # in the definition proper: its first sentence, outside brackets
    prominence: Array  # falls along the gloss, in brackets and after the first sentence
    opening: Array  # up to the second content word, which is where the genus term stands
    headword: Array  # a form or derivative of the headword
    clause: Array  # parts between semicolons
    phrase: Array  # parts between commas too

    @classmethod
    def of(cls, tokens: Tokens, headwords: pl.Series, vocabulary: Vocabulary) -> "Words":
        """The `tokens`' kinds are the vocabulary's."""
        word = vocabulary.word.take(tokens.kind)
        stop, semicolon, comma, bracket = vocabulary.roles.take(tokens.kind, axis=1)
        is_word = word >= 0
        outside = tokens.before(bracket) <= 0
        position = tokens.before(is_word)
        stop = stop & outside & (is_word | (position > 0))
        first_sentence = tokens.before(stop) == 0
        clause = tokens.before(stop | (semicolon & outside))
        phrase = clause + tokens.before(comma)

        gloss, kept = tokens.text, is_word & (position < MAX_WORDS)
        bracketed = np.bincount(gloss, kept & outside)[gloss] == 0
        core = first_sentence & (outside | bracketed)
        content = core & kept & np.append(vocabulary.telling, False)[word]
        opening = core & (tokens.before(content) + content <= 2)
        uses = np.flatnonzero(kept)
        gloss, word, position, core, first_sentence, opening, clause, phrase = (
            column.take(uses)
            for column in (gloss, word, position, core, first_sentence, opening, clause, phrase)
        )
        first, last = _derivatives(headwords, vocabulary.words)
        return cls(
            gloss=gloss,
            word=word,
            position=position,
            core=core,
            prominence=_PROMINENCE.take(first_sentence + core.view(np.int8)) / (1 + position / 25),
            opening=opening,
            headword=(first[gloss] <= word) & (word < last[gloss]),
            clause=np.minimum(clause, MAX_PARTS - 1),
            phrase=np.minimum(phrase, MAX_PARTS - 1),
        )

    def only(self, chosen: Array) -> "Words":
        uses = np.flatnonzero(chosen)
        return Words(*(column.take(uses) for column in vars(self).values()))


_PROMINENCE = np.array([0.3, 0.6, 1])


def _derivatives(headwords: pl.Series, words: pl.Series) -> Array:
    """For each headword, the range of the words that start with its first three fifths, and at
    least four letters."""
    keys, key = numbered(headwords)
    keys = fold(keys).str.replace(r"\B[\d_]+$", "")
    roots = keys.str.head(pl.Series(((keys.str.len_chars().to_numpy() * 3 + 4) // 5).clip(4)))
    bounds = words.search_sorted(pl.concat([roots, roots + LAST]))
    return bounds.to_numpy().reshape(2, -1)[:, key]
