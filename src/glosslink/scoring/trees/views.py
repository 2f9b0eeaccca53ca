"""Training data as users would bring it: dictionaries of every size and coverage."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from glosslink.features import Block, Grid, describe
from glosslink.normalising import headword_folds
from glosslink.parallel import Blocks
from glosslink.relations import Array, label_codes

INNER_FOLDS = 4


@dataclass(frozen=True)
class View:
    """Some pairs of a dataset, described as if they were all there is of it."""

    blocks: list[Block]
    label: Array
    known: Array  # whether the label was given; other pairs are only context
    weight: Array
    fold: Array

    @classmethod
    def of(cls, pairs: pl.DataFrame) -> "View":
        grid, cell = Grid.of(pairs)
        label, known = label_codes(pairs["label"]), pairs["label"].is_not_null().to_numpy()
        # Senses worded alike share a cell; a link among them speaks for it.
        order = np.lexsort((label, ~known, cell))
        chosen = order[np.unique(cell[order], return_index=True)[1]]
        fold = headword_folds(pairs["key"], INNER_FOLDS, salt="inner")
        columns = (label, known, pairs["weight"].to_numpy(), fold)
        return cls(describe(Blocks(grid.blocks())).items, *(column[chosen] for column in columns))


def extracts(pairs: pl.DataFrame, random: np.random.Generator) -> Iterator[pl.DataFrame]:
    """The dataset whole, in large parts, in small ones, and in large ones with senses removed."""
    labelled = pairs.drop_nulls("label")
    weight = max(len(labelled), 1500) ** -0.7  # a large dataset must not drown the others
    keys = labelled["key"].unique().sort()

    def cut(sizes: Array, share: float) -> list[pl.DataFrame]:
        parts = np.searchsorted(sizes.astype(int).cumsum(), range(len(keys)), "right")
        part = pl.col("key").replace_strict(keys, random.permutation(parts))
        return (
            labelled.with_columns(part=part, weight=weight * share)
            .sort("part")
            .partition_by("part")
        )

    def large() -> Array:
        return np.ceil(random.uniform(0.05, 0.3, len(keys)) * len(keys))

    yield pairs.with_columns(weight=weight)
    yield from cut(large(), 1.0)
    yield from cut(np.exp(random.uniform(0, np.log(40), len(keys))), 0.5)
    yield from filter(len, (_thinned(part, random) for part in cut(large(), 0.6)))


def _thinned(pairs: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    """Without up to half of the senses, which shows that leftovers need not match each other."""
    rate = random.uniform(0, 0.5)
    for side in ("left_id", "right_id"):
        senses = pairs[side].unique().sort()
        kept = senses.filter(random.random(len(senses)) > rate)
        pairs = pairs.filter(pl.col(side).is_in(kept.implode()))
    return pairs
