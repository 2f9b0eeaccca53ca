"""The five labels."""

import numpy as np
import polars as pl

from glosslink.base.arrays import Array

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
