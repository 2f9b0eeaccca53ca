"""The papers' neural scorers. Their settings need no PyTorch; `networks` and `fitting` do."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Literal

import polars as pl
from pydantic import Field, PositiveFloat

from glosslink.base.extras import needs
from glosslink.data.candidates import Candidates
from glosslink.data.labels import Label
from glosslink.scoring import Scorer, ScorerStage

if TYPE_CHECKING:
    from glosslink.scoring.neural.networks import Network

# Settings whose defaults differ from one scorer to the next.
Encoder = Annotated[str, Field(description="A Hugging Face encoder: its name, or its folder")]
MaxLength = Annotated[int, Field(ge=8, le=8192, description="Tokens read; the rest is cut")]
Epochs = Annotated[int, Field(ge=1, le=1000, description="Passes over the training pairs")]
BatchSize = Annotated[int, Field(ge=1, le=4096, description="Pairs in a step of training")]
Optimiser = Annotated[
    Literal["AdamW", "NAdam"], Field(description="Without weight decay, `AdamW` is Adam")
]
LearningRate = Annotated[float, Field(gt=0, le=1, description="The highest learning rate")]
Schedule = Annotated[
    Literal["constant", "linear"],
    Field(description="A `linear` rate rises for a tenth of the steps, then falls to zero"),
]
WeightDecay = Annotated[float, Field(ge=0, le=1, description="Decay of the weight matrices")]
ClassWeights = Annotated[
    Literal["balanced"] | dict[Label, PositiveFloat],
    Field(description="Each label's weight in the loss (1 if not given), or `balanced`"),
]
Monitor = Annotated[
    Literal["loss", "matthews", "f1", "balanced_accuracy"],
    Field(description="The validation figure that chooses the epoch to keep"),
]
Patience = Annotated[
    int, Field(ge=0, description="Stop after this many epochs without a gain; 0 never stops early")
]


class NeuralStage(ScorerStage):
    """A network that gives each pair one of the five labels, and how to train it."""

    epochs: Epochs = 15
    batch_size: BatchSize = 32
    optimiser: Optimiser = "AdamW"
    learning_rate: LearningRate = 1e-3
    schedule: Schedule = "constant"
    weight_decay: WeightDecay = 0.0
    class_weights: ClassWeights = {}  # noqa: RUF012 (pydantic copies it)
    negatives: float = Field(
        default=1.0, gt=0, le=1, description="Share of the `none` pairs drawn for each epoch"
    )
    validation: float = Field(
        default=0.1, ge=0, le=0.5, description="Share of headwords kept to monitor and calibrate"
    )
    monitor: Monitor = "loss"
    patience: Patience = 0
    checkpoints: str = Field(
        default="", description="A folder in which training saves its state, and resumes from it"
    )
    checkpoint_seconds: float = Field(default=300, ge=0, description="Time between checkpoints")
    seed: int = Field(default=0, ge=0, lt=2**31, description="Seed of training")

    @abstractmethod
    def untrained(self, pairs: pl.DataFrame) -> "Network":
        """A network to train. `pairs` are all there are, with or without a label."""

    @abstractmethod
    def stored(self, files: Mapping[str, bytes]) -> "Network":
        """A network of the shape that gave these `files`, ready for its weights."""

    def fit(self, datasets: Sequence[Candidates]) -> Scorer:
        with needs("train"):
            from glosslink.scoring.neural.fitting import fit

            return fit(self, datasets)

    def load(self, files: Mapping[str, bytes]) -> Scorer:
        with needs("train"):
            from glosslink.scoring.neural.scorer import NeuralScorer

            return NeuralScorer.restore(self.stored(files), files)
