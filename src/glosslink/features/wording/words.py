"""The words of a block's glosses, each with its place in the structure of its gloss."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.features.wording.vocabulary import Tokens, Vocabulary, fold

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
        places = vocabulary.tokens["token"].search_sorted(tokens.counts["token"]).to_numpy()
        table = vocabulary.tokens.drop("token")[places[tokens.kind]]
        gloss = np.arange(len(tokens.lengths)).repeat(tokens.lengths)
        stop, semicolon, comma, bracket = (
            table[name].to_numpy() for name in ("full_stop", "semicolon", "comma", "bracket")
        )
        is_word = table["word"].is_not_null().to_numpy()
        outside = _before(bracket, gloss) <= 0
        position = _before(is_word, gloss)
        stop = stop & outside & (position + is_word > 0)
        sentence = _before(stop, gloss)
        clause = _before(stop | (semicolon & outside), gloss)
        phrase = clause + _before(comma, gloss)

        kept = is_word & (position < MAX_WORDS)
        word = table["word"].fill_null(0).to_numpy().astype(np.int64)
        gloss, word, position, outside, sentence, clause, phrase = (
            column[kept] for column in (gloss, word, position, outside, sentence, clause, phrase)
        )
        core = (sentence == 0) & (outside | (np.bincount(gloss, outside)[gloss] == 0))
        content = core & (vocabulary.idf[word] > 2)
        return cls(
            gloss=gloss,
            word=word,
            position=position,
            core=core,
            prominence=np.where(core, 1, np.where(sentence == 0, 0.6, 0.3)) / (1 + position / 25),
            opening=core & (_before(content, gloss) + content <= 2),
            headword=vocabulary.words.gather(word)
            .str.starts_with(pl.lit(_roots(headwords).gather(gloss)))
            .to_numpy(),
            clause=np.minimum(clause, MAX_PARTS - 1),
            phrase=np.minimum(phrase, MAX_PARTS - 1),
        )


def _before(values: Array, gloss: Array) -> Array:
    """The sum of the earlier values of the same gloss."""
    total = np.cumsum(values) - values
    first = np.diff(gloss, prepend=-1) != 0
    return total - total[first][np.cumsum(first) - 1]


def _roots(headwords: pl.Series) -> pl.Series:
    """The first three fifths of each headword, and at least four letters."""
    headword = fold(pl.col("headword")).str.replace(r"\B[\d_]+$", "")
    length = ((headword.str.len_chars() * 3 + 4) // 5).clip(lower_bound=4)
    return headwords.to_frame("headword").select(headword.str.slice(0, length)).to_series()
