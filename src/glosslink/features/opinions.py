"""Features of a scorer's own opinions: how they fit together in an entry, and overall."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from glosslink.base.arrays import Array
from glosslink.base.parallel import Blocks
from glosslink.features.block import Block
from glosslink.features.grid import Grid
from glosslink.features.rivals import consistency, fan_out, habits, spread, totals
from glosslink.features.table import Features, compact

IMAGINED = 3  # senses with an even chance of a counterpart, which temper a small input's agreement


def reconsider(blocks: Blocks[Block], opinion: Callable[[Block], Array]) -> Blocks[Block]:
    """Add the features of a first pass's `opinion`: two rows of probabilities for a block."""

    def total(judged: tuple[Block, Array]) -> tuple[Features, Array]:
        block, (linked, _) = judged
        return totals(block.grid, fan_out(block.grid, linked)), _agreeing(block.grid, linked)

    def combine(parts: Sequence[tuple[Features, Array]]) -> Features:
        sums, agreeing = zip(*parts, strict=True)
        hits, senses = np.sum(agreeing, axis=0)
        shares = ((hits + IMAGINED / 2) / (senses + IMAGINED)).round(3)[:, None]
        return habits(sums) | dict(zip(("agreement", "lone_agreement"), shares, strict=True))

    def extend(judged: tuple[Block, Array], usual: Features) -> Block:
        block, probabilities = judged
        fit = partial(consistency, block.grid, block.siblings, *probabilities)
        return replace(block, derived=lambda: fit() | spread(usual, block.grid))

    judged = blocks.map(lambda block: (block, opinion(block)))
    return judged.map(extend, judged.reduce(total, combine))


def coverage(grid: Grid, confidence: Array) -> Features:
    """How many other senses each end of a pair is linked to. One that has several is the wider."""
    linked = as_link(confidence)
    others = grid.sum(linked) - linked
    return compact(
        {"confidence": confidence, "covers": others, "covers_more": others - others[::-1]}
    )


def as_link(confidence: Array) -> Array:
    """1 for a pair that will be linked, 0 for one that will not, and between near the threshold."""
    return np.clip((confidence - 0.3) / 0.3, 0, 1)


def _agreeing(grid: Grid, linked: Array) -> Array:
    """The expected number of senses with a counterpart, and of senses: among those of each entry's
    smaller side, and among those that are alone in their entries."""
    best = grid.max(linked) / grid.size
    smaller = (np.sign(grid.size - grid.size[::-1]) + 1) / 2
    lone = grid.lone
    return np.array(
        [[(best * smaller).sum(), linked[lone].sum()], [(smaller / grid.size).sum(), lone.sum()]]
    )
