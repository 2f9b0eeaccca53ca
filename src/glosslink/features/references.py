"""A definition such as "See Optimize." stands for the senses of the word that it points to.

Each definition of that word is one reading of the reference. All readings are scored, and the
likeliest counts.
"""

from dataclasses import replace

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.parallel import both
from glosslink.data import headwords
from glosslink.data.candidates import IDS, SIDES, Candidates
from glosslink.data.labels import EXACT, RELATED
from glosslink.data.lexicon import Lexicon
from glosslink.data.pointers import targets
from glosslink.features.constants import MAX_REFERENCE_SENSES


def followed(candidates: Candidates) -> tuple[Candidates, Array]:
    """The candidates with a row for each reading, and the original row that each row comes from.

    A pair's first reading takes its place, and further ones come after all the pairs. A reading has
    the word that it points to as its `left_target` or `right_target`.
    """
    pairs = candidates.pairs
    texts = pairs["left_definition", "right_definition"]
    origin, words = np.arange(len(pairs)), both(targets, texts, rows=len(pairs))
    if all(side.null_count() == len(pairs) for side in words):
        return candidates, origin
    readings = pairs[IDS].with_columns(left=words[0], right=words[1], origin=origin)
    readings = readings.filter(words[0].is_not_null() | words[1].is_not_null())
    # Two references to one word agree as they stand.
    alike = readings.filter(pl.col("left").str.to_lowercase() == pl.col("right").str.to_lowercase())
    for side, end, lexicon in zip(SIDES, IDS, (candidates.left, candidates.right), strict=True):
        pointing = readings.select(id=end, target=side).drop_nulls().unique()
        pointing = pointing.filter(~pl.col("id").is_in(alike[end].implode()))
        names = {"id": end, "target": f"{side}_target", "found": f"{side}_found"}
        found = _definitions(pointing, lexicon).rename(names)
        readings = readings.join(found, end, "left", maintain_order="left_right")

    first = np.diff(readings["origin"].to_numpy(), prepend=-1) != 0
    rows = np.where(first, readings["origin"], len(pairs) + (~first).cumsum() - 1)
    origin = np.append(origin, readings["origin"].filter(~first))
    pairs = pl.concat([pairs, pairs[origin[len(pairs) :]]])
    for side in SIDES:
        text, target = readings[f"{side}_found"], readings[f"{side}_target"]
        if len(places := rows[text.is_not_null()]):
            pairs = pairs.with_columns(
                pairs[f"{side}_definition"].scatter(places, text.drop_nulls()),
                target.clear(len(pairs)).scatter(places, target.drop_nulls()),
            )
    return replace(candidates, pairs=pairs), origin


def likeliest(origin: Array, confidence: Array, relations: Array) -> Array:
    """For each original pair, the row of its likeliest reading. Relations break ties."""
    several = np.flatnonzero(np.bincount(origin)[origin] > 1)
    keys = relations[:, RELATED], relations[:, EXACT], confidence, origin
    order = several[np.lexsort([key[several] for key in keys])]
    last = order[np.diff(origin[order], append=-1) != 0]
    best = np.arange(origin.max() + 1)
    best[origin[last]] = last
    return best


def _definitions(pointing: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    """For each sense's `id` and the `target` that it points to, each definition that is `found`
    under that word in the same part of speech."""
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
    return found.filter(pl.len().over("id") <= MAX_REFERENCE_SENSES).sort("id", "found")
