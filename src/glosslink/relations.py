"""The five labels, and arrays of their probabilities."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

Array = NDArray[Any]

RELATIONS = ("exact", "broader", "narrower", "related")  # broader: the left sense is wider
LABELS = (*RELATIONS, "none")
EXACT, BROADER, NARROWER, RELATED, NONE = range(5)
INVERSE = np.array([EXACT, NARROWER, BROADER, RELATED, NONE])


def label_codes(labels: pl.Series) -> Array:
    """Labels as indices into `LABELS`; a missing one is `none`."""
    return labels.fill_null("none").cast(pl.Enum(LABELS)).to_physical().to_numpy()


def known_labels(pairs: pl.DataFrame) -> tuple[Array, Array]:
    """Whether each pair was decided earlier, and with which label."""
    if "known" not in pairs.columns:
        return np.zeros(len(pairs), bool), np.full(len(pairs), NONE, np.uint8)
    return pairs["known"].is_not_null().to_numpy(), label_codes(pairs["known"].cast(pl.String))


@dataclass(frozen=True)
class Scores:
    """What a scorer says of each candidate pair."""

    confidence: Array  # (pairs,): the probability of any link
    relations: Array  # (pairs, 4): the probability of each relation, given a link; or NaN

    def __getitem__(self, rows: Array) -> "Scores":
        return Scores(self.confidence[rows], self.relations[rows])

    def nameable(self) -> Array:
        """The relations' probabilities, without a direction that is as likely as its inverse."""
        relations = self.relations.copy()
        undirected = relations[:, BROADER] == relations[:, NARROWER]
        relations[undirected, BROADER : NARROWER + 1] = 0
        return relations

    def likeliest(self) -> Array:
        return self.nameable().argmax(axis=1)
