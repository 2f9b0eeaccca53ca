"""The near-synonyms in two definitions, by the word vectors that the shipped models use."""

import numpy as np
import polars as pl

from glosslink.base.parallel import each
from glosslink.data.candidates import Candidates
from glosslink.features.cleaning import clean
from glosslink.features.meaning import vectors
from glosslink.features.meaning.strangers import in_english, strangers
from glosslink.features.meaning.terms import Terms
from glosslink.features.meaning.vectors import WordVectors

WORDS = 8  # of each definition, the weightiest
NEAR = 0.45  # the cosine from which two words are worth a mention
SHOWN = 3


def near_synonyms(pairs: pl.DataFrame, candidates: Candidates) -> pl.Series:
    """For each of these pairs, the nearest ones as `left~right`, with spaces between."""
    english = in_english(strangers(candidates.pairs))
    words = vectors.english() if english else vectors.learn(candidates.corpus())
    if words is None or pairs.is_empty():
        return pl.repeat("", len(pairs), eager=True)
    return pl.concat(each(lambda some: _found(some, words), pairs.iter_slices(4000)))


def _found(pairs: pl.DataFrame, words: WordVectors) -> pl.Series:
    terms = Terms.of(
        clean(pl.concat([pairs["left_definition"], pairs["right_definition"]]))["text"]
    )
    table = words.of(terms.words)
    weight = np.linalg.norm(table, axis=1)
    unit = np.vstack(
        [table / (weight[:, None] + 1e-9), np.zeros_like(table, shape=(1, table.shape[1]))]
    )
    uses = pl.DataFrame({"text": terms.text, "word": terms.word, "weight": weight[terms.word]})
    uses = uses.filter(pl.lit(terms.words.str.len_bytes() > 3).gather("word")).unique()
    uses = uses.sort("text", -pl.col("weight"), "word").with_columns(
        rank=pl.int_range(pl.len()).over("text")
    )
    uses = uses.filter(pl.col("rank") < WORDS)
    chosen = np.full((terms.texts, WORDS), -1)
    chosen[uses["text"], uses["rank"]] = uses["word"]
    left, right = np.split(chosen, 2)
    cosines = unit[left] @ unit[right].swapaxes(1, 2)
    mutual = (cosines == cosines.max(1, keepdims=True)) & (cosines == cosines.max(2, keepdims=True))
    pair, one, other = np.nonzero(mutual & (cosines >= NEAR))
    found = pl.DataFrame(
        {
            "pair": pair,
            "left": terms.words.gather(left[pair, one]),
            "right": terms.words.gather(right[pair, other]),
            "cosine": cosines[pair, one, other],
        }
    )
    shown = (
        found.filter(pl.col("left").str.head(4) != pl.col("right").str.head(4))
        .sort(-pl.col("cosine"), "left")
        .group_by("pair")
        .agg(near=pl.format("{}~{}", "left", "right").head(SHOWN).str.join(" "))
    )
    return pl.repeat("", len(pairs), eager=True).scatter(shown["pair"], shown["near"])
