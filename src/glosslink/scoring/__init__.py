"""Candidate pairs to probabilities."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, Literal, Protocol, runtime_checkable

import polars as pl

from glosslink.base.stages import Stage
from glosslink.data.candidates import Candidates
from glosslink.data.lexicon import Lexicon
from glosslink.data.scores import Scores

Task = Literal["binary", "skos", "skos+none"]


class Scorer(Protocol):
    """A scorer that is ready for use."""

    def score(self, candidates: Candidates, floor: float = 0.0) -> Scores:
        """Relations matter only for pairs with a confidence of `floor` or more."""

    def files(self) -> Mapping[str, bytes]:
        """What it has learned, as data, by file name."""


@runtime_checkable
class Explaining(Protocol):
    def explain(self, candidates: Candidates, floor: float = 0.0) -> tuple[Scores, pl.DataFrame]:
        """The scores; and for each pair, `by_KIND` with what each kind of evidence added to its
        log-odds, and the dictionaries' `agreement`."""


class ScorerStage(Stage):
    """Says how likely each pair is to be linked, and by which relation."""

    group = "glosslink.scorers"
    built_in: ClassVar = {
        "trees": "glosslink.scoring.trees:Trees",
        "svm": "glosslink.scoring.svm:Svm",
        "voting": "glosslink.scoring.voting:Voting",
        "pair-encoder": "glosslink.scoring.neural.stages:PairEncoder",
        "siamese": "glosslink.scoring.neural.stages:Siamese",
        "frozen-encoder": "glosslink.scoring.neural.stages:FrozenEncoder",
    }
    learns: ClassVar[bool] = True  # if not, `load({})` gives the scorer, and `link` needs no model
    adjustable: ClassVar[set[str]] = set()  # the settings that may differ from those of training

    @abstractmethod
    def fit(self, datasets: Sequence[Candidates]) -> Scorer:
        """Learn from the pairs that have a `label`."""

    @abstractmethod
    def load(self, files: Mapping[str, bytes]) -> Scorer:
        """The scorer that gave these `files`."""

    def columns(self) -> set[str]:
        """Further RDF properties or table columns that the readers must keep."""
        return set()

    def sifts(self) -> bool:
        """Whether it does without the senses of a large file that cannot pair."""
        return False

    def anticipate(self, left: Lexicon, right: Lexicon) -> None:
        """Start any work that needs only the dictionaries, while their senses are paired."""

    def posed(self) -> Task:
        """The task that it solves, and is scored on."""
        return "skos+none"
