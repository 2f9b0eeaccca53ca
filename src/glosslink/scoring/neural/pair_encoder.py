"""ELEXIS, section 3.4. The defaults are the paper's for English."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import polars as pl
from pydantic import Field

from glosslink.scoring import neural

if TYPE_CHECKING:
    from glosslink.scoring.neural.networks import Network


class PairEncoder(neural.NeuralStage):
    """A transformer that reads both definitions together, fine-tuned as a classifier."""

    name: str = "pair-encoder"
    encoder: neural.Encoder = "FacebookAI/roberta-base"
    max_length: neural.MaxLength = 256
    frozen_layers: int = Field(
        default=0, ge=0, description="Lowest layers left as they are; the embeddings are the first"
    )
    epochs: neural.Epochs = 2
    batch_size: neural.BatchSize = 16
    learning_rate: neural.LearningRate = 9e-6
    schedule: neural.Schedule = "linear"
    weight_decay: neural.WeightDecay = 0.3
    class_weights: neural.ClassWeights = "balanced"
    monitor: neural.Monitor = "matthews"

    def untrained(self, pairs: pl.DataFrame) -> "Network":
        from glosslink.scoring.neural.networks.pair import PairNetwork

        return PairNetwork.pretrained(self.encoder, self.max_length, self.frozen_layers)

    def stored(self, files: Mapping[str, bytes]) -> "Network":
        from glosslink.scoring.neural.networks.pair import PairNetwork

        return PairNetwork.stored(files)
