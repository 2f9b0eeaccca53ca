"""Training data as users would bring it: dictionaries of every size, coverage and agreement."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.random import Generator

from glosslink.base.arrays import Array
from glosslink.base.parallel import Blocks, each
from glosslink.data.candidates import Candidates, steering
from glosslink.data.labels import label_codes
from glosslink.errors import GlosslinkError
from glosslink.features import references
from glosslink.features.block import Block
from glosslink.features.grid import Grid
from glosslink.features.meaning.strangers import in_english, strangers
from glosslink.features.stage import described, extended, measured
from glosslink.scoring.trees import changes
from glosslink.scoring.trees.scorer import ENCODED

if TYPE_CHECKING:
    from glosslink.scoring.trees import Trees

log = logging.getLogger(__name__)

CONTEXT = 1000  # entries without labels that are read beside those with labels
LARGE = 20_000  # senses
Change = Callable[[Candidates, Generator], Candidates]
# What may happen to an extract, and how often.
SHAPES: dict[Change, float] = {
    changes.thinned: 0.12,
    changes.selective: 0.18,
    changes.lone: 0.13,
    changes.merged: 0.12,
    changes.copied: 0.1,
    changes.borrowed: 0.1,
    changes.unfinished: 0.07,
}
STYLES: dict[Change, float] = {changes.spoiled: 0.3, changes.bare: 0.4, changes.foreign: 0.15}
LONE = STYLES | {changes.spoiled: 0.55, changes.foreign: 0.3}


@dataclass(frozen=True)
class Variant:
    """Some pairs of a dataset, described as if they were all there is of it."""

    dataset: int
    blocks: dict[str, list[Block]]  # for each tier of forests
    keys: pl.Series
    label: Array
    known: Array  # whether the label was given; other pairs are only context
    weight: Array

    @classmethod
    def of(cls, dataset: int, data: Candidates, weight: float, settings: "Trees") -> "Variant":
        keys = data.pairs["key"]
        if settings.references:
            data, origin = references.followed(data)
            # Of a link's several readings, nobody knows which is meant.
            plain = pl.Series(np.bincount(origin)[origin] == 1) | (pl.col("label") == "none")
            data = replace(data, pairs=data.pairs.with_columns(label=pl.when(plain).then("label")))
            keys = keys.gather(origin)
        sets, given = settings.tiers(), measured(data, settings.features)
        blocks = described(data, sets[""], given, later=sets.get(ENCODED, ())).items
        tiers = {"": blocks}
        if ENCODED in sets and data.left.name != changes.CIPHER:
            tiers[ENCODED] = extended(Blocks(blocks), data, sets[ENCODED]).items
        label, known = (
            label_codes(data.pairs["label"]),
            data.pairs["label"].is_not_null().to_numpy(),
        )

        def speakers(grid: Grid) -> Array:
            """Senses worded alike share a cell; a link among them speaks for it."""
            row, cell = (grid.given[name].to_numpy() for name in ("row", "cell"))
            order = np.lexsort((label[row], ~known[row], cell))
            return row[order[np.unique(cell[order], return_index=True)[1]]]

        rows = np.concatenate([speakers(block.grid) for block in blocks])
        weights = weight * steering(data.pairs, "weight").to_numpy()
        return cls(dataset, tiers, keys.gather(rows), label[rows], known[rows], weights[rows])


def variants(datasets: Sequence[Candidates], settings: "Trees") -> list[Variant]:
    """Each dataset holds the candidate pairs of two dictionaries, with a `label` where known."""
    labels = pl.concat(data.pairs["label"].drop_nulls() for data in datasets)
    if not 0 < (labels == "none").sum() < len(labels):
        raise GlosslinkError("training needs both linked and unlinked pairs")
    log.info("Describing %s labelled pairs", f"{len(labels):,}")

    def of_dataset(number: int) -> list[Variant]:
        data, random = datasets[number], np.random.default_rng([settings.seed, number])
        labelled = data.pairs["label"].count()
        weight = max(labelled, 1500) ** -0.7  # a large dataset must not drown the others
        found = _augmented(data, random) if labelled else ()
        return [Variant.of(number, one, weight * share, settings) for one, share in found]

    return [variant for some in each(of_dataset, range(len(datasets))) for variant in some]


def _augmented(data: Candidates, random: Generator) -> Iterator[tuple[Candidates, float]]:
    """The dictionaries whole, in large parts and in small ones, as they are and changed. Each comes
    with its share of the weight."""
    decided = pl.col("label").is_not_null().any().over("entry")
    others = data.pairs.filter(~decided)["entry"].unique().sort()
    context = others.gather(random.permutation(len(others))[:CONTEXT]).implode()
    yield replace(data, pairs=data.pairs.filter(decided | pl.col("entry").is_in(context))), 1

    labelled = Candidates(data.pairs.drop_nulls("label"), data.left, data.right)
    if in_english(strangers(labelled.pairs)):
        yield changes.foreign(labelled, random), 1
    if len(data.left.senses) + len(data.right.senses) > LARGE:  # more than extracts can teach
        for steps in (
            [changes.bare],
            [partial(changes.spoiled, rate=0.15)],
            [partial(changes.spoiled, rate=1)],
            [changes.bare, changes.foreign, changes.spoiled],
        ):
            yield _changed(labelled, steps, random), 0.2

    for side in (0, 1, 0, 1):
        yield changes.selective(labelled, random, side), 0.9

    keys = labelled.pairs["key"].unique().sort()

    def cut(sizes: Array, most: int = 50) -> list[Candidates]:
        parts = np.searchsorted(sizes.astype(int).cumsum(), range(len(keys)), "right")
        part = pl.col("key").replace_strict(keys, random.permutation(parts))
        pieces = labelled.pairs.with_columns(part=part).sort("part", maintain_order=True)
        return [
            changes.extract(labelled, one, random) for one in pieces.partition_by("part")[:most]
        ]

    def large() -> Array:
        return np.ceil(random.uniform(0.05, 0.3, len(keys)) * len(keys))

    def at_random(part: Candidates) -> Candidates:
        shape = np.searchsorted(np.cumsum([*SHAPES.values()]), random.random())
        return _changed(part, [*[*SHAPES][shape : shape + 1], *_some(STYLES, random)], random)

    yield from ((part, 0.9) for part in cut(large()))
    yield from ((at_random(part), 0.7) for part in cut(large()))
    for part in cut(np.exp(random.uniform(0, np.log(40), len(keys)))):
        yield at_random(part), 0.5
    for unlinked, rate in ((0, 0.1), (None, 0.2), (None, 1)):
        lone: list[Change] = [
            partial(changes.lone, unlinked=unlinked),
            partial(changes.spoiled, rate=rate),
            *_some({changes.foreign: 0.4}, random),
        ]
        yield _changed(changes.extract(labelled, labelled.pairs, random), lone, random), 1.2
    # Inputs of a few lone pairs have few rows, and the least to go on.
    for part in cut(np.exp(random.uniform(0, np.log(6), len(keys))), 30):
        yield _changed(changes.lone(part, random), _some(LONE, random), random), 5


def _some(shares: dict[Change, float], random: Generator) -> list[Change]:
    return [step for step, share in shares.items() if random.random() < share]


def _changed(data: Candidates, steps: Sequence[Change], random: Generator) -> Candidates:
    for one in steps:
        data = one(data, random)
    return data
