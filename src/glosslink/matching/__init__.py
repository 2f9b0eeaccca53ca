"""Probabilities to links: the best set that the constraint allows, entry by entry.

A link gains its confidence less the threshold. Under the taxonomic constraint, which chooses the
relation too, that gain is multiplied by the relation's probability.
"""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from glosslink.config import Bounds, MatcherSettings
from glosslink.matching import bounded, taxonomic
from glosslink.matching.program import Options
from glosslink.matching.threshold import THRESHOLDS, choose
from glosslink.relations import NONE, Array, Scores


@dataclass(frozen=True)
class Matching:
    labels: Array  # for each pair, an index into LABELS
    threshold: float
    unmet: list[str]  # headwords with a sense that falls short of its lower bound


def floor(settings: MatcherSettings) -> float:
    """No pair with a lower confidence is ever linked."""
    if any(lower for lower, _ in _bounds(settings)):
        return 0.0
    return THRESHOLDS[0] if settings.threshold is None else settings.threshold


def match(pairs: pl.DataFrame, scores: Scores, settings: MatcherSettings) -> Matching:
    threshold = choose(scores) if settings.threshold is None else settings.threshold
    labels = np.where(scores.confidence >= threshold, scores.likeliest(), NONE)
    if settings.constraint == "none":
        return Matching(labels, threshold, [])

    # Rows may repeat in a file of pairs; the first stands for the others.
    left, right = (
        pairs[f"{side}_id"].rank("dense").to_numpy().astype(int) for side in ("left", "right")
    )
    right += left.max()
    _, first, original = np.unique(
        left * (right.max() + 1) + right, return_index=True, return_inverse=True
    )
    entry = pairs["entry"].to_numpy()
    rows = first[np.argsort(entry[first], kind="stable")]
    options = Options(
        rows,
        entry[rows],
        left[rows],
        right[rows],
        scores.likeliest()[rows],
        scores.confidence[rows] - threshold,
    )
    bounds = _bounds(settings)
    if not any(lower for lower, _ in bounds):
        options = options[options.gain >= 0]

    if settings.constraint == "taxonomic":
        relations = scores.nameable()[options.pair]
        option, relation = np.nonzero(relations)
        options = options[option]
        # A pair right at the threshold must still prefer its likeliest relation.
        gain = np.maximum(options.gain, 5e-5) * relations[option, relation]
        options = replace(options, relation=relation, gain=gain)
        links = options[taxonomic.match(options, pairs)]
    else:
        links = options[bounded.match(options, pairs, *bounds)]

    labels = np.full(len(pairs), NONE)
    labels[links.pair] = links.relation
    degree = np.bincount(np.concatenate([links.left, links.right]), minlength=right.max() + 1)
    short = (degree[left] < bounds[0][0]) | (degree[right] < bounds[1][0])
    return Matching(
        labels[first][original], threshold, sorted(pairs["headword"].filter(short).unique())
    )


def _bounds(settings: MatcherSettings) -> tuple[Bounds, Bounds]:
    if settings.constraint == "b-matching":
        return settings.left_bounds, settings.right_bounds
    return (0, 1), (0, 1)
