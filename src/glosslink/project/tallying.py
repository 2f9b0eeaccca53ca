"""Counting the hits and misses of proposals by entry, for `estimating`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from glosslink.base.arrays import Array
from glosslink.data.labels import NONE
from glosslink.project.estimating import Tally

HIT, MISS, NEITHER = np.array([1, 0]), np.array([0, 1]), np.array([0, 0])


@dataclass(frozen=True)
class Proposals:
    """Candidate pairs, as arrays with a row for each. A decided pair has the proposal that it would
    have now if nobody had read its entry."""

    entries: int
    entry: Array  # its place in the random order
    senses: Array  # (pairs, 2): the numbers of its two senses, counted across the dictionaries
    proposed: Array  # a label's code
    confidence: Array
    relation_confidence: Array
    bulk: Array  # whether it was accepted in bulk
    decided: Array  # whether its `label` is known
    label: Array
    read: Array  # whether a person decided it, so that it is no longer a proposal

    def links(self, chosen: Array | bool = True) -> Tally:
        """Right links against wrong ones, among the `chosen` pairs."""
        rows = np.flatnonzero((self.proposed != NONE) & chosen)
        return self._pairs(rows, self.confidence, self.label != NONE, HIT, MISS)

    def found(self) -> Tally:
        """Right links against missing ones."""
        right = self.links()
        rows = np.flatnonzero(self.proposed == NONE)
        missing = self._pairs(rows, self.confidence, self.label != NONE, MISS, NEITHER)
        # Not every pair of a crowded entry can be a link: at worst, one for each two senses is.
        senses = np.bincount(self._homes(), minlength=self.entries + 1)[:-1, None]
        most = np.minimum(missing.most, np.maximum(senses / 2, missing.expected))
        return Tally(
            right.expected * HIT + missing.expected,
            right.found * HIT + missing.found,
            right.surprise * HIT + missing.surprise,
            right.least * HIT + missing.least,
            right.most * HIT + most,
        )

    def relations(self) -> Tally:
        """Of the right links, those with the right relation against the others."""
        rows, right = np.flatnonzero(self.proposed != NONE), self.links()
        chance = self.confidence * self.relation_confidence
        named = self._pairs(rows, chance, self.label == self.proposed, HIT, NEITHER)
        parts = zip(vars(named).values(), vars(right).values(), strict=True)
        tally = Tally(*(part + (whole - part)[:, :1] * MISS for part, whole in parts))
        most = tally.most + (right.most - right.least)[:, :1] * MISS
        return replace(tally, most=most)

    def gaps(self) -> Tally:
        """Of the senses without a link, those that truly have none against the others."""

        def by_sense(values: Array) -> Array:
            return np.bincount(self.senses.ravel(), np.repeat(values, 2))

        def settled(by: Array) -> Array:
            return (by_sense(by & (self.label != NONE)) > 0) | (by_sense(~by) == 0)

        entry = self._homes()
        gap = (entry < self.entries) & (by_sense(self.proposed != NONE) == 0)
        chance = np.exp(by_sense(np.log1p(-self.confidence.clip(max=0.9999))))
        true = by_sense(self.decided & (self.label != NONE)) == 0
        facts = entry, chance, true, settled(self.decided), settled(self.read)
        return _tally(self.entries, [fact[gap] for fact in facts], HIT, MISS)

    def cuts(self) -> Iterator[tuple[float, Tally]]:
        """Each confidence from which links could be accepted in bulk, from the lowest, with the
        tally of those links."""
        open_ = (self.proposed != NONE) & ~self.bulk
        for cut in np.unique((self.confidence[open_] * 100 + 1e-6) // 1) / 100:
            yield float(cut), self.links(open_ & (self.confidence >= cut))

    def _homes(self) -> Array:
        """Each sense's first entry, or `entries` for a number that no pair has."""
        homes = np.full(self.senses.max(initial=-1) + 1, self.entries)
        np.minimum.at(homes, self.senses.ravel(), np.repeat(self.entry, 2))
        return homes

    def _pairs(self, rows: Array, chance: Array, true: Array, yes: Array, no: Array) -> Tally:
        facts = self.entry, chance, true, self.decided, self.read
        return _tally(self.entries, [fact[rows] for fact in facts], yes, no)


def _tally(entries: int, facts: list[Array], yes: Array, no: Array) -> Tally:
    """Add up claims by entry. Each has its entry and its chance of being true, and whether it is
    true, decided and read. It counts as `yes` if it is true, and else as `no`."""
    entry, chance, true, decided, read = facts

    def counted(mask: Array, share: Array) -> Array:
        held, all_ = (np.bincount(entry, it, entries) for it in (mask * share, mask))
        return np.outer(held, yes) + np.outer(all_ - held, no)

    known = counted(decided & ~read, true)
    return Tally(
        expected=known + counted(~decided, chance),
        found=counted(decided, true),
        surprise=np.outer(np.bincount(entry, decided * (true - chance), entries), yes - no),
        least=known,
        most=known + np.outer(np.bincount(entry, ~decided, entries), yes + no),
    )
