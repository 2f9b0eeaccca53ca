"""A dense layer over the encodings that an unchanged transformer gives two glosses."""

from collections.abc import Mapping
from typing import Self

import numpy as np
import polars as pl
import torch
from torch import Tensor
from transformers import AutoModel

from glosslink.base.arrays import Array
from glosslink.scoring.neural import glosses
from glosslink.scoring.neural.frozen import FrozenEncoder
from glosslink.scoring.neural.networks import Network, Reading, device, in_batches, padded
from glosslink.scoring.neural.networks.head import Head
from glosslink.scoring.neural.networks.transformer import Transformer

GLOSS_BATCH = 64
SAMPLE = 50  # pairs that tell how far apart the encodings usually are


class FrozenNetwork(Network):
    scoring_batch = 4096
    spread: Tensor  # the unit of distance, without which the similarity would always be zero

    def __init__(self, stage: FrozenEncoder, transformer: Transformer) -> None:
        super().__init__()
        self.stage, self.transformer = stage, transformer.requires_grad_(False)
        self.register_buffer("spread", torch.ones(()))
        self.head = Head(transformer.model.config.hidden_size)

    @classmethod
    def pretrained(cls, stage: FrozenEncoder, pairs: pl.DataFrame) -> Self:
        transformer = Transformer.pretrained(AutoModel, stage.encoder, stage.max_length)
        network = cls(stage, transformer).to(device())
        vectors, ends = network._glosses(pairs.sample(min(SAMPLE, len(pairs)), seed=stage.seed))
        left, right = vectors[ends].unbind(1)
        network.spread = (left - right).abs().sum(dim=1).mean().clamp(min=1)
        return network

    @classmethod
    def stored(cls, stage: FrozenEncoder, files: Mapping[str, bytes]) -> Self:
        return cls(stage, Transformer.stored(AutoModel, files))

    def files(self) -> dict[str, bytes]:
        return self.transformer.files()

    def read(self, pairs: pl.DataFrame) -> Reading:
        vectors, ends = self._glosses(pairs)
        return Reading(np.zeros(len(pairs)), lambda rows: self.head(*vectors[ends[rows]].unbind(1)))

    def _glosses(self, pairs: pl.DataFrame) -> tuple[Tensor, Array]:
        found, ends = glosses.distinct(pairs)
        tokens = self.transformer.eval().tokenise(found["text"].to_list())
        lengths = tokens["length"].to_numpy()
        vectors = in_batches(lambda rows: self._encode(tokens, rows), lengths, GLOSS_BATCH)
        return vectors / self.spread, ends

    def _encode(self, tokens: pl.DataFrame, rows: Array) -> Tensor:
        states = self.transformer(tokens, rows).last_hidden_state
        if self.stage.pooling == "first":
            return states[:, 0].clone()  # a view would keep every token's state in memory
        mask = padded(tokens["ids"][rows])[1][..., None]
        return (states * mask).sum(dim=1) / mask.sum(dim=1)
