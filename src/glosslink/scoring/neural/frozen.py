"""UNIOR's BERT system."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

import polars as pl
from pydantic import Field

from glosslink.scoring import neural

if TYPE_CHECKING:
    from glosslink.scoring.neural.networks import Network


class FrozenEncoder(neural.NeuralStage):
    """A transformer encodes each gloss, and only one dense layer over the two is trained."""

    name: str = "frozen-encoder"
    encoder: neural.Encoder = "google-bert/bert-base-multilingual-cased"
    max_length: neural.MaxLength = 128
    pooling: Literal["first", "mean"] = Field(
        default="first", description="A gloss's encoding: its `first` token's, or the `mean` of all"
    )

    def untrained(self, pairs: pl.DataFrame) -> "Network":
        from glosslink.scoring.neural.networks.frozen import FrozenNetwork

        return FrozenNetwork.pretrained(self, pairs)

    def stored(self, files: Mapping[str, bytes]) -> "Network":
        from glosslink.scoring.neural.networks.frozen import FrozenNetwork

        return FrozenNetwork.stored(self, files)
