"""The scorer that needs no training."""

from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
import polars as pl
from pydantic import Field
from scipy.special import expit

from glosslink.base.arrays import Array, group_max
from glosslink.data.candidates import IDS, Candidates
from glosslink.data.labels import EXACT, RELATIONS
from glosslink.data.scores import Scores
from glosslink.errors import GlosslinkError
from glosslink.scoring.featured import FeatureScorer


class Voting(FeatureScorer):
    """Features vote, without training. Every link is `exact`, and its confidence is a score
    rather than a calibrated probability."""

    learns: ClassVar[bool] = False

    name: str = "voting"
    rule: Literal["best", "mean"] = Field(
        default="best",
        description="`best`: for each sense, a feature votes for the pair that it rates highest, "
        "if above 0. `mean`: the features' mean",
    )
    weights: dict[str, Annotated[float, Field(ge=0)]] = Field(
        default={}, description="Weights by feature name; others have 1"
    )
    scale: Literal["clip", "sigmoid", "percentile"] = Field(
        default="clip", description="How the score is brought between 0 and 1"
    )

    def fit(self, datasets: Sequence[Candidates]) -> Self:
        return self

    def load(self, files: Mapping[str, bytes]) -> Self:
        return self

    def files(self) -> dict[str, bytes]:
        return {}

    def score(self, candidates: Candidates, floor: float = 0.0) -> Scores:
        names, matrix = self.describe(candidates)
        weights = np.array([self.weights.get(name, 1.0) for name in names])
        if unknown := self.weights.keys() - names:
            raise GlosslinkError(
                f"scorer.weights: no feature is named '{min(unknown)}' (known: {', '.join(names)})"
            )
        if not weights.any():
            raise GlosslinkError("scorer.weights: some feature must have a weight")
        if self.rule == "best":
            senses = candidates.pairs.select(
                pl.struct("entry", i).rank("dense").alias(i) for i in IDS
            )
            matrix = np.mean([_votes(matrix, sense) for sense in senses.to_numpy().T], axis=0)
        score = (matrix @ weights / weights.sum()).round(6)
        if self.scale == "sigmoid":
            score = expit(score)
        elif self.scale == "percentile":
            score = np.searchsorted(np.sort(score), score, "right") / len(score)
        relations = np.tile(np.eye(len(RELATIONS))[EXACT], (len(score), 1))
        return Scores(score.clip(0, 1).round(4), relations)


def _votes(matrix: Array, sense: Array) -> Array:
    """Each feature has one vote for each sense of each entry, which pairs that tie share."""
    votes = np.empty_like(matrix)
    for values, vote in zip(matrix.T, votes.T, strict=True):
        top = (values > 0) & (values == group_max(sense, values, len(sense) + 1)[sense])
        vote[:] = top / np.maximum(np.bincount(sense, top), 1)[sense]
    return votes
