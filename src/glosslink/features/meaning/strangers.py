"""A sample of two dictionaries' definitions, chosen by content, and what language it is in."""

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.data import sampling
from glosslink.data.candidates import SIDES
from glosslink.features.cleaning import clean
from glosslink.features.grid import ordered
from glosslink.features.meaning import vectors
from glosslink.features.meaning.terms import Terms
from glosslink.features.tokens import place

STRANGERS = 200  # definitions of each side, whose pairs show what chance gives
FEW = 3  # of them from one side of one entry


def spaced(rows: Array) -> Array:
    return rows[:: -(-len(rows) // STRANGERS) or 1]


def entries(pairs: pl.DataFrame) -> Array:
    return spaced(ordered(pairs["entry"].to_numpy()))


def drawn(pairs: pl.DataFrame) -> Array:
    """The entries whose keys have the lowest digests. One entry more replaces at most one."""
    entry = pairs["entry"].to_numpy()
    first = np.flatnonzero(np.diff(entry, prepend=-1))  # of each run of an entry's rows
    digest = sampling.digests(pairs["key"].gather(first))
    return ordered(entry[first[digest <= ordered(digest)[:STRANGERS][-1]]])


def few_of_each(side: Array, entry: Array) -> Array:
    """Whether each definition is among the first few of its side of its entry. They are sorted."""
    half = entry.astype(np.int64) * 2 + side
    return np.arange(len(half)) - np.searchsorted(half, half) < FEW


def strangers(pairs: pl.DataFrame) -> list[pl.Series]:
    some = pairs.filter(np.isin(pairs["entry"].to_numpy(), entries(pairs)))
    sides = (some[f"{side}_definition"].unique().sort() for side in SIDES)
    return [clean(side.gather(spaced(np.arange(len(side)))))["text"] for side in sides]


def in_english(sides: list[pl.Series]) -> bool:
    side = np.arange(len(sides)).repeat([len(texts) for texts in sides])
    return all_english(Terms.of(pl.concat(sides)), side)


def all_english(terms: Terms, side: Array) -> bool:
    """Whether English has most of each side's words. A stated language is the headwords' only."""
    words = terms.words[terms.word]
    telling = words.str.contains(r"^(?:\D{3,}|[^ -~]+)$").to_numpy()
    known = telling & (place(vectors.english().words, words) >= 0)
    found, total = (np.bincount(side[terms.text], chosen, 2) for chosen in (known, telling))
    return bool((found > 0.7 * total).all())
