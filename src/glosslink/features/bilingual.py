"""Evidence for senses of one headword that are defined in different languages."""

import numpy as np
import polars as pl

from glosslink.base.arrays import Array, normalise
from glosslink.data.candidates import IDS, SIDES
from glosslink.features.cleaning import gist
from glosslink.features.constants import PRIOR_DEFINITIONS
from glosslink.features.terms import rivals
from glosslink.features.terms.profiles import ROWS, Encode

USUAL = 0.1  # the cosine that stands in for a rival where there is none
CLEAR = 0.15  # a greater margin says no more


def features(pairs: pl.DataFrame, encode: Encode) -> dict[str, Array]:
    """The encoder's cosine, less what each side's definitions share: that is their language, so
    chance then gives 0."""
    sides, places = [], []
    for side in SIDES:
        written = pairs[f"{side}_definition"]
        texts = written.unique().sort()
        vectors = encode(gist(texts)).astype(np.float32)
        sides.append(normalise(vectors - vectors.sum(axis=0) / (len(texts) + PRIOR_DEFINITIONS)))
        places.append(texts.search_sorted(written).to_numpy())
    batches = np.split(np.stack(places), range(ROWS, len(pairs), ROWS), axis=1)
    cosine = np.concatenate([(sides[0][a] * sides[1][b]).sum(axis=1) for a, b in batches]).round(4)
    ends = pairs.select(pl.struct("entry", end).rank("dense").alias(end) for end in IDS)
    return {"meaning.encoder": cosine} | _standing(ends.to_numpy().T, cosine)


def _standing(ends: Array, cosine: Array) -> dict[str, Array]:
    """How far each pair is ahead of the best rival of each of its ends, or behind it."""
    margins = np.sort(cosine - rivals(ends, cosine).clip(USUAL), axis=0)
    found = {"nearest.mutual": (margins[0] / 0.02).clip(-1, 1)}
    for name, margin in zip(("lesser", "greater"), margins, strict=True):
        found[f"nearest.{name}_lead"] = margin.clip(0, CLEAR)
        found[f"nearest.{name}_lag"] = margin.clip(max=0)
    return found
