"""The machines' settings, and trained machines as plain arrays, which score with NumPy alone."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from io import BytesIO
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.special import expit, softmax

from glosslink.base.arrays import Array
from glosslink.data.candidates import Candidates
from glosslink.data.labels import LABELS, NONE
from glosslink.data.scores import Scores
from glosslink.errors import GlosslinkError
from glosslink.scoring import Task
from glosslink.scoring.featured import FeatureScorer

BATCH = 256  # rows of the kernel that stay in the processor's cache

Positive = Annotated[float, Field(gt=0, le=1000)]


class SvmSettings(FeatureScorer):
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


def kernel(one: Array, other: Array) -> Array:
    """The RBF kernel, for points that are already multiplied by the root of gamma."""
    values = (2 * one) @ other.T
    values -= np.vecdot(one, one)[:, None]
    values -= np.vecdot(other, other)
    return np.exp(values.clip(-50, 0, out=values), out=values)


@dataclass(frozen=True)
class Coding:
    """Scales features, and perhaps recodes them by an RBM, into the kernel's points."""

    low: Array
    span: Array
    rbm: Array  # a column for each hidden unit: its weights, then its bias
    centre: Array  # subtracted only to keep the numbers small, for single precision
    stretch: Array  # the square root of gamma

    def __call__(self, features: Array) -> Array:
        points = ((features.astype(float) - self.low) / self.span).clip(0, 1)
        if self.rbm.size:
            points = expit(points @ self.rbm[:-1] + self.rbm[-1])
        return (points - self.centre) * self.stretch


@dataclass(frozen=True)
class SvmScorer:
    """A machine for each label (one, if there are two), and a softmax over their margins."""

    settings: SvmSettings
    coding: Coding
    names: Array  # of the features
    labels: Array
    support: Array
    dual: Array  # (support vectors, machines)
    calibration: Array  # (machines + 1, labels): weights, then the bias

    @classmethod
    def load(cls, settings: SvmSettings, files: Mapping[str, bytes]) -> "SvmScorer":
        arrays = dict(np.load(BytesIO(files["svm.npz"]), allow_pickle=False))
        coding = Coding(*(arrays.pop(field.name) for field in fields(Coding)))
        return cls(settings, coding, **arrays)

    def files(self) -> dict[str, bytes]:
        arrays = {name: own for name, own in vars(self).items() if isinstance(own, np.ndarray)}
        data = BytesIO()
        np.savez(data, allow_pickle=False, **asdict(self.coding), **arrays)
        return {"svm.npz": data.getvalue()}

    def score(self, candidates: Candidates, floor: float = 0.0) -> Scores:
        names, features = self.settings.describe(candidates)
        if names != self.names.tolist():
            raise GlosslinkError("the model was trained on other features than its stages now give")
        parts = np.split(self.coding(features), range(BATCH, len(features), BATCH))
        margins = np.vstack([kernel(p.astype(np.float32), self.support) @ self.dual for p in parts])
        chances = np.zeros((len(features), len(LABELS)))
        chances[:, self.labels] = softmax(margins @ self.calibration[:-1] + self.calibration[-1], 1)
        links = chances[:, :NONE]
        relations = links / (links.sum(axis=1, keepdims=True) + 1e-300)
        confidence = (1 - chances[:, NONE]) * features.any(axis=1)  # none without any evidence
        return Scores(confidence.round(4), relations.round(4))
