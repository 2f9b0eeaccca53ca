"""Evidence from a pair's rivals in its entry, and from the habits of the two dictionaries."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.features.grid import Grid, largest
from glosslink.features.table import Features, compact

CONTESTED = (
    *("similarity", "cosine", "stems", "shared", "core", "beside_headword", "opening"),
    *("distinctive", "levelled", "matchable", "clause", "phrase", "letters", "word_set"),
)
NO_LINK = 0.15  # the similarity at which a pair and "no counterpart" draw
TRUSTED_ENTRIES = 20


def rivalry(grid: Grid, similarities: Features) -> Features:
    """How each pair's similarities compare with the rest of its row and of its column."""
    features: Features = {}
    for name in filter(similarities.__contains__, CONTESTED):
        values = similarities[name]
        rival = grid.rival(values)
        features[f"{name}_lead"] = 2 * values - rival.sum(axis=0)
        if name in ("similarity", "distinctive", "shared", "letters"):
            features[f"{name}_margin"] = values - rival
        if name in ("similarity", "letters"):
            features[f"{name}_rival"] = rival
            features[f"{name}_rank"] = grid.rank(values)
            features[f"{name}_excess"] = values - grid.mean(values)
    features |= shares(grid, similarities["similarity"] - NO_LINK, sharp=0.05, soft=0.15)
    return compact(features | _best(grid, similarities["similarity"]))


def quick_rivalry(grid: Grid, similarities: Features) -> Features:
    """The same for their blend alone."""
    similarity = similarities["similarity"]
    mutual = {"soft_mutual": shares(grid, similarity - NO_LINK, soft=0.15)["soft_mutual"]}
    return standing(grid, "similarity", similarity) | mutual | _best(grid, similarity)


def _best(grid: Grid, similarity: Array) -> Features:
    entry = grid.entry[grid.ends[0]]
    best = largest(entry, similarity, len(entry))[entry]
    return {"row_best": grid.max(similarity), "entry_best": best}


def standing(grid: Grid, name: str, values: Array) -> Features:
    """A value, and how far it is ahead of its best rival on each side, or of 0."""
    margin = values - grid.rival(np.fmax(values, 0))
    return {name: values, f"{name}_margin": margin, f"{name}_lead": margin.sum(axis=0)}


def shares(grid: Grid, lead: Array, **temperatures: float) -> Features:
    """Softmaxes of each row and column, in which "no counterpart" competes with a `lead` of 0."""
    features: Features = {}
    for name, temperature in temperatures.items():
        odds = np.exp(lead / temperature)
        share = odds / (grid.sum(odds) + 1)
        features |= {f"{name}_share": share, f"{name}_mutual": share.prod(axis=0)}
    return features


def consistency(
    grid: Grid, siblings: sparse.csr_array | None, linked: Array, exact: Array
) -> Features:
    """How a first pass's probabilities, of any link and of an exact one, fit together."""
    features: Features = {}
    for name, values in (("linked", linked), ("exact", exact)):
        total, rival = grid.sum(values), grid.rival(values)
        claim = values**2 / total[::-1]  # discounted where the other gloss has better offers
        features |= {
            name: values,
            f"{name}_margin": values - rival,
            f"{name}_others": total - values,
            f"{name}_share": values / total,
            f"{name}_mutual": (values / total).prod(axis=0),
            f"{name}_claims": grid.sum(claim) - claim,
        }
    entry, (left, right) = grid.entry[grid.ends[0]], grid.ends
    features |= fan_out(grid, linked) | {
        "linked_rank": grid.rank(linked),
        "linked_entry": np.bincount(entry, linked)[entry] / grid.size,
    }
    if siblings is not None:
        links = sparse.csr_array((linked, (left, right)), siblings.shape)
        near = (siblings @ links, links @ siblings)
        features["linked_siblings"] = np.stack([both[left, right] for both in near])
    return compact(features)


def fan_out(grid: Grid, linked: Array) -> Features:
    return compact({"linked_row": grid.sum(linked), "linked_row_best": grid.max(linked)})


def totals(grid: Grid, features: Features) -> Features:
    """A block's part of the `habits`."""
    values = {f"usual_{name}": np.log1p(one, dtype=float) for name, one in features.items()}
    sums = {name: (v / grid.size).sum(axis=1) for name, v in (values | {"glosses": 1}).items()}
    return sums | {"entries": grid.entry[-1:] + 1}


def habits(blocks: Sequence[Features]) -> Features:
    """The mean logarithm of features over each dictionary's glosses, in shape (2, 1)."""
    sums = {name: np.sum([block[name] for block in blocks], axis=0) for name in blocks[0]}
    glosses, entries = sums.pop("glosses"), sums.pop("entries")
    means = {name: (total / glosses)[:, None] for name, total in sums.items()}
    return means | {"entries": np.minimum(entries, TRUSTED_ENTRIES)}


def spread(usual: Features, grid: Grid) -> Features:
    pairs = grid.ends.shape[1]
    return {name: np.broadcast_to(v, (*v.shape[:-1], pairs)) for name, v in usual.items()}
