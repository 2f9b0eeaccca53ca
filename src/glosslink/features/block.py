"""A run of whole entries with its features so far. Blocks are independent of each other."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.features.grid import Grid
from glosslink.features.table import Features, packed, unpacked


@dataclass(frozen=True)
class Block:
    grid: Grid
    siblings: sparse.csr_array | None = None  # the likeness of one side's glosses in an entry
    glosses: Features = field(default_factory=dict)  # kept once for each gloss, which saves memory
    pairs: Features = field(default_factory=dict)
    derived: Callable[[], Features] = dict  # worked out on use, which saves more

    def features(self) -> Features:
        return {name: self.feature(name) for name in (*self.glosses, *self.pairs)} | self.derived()

    def feature(self, name: str) -> Array:
        if name in self.pairs:
            return unpacked(self.pairs[name])
        return unpacked(self.glosses[name]).take(self.grid.ends)

    def extended(
        self, pairs: Features, glosses: Features | None = None, halved: bool = False
    ) -> "Block":
        return replace(
            self,
            pairs=self.pairs | packed(pairs, halved),
            glosses=self.glosses | packed(glosses or {}, halved),
        )
