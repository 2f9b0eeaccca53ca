"""The links that a matcher may choose, with the constraint's rules stated for each of their ends.

A sense has no more links than its upper bound, and all of them give it the same role.
"""

from dataclasses import dataclass, fields, replace
from hashlib import blake2b

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.data.candidates import SIDES
from glosslink.data.labels import BROADER, NARROWER

STEP = 1e-6  # gains count to six decimals; the tie-break lies below that


@dataclass(frozen=True)
class Options:
    """Possible links, as arrays with a row for each."""

    pair: Array  # the row of its pair
    relation: Array
    gain: Array  # from -1 to 1
    entry: Array
    # In shape (options, 2), for the left end and the right one:
    sense: Array  # numbered across both sides
    role: Array  # under the taxonomic constraint the relation, and otherwise 0
    lower: Array  # the fewest links that the sense should have
    upper: Array  # the most that it may have

    def __len__(self) -> int:
        return len(self.pair)

    def __getitem__(self, rows: Array | slice) -> "Options":
        return Options(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def senses(self) -> int:
        return int(self.sense.max(initial=0)) + 1

    def renumbered(self) -> "Options":
        """With senses and entries counted from 0."""
        sense, entry = (np.unique(ids, return_inverse=True)[1] for ids in (self.sense, self.entry))
        return replace(self, sense=sense, entry=entry)

    def grouped(self) -> "Options":
        """Options that compete for a sense, directly or through others, make one entry."""
        graph = sparse.coo_array((np.ones(len(self)), tuple(self.sense.T)), (self.senses,) * 2)
        entry = sparse.csgraph.connected_components(graph)[1][self.sense[:, 0]]
        return replace(self, entry=entry)[np.argsort(entry, kind="stable")]

    def degree(self, links: "Options") -> Array:
        """How many of the `links` there are at each end."""
        return np.bincount(links.sense.ravel(), minlength=self.senses)[self.sense]

    def beside(self, fixed: "Options") -> "Options":
        """The options that the `fixed` links leave a use for, with the bounds that remain."""
        lower, upper = np.maximum(np.stack([self.lower, self.upper]) - self.degree(fixed), 0)
        useful = upper.all(axis=1) & ((self.gain >= 0) | lower.any(axis=1))
        return replace(self, lower=lower, upper=upper)[useful]

    def penalty(self) -> Array:
        """The cost of falling one link short of a lower bound: more than any rearrangement of the
        entry's links can gain."""
        return 2.0 * np.bincount(self.entry)[self.entry] + 1

    def favourites(self) -> Array:
        """Which options would be taken if there were no rules: each pair's best, if it gains."""
        order = np.lexsort((self.relation, -self.gain, self.pair))
        best = np.zeros(len(self), bool)
        best[order[np.unique(self.pair[order], return_index=True)[1]]] = True
        return best & (self.gain >= 0)

    def broken(self, taken: Array) -> Array:
        """Whether taking these options breaks a rule at either end of each option."""
        links, role = self[taken], np.zeros(self.senses, int)
        role[links.sense] = links.role
        mixed = np.isin(self.sense, links.sense[links.role != role[links.sense]])
        degree = self.degree(links)
        return np.any(mixed | (degree < self.lower) | (degree > self.upper), axis=1)

    def untied(self, pairs: pl.DataFrame) -> "Options":
        """Add a tiny bonus to each gain, so that no two are equal. It is a hash of the two senses,
        and so depends neither on the order of rows nor on which dictionary is on the left."""
        texts = (pl.concat_str(f"{side}_id", f"{side}_definition").alias(side) for side in SIDES)
        left, right = (side.to_list() for side in pairs[self.pair].select(texts))
        lots = np.fromiter(map(_draw, left, right, self.relation.tolist()), float)
        return replace(self, gain=((self.gain / STEP).round() + (lots + 1) / 4) * STEP)


class TooLarge(Exception):
    """A solver gives up on the largest entry of these options."""

    def __init__(self, options: Options, reason: str) -> None:
        super().__init__(reason)
        self.pair = int(options.pair[options.penalty().argmax()])


def check_size(options: Options, most: int) -> None:
    if np.bincount(options.entry).max() > most:
        raise TooLarge(options, f"over {most:,} possible links")


def _draw(left: str, right: str, relation: int) -> float:
    """A number from 0 to 1 for a link, which is the same if its sides are swapped."""
    if relation == NARROWER or (relation != BROADER and left > right):
        left, right = right, left
    text = f"{left}\t{right}\t{BROADER if relation == NARROWER else relation}"
    return int.from_bytes(blake2b(text.encode(), digest_size=4).digest()) / 2**32
