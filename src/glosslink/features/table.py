"""Named features, and the matrix that shows them to a model the same way from either side."""

from dataclasses import dataclass
from mmap import ACCESS_COPY, mmap

import numpy as np

from glosslink.base.arrays import Array
from glosslink.data.labels import INVERSE

# A feature has shape (pairs,) if it reads the same from both sides, else (2, pairs): left, right.
Features = dict[str, Array]
PLACES = (".first", ".second")


def compact(features: Features) -> Features:
    """Single precision saves memory, and drops the rounding errors that would break ties."""
    return {name: values.astype(np.float32) for name, values in features.items()}


def packed(features: Features) -> Features:
    """Compact, in pages of their own. Memory in many small arrays is never given back."""
    if not features:
        return {}
    ends = np.cumsum([values.size for values in features.values()])
    pages = np.frombuffer(mmap(-1, 4 * int(ends[-1]), access=ACCESS_COPY), np.float32)
    np.concatenate(list(features.values()), axis=None, out=pages)
    parts = zip(features.items(), np.split(pages, ends[:-1]), strict=True)
    return {name: part.reshape(values.shape) for (name, values), part in parts}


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
    def of(cls, features: Features, names: list[str]) -> "Table":
        """Only a model's own `names` count, in their order. An absent feature is missing."""
        pairs = next(iter(features.values())).shape[-1]
        sided = {name + PLACES[0]: values for name, values in features.items() if values.ndim == 2}
        lean = np.zeros(pairs, np.int8)
        for name in filter(sided.__contains__, names):
            left, right = np.nan_to_num(sided[name].astype(np.float32), nan=-1e30)
            lean = np.where(lean, lean, np.sign(left - right)).astype(np.int8)
            if lean.all():
                break
        turned, columns = lean < 0, np.empty((len(names), pairs), np.float32)
        for row, name in enumerate(names):
            if name in sided:
                columns[row : row + 2] = np.where(turned, sided[name][::-1], sided[name])
            elif not row or names[row - 1] not in sided:
                columns[row] = features.get(name, np.nan)
        return cls(names, columns, lean)

    def turn_labels(self, labels: Array) -> Array:
        return np.where(self.lean < 0, INVERSE[labels], labels)

    def turn_back(self, relations: Array) -> Array:
        """Probabilities of relations from first to second, as those from left to right."""
        share = (self.lean[:, None] + 1) / 2
        return share * relations + (1 - share) * relations[:, INVERSE[:-1]]
