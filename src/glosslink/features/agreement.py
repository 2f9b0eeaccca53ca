"""Features of the two dictionaries as wholes, which are the same for all their pairs.

Above all they ask: where one dictionary has fewer senses, does it leave the others out, or cover
them? Say that "dish" has one sense on the left, and that the right sense "a shallow container" fits
it best. The other right senses are its runners-up. A selective dictionary's runners-up are much
less like its senses than their best partners are. A coarse one's are nearly as like.
"""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from glosslink.base.arrays import Array
from glosslink.base.parallel import Blocks
from glosslink.data.candidates import Candidates
from glosslink.features.block import Block, Features
from glosslink.features.constants import ENOUGH_ENTRIES, PRIOR_PAIRS, USUAL_BEST, USUAL_RUNNER_UP
from glosslink.features.grid import Grid
from glosslink.features.stage import FeatureSet


class Habits(FeatureSet):
    """Each dictionary's usual number of senses, length of definitions and best similarity. They
    suit a model for one pair of dictionaries, and mislead it on others."""

    builds_on: ClassVar = ("wording.v1",)
    averaged: ClassVar[tuple[str, ...]] = (
        *("senses", "core_words", "full_length", "clauses", "phrases", "mass"),
        *("found", "row_best", "entry_best"),
    )

    name: str = "habits.v1"

    def add_features(self, blocks: Blocks[Block], candidates: Candidates) -> Blocks[Block]:
        def sums(block: Block) -> Features:
            return log_sums(block.grid, {name: block.feature(name) for name in self.averaged})

        return blocks.map(Block.with_constants, blocks.reduce(sums, usual_values))


class AgreementV1(Habits):
    """Only for stored models: how much wording the two dictionaries usually share."""

    builds_on: ClassVar = ("meaning.v1",)
    averaged: ClassVar = ("found", "row_best", "entry_best")

    name: str = "agreement.v1"


class Agreement(Habits):
    """How much wording the two dictionaries usually share, and what tells a selective dictionary
    from a coarse one: how like its senses their second-best partners are, how many senses it has,
    how short they are, and how many are verbs."""

    builds_on: ClassVar = ("meaning.v2",)
    averaged: ClassVar = ("found", "row_best", "entry_best", "senses", "core_words", "is_verb")

    name: str = "agreement.v2"

    def add_features(self, blocks: Blocks[Block], candidates: Candidates) -> Blocks[Block]:
        runners_up = blocks.reduce(_runner_up_sums, _runner_up_ratios)
        return super().add_features(blocks.map(Block.with_constants, runners_up), candidates)


def log_sums(grid: Grid, features: Features) -> Features:
    """One block's input to `usual_values`: the sum of log(1 + value) over each side's glosses. A
    gloss with several pairs counts once, with their mean."""
    values = {f"usual_{name}": np.log1p(one, dtype=float) for name, one in features.items()}
    sums = {name: (v / grid.size).sum(axis=1) for name, v in (values | {"glosses": 1}).items()}
    return sums | {"entries": grid.entry[-1:] + 1}


def usual_values(blocks: Sequence[Features]) -> Features:
    """From all blocks' `log_sums`: each dictionary's means, in shape (2, 1), and how many `entries`
    they rest on."""
    sums = {name: np.sum([block[name] for block in blocks], axis=0) for name in blocks[0]}
    glosses, entries = sums.pop("glosses"), sums.pop("entries")
    means = {name: (total / glosses)[:, None] for name, total in sums.items()}
    return means | {"entries": np.minimum(entries, ENOUGH_ENTRIES)}


def _runner_up_sums(block: Block) -> Array:
    """The rows are the left senses' runners-up, the right senses', and the pairs that are the best
    of both their senses. The columns are their count, total `likeness` and total `similarity`."""
    best = (block.feature("likeness_margin") >= 0) | (block.grid.size == 1)
    kinds = np.vstack([~best & best[::-1], best.all(axis=0)])
    values = np.ones(block.grid.pairs), block.feature("likeness"), block.feature("similarity")
    return np.array([[value[kind].sum(dtype=float) for value in values] for kind in kinds])


def _runner_up_ratios(blocks: list[Array]) -> Features:
    """Each side's mean runner-up as a share of the mean best pair, by likeness and by wording."""
    count, sums = np.hsplit(np.sum(blocks, axis=0), [1])
    prior = np.array([USUAL_RUNNER_UP, USUAL_RUNNER_UP, USUAL_BEST])
    means = (sums + PRIOR_PAIRS * prior) / (count + PRIOR_PAIRS)
    ratios = (means[:2] / means[2].clip(0.01)).round(3)
    return {
        "usual_runner_up": ratios[:, :1],
        "usual_runner_up_wording": ratios[:, 1:],
        "usual_best": means[2, :1].round(3),
    }
