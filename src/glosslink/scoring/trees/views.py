"""Training data as users would bring it: dictionaries of every size and coverage."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from glosslink.errors import GlosslinkError
from glosslink.features import Block, Grid, describe
from glosslink.features.grid import runs
from glosslink.normalising import headword_folds
from glosslink.parallel import Blocks, each
from glosslink.relations import Array, label_codes

log = logging.getLogger(__name__)

INNER_FOLDS = 3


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
        blocks = describe(Blocks(runs(pairs)).map(Grid.of)).items
        label, known = label_codes(pairs["label"]), pairs["label"].is_not_null().to_numpy()

        def speakers(grid: Grid) -> Array:
            """Senses worded alike share a cell; a link among them speaks for it."""
            row, cell = (grid.given[name].to_numpy() for name in ("row", "cell"))
            order = np.lexsort((label[row], ~known[row], cell))
            return row[order[np.unique(cell[order], return_index=True)[1]]]

        chosen = np.concatenate([speakers(block.grid) for block in blocks])
        fold = headword_folds(pairs["key"], INNER_FOLDS, salt="inner")
        columns = (label, known, pairs["weight"].to_numpy(), fold)
        return cls(blocks, *(column[chosen] for column in columns))


def views(datasets: Sequence[pl.DataFrame], seed: int) -> list[View]:
    """Each dataset holds the candidate pairs of two dictionaries, with a `label` where known."""
    labels = pl.concat(pairs["label"].drop_nulls() for pairs in datasets)
    if not 0 < (labels == "none").sum() < len(labels):
        raise GlosslinkError("training needs both linked and unlinked pairs")
    log.info("Describing %s labelled pairs", f"{len(labels):,}")
    random = np.random.default_rng(seed)
    return list(each(View.of, (part for pairs in datasets for part in _extracts(pairs, random))))


def _extracts(pairs: pl.DataFrame, random: np.random.Generator) -> Iterator[pl.DataFrame]:
    """The dataset whole, in large parts, in small ones, and in both with senses removed."""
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
    small = cut(np.exp(random.uniform(0, np.log(40), len(keys))), 0.5)
    yield from small[::2]
    yield from filter(len, (_thinned(part, random, 0.8) for part in small[1::2]))
    yield from filter(len, (_thinned(part, random, 0.5) for part in cut(large(), 0.6)))


def _thinned(pairs: pl.DataFrame, random: np.random.Generator, most: float) -> pl.DataFrame:
    """Without some share of the senses, which shows that leftovers need not match each other."""
    rate = random.uniform(0, most)
    for side in ("left_id", "right_id"):
        senses = pairs[side].unique().sort()
        kept = senses.filter(random.random(len(senses)) > rate)
        pairs = pairs.filter(pl.col(side).is_in(kept.implode()))
    return pairs
