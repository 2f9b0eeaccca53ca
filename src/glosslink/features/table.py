"""Named features, and the matrix that shows them to a model the same way from either side."""

from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from glosslink.base.arrays import Array
from glosslink.data.labels import INVERSE

# A feature has shape (pairs,) if it reads the same from both sides, else (2, pairs): left, right.
Features = dict[str, Array]
PLACES = (".first", ".second")


def compact(features: Features) -> Features:
    """Single precision saves memory, and drops the rounding errors that would break ties."""
    return {name: values.astype(np.float32) for name, values in features.items()}


def packed(features: Features, halved: bool) -> Features:
    """Compact, and in one array: memory in many small ones is never given back. A `halved` value
    keeps its first 16 bits, which is between two and three digits."""
    if not features:
        return {}
    whole = np.concatenate(list(features.values()), axis=None, dtype=np.float32)
    if halved:
        bits = whole.view(np.uint32)
        bits += 1 << 15
        whole = np.right_shift(bits, 16, out=bits).astype(np.uint16)
    ends = accumulate(values.size for values in features.values())
    return {
        name: whole[end - values.size : end].reshape(values.shape)
        for (name, values), end in zip(features.items(), ends, strict=True)
    }


def unpacked(values: Array) -> Array:
    halved = values.dtype == np.uint16
    return np.left_shift(values, 16, dtype=np.uint32).view(np.float32) if halved else values


def column_names(features: Features) -> list[str]:
    return [
        name + place
        for name, values in features.items()
        for place in (PLACES if values.ndim == 2 else ("",))
    ]


@dataclass(frozen=True)
class Table:
    """Each pair is turned so that its greater side comes first, judged by the first two-sided
    feature that differs. Swapping the dictionaries therefore leaves every row as it was."""

    names: list[str]
    columns: Array  # (features, pairs)
    lean: Array  # 1: left comes first; -1: right does; 0: the sides cannot be told apart

    @classmethod
    def of(cls, features: Features, names: list[str], pairs: Array | None = None) -> "Table":
        """Of these `pairs`, or all. Only a model's own `names` count, in their order. An absent
        feature is missing."""
        count = next(iter(features.values())).shape[-1]
        pairs = np.arange(count) if pairs is None else pairs
        sided = {name + PLACES[0]: values for name, values in features.items() if values.ndim == 2}
        lean, tied = np.zeros(len(pairs), np.int8), np.arange(len(pairs))
        for name in filter(sided.__contains__, names):
            left, right = np.fmax(sided[name].take(pairs[tied], 1), -1e30, dtype=np.float32)
            lean[tied] = np.sign(left - right)
            if not len(tied := tied[left == right]):
                break
        both = pairs + count * np.stack([lean < 0, lean >= 0])
        columns = np.full((len(names), len(pairs)), np.nan, np.float32)
        for row, name in enumerate(names):
            if name in sided:
                columns[row : row + 2] = sided[name].take(both, mode="wrap")
            elif name in features:
                columns[row] = features[name].take(pairs, mode="wrap")
        return cls(names, columns, lean)

    def turn_labels(self, labels: Array) -> Array:
        return np.where(self.lean < 0, INVERSE[labels], labels)

    def turn_back(self, relations: Array) -> Array:
        """Probabilities of relations from first to second, as those from left to right."""
        share = (self.lean[:, None] + 1) / 2
        return share * relations + (1 - share) * relations[:, INVERSE[:-1]]
