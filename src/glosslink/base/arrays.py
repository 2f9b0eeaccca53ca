"""Operations on NumPy arrays that several parts need."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def group_max(group: Array, values: Array, groups: int) -> Array:
    """The maximum of each group of non-negative values. `group` has each value's group number."""
    best = np.zeros(groups, values.dtype)
    np.maximum.at(best, group, values)
    return best


def best_other(group: Array, values: Array, groups: int) -> Array:
    """For each value, the greatest of the other values in its group, or 0 if it is alone."""
    found = group_max(group, values, groups).take(group)
    # Only the holder of a group's maximum needs the second best. Of several, any one will do.
    tops = np.flatnonzero(values == found)
    holder = np.empty(groups, np.intp)
    holder[group[tops]] = tops
    holders, rest = holder[group[tops]], values.copy()
    rest[holders] = 0
    found[holders] = group_max(group, rest, groups)[group[holders]]
    return found


def sorted_unique(keys: Array) -> Array:
    """As `np.unique`, whose hashing would add a quarter to the time of a whole run."""
    keys = np.sort(keys)
    first = np.ones(len(keys), bool)
    first[1:] = keys[1:] != keys[:-1]
    return keys[first]


def repeated(counts: Array) -> tuple[Array, Array]:
    """Each index as often as its count says, and the number of each repetition.

    [2, 0, 1] gives [0, 0, 2] and [0, 1, 0].
    """
    index = np.arange(len(counts)).repeat(counts)
    return index, np.arange(len(index)) - (counts.cumsum() - counts)[index]


def combined(starts: Array, counts: Array) -> tuple[Array, Array]:
    """Each item of a left run with each item of its right run. `starts` and `counts` give the runs,
    in shape (2, pairs). Return each combination's pair, and the indices of its two items."""
    pair, number = repeated(counts.prod(axis=0))
    return pair, starts[:, pair] + np.divmod(number, counts[1, pair])


def normalise(rows: Array) -> Array:
    """Scale each row to length 1, in place, and return the rows. A row of zeros stays zero."""
    rows *= 1 / (np.sqrt(np.einsum("rw,rw->r", rows, rows))[:, None] + np.float32(1e-9))
    return rows
