"""What the PyTorch networks share, and what training and scoring ask of one."""

import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import polars as pl
import torch
from torch import Tensor, nn

from glosslink.base.arrays import Array
from glosslink.data.labels import LABELS, NONE

log = logging.getLogger(__name__)
REPORT_SECONDS = 10
# Before training, the logit of `none` is START * (0.5 - similarity), and the others are 0.
START = 16.0


@dataclass(frozen=True)
class Prepared:
    """Pairs that are prepared for a network: tokenised, or already encoded."""

    lengths: Array  # pairs of like length share a batch, which saves padding
    logits: Callable[[Array], Tensor]  # of the five labels, for the pairs in these rows


class Network(nn.Module, ABC):
    scoring_batch: ClassVar[int]

    @abstractmethod
    def prepare(self, pairs: pl.DataFrame) -> Prepared:
        """Do the work on `pairs` that training does not change."""

    @abstractmethod
    def files(self) -> dict[str, bytes]:
        """All that it takes to build this network again, but for its weights."""

    def predict(self, prepared: Prepared) -> Array:
        self.eval()
        return in_batches(prepared.logits, prepared.lengths, self.scoring_batch).cpu().numpy()


@torch.no_grad()
def in_batches(compute: Callable[[Array], Tensor], lengths: Array, size: int) -> Tensor:
    """`compute` for every row, taking the rows in order of their lengths."""
    order = np.argsort(lengths, kind="stable")
    parts, reporting = [], Timer()
    for start in range(0, len(order), size):
        if reporting.due():
            log.info("Running the network: %d of %d inputs done", start, len(order))
        parts.append(compute(order[start : start + size]))
    return torch.cat(parts)[torch.from_numpy(order.argsort())]


def device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def padded(sequences: pl.Series) -> tuple[Tensor, Tensor]:
    """Lists of numbers as a matrix filled up with zeros, and the mask of their places in it."""
    lengths = torch.tensor(sequences.list.len().cast(pl.Int64).to_numpy())
    mask = torch.arange(int(lengths.max())) < lengths[:, None]
    values = torch.tensor(sequences.explode().cast(pl.Int64).to_numpy())
    matrix = torch.zeros(mask.shape, dtype=torch.long).masked_scatter(mask, values)
    return matrix.to(device()), mask.to(device())


class Timer:
    """Spaces out progress reports and checkpoints."""

    def __init__(self, seconds: float = REPORT_SECONDS) -> None:
        self.seconds, self.start = seconds, time.monotonic()

    def due(self) -> bool:
        """Whether the time is up. If so, it starts again."""
        if up := time.monotonic() - self.start >= self.seconds:
            self.start = time.monotonic()
        return up


class Head(nn.Module):
    """Turns two encodings into five logits, a step that the UNIOR paper leaves open.

    It is a dense layer over the Manhattan similarity, and the difference with and without its sign.
    It starts from the similarity alone, which little data would not find among the other inputs.
    """

    def __init__(self, size: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.dense = nn.Linear(1 + 2 * size, len(LABELS))
        with torch.no_grad():
            self.dense.weight.zero_()
            self.dense.bias.zero_()
            self.dense.weight[NONE, 0] = -START
            self.dense.bias[NONE] = START / 2

    def forward(self, left: Tensor, right: Tensor) -> Tensor:
        difference = left - right
        similarity = torch.exp(-difference.abs().sum(dim=1, keepdim=True))
        detail = torch.cat([difference.abs(), difference], dim=1) * difference.shape[1] ** 0.5
        return self.dense(torch.cat([similarity, self.dropout(detail)], dim=1))
