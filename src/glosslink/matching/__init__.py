"""Probabilities to links."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal

import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.stages import Stage
from glosslink.data.scores import Scores

Constraint = Literal["none", "one-to-one", "bijection", "b-matching", "taxonomic"]


@dataclass(frozen=True)
class Matching:
    """What a matcher decides: a label for each pair, and the threshold that it used."""

    labels: Array  # for each pair, an index into LABELS
    threshold: float
    unmet: list[str]  # headwords with a sense that falls short of its lower bound


class MatcherStage(Stage):
    """Chooses the links."""

    group = "glosslink.matchers"
    built_in: ClassVar = {
        "exact": "glosslink.matching.exact:Exact",
        "greedy": "glosslink.matching.approximate:Greedy",
        "beam": "glosslink.matching.approximate:Beam",
        "mcts": "glosslink.matching.approximate:TreeSearch",
    }

    @abstractmethod
    def match(self, pairs: pl.DataFrame, scores: Scores) -> Matching:
        """A pair with a `known` label must keep it."""

    def floor(self) -> float:
        """No pair with a lower confidence is ever linked."""
        return 0.0
