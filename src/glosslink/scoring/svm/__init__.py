"""The support vector machines of Naisc and of section 3.2 of the ELEXIS paper."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from pydantic import Field

from glosslink.base.extras import needs
from glosslink.data.candidates import Candidates
from glosslink.scoring import Task
from glosslink.scoring.featured import FeatureScorer
from glosslink.scoring.svm.scorer import SvmScorer

Positive = Annotated[float, Field(gt=0, le=1000)]


class Svm(FeatureScorer):
    """An RBF machine for each label, on features scaled to [0, 1]. Where a setting lists several
    values, training chooses the best on a ninth of the headwords."""

    name: str = "svm"
    task: Task = Field(
        default="skos+none",
        description="`binary`: link or not. `skos`: the relation, taking every pair for a link. "
        "`skos+none`: all five labels",
    )
    reversal: bool = Field(default=False, description="Also train on each pair reversed")
    balanced: bool = Field(
        default=False,
        description="Give probabilities as if links were half of all pairs; in the `skos` task, "
        "as if the relations were equally common",
    )
    cost: list[Positive] = Field(default=[1], min_length=1, description="The penalty C")
    gamma: list[Positive] = Field(
        default=[0.03],
        min_length=1,
        description="The kernel's gamma, as a multiple of 1 / the features' summed variance",
    )
    hidden: list[Annotated[int, Field(ge=0, le=2000)]] = Field(
        default=[0],
        min_length=1,
        description="Units of a restricted Boltzmann machine that recodes the features; 0 for none",
    )
    learning_rate: list[Positive] = Field(default=[0.1], min_length=1, description="Of the RBM")
    epochs: int = Field(default=20, ge=1, le=10_000, description="Of the RBM")
    sample: int = Field(
        default=5000,
        ge=10,
        le=30_000,
        description="The most pairs to train on; unlinked ones are left out first. "
        "Memory grows with its square",
    )
    seed: int = Field(default=0, ge=0, lt=2**31, description="Seed of training")

    def fit(self, datasets: Sequence[Candidates]) -> SvmScorer:
        with needs("train"):
            from glosslink.scoring.svm.training import train
        return train(datasets, self)

    def load(self, files: Mapping[str, bytes]) -> SvmScorer:
        return SvmScorer.load(self, files)

    def posed(self) -> Task:
        return self.task
