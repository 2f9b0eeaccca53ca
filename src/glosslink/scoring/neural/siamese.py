"""UNIOR's LSTM and LSTM-A."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import polars as pl
from pydantic import Field

from glosslink.features.resources.vectors import DEFAULT
from glosslink.scoring import neural

if TYPE_CHECKING:
    from glosslink.scoring.neural.networks import Network


class Siamese(neural.NeuralStage):
    """One LSTM encodes each gloss, and their Manhattan similarity and difference give the label."""

    name: str = "siamese"
    vectors: str = Field(
        default=DEFAULT, description="A fastText or GloVe file; if empty, only the glosses are used"
    )
    further_words: int = Field(
        default=50_000, ge=0, description="Words from the top of that file that the model keeps too"
    )
    gloss_weight: float = Field(
        default=0.25,
        gt=0,
        le=100,
        description="Of vectors trained on the glosses; the file's have 1",
    )
    max_length: neural.MaxLength = 50
    units: int = Field(default=50, ge=1, le=2048, description="Size of a gloss's encoding")
    attention: bool = Field(default=False, description="Weigh all states, not only the last")
    pos_filter: bool = Field(
        default=False, description="Keep only words of the headword's part of speech"
    )
    tagger: str = Field(
        default="",
        description="The filter's spaCy pipeline or its folder; if empty, the resource `tagger`",
    )
    dropout: float = Field(default=0.25, ge=0, lt=1, description="Dropout between layers")
    recurrent_dropout: float = Field(
        default=0.15, ge=0, lt=1, description="Dropout of the recurrent connections"
    )
    epochs: neural.Epochs = 50
    batch_size: neural.BatchSize = 64
    optimiser: neural.Optimiser = "NAdam"
    learning_rate: neural.LearningRate = 2e-3
    patience: neural.Patience = 3

    def untrained(self, pairs: pl.DataFrame) -> "Network":
        from glosslink.scoring.neural.networks.lstm import SiameseNetwork

        return SiameseNetwork.untrained(self, pairs)

    def stored(self, files: Mapping[str, bytes]) -> "Network":
        from glosslink.scoring.neural.networks.lstm import SiameseNetwork

        return SiameseNetwork.stored(self, files)
