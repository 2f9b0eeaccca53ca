"""What a headword has in brackets, as "hepatitis (viral)" does."""

import numpy as np
import polars as pl
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import cpdist

from glosslink.base.arrays import normalise
from glosslink.data.candidates import Candidates
from glosslink.features.block import Features
from glosslink.features.grid import Grid
from glosslink.features.meaning import english_vectors
from glosslink.features.tokens import Words

# It ends the headword, and has two letters or a Chinese character: a homograph's number is none.
QUALIFIER = r"[(\[（]([^()\[\]（）]*(?:\p{Ll}{2}|\p{Lu}{4}|\p{Lo})[^()\[\]（）]*)[)\]）]$"


def qualifiers(candidates: Candidates) -> pl.Series:
    """For each left and then each right sense: its headword's `qualifier`, or null."""
    headwords = pl.concat(side.senses["headword"] for side in (candidates.left, candidates.right))
    return headwords.str.extract(QUALIFIER).str.to_lowercase().alias("qualifier")


def compare_qualifiers(grid: Grid, english: bool) -> Features:
    """How unlike they are in spelling and in meaning. That is 0 unless both headwords have one."""
    texts = grid.glosses["qualifier"]
    spelling, meaning = np.zeros((2, grid.pairs))
    if len(both := np.flatnonzero(texts.is_not_null().to_numpy()[grid.ends].all(axis=0))):
        left, right = (texts.gather(end[both]) for end in grid.ends)
        spelling[both] = meaning[both] = cpdist(left, right, scorer=JaroWinkler.distance)
        if english:
            words = Words.of(pl.concat([left, right]))
            rows = normalise(words.bags() @ english_vectors.load().of(words.vocabulary))
            meaning[both] = 1 - (rows[: len(both)] * rows[len(both) :]).sum(axis=1)
    return {"qualifiers_differ": spelling.round(4), "qualifiers_apart": meaning.round(4)}
