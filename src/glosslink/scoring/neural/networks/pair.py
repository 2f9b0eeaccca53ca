"""A transformer that classifies two definitions, read as one sequence."""

from collections.abc import Mapping
from itertools import takewhile
from typing import Self

import polars as pl
from torch import nn
from transformers import AutoModelForSequenceClassification as Classifier

from glosslink.data.labels import LABELS
from glosslink.scoring.neural.networks import Network, Reading
from glosslink.scoring.neural.networks.transformer import Transformer


class PairNetwork(Network):
    scoring_batch = 32

    def __init__(self, transformer: Transformer) -> None:
        super().__init__()
        self.transformer = transformer

    @classmethod
    def pretrained(cls, name: str, max_length: int, frozen_layers: int) -> Self:
        transformer = Transformer.pretrained(
            Classifier, name, max_length, num_labels=len(LABELS), ignore_mismatched_sizes=True
        )
        if frozen_layers:
            body = transformer.model.base_model
            stack = next(part for part in body.modules() if isinstance(part, nn.ModuleList))
            lowest = next(stack[frozen_layers - 1 :].parameters(), None)  # of those that learn
            for weights in takewhile(lambda weights: weights is not lowest, body.parameters()):
                weights.requires_grad_(False)
        return cls(transformer)

    @classmethod
    def stored(cls, files: Mapping[str, bytes]) -> Self:
        return cls(Transformer.stored(Classifier, files))

    def files(self) -> dict[str, bytes]:
        return self.transformer.files()

    def read(self, pairs: pl.DataFrame) -> Reading:
        tokens = self.transformer.tokenise(pairs["left_definition", "right_definition"].rows())
        return Reading(
            tokens["length"].to_numpy(), lambda rows: self.transformer(tokens, rows).logits
        )
