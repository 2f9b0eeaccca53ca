"""Fitting the tree scorer to labelled pairs."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING

import lightgbm
import numpy as np
import polars as pl

from glosslink.errors import GlosslinkError
from glosslink.features import Block, Table, reconsider
from glosslink.parallel import Blocks, each
from glosslink.relations import EXACT, NONE, Array
from glosslink.scoring.trees.scorer import FIRST_PASS
from glosslink.scoring.trees.views import View, extracts

if TYPE_CHECKING:
    from glosslink.scoring.trees import Trees

log = logging.getLogger(__name__)

FEW_ROWS = 20_000  # on fewer, threads mostly wait for each other


def grow_forests(
    datasets: Sequence[pl.DataFrame], settings: "Trees"
) -> dict[str, lightgbm.Booster]:
    """Each dataset holds the candidate pairs of two dictionaries, with a `label` where known."""
    labels = pl.concat(pairs["label"].drop_nulls() for pairs in datasets)
    if not 0 < (labels == "none").sum() < len(labels):
        raise GlosslinkError("training needs both linked and unlinked pairs")
    log.info("Describing %s labelled pairs", f"{len(labels):,}")
    random = np.random.default_rng(settings.seed)
    views = list(each(View.of, (part for pairs in datasets for part in extracts(pairs, random))))
    label, known, weight, fold = (
        np.concatenate([getattr(view, name) for view in views])
        for name in ("label", "known", "weight", "fold")
    )
    weight = weight / weight[known].mean() / 2  # every pair is seen several times

    def grow(
        table: Table, target: Array, rows: Array, trees: int, pace: float, **options: object
    ) -> lightgbm.Booster:
        """`pace` is the learning rate times the trees, so that fewer trees take larger steps."""
        parameters = {
            "objective": "binary",
            "learning_rate": min(pace / trees, 0.3),
            "num_leaves": settings.leaves,
            "min_data_in_leaf": int(np.clip(rows.sum() // 100, 2, 100)),
            "extra_trees": True,  # random cuts keep the habits of a training pair from naming it
            "feature_fraction": 0.3,
            "lambda_l2": 10,
            "max_bin": 63,
            "use_missing": False,
            "seed": settings.seed,
            "num_threads": 1 if rows.sum() < FEW_ROWS else 0,  # 0 is all
            "deterministic": True,
            "force_col_wise": True,
            "verbose": -1,
        }
        data = lightgbm.Dataset(
            table.columns.T[rows], target[rows], weight=weight[rows], feature_name=table.names
        )
        return lightgbm.train(parameters | options, data, trees)

    log.info("Fitting the first pass")
    blocks = [block for view in views for block in view.blocks]
    table, forests = _table(blocks), {}
    opinions = np.empty((2, len(label)))
    targets = (label != NONE, label == EXACT)
    sizes = (settings.first_trees, (settings.first_trees + 1) // 2)
    for name, target, trees, opinion in zip(FIRST_PASS, targets, sizes, opinions, strict=True):
        forests[name] = grow(table, target, known, trees, 14)
        # The second pass must learn from opinions of pairs that the first has not seen.
        for inner in np.unique(fold):
            held, rest = fold == inner, known & (fold != inner)
            forest = grow(table, target, rest, trees, 14) if rest.any() else forests[name]
            opinion[held] = forest.predict(table.columns.T[held])

    log.info("Fitting the second pass")
    ends = np.cumsum([block.grid.ends.shape[1] for block in blocks])
    pieces = dict(zip(map(id, blocks), np.split(opinions, ends[:-1], axis=1), strict=True))
    second = (reconsider(Blocks(view.blocks), lambda block: pieces[id(block)]) for view in views)
    table = _table([block for view in second for block in view.items])
    forests["link"] = grow(table, label != NONE, known, settings.second_trees, 18)
    forests["relation"] = grow(
        table,
        table.turn_labels(label),
        known & (label != NONE),
        settings.relation_trees,
        10,
        objective="multiclass",
        num_class=4,
    )
    return forests


def _table(blocks: Sequence[Block]) -> Table:
    tables = [Table.of(block.features()) for block in blocks]
    columns = np.asfortranarray(np.hstack([t.columns for t in tables]))  # LightGBM takes rows
    return Table(tables[0].names, columns, np.concatenate([t.lean for t in tables]))
