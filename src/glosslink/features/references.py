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
    pairs = candidates.pairs.with_row_index("origin")
    left, right = (targets(pairs[f"{side}_definition"]) for side in SIDES)
    agreed = pairs.filter(left.str.to_lowercase() == right.str.to_lowercase())  # nothing to follow
    lexicons = candidates.left, candidates.right
    for side, lexicon, words in zip(SIDES, lexicons, (left, right), strict=True):
        own, definition = f"{side}_id", f"{side}_definition"
        pointing = candidates.pairs.select(id=own, target=words).drop_nulls().unique()
        pointing = pointing.filter(~pl.col("id").is_in(agreed[own].implode()))
        if len(pointing):
            found = _definitions(pointing, lexicon).rename({"id": own, "target": f"{side}_target"})
            pairs = pairs.join(found, own, "left", maintain_order="left")
            pairs = pairs.with_columns(pl.coalesce("found", definition).alias(definition))
            pairs = pairs.drop("found")
    return replace(candidates, pairs=pairs.drop("origin")), pairs["origin"].to_numpy()


def likeliest(origin: Array, confidence: Array, relations: Array) -> Array:
    """For each original pair, the row of its likeliest reading."""
    if len(origin) == origin[-1] + 1:
        return origin
    order = np.lexsort((relations[:, 3], relations[:, 0], confidence, origin))
    return order[np.flatnonzero(np.diff(origin[order], append=-1))]


def _definitions(pointing: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    """What is `found` for each `id` and `target`, in the same part of speech."""
    senses = lexicon.senses.select("id", "key", "pos", "language", found="definition")
    pos, other = pl.col("pos"), pl.col("pos_right")
    wanted = headwords.key(headwords.written(pl.col("target")), pl.col("language"))
    found = (
        pointing.join(senses.drop("found"), "id")
        .with_columns(wanted=wanted)
        .join(senses, left_on=["wanted", "language"], right_on=["key", "language"])
        .filter(pl.col("wanted") != pl.col("key"), (pos == other) | (pos == "") | (other == ""))
        .select("id", "target", "found")
        .unique()
    )
    found = found.filter(targets(found["found"]).is_null(), pl.col("found") != "")
    return found.filter(pl.len().over("id") <= MAX_SENSES)
