"""Candidate pairs as grids: in each entry, left glosses are rows and right glosses columns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.parallel import batches
from glosslink.data.candidates import SIDES
from glosslink.features.cleaning import clean

BLOCK_PAIRS = 10_000  # more would not stay in the cache, and fewer would mean more calls


@dataclass(frozen=True)
class Grid:
    """The distinct glosses of some entries, and the pairs of them to score.

    Both are sorted by content, so nothing computed from a grid depends on the order of a file.
    Methods take a value for each pair and give, in shape (2, pairs), a statistic of the pair's
    row and of its column.
    """

    glosses: pl.DataFrame  # entry, side, definition, key, and any context
    ends: Array  # (2, pairs): the left and the right gloss
    given: pl.DataFrame  # the pairs without their text, and each one's `cell` among the `ends`

    @classmethod
    def of(cls, pairs: pl.DataFrame) -> "Grid":
        """Senses that are alike in every column `left_NAME` or `right_NAME` share their cells."""
        texts = [name[5:] for name in pairs.columns if name.startswith("left_")]
        ends = pl.concat(
            pairs.select(
                "entry", "key", side=pl.lit(number, pl.UInt8), **{t: f"{side}_{t}" for t in texts}
            )
            for number, side in enumerate(SIDES)
        )
        glosses = (
            ends.with_row_index("end")
            .group_by("entry", "side", *texts)
            .agg(pl.col("key").first(), "end")
            .sort("entry", "side", *texts)
        )
        gloss = np.empty(len(ends), np.int64)
        gloss[glosses["end"].explode().to_numpy()] = np.repeat(
            np.arange(len(glosses)), glosses["end"].list.len().to_numpy()
        )
        left, right = gloss.reshape(2, -1)
        cells, cell = np.unique(left * len(glosses) + right, return_inverse=True)
        given = pairs.drop("key", "^(left|right)_.*$").with_columns(cell=cell.astype(np.int32))
        return cls(glosses.drop("end"), np.stack(np.divmod(cells, len(glosses))), given)

    @cached_property
    def cleaned(self) -> pl.DataFrame:
        return clean(self.glosses["definition"])

    @cached_property
    def entry(self) -> Array:
        """Each gloss's entry, counted from 0."""
        return self.glosses["entry"].rle_id().to_numpy().astype(np.int64)

    @cached_property
    def side(self) -> Array:
        return self.glosses["side"].to_numpy()

    @property
    def half(self) -> Array:
        """For each gloss, a number for its dictionary's half of the entry."""
        return self.entry * 2 + self.side

    @cached_property
    def size(self) -> Array:
        return np.bincount(self.ends.ravel())[self.ends]

    @property
    def lone(self) -> Array:
        """Whether each pair has no rival on either side."""
        return (self.size == 1).all(axis=0)

    def cell(self, left: Array, right: Array) -> Array:
        """The pair of each left and right gloss, or -1 where they are no candidates."""
        cells = self.ends[0] * len(self.side) + self.ends[1]
        wanted = left * len(self.side) + right
        found = np.minimum(np.searchsorted(cells, wanted), len(cells) - 1)
        return np.where(cells[found] == wanted, found, -1)

    def sum(self, values: Array) -> Array:
        both = np.broadcast_to(values, self.ends.shape)
        return np.bincount(self.ends.ravel(), both.ravel())[self.ends]

    def mean(self, values: Array) -> Array:
        return self.sum(values) / self.size

    def max(self, values: Array) -> Array:
        both = np.broadcast_to(values, self.ends.shape)
        return largest(self.ends.ravel(), both.ravel(), len(self.side))[self.ends]

    def rival(self, values: Array) -> Array:
        """The best value among the other pairs, or 0 where there are none."""
        best = self.max(values)
        top = values == best
        return np.where(top & (self.sum(top) == 1), self.max(values * ~top), best)

    def rank(self, values: Array) -> Array:
        """How many other pairs have a higher value. Values lie between 0 and 1."""
        places = self.ends * 2.0 + 1 - values.astype(np.float32)
        row = np.sort(places.ravel())
        return np.searchsorted(row, places) - np.searchsorted(row, self.ends * 2.0 - 0.5)


def runs(pairs: pl.DataFrame, *columns: str) -> list[pl.DataFrame]:
    """Runs of whole entries, with each pair's `row` and these further columns.

    A run starts at the entry of every `BLOCK_PAIRS`th row. Were that 4, the sorted entries
    1 1 1 2 2 3 3 3 3 4 would be cut before the entries of rows 4 and 8: 1 1 1 | 2 2 | 3 3 3 3 4.
    """
    wanted = pairs.select("entry", "key", "left_definition", "right_definition", *columns)
    wanted = wanted.with_row_index("row").sort("entry")
    return [wanted[run] for run in batches(wanted["entry"].to_numpy(), BLOCK_PAIRS)]


def largest(group: Array, values: Array, groups: int) -> Array:
    """The maximum of each group of non-negative values."""
    best = np.zeros(groups, values.dtype)
    np.maximum.at(best, group, values)
    return best


def distinct(keys: Array) -> tuple[Array, Array]:
    """The distinct non-negative keys in order, and each key's place among them.

    This is `np.unique`, but to sort keys with their rows packed in is quicker than its argsort.
    """
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        return np.unique(keys, return_inverse=True)
    packed = np.sort(keys.astype(np.int64) << bits | np.arange(len(keys)))
    keys, place = packed >> bits, np.empty(len(keys), np.intp)
    first = _firsts(keys)
    place[packed & (1 << bits) - 1] = first.cumsum() - 1
    return keys[first], place


def ordered(keys: Array) -> Array:
    """The distinct keys in order. `np.unique` hashes them first, which is slower."""
    keys = np.sort(keys)
    return keys[_firsts(keys)]


def _firsts(keys: Array) -> Array:
    first = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=first[1:])
    return first


def spans(counts: Array) -> tuple[Array, Array]:
    """Each index as often as it counts, and its turn. [2, 0, 1] gives [0, 0, 2] and [0, 1, 0]."""
    index = np.arange(len(counts)).repeat(counts)
    return index, np.arange(len(index)) - (counts.cumsum() - counts)[index]
