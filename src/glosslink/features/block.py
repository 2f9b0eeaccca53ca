"""Some whole entries, with their features so far. Blocks are independent of each other."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import accumulate

import numpy as np
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.features.grid import Grid

# A feature has shape (pairs,) if it reads the same from both sides, else (2, pairs): left, right.
Features = dict[str, Array]


@dataclass(frozen=True)
class Block:
    """Read features with `features` or `feature`. The fields hold them in the least memory."""

    grid: Grid
    # (glosses, glosses): the cosine of the wording of two glosses on the same side of an entry.
    siblings: sparse.csr_array | None = None
    glosses: Features = field(default_factory=dict)  # features of one sense: a value for each gloss
    pairs: Features = field(default_factory=dict)
    derived: Callable[[], Features] = dict  # features that are computed whenever they are read

    def features(self) -> Features:
        return {name: self.feature(name) for name in (*self.glosses, *self.pairs)} | self.derived()

    def feature(self, name: str) -> Array:
        if name in self.pairs:
            return _unpacked(self.pairs[name])
        return _unpacked(self.glosses[name]).take(self.grid.ends)

    def extended(
        self, pairs: Features, glosses: Features | None = None, bfloat16: bool = False
    ) -> "Block":
        """With these features too. In `bfloat16` they take half the memory, and keep between two
        and three digits."""
        return replace(
            self,
            pairs=self.pairs | _packed(pairs, bfloat16),
            glosses=self.glosses | _packed(glosses or {}, bfloat16),
        )

    def with_constants(self, constants: Features) -> "Block":
        """With features that are the same for all pairs."""
        return replace(self, pairs=self.pairs | for_all_pairs(constants, self.grid))


def for_all_pairs(constants: Features, grid: Grid) -> Features:
    """Values of shape (1,) or (2, 1), repeated for each pair without taking memory."""
    return {name: np.broadcast_to(v, (*v.shape[:-1], grid.pairs)) for name, v in constants.items()}


def as_float32(features: Features) -> Features:
    """Single precision saves memory, and drops the rounding errors that would break ties."""
    return {name: values.astype(np.float32) for name, values in features.items()}


def _packed(features: Features, bfloat16: bool) -> Features:
    """The features as views of one array: freeing many small arrays would not shrink a process."""
    if not features:
        return {}
    joined = np.concatenate(list(features.values()), axis=None, dtype=np.float32)
    if bfloat16:  # NumPy lacks the type: it is the upper half of a float32, rounded
        bits = joined.view(np.uint32)
        bits += 1 << 15
        joined = np.right_shift(bits, 16, out=bits).astype(np.uint16)
    ends = accumulate(values.size for values in features.values())
    return {
        name: joined[end - values.size : end].reshape(values.shape)
        for (name, values), end in zip(features.items(), ends, strict=True)
    }


def _unpacked(values: Array) -> Array:
    if values.dtype != np.uint16:
        return values
    return np.left_shift(values, 16, dtype=np.uint32).view(np.float32)
