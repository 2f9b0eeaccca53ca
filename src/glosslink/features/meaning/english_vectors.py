"""The word vectors that are shipped for English. `recipes/english.py` makes their files."""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from glosslink.base.arrays import Array, repeated
from glosslink.base.odds import expit
from glosslink.data.vectors import WordVectors
from glosslink.features.constants import ENGLISH_WEIGHT, EQUAL_WORDS_LOG_ODDS

FOLDER = Path(__file__).parent / "english"


@cache
def words() -> pl.DataFrame:
    """Each `word`, its `weight`, and the `opposites` that WordNet lists for it."""
    return pl.read_parquet(FOLDER / "words.parquet")


@cache
def load() -> WordVectors:
    rows = np.asarray(np.load(FOLDER / "vectors.npy", mmap_mode="r"))
    return WordVectors(words()["word"], rows, words()["weight"].to_numpy(), ENGLISH_WEIGHT)


def opposition(left: Array, right: Array) -> Array:
    """For two rows of unit vectors, the probability that their words are opposites, not synonyms.
    The cosine cannot tell those apart, but the direction of their difference can."""
    directions = np.load(FOLDER / "opposition.npy")  # in which opposites differ, and synonyms
    # Row by row: one large product would wake the threads of BLAS, which then compete with ours.
    differences = (left - right)[:, None]
    opposite, synonymous = ((differences @ axes)[:, 0] ** 2 for axes in directions)
    known = left.any(axis=1) & right.any(axis=1)
    return known * expit(opposite.sum(axis=1) - synonymous.sum(axis=1) + EQUAL_WORDS_LOG_ODDS)


def listed_opposites(wanted: pl.Series) -> tuple[Array, pl.Series]:
    """For each listed opposite of a wanted word: the index of that word, and the opposite."""
    word, opposite = words().select("word", "opposites").drop_nulls().explode("opposites")
    start, end = (word.search_sorted(wanted, side).to_numpy() for side in ("left", "right"))
    index, number = repeated((end - start).astype(np.intp))
    return index, opposite[start[index] + number]
