"""Fitting the tree scorer to labelled pairs."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import lightgbm
import numpy as np

from glosslink.features import Block, Table, reconsider
from glosslink.parallel import Blocks, each
from glosslink.relations import EXACT, NONE, Array
from glosslink.scoring.trees.scorer import FORESTS, SETTLED
from glosslink.scoring.trees.views import View

if TYPE_CHECKING:
    from glosslink.scoring.trees import Trees

log = logging.getLogger(__name__)

FEW_ROWS = 20_000  # fewer are not worth sampling


def grow_forests(views: Sequence[View], settings: "Trees") -> dict[str, lightgbm.Booster]:
    label, known, weight, fold = (
        np.concatenate([getattr(view, name) for view in views])
        for name in ("label", "known", "weight", "fold")
    )
    weight = weight / weight[known].mean() / 2  # every pair is seen several times
    linked, draw = label != NONE, np.random.default_rng(settings.seed).random(len(label))
    grow = partial(_grow, settings)

    def sampled(likely: Array) -> Array:
        """Weights under which a few of the plainly unlinked pairs stand for all of them."""
        chance = np.where(linked | (known.sum() < FEW_ROWS), 1, weight * (0.2 + 5 * likely))
        return known * (draw < chance) * weight / chance.clip(max=1)

    log.info("Fitting the first pass")
    blocks = [block for view in views for block in view.blocks]
    table = _table(blocks)
    first = sampled(table.only(["soft_mutual"])[0] ** 0.5)
    passes = ((linked, settings.first_trees), (label == EXACT, (settings.first_trees + 1) // 2))

    def first_pass(rows: Array) -> list[lightgbm.Booster]:
        return [grow(table, target, first * rows, trees, 14) for target, trees in passes]

    # The second pass must learn from opinions of pairs that the first has not seen.
    held = [fold == inner for inner in np.unique(fold)]
    whole, *inner = each(first_pass, [known, *(~h if first[~h].any() else known for h in held)])
    opinions = np.empty((2, len(label)))
    for rows, forests in zip(held, inner, strict=True):
        opinions[:, rows] = [forest.predict(table.columns.T[rows]) for forest in forests]

    log.info("Fitting the second pass")
    ends = np.cumsum([block.grid.ends.shape[1] for block in blocks])
    pieces = dict(zip(map(id, blocks), np.split(opinions, ends[:-1], axis=1), strict=True))
    second = (reconsider(Blocks(view.blocks), lambda block: pieces[id(block)]) for view in views)
    table = _table([block for view in second for block in view.items])
    unsettled = (opinions[0] > SETTLED / 2) | (known.sum() < FEW_ROWS)
    jobs = (
        partial(grow, table, linked, sampled(opinions[0]) * unsettled, settings.second_trees, 14),
        partial(
            grow,
            *(table, table.turn_labels(label), weight * known * linked),
            *(settings.relation_trees, 10),
            objective="multiclass",
            num_class=4,
        ),
    )
    grown = [*whole, *each(lambda job: job(), jobs)]
    return dict(zip(FORESTS, grown, strict=True))


def _grow(
    settings: "Trees",
    table: Table,
    target: Array,
    weight: Array,
    trees: int,
    pace: float,
    **options: Any,
) -> lightgbm.Booster:
    """From the rows that have a `weight`. `pace` is the learning rate times the trees, so that
    fewer trees take larger steps."""
    rows = np.flatnonzero(weight)
    parameters = {
        "objective": "binary",
        "learning_rate": min(pace / trees, 0.3),
        "num_leaves": settings.leaves,
        "min_data_in_leaf": int(np.clip(len(rows) // 100, 2, 100)),
        "extra_trees": True,  # random cuts keep the habits of a training pair from naming it
        "feature_fraction": 0.3,
        "lambda_l2": 10,
        "max_bin": 63,
        "bin_construct_sample_cnt": FEW_ROWS,
        "use_missing": False,
        "seed": settings.seed,
        "num_threads": 1,  # forests grow side by side
        "deterministic": True,
        "force_col_wise": True,
        "verbose": -1,
    }
    data = lightgbm.Dataset(
        table.columns.T[rows], target[rows], weight=weight[rows], feature_name=table.names
    )
    return lightgbm.train(parameters | options, data, trees)


def _table(blocks: Sequence[Block]) -> Table:
    tables = [Table.of(block.features()) for block in blocks]
    rows = np.vstack([np.ascontiguousarray(t.columns.T) for t in tables])  # as LightGBM takes them
    return Table(tables[0].names, rows.T, np.concatenate([t.lean for t in tables]))
