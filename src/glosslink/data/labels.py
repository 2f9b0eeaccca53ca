"""The five labels."""

from typing import Literal, get_args

import numpy as np
import polars as pl

from glosslink.base.arrays import Array

Relation = Literal["exact", "broader", "narrower", "related"]  # broader: the left sense is wider
Label = Literal[Relation, "none"]
RELATIONS: tuple[str, ...] = get_args(Relation)
LABELS: tuple[str, ...] = get_args(Label)
EXACT, BROADER, NARROWER, RELATED, NONE = range(5)
INVERSE = np.array([EXACT, NARROWER, BROADER, RELATED, NONE])


def label_codes(labels: pl.Series) -> Array:
    """Labels as indices into `LABELS`; a missing one is `none`."""
    return labels.fill_null("none").cast(pl.Enum(LABELS)).to_physical().to_numpy()


def known_labels(pairs: pl.DataFrame) -> tuple[Array, Array]:
    """Whether each pair was decided earlier, and with which label."""
    if "known" not in pairs.columns:
        return np.zeros(len(pairs), bool), np.full(len(pairs), NONE, np.uint8)
    known = pairs["known"].cast(pl.String)
    return known.is_not_null().to_numpy(), label_codes(known)


# The relations whose names change when the two senses change sides.
INVERSE_NAMES = {"broader": "narrower", "narrower": "broader"}
