"""The matrix that shows features to a model in the same way, whichever dictionary is left."""

from dataclasses import dataclass

import numpy as np

from glosslink.base.arrays import Array
from glosslink.data.labels import INVERSE
from glosslink.features.block import Features

PLACES = (".first", ".second")  # end the names of the two columns of a feature that has two sides


def column_names(features: Features) -> list[str]:
    return [
        name + place
        for name, values in features.items()
        for place in (PLACES if values.ndim == 2 else ("",))
    ]


@dataclass(frozen=True)
class Table:
    """A model never sees "left" and "right", only "first" and "second". A pair's first side is the
    one with the greater value of the first two-sided feature that differs: usually the side with
    more senses. Swapping the dictionaries therefore leaves the table as it was."""

    names: list[str]
    columns: Array  # (features, pairs)
    order: Array  # 1: the left sense is first; -1: the right one; 0: the sides are alike

    @classmethod
    def of(cls, features: Features, names: list[str], pairs: Array | None = None) -> "Table":
        """The columns with these `names`, for the `pairs` with these indices, or for all. A name
        that `features` lacks gets NaN."""
        count = next(iter(features.values())).shape[-1]
        pairs = np.arange(count) if pairs is None else pairs
        sided = {name + PLACES[0]: values for name, values in features.items() if values.ndim == 2}
        order, tied = np.zeros(len(pairs), np.int8), np.arange(len(pairs))
        for name in (name for name in names if name in sided):
            # With fmax, a missing value is the least.
            left, right = np.fmax(sided[name].take(pairs[tied], 1), -1e30, dtype=np.float32)
            order[tied] = np.sign(left - right)
            if not len(tied := tied[left == right]):
                break
        # Indices into a flattened (2, count) feature: of each pair's first side, and its second.
        sides = pairs + count * np.stack([order < 0, order >= 0])
        columns = np.full((len(names), len(pairs)), np.nan, np.float32)
        for row, name in enumerate(names):
            if name in sided:
                # Wrapping skips the check of bounds.
                columns[row : row + 2] = sided[name].take(sides, mode="wrap")
            elif name in features:
                columns[row] = features[name].take(pairs, mode="wrap")
        return cls(names, columns, order)

    def first_to_second(self, labels: Array) -> Array:
        """Labels that read from left to right, as they read from the first side to the second."""
        return np.where(self.order < 0, INVERSE[labels], labels)

    def left_to_right(self, relations: Array) -> Array:
        """The reverse, for probabilities of relations. Sides that are alike get their mean."""
        share = (self.order[:, None] + 1) / 2
        return share * relations + (1 - share) * relations[:, INVERSE[:-1]]
