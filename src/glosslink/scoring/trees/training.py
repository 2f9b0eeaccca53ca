"""Fitting the tree scorer to labelled pairs."""

import logging
import re
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.extras import needs
from glosslink.base.odds import expit
from glosslink.base.parallel import Blocks, each
from glosslink.data.labels import EXACT, NONE
from glosslink.data.normalising import headword_folds
from glosslink.errors import GlosslinkError
from glosslink.features.block import Features
from glosslink.features.second_pass import coverage, with_first_pass
from glosslink.features.table import Table, column_names
from glosslink.scoring.constants import SECOND_PASS_FROM
from glosslink.scoring.trees.augmentation import Variant
from glosslink.scoring.trees.forest import Forest
from glosslink.scoring.trees.settings import FORESTS, TreeSettings
from glosslink.scoring.trees.stored.rules import UNLEARNED

try:
    with needs("trees"):
        import lightgbm
except OSError as error:
    raise GlosslinkError(
        "training needs LightGBM, which cannot start. It needs the OpenMP runtime: "
        "on macOS run brew install libomp, on Debian or Ubuntu apt install libgomp1, "
        f"and on Windows install Microsoft's Visual C++ Redistributable.\n{error}"
    ) from error

log = logging.getLogger(__name__)

FEW_ROWS = 20_000  # with fewer labelled pairs, training takes them all and not a sample
INNER_FOLDS = 2
# A forest's learning rate times its number of trees, so that fewer trees take larger steps.
LINK_PACE, RELATION_PACE = 14, 10
OF_DICTIONARIES = ("usual_", "entries")  # how the names of whole dictionaries' features start


def forests(variants: Sequence[Variant], settings: TreeSettings) -> dict[str, Forest]:
    return {
        tier + name: Forest.of(without_statistics(grown))
        for tier in settings.tiers()
        for name, grown in zip(
            FORESTS, _tier([v for v in variants if tier in v.blocks], tier, settings), strict=True
        )
    }


def _tier(variants: Sequence[Variant], tier: str, settings: TreeSettings) -> list[lightgbm.Booster]:
    """One tier's `FORESTS`. The arrays here have a value for each pair of each variant."""
    label, known, weight = (
        np.concatenate([getattr(variant, name) for variant in variants])
        for name in ("label", "known", "weight")
    )
    keys = pl.concat(variant.keys for variant in variants)
    fold = headword_folds(keys, INNER_FOLDS, salt="inner")
    weight = weight / weight[known].mean() / 2  # halved, as a pair recurs in several variants
    linked, draw = label != NONE, np.random.default_rng(settings.seed).random(len(label))
    grow = partial(_grow, settings)

    def sampled(likely: Array) -> Array:
        """The weights of a sample, which has every link but few of the pairs that are not `likely`
        to be one. Each of those weighs more, for the ones that were left out."""
        chance = np.where(linked | (known.sum() < FEW_ROWS), 1, weight * (0.2 + 5 * likely))
        return known * (draw < chance) * weight / chance.clip(max=1)

    log.info("Fitting the first pass")
    blocks = [block for variant in variants for block in variant.blocks[tier]]
    ends = np.cumsum([block.grid.pairs for block in blocks])[:-1]
    # The dictionaries' agreement is estimated from this pass, so it must see each entry alone.
    own = (block.features().items() for block in blocks)
    table = _table([{n: v for n, v in some if not n.startswith(OF_DICTIONARIES)} for some in own])
    likely = np.concatenate(
        [
            b.feature("soft_mutual") if "soft_mutual" in b.pairs else np.ones(b.grid.pairs)
            for b in blocks
        ]
    )
    first = sampled(likely**0.5)
    passes = ((linked, settings.first_trees), (label == EXACT, (settings.first_trees + 1) // 2))

    def first_pass(rows: Array) -> list[lightgbm.Booster]:
        return [grow(table, target, first * rows, trees) for target, trees in passes]

    # The second pass must learn from probabilities as they are for new data. So each fold of the
    # headwords is scored by a first pass that was trained without it.
    held = [fold == inner for inner in np.unique(fold)]
    on_all, *on_folds = each(first_pass, [known, *(~h if first[~h].any() else known for h in held)])
    probabilities = np.empty((2, len(label)))
    for rows, forests in zip(held, on_folds, strict=True):
        probabilities[:, rows] = [_predict(forest, table.columns[:, rows]) for forest in forests]

    log.info("Fitting the second pass")
    pieces = dict(zip(map(id, blocks), np.split(probabilities, ends, axis=1), strict=True))
    second = (
        with_first_pass(Blocks(variant.blocks[tier]), lambda b: pieces[id(b)])
        for variant in variants
    )
    features = [block.features() for variant in second for block in variant.items]
    table = _table(features)
    likely_enough = (probabilities[0] > SECOND_PASS_FROM / 2) | (known.sum() < FEW_ROWS)
    second_weight = sampled(probabilities[0]) * likely_enough
    link = grow(table, linked, second_weight, settings.second_trees, num_threads=0)

    log.info("Fitting the relations")
    confidence = np.where(likely_enough, _predict(link, table.columns), probabilities[0])
    parts = zip(features, blocks, np.split(confidence, ends), strict=True)
    table = _table([own | coverage(block.grid, values) for own, block, values in parts])
    target, of_links = table.first_to_second(label), weight * known * linked
    options = {"objective": "multiclass", "num_class": 4, "num_threads": 0}
    relation = grow(table, target, of_links, settings.relation_trees, RELATION_PACE, **options)
    return [*on_all, link, relation]


def without_statistics(grown: lightgbm.Booster) -> str:
    """A forest's text without what only training needs, and with six decimals for a leaf."""
    trees = grown.model_to_string().partition("\nend of trees")[0]
    trees = re.sub(r"\n(tree_sizes|split_gain|(leaf|internal)_(weight|count))=.*", "", trees)
    return (
        re.sub(r"(?m)^leaf_value=.*", lambda line: re.sub(r"(\.\d{6})\d+", r"\1", line[0]), trees)
        + "\nend of trees\n"
    )


def _predict(grown: lightgbm.Booster, columns: Array) -> Array:
    forest = Forest.of(grown.model_to_string())
    parts = np.array_split(columns, -(-columns.shape[1] // FEW_ROWS), axis=1)
    return expit(np.hstack(list(each(forest.log_odds, parts)))[0])


def _grow(
    settings: TreeSettings,
    table: Table,
    target: Array,
    weight: Array,
    trees: int,
    pace: float = LINK_PACE,
    **options: Any,
) -> lightgbm.Booster:
    """A forest, fitted to the rows that have a `weight`."""
    rows = np.flatnonzero(weight)
    parameters = {
        "objective": "binary",
        "learning_rate": min(pace / trees, 0.3),
        "num_leaves": settings.leaves,
        "min_data_in_leaf": int(np.clip(len(rows) // 100, 2, 100)),
        "feature_fraction": 0.15,
        "lambda_l2": 10,
        "max_bin": 31,
        "bin_construct_sample_cnt": FEW_ROWS,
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


def _table(blocks: Sequence[Features]) -> Table:
    names = list(dict.fromkeys(name for features in blocks for name in column_names(features)))
    names = [name for name in names if name not in UNLEARNED]
    tables = [Table.of(features, names) for features in blocks]
    rows = np.vstack([np.ascontiguousarray(t.columns.T) for t in tables])  # as LightGBM takes them
    return Table(names, rows.T, np.concatenate([t.order for t in tables]))
