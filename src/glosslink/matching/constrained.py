"""What the built-in matchers share: all but the search among links that compete.

A link gains its confidence less the threshold. In a bijection it gains log(confidence + smoothing).
"""

from abc import abstractmethod
from typing import Annotated

import numpy as np
import polars as pl
from pydantic import AfterValidator, Field

from glosslink.base.arrays import Array
from glosslink.data.candidates import IDS
from glosslink.data.labels import NONE, known_labels
from glosslink.data.scores import Scores
from glosslink.errors import GlosslinkError
from glosslink.matching import Constraint, MatcherStage, Matching, taxonomic
from glosslink.matching.options import Options, TooLarge
from glosslink.matching.threshold import choose

MOST = 1_000_000  # links of a sense


def _ordered(bounds: tuple[int, int]) -> tuple[int, int]:
    if not 0 <= bounds[0] <= bounds[1] <= MOST:
        raise ValueError(f"expected [lower, upper], with 0 <= lower <= upper <= {MOST}")
    return bounds


def _rising(ends: tuple[float, float]) -> tuple[float, float]:
    if not 0 <= ends[0] <= ends[1] <= 1:
        raise ValueError("expected [lowest, highest], with 0 <= lowest <= highest <= 1")
    return round(ends[0], 2), round(ends[1], 2)


Range = Annotated[tuple[float, float], AfterValidator(_rising)]
Bounds = Annotated[tuple[int, int], AfterValidator(_ordered)]


class Constrained(MatcherStage):
    """A matcher that obeys any of the constraints."""

    constraint: Constraint = Field(
        default="none", description="The rule that an entry's links obey"
    )
    threshold: float | None = Field(
        default=None,
        ge=0,
        le=1,
        description="The lowest confidence of a link; unset, it is chosen for each run",
    )
    threshold_range: Range = Field(
        default=(0.38, 0.45), description="The lowest and highest threshold that a run chooses"
    )
    left_bounds: Bounds = Field(
        default=(0, 2), description="Fewest and most links of a left sense, in b-matching"
    )
    right_bounds: Bounds = Field(default=(0, 2), description="The same for a right sense")
    smoothing: float = Field(
        default=0.5,
        ge=1e-9,
        le=1000,
        description="The λ of a bijection, whose links each score log(confidence + λ)",
    )

    @abstractmethod
    def solve(self, options: Options) -> Array:
        """Which options to take: first to miss the lower bounds by least, then to gain most. They
        come sorted by entry, and no two gains are equal."""

    def floor(self) -> float:
        if self._forces_links():
            return 0.0
        if self.threshold is None:
            return 0.0 if self.constraint == "bijection" else self.threshold_range[0]
        return self.threshold

    def match(self, pairs: pl.DataFrame, scores: Scores) -> Matching:
        chosen = self.threshold is None and self.constraint != "bijection"
        threshold = choose(scores, *self.threshold_range) if chosen else self.threshold or 0.0
        known, given = known_labels(pairs)
        labels = np.where(known, given, scores.likeliest())
        wanted = scores.confidence >= threshold
        if self.constraint == "none":
            return Matching(np.where(known | wanted, labels, NONE), threshold, [])

        rows = self._as_options(pairs, labels, self._gain(scores.confidence, threshold))
        original = _originals(rows, known)
        distinct = original == rows.pair
        fixed = rows[distinct & known & (labels != NONE)]
        options = rows[distinct & ~known & (wanted | self._forces_links())].beside(fixed)
        if self.constraint == "taxonomic":
            options = taxonomic.options(options, scores, fixed)
        links = self._choose(options.grouped(), pairs)

        labels[~known] = NONE
        labels[links.pair] = links.relation
        short = rows.degree(rows[distinct & (labels != NONE)]) < rows.lower
        unmet = pairs["headword"].filter((short[:, 0] | short[:, 1]) & self._forces_links())
        return Matching(labels[original], threshold, sorted(unmet.unique()))

    def _choose(self, options: Options, pairs: pl.DataFrame) -> Options:
        """The options to take. The solver gets only the entries whose favourites break a rule,
        since nothing can gain more than the favourites do."""
        taken = options.favourites()
        contested = np.isin(options.entry, options.entry[options.broken(taken)])
        try:
            if contested.any():
                taken[contested] = self.solve(options[contested].untied(pairs))
        except TooLarge as error:
            raise GlosslinkError(
                f"the entry '{pairs['headword'][error.pair]}' is too large to match by "
                f"'{self.name}': {error}; try a higher threshold, or the matcher 'greedy'"
            ) from error
        return options[taken]

    def _as_options(self, pairs: pl.DataFrame, labels: Array, gain: Array) -> Options:
        row = np.arange(len(pairs))
        sense = pairs.select(pl.col(IDS).rank("dense")).to_numpy().astype(int)
        sense[:, 1] += sense[:, 0].max()
        lower, upper = (np.broadcast_to(ends, sense.shape) for ends in np.transpose(self._bounds()))
        return Options(row, labels.copy(), gain, row, sense, np.zeros_like(sense), lower, upper)

    def _gain(self, confidence: Array, threshold: float) -> Array:
        if self.constraint != "bijection":
            return confidence - threshold
        # Bijections have equally many links, so the logarithm may be shifted and scaled to 0 to 1.
        return np.log1p(confidence / self.smoothing) / np.log1p(1 / self.smoothing)

    def _bounds(self) -> tuple[Bounds, Bounds]:
        if self.constraint == "b-matching":
            return self.left_bounds, self.right_bounds
        bounds = {"one-to-one": (0, 1), "bijection": (1, 1)}.get(self.constraint, (0, MOST))
        return bounds, bounds

    def _forces_links(self) -> bool:
        return self.constraint == "b-matching" and any(lower for lower, _ in self._bounds())


def _originals(rows: Options, known: Array) -> Array:
    """For each row, the row that stands for its pair. A pair may have several rows, of which the
    known one counts, or else the likeliest."""
    order = np.lexsort((rows.relation, -rows.gain, ~known))
    pair = rows.sense @ [rows.sense.max() + 1, 1]
    _, first, repeat = np.unique(pair[order], return_index=True, return_inverse=True)
    return order[first][repeat][np.argsort(order)]
