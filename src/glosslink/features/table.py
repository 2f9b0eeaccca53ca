"""Named features, and the matrix that shows them to a model the same way from either side."""

from dataclasses import dataclass
from mmap import ACCESS_COPY, mmap

import numpy as np

from glosslink.relations import INVERSE, Array

# A feature has shape (pairs,) if it reads the same from both sides, else (2, pairs): left, right.
Features = dict[str, Array]


def compact(features: Features) -> Features:
    """Single precision saves memory, and drops the rounding errors that would break ties."""
    return {name: values.astype(np.float32) for name, values in features.items()}


def packed(features: Features) -> Features:
    """Compact, in pages of their own. Memory in many small arrays is never given back."""
    ends = np.cumsum([values.size for values in features.values()])
    pages = np.frombuffer(mmap(-1, 4 * int(ends[-1]), access=ACCESS_COPY), np.float32)
    np.concatenate(list(features.values()), axis=None, out=pages)
    parts = zip(features.items(), np.split(pages, ends[:-1]), strict=True)
    return {name: part.reshape(values.shape) for (name, values), part in parts}


@dataclass(frozen=True)
class Table:
    """Each pair is turned so that its greater side comes first, judged by the first two-sided
    feature that differs. Swapping the dictionaries therefore leaves every row as it was."""

    names: list[str]
    columns: Array  # (features, pairs)
    lean: Array  # 1: left comes first; -1: right does; 0: the sides cannot be told apart

    @classmethod
    def of(cls, features: Features) -> "Table":
        lean = np.zeros(next(iter(features.values())).shape[-1], np.int8)
        for values in features.values():
            if values.ndim == 2:
                left, right = values.astype(np.float32)
                lean = np.where(lean, lean, np.sign(left - right)).astype(np.int8)
                if lean.all():
                    break
        turned = lean < 0
        names: list[str] = []
        columns: list[Array] = []
        for name, values in features.items():
            if values.ndim == 2:
                names += [f"{name}.first", f"{name}.second"]
                columns.extend(np.where(turned, values[::-1], values))
            else:
                names.append(name)
                columns.append(values)
        return cls(names, np.array(columns, np.float32), lean)

    def only(self, names: list[str]) -> Array:
        """The columns of these features."""
        if names == self.names:
            return self.columns
        return self.columns[[self.names.index(name) for name in names]]

    def turn_labels(self, labels: Array) -> Array:
        return np.where(self.lean < 0, INVERSE[labels], labels)

    def turn_back(self, relations: Array) -> Array:
        """Probabilities of relations from first to second, as those from left to right."""
        share = (self.lean[:, None] + 1) / 2
        return share * relations + (1 - share) * relations[:, INVERSE[:-1]]
