"""What a headword has in brackets, as "hepatitis (viral)" does."""

import numpy as np
import polars as pl
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import cpdist

from glosslink.data.candidates import Candidates
from glosslink.data.normalising import where
from glosslink.features.grid import Grid
from glosslink.features.meaning import vectors
from glosslink.features.meaning.comparing import Language
from glosslink.features.meaning.terms import Terms
from glosslink.features.table import Features

# At the end, with two letters or a character of Chinese: not a homograph's number.
QUALIFIER = r"[(\[（]([^()\[\]（）]*(?:\p{Ll}{2}|\p{Lu}{4}|\p{Lo})[^()\[\]（）]*)[)\]）]$"
_LOWERED = pl.first().str.extract(QUALIFIER).str.to_lowercase()


def qualifiers(candidates: Candidates) -> pl.Series:
    """For each left and each right sense: its headword's `qualifier`, or null."""
    headwords = pl.concat(side.senses["headword"] for side in (candidates.left, candidates.right))
    bracketed = headwords.str.contains(r"[)\]）]$")
    found = where(bracketed, headwords.to_frame(), _LOWERED, headwords.clear(len(headwords)))
    return found.alias("qualifier")


def compare_qualifiers(grid: Grid, language: Language) -> Features:
    """How unlike they are in spelling and in meaning. That is 0 unless both headwords have one."""
    texts = grid.glosses["qualifier"]
    spelling, meaning = np.zeros((2, len(grid.lone)))
    if len(both := np.flatnonzero(texts.is_not_null().to_numpy()[grid.ends].all(axis=0))):
        left, right = (texts.gather(end[both]) for end in grid.ends)
        spelling[both] = meaning[both] = cpdist(left, right, scorer=JaroWinkler.distance)
        if "english" in language.spaces:
            terms = Terms.of(pl.concat([left, right]))
            rows = vectors.unit(terms.bags() @ vectors.english().of(terms.words))
            meaning[both] = 1 - (rows[: len(both)] * rows[len(both) :]).sum(axis=1)
    return {"qualifiers_differ": spelling.round(4), "qualifiers_apart": meaning.round(4)}
