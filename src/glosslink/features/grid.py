"""Candidate pairs as grids: in each entry, the left glosses are rows and the right ones columns.

A gloss is a sense as the features see it: its definition, and any context such as its example.
Senses of one entry and side that have the same gloss share a row or column. A pair's rivals are the
other pairs in its row and in its column.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from glosslink.base.arrays import Array, best_other, group_max
from glosslink.data.candidates import SIDES
from glosslink.features.cleaning import clean


@dataclass(frozen=True)
class Grid:
    """The distinct glosses of some entries, and the pairs of them to score.

    Both are sorted by content, so nothing computed from a grid depends on the order of a file.
    `sum`, `mean`, `max`, `rival` and `rank` take a value for each pair. They return an array of
    shape (2, pairs), with the statistic of each pair's row, and then that of its column.
    """

    glosses: pl.DataFrame  # entry, side (0 is left), definition, key, and any columns of context
    ends: Array  # (2, pairs): the index of each pair's left gloss, and of its right gloss
    # The pairs of senses that the grid was made from. `cell` is the index of each among `ends`.
    sense_pairs: pl.DataFrame

    @classmethod
    def of(cls, pairs: pl.DataFrame, context: pl.DataFrame | None = None) -> "Grid":
        """`context` has a row for each sense, with a `digest` of that row. The pairs' `left_sense`
        and `right_sense` are indices of those rows."""

        def both(name: str) -> pl.Series:
            return pl.concat(pairs[f"{side}_{name}"] for side in SIDES).alias(name)

        # A row for the left end of each pair, and then one for the right end of each.
        side = pl.Series("side", np.arange(2, dtype=np.uint8).repeat(len(pairs)))
        ends = pl.concat([pairs["entry", "key"]] * 2).hstack([side, both("definition")])
        identity = ["entry", "side", "definition"]
        if context is not None:
            sense = both("sense")
            ends = ends.hstack([sense, context["digest"].gather(sense)])
            identity.append("digest")

        ends = ends.with_row_index("end")
        first_alike = ends.select(pl.col("end").min().over(identity)).to_series().to_numpy()
        glosses = ends.filter(first_alike == np.arange(len(ends))).sort(identity)
        gloss = np.empty(len(ends), np.int64)
        gloss[glosses["end"].to_numpy()] = np.arange(len(glosses))
        left, right = gloss[first_alike].reshape(2, -1)
        cells, cell = np.unique(left * len(glosses) + right, return_inverse=True)

        texts = glosses["entry", "side", "definition", "key"]
        if context is not None:
            texts = texts.hstack(context[glosses["sense"]])
        kept = [name for name in pairs.columns if not name.startswith(("key", "left_", "right_"))]
        sense_pairs = pairs[kept].hstack([pl.Series("cell", cell.astype(np.int32))])
        return cls(texts, np.stack(np.divmod(cells, len(glosses))), sense_pairs)

    def without_context(self) -> "Grid":
        """The same grid in much less memory."""
        return Grid(self.glosses["entry", "side", "definition", "key"], self.ends, self.sense_pairs)

    @property
    def pairs(self) -> int:
        return self.ends.shape[1]

    @cached_property
    def cleaned(self) -> pl.DataFrame:
        """The `text` and the `labels` of each gloss's definition."""
        return clean(self.glosses["definition"])

    @cached_property
    def entry(self) -> Array:
        """Each gloss's entry, counted from 0."""
        return self.glosses["entry"].rle_id().to_numpy().astype(np.int64)

    @cached_property
    def side(self) -> Array:
        return self.glosses["side"].to_numpy()

    @cached_property
    def entry_side(self) -> Array:
        """Each gloss's group: the left glosses of an entry are one, and its right ones another."""
        return self.entry * 2 + self.side

    @cached_property
    def size(self) -> Array:
        """The number of pairs in each pair's row, and in its column."""
        return np.bincount(self.ends.ravel()).astype(np.int32).take(self.ends)

    @cached_property
    def lone(self) -> Array:
        """Whether each pair has no rival on either side."""
        return (self.size == 1).all(axis=0)

    def cell(self, left: Array, right: Array) -> Array:
        """The index of the pair of each left and right gloss, or -1 if they are no candidates."""
        cells = self.ends[0] * len(self.side) + self.ends[1]
        wanted = left * len(self.side) + right
        found = np.minimum(np.searchsorted(cells, wanted), len(cells) - 1)
        return np.where(cells[found] == wanted, found, -1)

    def sum(self, values: Array) -> Array:
        return np.bincount(self.ends.ravel(), self._at_both_ends(values)).take(self.ends)

    def mean(self, values: Array) -> Array:
        return self.sum(values) / self.size

    def max(self, values: Array) -> Array:
        best = group_max(self.ends.ravel(), self._at_both_ends(values), len(self.side))
        return best.take(self.ends)

    def rival(self, values: Array) -> Array:
        """The best value among the other pairs, or 0 if there are none. No value may be below 0."""
        best = best_other(self.ends.ravel(), self._at_both_ends(values), len(self.side))
        return best.reshape(2, -1)

    def rank(self, values: Array) -> Array:
        """How many other pairs have a higher value. Values must lie between 0 and 1."""
        # Gloss g gets the keys from 2g to 2g + 1, the best first, so one sort ranks them all.
        keys = self.ends * 2.0 + 1 - values.astype(np.float32)
        ranked = np.sort(keys.ravel())
        return np.searchsorted(ranked, keys) - np.searchsorted(ranked, self.ends * 2.0 - 0.5)

    def _at_both_ends(self, values: Array) -> Array:
        return np.broadcast_to(values, self.ends.shape).ravel()
