"""What two dictionaries are like as wholes. Above all: where one has fewer senses, does it leave
the others out, or cover them?

Say that "dish" has one sense on the left, and that the right sense "a shallow container" fits it
best. The other right senses are its runners-up. A selective dictionary's runners-up are much less
like its senses than their best partners are. A coarse one's are nearly as like.
"""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from glosslink.base.arrays import Array
from glosslink.base.parallel import Blocks
from glosslink.data.candidates import Candidates
from glosslink.features.block import Block
from glosslink.features.rivals import spread
from glosslink.features.table import Features
from glosslink.features.wording import Habits

# A small input is taken to have so many more pairs of each kind, with the usual values of
# `likeness` and `similarity`.
PRIOR_PAIRS = 10
USUAL_RUNNER_UP, USUAL_BEST = np.array([0.17, 0.05]), np.array([0.45, 0.25])


class Agreement(Habits):
    """How much wording the two dictionaries usually share, and what tells a selective dictionary
    from a coarse one: how like its senses their second-best partners are, how many senses it has,
    how short they are, and how many are verbs."""

    builds_on: ClassVar = ("meaning.v2",)
    averaged: ClassVar = ("found", "row_best", "entry_best", "senses", "core_words", "is_verb")

    name: str = "agreement.v2"

    def describe(self, blocks: Blocks[Block], candidates: Candidates) -> Blocks[Block]:
        blocks = blocks.map(_with, blocks.reduce(_totals, _means))
        return super().describe(blocks, candidates)


def _totals(block: Block) -> Array:
    """The number of pairs, and the sums of their `likeness` and `similarity`: for the left senses'
    runners-up, for the right senses', and for the pairs that are the best of both their senses."""
    leads = (block.feature("likeness_margin") >= 0) | (block.grid.size == 1)
    kinds = np.vstack([~leads & leads[::-1], leads.all(axis=0)])
    values = np.ones(len(leads[0])), block.feature("likeness"), block.feature("similarity")
    return np.array([[value[kind].sum(dtype=float) for value in values] for kind in kinds])


def _means(totals: list[Array]) -> Features:
    count, sums = np.hsplit(np.sum(totals, axis=0), [1])
    prior = np.array([USUAL_RUNNER_UP, USUAL_RUNNER_UP, USUAL_BEST])
    means = (sums + PRIOR_PAIRS * prior) / (count + PRIOR_PAIRS)
    shares = (means[:2] / means[2].clip(0.01)).round(3)
    return {
        "usual_runner_up": shares[:, :1],
        "usual_runner_up_wording": shares[:, 1:],
        "usual_best": means[2, :1].round(3),
    }


def _with(block: Block, usual: Features) -> Block:
    return replace(block, pairs=block.pairs | spread(usual, block.grid))
