"""Training data as users would bring it: dictionaries of every size, coverage and agreement.

Each dataset is turned into many variants. Features such as idf and word vectors depend on the rest
of the input, so each variant is measured as an input of its own.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle

import numpy as np
import polars as pl
from numpy.random import Generator

from glosslink.base.arrays import Array
from glosslink.base.parallel import Blocks, each
from glosslink.data.candidates import Candidates, Marks
from glosslink.data.labels import label_codes
from glosslink.errors import GlosslinkError
from glosslink.features import references
from glosslink.features.block import Block
from glosslink.features.grid import Grid
from glosslink.features.meaning import null_sample
from glosslink.features.stage import make_blocks, plain_features, with_bases, with_features
from glosslink.scoring.trees import transforms
from glosslink.scoring.trees.settings import CHEAP, ENCODED, TreeSettings

log = logging.getLogger(__name__)

UNLABELLED_ENTRIES = 1000  # the most that are kept, so that whole-input statistics are realistic
LARGE = 20_000  # senses; a larger dataset gets more variants at its full size
Transform = Callable[[Candidates, Generator], Candidates]
# The chance of each transform. An extract (a sample of the headwords) gets at most one of `SHAPES`,
# and any number of `STYLES`.
SHAPES: dict[Transform, float] = {
    transforms.thinned: 0.12,
    transforms.selective: 0.18,
    transforms.lone: 0.13,
    transforms.coarser: 0.12,
    transforms.copied: 0.07,
    transforms.with_wider: 0.05,
    transforms.borrowed: 0.1,
    transforms.with_stock_phrase: 0.07,
}
STYLES: dict[Transform, float] = {
    transforms.with_unrelated: 0.3,
    transforms.without_context: 0.4,
    transforms.misfiled: 0.05,
    transforms.enciphered: 0.15,
}
STYLES_OF_LONE_PAIRS = STYLES | {transforms.with_unrelated: 0.55, transforms.enciphered: 0.3}
PLAIN_STYLES = STYLES | {transforms.with_unrelated: 0, transforms.misfiled: 0.3}
SMALL_COPIES: tuple[list[Transform], ...] = (
    [transforms.lone, transforms.copied],
    [transforms.copied, transforms.selective],
    [transforms.lone, transforms.with_wider],
    [transforms.thinned, transforms.copied, transforms.selective],
)


@dataclass(frozen=True)
class Variant:
    """One variant of a dataset, measured. The arrays have a value for each pair in its grids."""

    dataset: int
    blocks: dict[str, list[Block]]  # for each tier of forests that learns from it
    keys: pl.Series  # the key that the headword had before any transform, for dividing into folds
    label: Array
    known: Array  # whether the label was given; other pairs are only context
    weight: Array

    @classmethod
    def of(cls, dataset: int, data: Candidates, weight: float, settings: TreeSettings) -> "Variant":
        keys = data.pairs["headword"]
        if settings.references:
            data, origin = references.followed(data)
            # If a linked "See X" stands for several definitions, the label of each is unknown.
            sure = pl.Series(np.bincount(origin)[origin] == 1) | (pl.col("label") == "none")
            data = replace(data, pairs=data.pairs.with_columns(label=pl.when(sure).then("label")))
            keys = keys.gather(origin)
        sets, stages = settings.tiers(), settings.features
        bare = make_blocks(data, with_bases(stages), plain_features(data, stages))
        tiers = {CHEAP: with_features(bare, data, sets[CHEAP]).items}
        if ENCODED in sets and data.left.name != transforms.CIPHER:
            tiers[ENCODED] = with_features(Blocks(tiers[CHEAP]), data, sets[ENCODED]).items
        label = label_codes(data.pairs["label"])
        known = data.pairs["label"].is_not_null().to_numpy()

        def row_of_each_cell(grid: Grid) -> Array:
            """Of several pairs of senses in one cell, a labelled link is chosen first."""
            row, cell = (grid.sense_pairs[name].to_numpy() for name in ("row", "cell"))
            order = np.lexsort((label[row], ~known[row], cell))
            return row[order[np.unique(cell[order], return_index=True)[1]]]

        rows = np.concatenate([row_of_each_cell(block.grid) for block in tiers[CHEAP]])
        weights = weight * Marks(data.pairs).weight.to_numpy()
        return cls(dataset, tiers, keys.gather(rows), label[rows], known[rows], weights[rows])


def variants(datasets: Sequence[Candidates], settings: TreeSettings) -> list[Variant]:
    """Each dataset holds the candidate pairs of two dictionaries, with a `label` where known."""
    labels = pl.concat(data.pairs["label"].drop_nulls() for data in datasets)
    if not 0 < (labels == "none").sum() < len(labels):
        raise GlosslinkError("training needs both linked and unlinked pairs")
    log.info("Describing %s labelled pairs", f"{len(labels):,}")

    def of_dataset(number: int) -> list[Variant]:
        data, random = datasets[number], np.random.default_rng([settings.seed, number])
        if not (labelled := data.pairs["label"].count()):
            return []
        weight = max(labelled, 1500) ** -0.7  # a large dataset must not drown the others
        vectors = settings.learn_vectors([data.left.corpus(), data.right.corpus()])
        pairs = data.pairs.with_columns(headword="key")  # which no transform changes
        found = _augmented(replace(data, pairs=pairs, vectors=vectors), random)
        return [Variant.of(number, one, weight * share, settings) for one, share in found]

    return [variant for some in each(of_dataset, range(len(datasets))) for variant in some]


def _augmented(data: Candidates, random: Generator) -> Iterator[tuple[Candidates, float]]:
    """Each variant of a dataset, with the factor of its pairs' weight."""
    # The dictionaries as they are.
    decided = pl.col("label").is_not_null().any().over("entry")
    others = data.pairs.filter(~decided)["entry"].unique().sort()
    context = others.gather(random.permutation(len(others))[:UNLABELLED_ENTRIES]).implode()
    yield replace(data, pairs=data.pairs.filter(decided | pl.col("entry").is_in(context))), 1

    # At their full size, but transformed.
    labelled = replace(data, pairs=data.pairs.drop_nulls("label"))
    if null_sample.in_english(null_sample.definitions(labelled.pairs)):
        yield transforms.enciphered(labelled, random), 1
    if len(data.left.senses) + len(data.right.senses) > LARGE:
        for steps in (
            [transforms.without_context],
            [partial(transforms.with_unrelated, rate=0.15)],
            [partial(transforms.with_unrelated, rate=1)],
            [transforms.without_context, transforms.enciphered, transforms.with_unrelated],
        ):
            yield _applied(steps, labelled, random), 0.2
    for side in (0, 1, 0, 1):
        yield transforms.selective(labelled, random, side), 0.9

    # Extracts: large ones as they are, large ones transformed, and small ones transformed.
    keys = labelled.pairs["key"].unique().sort()

    def extracts(sizes: Array, most: int = 50) -> list[Candidates]:
        """The headwords, split at random into parts of these sizes until none is left."""
        parts = np.searchsorted(sizes.astype(int).cumsum(), range(len(keys)), "right")
        part = pl.col("key").replace_strict(keys, random.permutation(parts))
        pieces = labelled.pairs.with_columns(part=part).sort("part", maintain_order=True)
        return [
            transforms.extract(labelled, one, random) for one in pieces.partition_by("part")[:most]
        ]

    def large() -> Array:
        return np.ceil(random.uniform(0.05, 0.3, len(keys)) * len(keys))

    def up_to(headwords: int) -> Array:
        return np.exp(random.uniform(0, np.log(headwords), len(keys)))

    def transformed(part: Candidates) -> Candidates:
        drawn = np.searchsorted(np.cumsum([*SHAPES.values()]), random.random())
        shape = [*SHAPES][drawn : drawn + 1]  # none, if the draw is past them all
        # An unrelated sense could leave too few of a stock phrase for it to be one.
        styles = PLAIN_STYLES if shape == [transforms.with_stock_phrase] else STYLES
        return _applied([*shape, *_drawn(styles, random)], part, random)

    yield from ((part, 0.9) for part in extracts(large()))
    yield from ((transformed(part), 0.7) for part in extracts(large()))
    yield from ((transformed(part), 0.5) for part in extracts(up_to(40)))

    # Inputs of lone pairs. The small ones have few rows and the least evidence, so they weigh more.
    for unlinked, rate in ((0, 0.1), (None, 0.2), (None, 1)):
        lone: list[Transform] = [
            partial(transforms.lone, unlinked=unlinked),
            partial(transforms.with_unrelated, rate=rate),
            *_drawn({transforms.enciphered: 0.4}, random),
        ]
        yield _applied(lone, transforms.extract(labelled, labelled.pairs, random), random), 1.2
    for part in extracts(up_to(6), most=30):
        pairs = transforms.lone(part, random)
        yield _applied(_drawn(STYLES_OF_LONE_PAIRS, random), pairs, random), 5
    for part in extracts(up_to(3), most=20):
        strangers: list[Transform] = [transforms.lone, partial(transforms.with_unrelated, rate=1)]
        styles = PLAIN_STYLES | {transforms.shortened: 0.35}
        yield _applied([*strangers, *_drawn(styles, random)], part, random), 7
    for part, copy in zip(extracts(up_to(4), most=10), cycle(SMALL_COPIES)):
        yield _applied([*copy, *_drawn(PLAIN_STYLES, random)], part, random), 5
    for part in extracts(random.uniform(8, 20, len(keys)), most=2):
        stock: list[Transform] = [transforms.lone, transforms.with_stock_phrase]
        yield _applied([*stock, *_drawn(PLAIN_STYLES, random)], part, random), 5


def _drawn(chances: dict[Transform, float], random: Generator) -> list[Transform]:
    return [step for step, chance in chances.items() if random.random() < chance]


def _applied(steps: Sequence[Transform], data: Candidates, random: Generator) -> Candidates:
    for step in steps:
        data = step(data, random)
    return data
