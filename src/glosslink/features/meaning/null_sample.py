"""The null sample: some definitions of each dictionary, chosen by content and not by position.

Its pairs of different headwords show how alike two unrelated senses are by chance. It also shows
which language the definitions are in: a language that a file states is only that of its headwords.
"""

from math import ceil

import numpy as np
import polars as pl

from glosslink.base.arrays import Array, normalise, sorted_unique
from glosslink.data import sampling
from glosslink.data.candidates import SIDES
from glosslink.data.vectors import place
from glosslink.features import constants
from glosslink.features.cleaning import clean
from glosslink.features.constants import NULL_PER_ENTRY, NULL_SAMPLE
from glosslink.features.meaning import english_vectors
from glosslink.features.tokens import Words


def entries_by_digest(pairs: pl.DataFrame) -> Array:
    """The entries whose headwords have the lowest digests. One entry more replaces at most one."""
    entry = pairs["entry"].to_numpy()
    first = np.flatnonzero(np.diff(entry, prepend=-1))  # of each run of an entry's rows
    digest = sampling.digests(pairs["key"].gather(first))
    return sorted_unique(entry[first[digest <= sorted_unique(digest)[:NULL_SAMPLE][-1]]])


def few_of_each_entry(side: Array, entry: Array) -> Array:
    """For definitions sorted by entry and side: whether each is among its group's first."""
    group = entry.astype(np.int64) * 2 + side
    return np.arange(len(group)) - np.searchsorted(group, group) < NULL_PER_ENTRY


def evenly_spaced(rows: Array) -> Array:
    """At most `NULL_SAMPLE` of the rows."""
    return rows[:: max(ceil(len(rows) / NULL_SAMPLE), 1)]


def spaced_entries(pairs: pl.DataFrame) -> Array:
    return evenly_spaced(sorted_unique(pairs["entry"].to_numpy()))


def definitions(pairs: pl.DataFrame) -> list[pl.Series]:
    """Some cleaned definitions of the left side, and of the right."""
    some = pairs.filter(np.isin(pairs["entry"].to_numpy(), spaced_entries(pairs)))
    sides = (some[f"{side}_definition"].unique().sort() for side in SIDES)
    return [clean(side.gather(evenly_spaced(np.arange(len(side)))))["text"] for side in sides]


def in_english(sides: list[pl.Series]) -> bool:
    """Whether each side's texts are English."""
    side = np.arange(len(sides)).repeat([len(texts) for texts in sides])
    return words_are_english(Words.of(pl.concat(sides)), side)


def words_are_english(words: Words, side: Array) -> bool:
    """Whether the English vectors have most words of each side. `side` is given for each text."""
    used = words.vocabulary[words.word]
    counted = used.str.contains(r"^(?:\D{3,}|[^ -~]+)$").to_numpy()  # short words fit any language
    known = counted & (place(english_vectors.load().words, used) >= 0)
    found, total = (np.bincount(side[words.text], chosen, 2) for chosen in (known, counted))
    return bool((found > constants.ENGLISH_SHARE * total).all())


def languages_differ(pairs: pl.DataFrame) -> bool:
    """Whether the two dictionaries define their headwords in different languages."""
    left, right = definitions(pairs)
    bags = Words.of(pl.concat([left, right])).bags()
    counts = np.stack([bags[: len(left)].sum(axis=0), bags[len(left) :].sum(axis=0)])
    if counts.sum(axis=1).min() < constants.MIN_WORDS_FOR_LANGUAGE:
        return False
    return bool(normalise(counts).prod(axis=0).sum() < constants.MIN_COSINE_OF_ONE_LANGUAGE)
