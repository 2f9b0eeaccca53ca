"""Features for a scorer's later passes, made from the probabilities that its earlier ones gave."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.base.parallel import Blocks
from glosslink.features.agreement import log_sums, usual_values
from glosslink.features.block import Block, Features, as_float32, for_all_pairs
from glosslink.features.constants import PRIOR_SENSES
from glosslink.features.grid import Grid


def with_first_pass(blocks: Blocks[Block], first_pass: Callable[[Block], Array]) -> Blocks[Block]:
    """Run a first pass, and add features of how its probabilities fit together: in each entry, and
    over all of them. `first_pass` gives the probability of any link, and of an exact one."""

    def sums(scored: tuple[Block, Array]) -> tuple[Features, Array]:
        block, (linked, _) = scored
        grid = block.grid
        return log_sums(grid, _expected_links(grid, linked)), _counterparts(grid, linked)

    def combine(parts: Sequence[tuple[Features, Array]]) -> Features:
        logs, counterparts = zip(*parts, strict=True)
        found, senses = np.sum(counterparts, axis=0)
        overall, lone = ((found + PRIOR_SENSES / 2) / (senses + PRIOR_SENSES)).round(3)[:, None]
        return usual_values(logs) | {"agreement": overall, "lone_agreement": lone}

    def extend(scored: tuple[Block, Array], usual: Features) -> Block:
        block, (linked, exact) = scored
        constants = for_all_pairs(usual, block.grid)
        return replace(block, derived=lambda: _consistency(block, linked, exact) | constants)

    scored = blocks.map(lambda block: (block, first_pass(block)))
    return scored.map(extend, scored.reduce(sums, combine))


def coverage(grid: Grid, confidence: Array) -> Features:
    """For naming relations: how many other senses each end of a pair is linked to. An end that is
    linked to several is the wider."""
    linked = soft_link(confidence)
    others = grid.sum(linked) - linked
    return as_float32(
        {"confidence": confidence, "covers": others, "covers_more": others - others[::-1]}
    )


def soft_link(confidence: Array) -> Array:
    """1 for a pair that will be linked and 0 for one that will not, with a ramp between them."""
    return np.clip((confidence - 0.3) / 0.3, 0, 1)


def _consistency(block: Block, linked: Array, exact: Array) -> Features:
    grid = block.grid
    features: Features = {}
    for name, values in (("linked", linked), ("exact", exact)):
        total = grid.sum(values)
        claim = values**2 / total[::-1]  # discounted where the other gloss has likelier partners
        features |= {
            name: values,
            f"{name}_margin": values - grid.rival(values),
            f"{name}_others": total - values,
            f"{name}_share": values / total,
            f"{name}_mutual": (values / total).prod(axis=0),
            f"{name}_claims": grid.sum(claim) - claim,
        }
    entry, (left, right) = grid.entry[grid.ends[0]], grid.ends
    features |= _expected_links(grid, linked) | {
        "linked_rank": grid.rank(linked),
        "linked_entry": np.bincount(entry, linked)[entry] / grid.size,
    }
    if block.siblings is not None:  # how far senses like this one are linked to the same partner
        links = sparse.csr_array((linked, (left, right)), block.siblings.shape)
        near = (block.siblings @ links, links @ block.siblings)
        features["linked_siblings"] = np.stack([side[left, right] for side in near])
    return as_float32(features)


def _expected_links(grid: Grid, linked: Array) -> Features:
    return as_float32({"linked_row": grid.sum(linked), "linked_row_best": grid.max(linked)})


def _counterparts(grid: Grid, linked: Array) -> Array:
    """The first row has the expected number of senses with a counterpart, and the second the number
    of senses. The first column counts each entry's smaller side, and the second the lone pairs."""
    best = grid.max(linked) / grid.size
    smaller = (np.sign(grid.size - grid.size[::-1]) + 1) / 2  # a half each, where they are equal
    lone = grid.lone
    return np.array(
        [[(best * smaller).sum(), linked[lone].sum()], [(smaller / grid.size).sum(), lone.sum()]]
    )
