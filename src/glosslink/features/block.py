"""A run of whole entries with its features so far. Blocks are independent of each other."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from scipy import sparse

from glosslink.features.grid import Grid
from glosslink.features.table import Features, packed


@dataclass(frozen=True)
class Block:
    grid: Grid
    siblings: sparse.csr_array | None = None  # the likeness of one side's glosses in an entry
    glosses: Features = field(default_factory=dict)  # kept once for each gloss, which saves memory
    pairs: Features = field(default_factory=dict)
    derived: Callable[[], Features] = dict  # worked out on use, which saves more

    def features(self) -> Features:
        ends = {name: values.take(self.grid.ends) for name, values in self.glosses.items()}
        return ends | self.pairs | self.derived()

    def extended(self, pairs: Features, glosses: Features | None = None) -> "Block":
        return replace(
            self, pairs=self.pairs | packed(pairs), glosses=self.glosses | packed(glosses or {})
        )
