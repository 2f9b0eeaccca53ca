"""Evidence for senses of one headword that are defined in different languages."""

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.data.candidates import IDS, SIDES
from glosslink.features.cleaning import gist
from glosslink.features.meaning.spaces import IMAGINED
from glosslink.features.meaning.strangers import strangers
from glosslink.features.meaning.terms import Terms
from glosslink.features.nearness import standing
from glosslink.features.nearness.views import ROWS, Encode, unit

FEWEST = 200  # words on each side, to tell anything by
FOREIGN = 0.2  # under this cosine, the counts of words are those of two languages


def languages_differ(pairs: pl.DataFrame) -> bool:
    """By the definitions themselves: a stated language is the headwords' only."""
    if (
        min(pairs[f"{side}_definition"].head(5000).unique().str.len_bytes().sum() for side in SIDES)
        < 2 * FEWEST
    ):
        return False
    left, right = strangers(pairs)
    bags = Terms.of(pl.concat([left, right])).bags()
    counts = np.stack([bags[: len(left)].sum(axis=0), bags[len(left) :].sum(axis=0)])
    return bool(counts.sum(axis=1).min() >= FEWEST and unit(counts).prod(axis=0).sum() < FOREIGN)


def features(pairs: pl.DataFrame, encode: Encode) -> dict[str, Array]:
    """The encoder's cosine, less what each side's definitions share: that is their language, so
    chance then gives 0."""
    sides, places = [], []
    for side in SIDES:
        written = pairs[f"{side}_definition"]
        texts = written.unique().sort()
        vectors = encode(gist(texts)).astype(np.float32)
        sides.append(unit(vectors - vectors.sum(axis=0) / (len(texts) + IMAGINED)))
        places.append(texts.search_sorted(written).to_numpy())
    batches = np.split(np.stack(places), range(ROWS, len(pairs), ROWS), axis=1)
    cosine = np.concatenate([(sides[0][a] * sides[1][b]).sum(axis=1) for a, b in batches]).round(4)
    ends = pairs.select(pl.struct("entry", end).rank("dense").alias(end) for end in IDS)
    return {"meaning.encoder": cosine} | standing(ends.to_numpy().T, cosine, usual=0.1)
