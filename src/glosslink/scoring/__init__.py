"""Candidate pairs to probabilities."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Protocol, runtime_checkable

import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.parallel import Distribute
from glosslink.base.stages import Stage
from glosslink.data.candidates import Candidates
from glosslink.data.scores import Scores
from glosslink.data.vectors import WordVectors

Task = Literal["binary", "skos", "skos+none"]


class Scorer(Protocol):
    """A scorer that is ready for use."""

    def score(self, candidates: Candidates, floor: float = 0.0) -> Scores:
        """A pair with confidence under `floor` will not be linked, so its relations may be NaN."""

    def files(self) -> Mapping[str, bytes]:
        """What it has learned, as data, by file name."""


@runtime_checkable
class TunedScorer(Protocol):
    """A scorer whose training can choose the lowest confidence of a link."""

    @property
    def threshold(self) -> float | None: ...


@runtime_checkable
class StepwiseScorer(Protocol):
    """A scorer whose features are a step of their own, and that can explain its scores."""

    def measure(self, candidates: Candidates, distribute: Distribute) -> Any:
        """The features, in whatever form `predict` takes them."""

    def predict(
        self, features: Any, floor: float, explained: Array | None
    ) -> tuple[Scores, pl.DataFrame]:
        """The scores, and their attributions if a mask says which pairs are to be `explained`.

        The attributions have a row for each pair: a column `by_KIND` with what each kind of
        evidence added to its log-odds, and `agreement`, the share of senses with a counterpart.
        """


@dataclass(frozen=True)
class InOneStep:
    """Any other scorer as a `StepwiseScorer`: it measures while it scores, and explains nothing."""

    scorer: Scorer

    def measure(self, candidates: Candidates, distribute: Distribute) -> Candidates:
        return candidates

    def predict(
        self, features: Candidates, floor: float, explained: Array | None
    ) -> tuple[Scores, pl.DataFrame]:
        return self.scorer.score(features, floor if explained is None else 0.0), pl.DataFrame()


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
        """Whether the readers may drop the senses whose headword the other dictionary lacks."""
        return False

    def learn_vectors(self, corpora: Sequence[pl.DataFrame]) -> dict[str, WordVectors | None]:
        """What it wants in `Candidates.vectors`, learned from each dictionary's `corpus`."""
        return {}

    def sentence_encoder(self) -> Callable[[pl.Series], Array] | None:
        """What gives a vector for each text, if it has a sentence encoder."""
        return None

    def posed(self) -> Task:
        """The task that it solves, and is scored on."""
        return "skos+none"
