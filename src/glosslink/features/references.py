"""A definition such as "See Optimize." stands for the senses of the word that it points to."""

from dataclasses import replace

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.parallel import both
from glosslink.data import headwords
from glosslink.data.candidates import IDS, SIDES, Candidates
from glosslink.data.lexicon import Lexicon
from glosslink.data.pointers import targets

MAX_SENSES = 8  # a word with more says too little about the sense that points to it


def followed(candidates: Candidates) -> tuple[Candidates, Array]:
    """A pair with a reference once for each definition that it leads to, with the word as its
    `left_target` or `right_target`; and the row that each pair comes from."""
    pairs = candidates.pairs
    texts = pairs["left_definition", "right_definition"]
    origin, words = np.arange(len(pairs)), both(targets, texts, rows=len(pairs))
    if all(side.null_count() == len(pairs) for side in words):
        return candidates, origin
    some = pairs[IDS].with_columns(left=words[0], right=words[1], origin=origin)
    some = some.filter(words[0].is_not_null() | words[1].is_not_null())
    agreed = some.filter(pl.col("left").str.to_lowercase() == pl.col("right").str.to_lowercase())
    for side, own, lexicon in zip(SIDES, IDS, (candidates.left, candidates.right), strict=True):
        pointing = some.select(id=own, target=side).drop_nulls().unique()
        pointing = pointing.filter(~pl.col("id").is_in(agreed[own].implode()))  # nothing to follow
        names = {"id": own, "target": f"{side}_target", "found": f"{side}_found"}
        found = _definitions(pointing, lexicon).rename(names)
        some = some.join(found, own, "left", maintain_order="left")
    first = np.diff(some["origin"].to_numpy(), prepend=-1) != 0
    rows = np.where(first, some["origin"], len(pairs) + (~first).cumsum() - 1)
    origin = np.append(origin, some["origin"].filter(~first))
    pairs = pl.concat([pairs, pairs[origin[len(pairs) :]]])  # the first part is not copied
    for side in SIDES:
        if (found_any := (read := some[f"{side}_found"]).is_not_null()).any():
            places = rows[found_any]
            definitions = pairs[f"{side}_definition"].scatter(places, read.drop_nulls())
            target = read.clear(len(pairs)).scatter(places, some[f"{side}_target"].drop_nulls())
            pairs = pairs.with_columns(definitions, target.alias(f"{side}_target"))
    return replace(candidates, pairs=pairs), origin


def likeliest(origin: Array, confidence: Array, relations: Array) -> Array:
    """For each original pair, the row of its likeliest reading."""
    several = np.flatnonzero(np.bincount(origin)[origin] > 1)
    keys = relations[several, 3], relations[several, 0], confidence[several], origin[several]
    best = np.arange(origin.max() + 1)
    order = several[np.lexsort(keys)]
    last = order[np.diff(origin[order], append=-1) != 0]
    best[origin[last]] = last
    return best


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
