"""Where one dictionary is coarser, most fine senses belong under a coarse one, and a coarse sense
that covers several is wider than each. The trees underrate both on dictionaries new to them, since
editors of their training data differ in this."""

import numpy as np
import polars as pl

from glosslink.base.arrays import Array, group_max
from glosslink.data.candidates import IDS
from glosslink.data.labels import BROADER, NARROWER
from glosslink.data.scores import Scores
from glosslink.features.second_pass import soft_link

COARSE = 0.3, 0.6  # the correction starts at this surplus of links per link, and is full at that
LINKED = 3  # multiplies the odds of a fine sense's best pair
WIDER = 20  # multiplies the odds of "the coarse sense is wider", for each further link that it has
FEW_LINKS = 20  # added to the number of links, so that a small input keeps its confidences
_SENSES = [pl.col("row").min().over("entry", end).alias(end) for end in IDS]  # as integer ids


def corrected(pairs: pl.DataFrame, scores: Scores) -> Scores:
    rows = np.flatnonzero(scores.confidence >= 0.05)
    ends = pairs["entry", *IDS][rows].with_row_index("row").select(_SENSES).to_numpy().T
    ends, confidence = ends.astype(np.intp), scores.confidence[rows]
    link, others = _links(ends, confidence)
    surplus = (link * (others[0] - others[1])).sum()  # how many more links the left ends have
    strength = [
        np.interp(round(abs(surplus) / (link.sum() + doubt), 3), COARSE, (0, 1))
        for doubt in (FEW_LINKS, 1)
    ]
    if not strength[1]:
        return scores
    coarse, fine, wider = (0, 1, BROADER) if surplus > 0 else (1, 0, NARROWER)
    best = confidence == group_max(ends[fine], confidence, len(rows))[ends[fine]]
    odds = confidence * (1 + (LINKED - 1) * strength[0] * best)
    confidence = odds / (odds + 1 - confidence)
    _, others = _links(ends, confidence)
    relations = scores.relations[rows]
    relations[:, wider] *= 1 + WIDER * strength[1] * (others[coarse] - 2 * others[fine]).clip(0, 2)
    found = Scores(scores.confidence.copy(), scores.relations.copy())
    found.confidence[rows] = confidence.round(4)
    found.relations[rows] = (relations / relations.sum(axis=1, keepdims=True)).round(4)
    return found


def _links(ends: Array, confidence: Array) -> tuple[Array, Array]:
    """Each pair's `soft_link`, and the sum of the others at its left and at its right sense."""
    link = np.zeros(len(confidence))
    once = np.unique(ends[0] * len(link) + ends[1], return_index=True)[1]
    link[once] = soft_link(confidence[once])
    totals = np.stack([np.bincount(end, link)[end] for end in ends])
    return link, (totals - soft_link(confidence)).round(6)
