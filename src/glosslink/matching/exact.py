"""Probabilities to links: the best set that the constraint allows, entry by entry.

A link gains its confidence less the threshold. Under the taxonomic constraint, which chooses the
relation too, that gain is multiplied by the relation's probability.
"""

from dataclasses import replace
from typing import Annotated

import numpy as np
import polars as pl
from pydantic import AfterValidator, Field
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from glosslink.matching import Constraint, MatcherStage, Matching, bounded, taxonomic
from glosslink.matching.program import Options
from glosslink.matching.threshold import THRESHOLDS, choose
from glosslink.relations import NONE, Array, Scores, known_labels


def _ordered(bounds: tuple[int, int]) -> tuple[int, int]:
    if not 0 <= bounds[0] <= bounds[1] <= 1_000_000:
        raise ValueError("expected [lower, upper], with 0 <= lower <= upper <= 1000000")
    return bounds


Bounds = Annotated[tuple[int, int], AfterValidator(_ordered)]


class Exact(MatcherStage):
    """The best set of links that the constraint allows."""

    name: str = "exact"
    constraint: Constraint = Field(
        default="none", description="The rule that an entry's links obey"
    )
    threshold: float | None = Field(
        default=None,
        ge=0,
        le=1,
        description="The lowest confidence of a link; unset, it is chosen for each run",
    )
    left_bounds: Bounds = Field(
        default=(0, 2), description="Fewest and most links of a left sense, in b-matching"
    )
    right_bounds: Bounds = Field(default=(0, 2), description="The same for a right sense")

    def floor(self) -> float:
        if any(lower for lower, _ in self._bounds()):
            return 0.0
        return THRESHOLDS[0] if self.threshold is None else self.threshold

    def match(self, pairs: pl.DataFrame, scores: Scores) -> Matching:
        threshold = choose(scores) if self.threshold is None else self.threshold
        known, given = known_labels(pairs)
        if self.constraint == "none":
            labels = np.where(scores.confidence >= threshold, scores.likeliest(), NONE)
            return Matching(np.where(known, given, labels), threshold, [])

        # Rows may repeat in a file of pairs; the first stands for the others.
        left, right = (
            pairs[f"{side}_id"].rank("dense").to_numpy().astype(int) for side in ("left", "right")
        )
        senses = left.max() + right.max() + 1
        right += left.max()
        _, rows, original = np.unique(left * senses + right, return_index=True, return_inverse=True)
        relation = np.where(known, given, scores.likeliest())[rows]
        gain = scores.confidence[rows] - threshold
        options = Options(rows, rows, left[rows], right[rows], relation, gain)
        fixed, options = options[known[rows] & (relation != NONE)], options[~known[rows]]
        bounds = np.array(self._bounds())[(np.arange(senses) > left.max()).astype(int)]
        if not bounds[:, 0].any():
            options = options[options.gain >= 0]
        options = _grouped(options, senses)

        if self.constraint == "taxonomic":
            relations = scores.nameable()[options.pair]
            option, relation = np.nonzero(relations)
            options = options[option]
            # A pair right at the threshold must still prefer its likeliest relation.
            gain = np.maximum(options.gain, 5e-5) * relations[option, relation]
            options = replace(options, relation=relation, gain=gain)
            options = options[taxonomic.allowed(options, fixed)]
            links = options[taxonomic.match(options, pairs)]
        else:
            room = np.maximum(bounds - fixed.degree(senses)[:, None], 0)
            links = options[bounded.match(options, pairs, room)]

        labels = np.where(known, given, NONE)
        labels[links.pair] = links.relation
        short = links.degree(senses) + fixed.degree(senses) < bounds[:, 0]
        unmet = pairs["headword"].filter(short[left] | short[right])
        return Matching(labels[rows][original], threshold, sorted(unmet.unique()))

    def _bounds(self) -> tuple[Bounds, Bounds]:
        if self.constraint == "b-matching":
            return self.left_bounds, self.right_bounds
        return (0, 1), (0, 1)


def _grouped(options: Options, senses: int) -> Options:
    """Options that compete for a sense, directly or through others, make one entry."""
    edges = np.ones(len(options.pair)), (options.left, options.right)
    entry: Array = connected_components(sparse.coo_array(edges, (senses, senses)))[1][options.left]
    return replace(options, entry=entry)[np.argsort(entry, kind="stable")]
