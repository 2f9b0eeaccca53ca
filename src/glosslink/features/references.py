"""A definition such as "See Optimize." stands for the senses of the word that it points to."""

from dataclasses import replace

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.data import headwords
from glosslink.data.candidates import SIDES, Candidates
from glosslink.data.lexicon import Lexicon
from glosslink.data.pointers import targets

MAX_SENSES = 8  # a word with more says too little about the sense that points to it


def followed(candidates: Candidates) -> tuple[Candidates, Array]:
    """A pair with a reference once for each definition that it leads to, with the word as its
    `left_target` or `right_target`; and the row that each pair comes from."""
    pairs = candidates.pairs
    origin, words = np.arange(len(pairs)), [targets(pairs[f"{side}_definition"]) for side in SIDES]
    pointing = (words[0].is_not_null() | words[1].is_not_null()).to_numpy()
    if not pointing.any():
        return candidates, origin
    some = pairs.with_columns(**dict(zip(SIDES, words, strict=True)), origin=origin).filter(pointing)
    agreed = some.filter(pl.col("left").str.to_lowercase() == pl.col("right").str.to_lowercase())
    for side, lexicon in zip(SIDES, (candidates.left, candidates.right), strict=True):
        own, definition = f"{side}_id", f"{side}_definition"
        senses = some.select(id=own, target=side).drop_nulls().unique()
        senses = senses.filter(~pl.col("id").is_in(agreed[own].implode()))  # nothing to follow
        if len(senses):
            found = _definitions(senses, lexicon).rename({"id": own, "target": f"{side}_target"})
            some = some.join(found, own, "left", maintain_order="left")
            some = some.with_columns(pl.coalesce("found", definition).alias(definition))
            some = some.drop("found")
    origin = np.append(origin[~pointing], some["origin"])
    pairs = pl.concat([pairs.filter(~pointing), some.drop(*SIDES, "origin")], how="diagonal")
    order = np.argsort(origin, stable=True)
    return replace(candidates, pairs=pairs[order]), origin[order]


def likeliest(origin: Array, confidence: Array, relations: Array) -> Array:
    """For each original pair, the row of its likeliest reading."""
    several = np.flatnonzero(np.bincount(origin)[origin] > 1)
    keys = relations[several, 3], relations[several, 0], confidence[several], origin[several]
    order = np.arange(len(origin))
    order[several] = several[np.lexsort(keys)]
    return order[np.flatnonzero(np.diff(origin, append=-1))]


def _definitions(pointing: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    """What is `found` for each `id` and `target`, in the same part of speech."""
    senses = lexicon.senses.select("id", "key", "pos", "language", found="definition")
    pos, other = pl.col("pos"), pl.col("pos_right")
    wanted = headwords.key(headwords.written(pl.col("target")), pl.col("language"))
    own = pointing.join(senses.drop("found"), "id").with_columns(wanted=wanted)
    named = senses.filter(pl.col("key").is_in(own["wanted"].implode()))
    found = (
        own.join(named, left_on=["wanted", "language"], right_on=["key", "language"])
        .filter(pl.col("wanted") != pl.col("key"), (pos == other) | (pos == "") | (other == ""))
        .select("id", "target", "found")
        .unique()
    )
    found = found.filter(targets(found["found"]).is_null(), pl.col("found") != "")
    return found.filter(pl.len().over("id") <= MAX_SENSES)
