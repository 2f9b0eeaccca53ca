"""Evidence from a sentence encoder, which sees a paraphrase that shares no word."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.features import Block
from glosslink.features.cleaning import gist
from glosslink.features.context import shares
from glosslink.features.table import Features, compact
from glosslink.relations import Array

USUAL = 0.3  # the cosine of two senses of a word, which stands in for a rival where there is none
MEANING_SHARE = 0.375  # of the blend with the wording's similarity
NO_LINK = 0.3  # the blend at which a pair and "no counterpart" draw


def interpret(
    block: Block, encode: Callable[[pl.Series], Array], entries: Array | None = None
) -> Block:
    """Add the features of meaning. They hold only for the pairs that are `encoded`: all, or those
    of the `entries` that are marked."""
    grid = block.grid
    wanted = np.ones(len(grid.entry), bool) if entries is None else entries[grid.entry]
    found = encode(gist(grid.glosses["definition"].filter(wanted)))
    vectors = np.zeros((len(wanted), found.shape[1]), np.float32)
    vectors[wanted] = found
    features = {"encoded": wanted[grid.ends[0]]} | _compare(block, vectors)
    return replace(block, pairs=block.pairs | compact(features))


def _compare(block: Block, vectors: Array) -> Features:
    grid = block.grid

    def cosine(rows: Array) -> Array:
        unit = rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)
        return np.einsum("pw,pw->p", *unit[grid.ends]).round(5)

    def margin(values: Array) -> Array:
        rival = 2 * grid.rival((values + 1) / 2) - 1
        return values - np.where(grid.size > 1, rival, USUAL)

    # Less what the senses of an entry have in common, a vector says what sets its sense apart.
    entry_sum, entry_size = _totals(grid.entry, vectors)
    half_sum, half_size = _totals(grid.half, vectors)
    meaning = cosine(vectors)
    blend = MEANING_SHARE * meaning.clip(0) + (1 - MEANING_SHARE) * block.pairs["similarity"]
    features = {
        "meaning": meaning,
        "blend": blend,
        "meaning_in_entry": cosine(vectors - entry_sum / (entry_size + 2)),
        "meaning_in_half": cosine(vectors - half_sum / (half_size + 2)),
    }
    margins = {name: margin(values) for name, values in features.items()}
    features |= {f"{name}_lead": both.sum(axis=0) for name, both in margins.items()}
    for name in ("meaning", "blend"):
        features[f"{name}_margin"] = margins[name]
        features[f"{name}_excess"] = features[name] - grid.mean(features[name])
    central = (vectors * (half_sum - vectors) / np.maximum(half_size - 1, 1)).sum(axis=1)
    odds = shares(grid, blend - NO_LINK, sharp=0.04, soft=0.12)
    return features | {
        "meaning_centrality": central.round(5)[grid.ends],
        "blend_rank": grid.rank(blend.clip(0, 1)),
        **{f"blend_{name}": values for name, values in odds.items()},
    }


def _totals(group: Array, vectors: Array) -> tuple[Array, Array]:
    """For each vector, the sum and the size of its group."""
    members = sparse.csr_array((np.ones(len(group), np.float32), (group, np.arange(len(group)))))
    return (members @ vectors)[group], np.bincount(group).astype(np.float32)[group, None]
