"""The three neural scorers. Each imports PyTorch only when it is trained or loaded."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal, Self

import polars as pl
from pydantic import Field

from glosslink.base.extras import needs
from glosslink.data.candidates import Candidates
from glosslink.features import resources
from glosslink.scoring import Scorer
from glosslink.scoring.neural import settings, tagging

if TYPE_CHECKING:
    from glosslink.scoring.neural.networks import Network


class NeuralStage(settings.Training):
    """A scorer whose network gives each pair one of the five labels."""

    @abstractmethod
    def untrained(self, pairs: pl.DataFrame) -> "Network":
        """A network to train. `pairs` are all there are, with or without a label."""

    @abstractmethod
    def stored(self, files: Mapping[str, bytes]) -> "Network":
        """A network of the shape that gave these `files`, ready for its weights."""

    def fit(self, datasets: Sequence[Candidates]) -> Scorer:
        with needs("train"):
            from glosslink.scoring.neural.fitting import fit

            return fit(self, self.untrained, datasets)

    def load(self, files: Mapping[str, bytes]) -> Scorer:
        with needs("train"):
            from glosslink.scoring.neural.scorer import NeuralScorer

            return NeuralScorer.restore(self.stored(files), files)


class PairEncoder(NeuralStage):
    """A transformer that reads both definitions together, fine-tuned as a classifier."""

    # The defaults are those of the ELEXIS paper, section 3.4, for English.
    name: str = "pair-encoder"
    encoder: settings.Encoder = "FacebookAI/roberta-base"
    max_length: settings.MaxLength = 256
    frozen_layers: int = Field(
        default=0, ge=0, description="Lowest layers left as they are; the embeddings are the first"
    )
    epochs: settings.Epochs = 2
    batch_size: settings.BatchSize = 16
    learning_rate: settings.LearningRate = 9e-6
    schedule: settings.Schedule = "linear"
    weight_decay: settings.WeightDecay = 0.3
    class_weights: settings.ClassWeights = "balanced"
    monitor: settings.Monitor = "matthews"

    def untrained(self, pairs: pl.DataFrame) -> "Network":
        from glosslink.scoring.neural.networks.transformer import PairNetwork

        return PairNetwork.untrained(self.encoder, self.max_length, self.frozen_layers)

    def stored(self, files: Mapping[str, bytes]) -> "Network":
        from glosslink.scoring.neural.networks.transformer import PairNetwork

        return PairNetwork.stored(files)


class Siamese(settings.LstmSettings, NeuralStage, resources.UsesResource):
    """One LSTM encodes each gloss, and their Manhattan similarity and difference give the label."""

    resource = "vectors"

    name: str = "siamese"

    def for_language(self, language: str) -> Self:
        stage = super().for_language(language)
        tagger = f"{language}/{self.tagger or tagging.DEFAULT}"
        return stage.model_copy(update={"tagger": tagger}) if tagging.exists(tagger) else stage

    def untrained(self, pairs: pl.DataFrame) -> "Network":
        from glosslink.scoring.neural.networks.lstm import SiameseNetwork

        return SiameseNetwork.untrained(self, pairs)

    def stored(self, files: Mapping[str, bytes]) -> "Network":
        from glosslink.scoring.neural.networks.lstm import SiameseNetwork

        return SiameseNetwork.stored(self, files)


class FrozenEncoder(NeuralStage):
    """A transformer encodes each gloss, and only one dense layer over the two is trained."""

    name: str = "frozen-encoder"
    encoder: settings.Encoder = "google-bert/bert-base-multilingual-cased"
    max_length: settings.MaxLength = 128
    pooling: Literal["first", "mean"] = Field(
        default="first", description="A gloss's encoding: its `first` token's, or the `mean` of all"
    )

    def untrained(self, pairs: pl.DataFrame) -> "Network":
        from glosslink.scoring.neural.networks.transformer import FrozenNetwork

        return FrozenNetwork.untrained(
            self.encoder, self.max_length, self.pooling, pairs, self.seed
        )

    def stored(self, files: Mapping[str, bytes]) -> "Network":
        from glosslink.scoring.neural.networks.transformer import FrozenNetwork

        return FrozenNetwork.stored(files, pooling=self.pooling)
