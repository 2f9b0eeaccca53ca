"""Candidate pairs as grids: in each entry, left glosses are rows and right glosses columns."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.parallel import batches
from glosslink.data.candidates import SIDES
from glosslink.features.cleaning import clean

BLOCK_PAIRS = 25_000  # more would not stay in the cache, and fewer would mean more calls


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
    def of(cls, pairs: pl.DataFrame, around: pl.DataFrame | None = None) -> "Grid":
        """Senses that are alike share their cells. If the pairs have a `left_sense` and a
        `right_sense`, those are rows of what is `around` each definition, with its `digest`."""

        def both(name: str) -> pl.Series:
            return pl.concat(pairs[f"{side}_{name}"] for side in SIDES).alias(name)

        ends = pairs["entry", "key"]
        side = pl.Series("side", np.arange(2, dtype=np.uint8).repeat(len(pairs)))
        ends, alike = ends.vstack(ends).hstack([side, both("definition")]), ["definition"]
        if around is not None and around.width:
            sense = both("sense")
            ends, alike = ends.hstack([sense, around["digest"].gather(sense)]), [*alike, "digest"]
        kind = pl.col("end").min().over("entry", "side", *alike)
        ends = ends.with_row_index("end")
        first = ends.select(kind).to_series().to_numpy()
        glosses = ends.filter(first == np.arange(len(first))).sort("entry", "side", *alike)
        gloss = np.empty(len(ends), np.int64)
        gloss[glosses["end"].to_numpy()] = np.arange(len(glosses))
        left, right = gloss[first].reshape(2, -1)
        cells, cell = distinct(left * len(glosses) + right)
        texts = glosses["entry", "side", "definition", "key"]
        if around is not None and around.width:
            texts = texts.hstack(around[glosses["sense"]])
        given = pairs[[n for n in pairs.columns if not n.startswith(("key", "left_", "right_"))]]
        given = given.hstack([pl.Series("cell", cell.astype(np.int32))])
        return cls(texts, np.stack(np.divmod(cells, len(glosses))), given)

    def without_context(self) -> "Grid":
        """This lets go of most of its memory."""
        return Grid(self.glosses["entry", "side", "definition", "key"], self.ends, self.given)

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

    @cached_property
    def half(self) -> Array:
        """For each gloss, a number for its dictionary's half of the entry."""
        return self.entry * 2 + self.side

    @cached_property
    def size(self) -> Array:
        return np.bincount(self.ends.ravel()).astype(np.int32).take(self.ends)

    @cached_property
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
        return np.bincount(self.ends.ravel(), both.ravel()).take(self.ends)

    def mean(self, values: Array) -> Array:
        return self.sum(values) / self.size

    def max(self, values: Array) -> Array:
        both = np.broadcast_to(values, self.ends.shape)
        return largest(self.ends.ravel(), both.ravel(), len(self.side)).take(self.ends)

    def rival(self, values: Array) -> Array:
        """The best value among the other pairs, or 0 where there are none."""
        both = np.broadcast_to(values, self.ends.shape).ravel()
        return rival(self.ends.ravel(), both, len(self.side)).reshape(2, -1)

    def rank(self, values: Array) -> Array:
        """How many other pairs have a higher value. Values lie between 0 and 1."""
        places = self.ends * 2.0 + 1 - values.astype(np.float32)
        row = np.sort(places.ravel())
        return np.searchsorted(row, places) - np.searchsorted(row, self.ends * 2.0 - 0.5)


def runs(pairs: pl.DataFrame) -> list[Array]:
    """The rows of runs of whole entries.

    A run starts at the entry of every so many rows. Were that 4, the sorted entries
    1 1 1 2 2 3 3 3 3 4 would be cut before the entries of rows 4 and 8: 1 1 1 | 2 2 | 3 3 3 3 4.
    """
    entry = pairs["entry"].to_numpy()
    order = np.argsort(entry, stable=True).astype(np.uint32)
    count = 2 * ceil(len(pairs) / BLOCK_PAIRS / 2)  # an even number keeps two cores busy to the end
    size = max(ceil(len(pairs) / count), BLOCK_PAIRS // 5)
    return [order[run] for run in batches(entry[order], size)]


def largest(group: Array, values: Array, groups: int) -> Array:
    """The maximum of each group of non-negative values."""
    best = np.zeros(groups, values.dtype)
    np.maximum.at(best, group, values)
    return best


def rival(group: Array, values: Array, groups: int) -> Array:
    """For each value, the greatest of the others in its group, or 0."""
    top = np.flatnonzero(values == (found := largest(group, values, groups).take(group)))
    holder = np.empty(groups, np.intp)  # of the best value; of several, any one will do
    holder[group[top]] = top
    top, rest = holder[group[top]], values.copy()
    rest[top] = 0
    found[top] = largest(group, rest, groups)[group[top]]
    return found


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
