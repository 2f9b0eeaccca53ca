"""Work on independent blocks, on every core."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import polars as pl

from glosslink.relations import Array

Item = TypeVar("Item")
Result = TypeVar("Result")


def each(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Map in order. Threads suffice, since the libraries that do the work release the GIL."""
    items = list(items)
    if len(items) == 1:
        yield work(items[0])
        return
    with ThreadPoolExecutor(min(pl.thread_pool_size(), 8)) as pool:
        yield from pool.map(work, items)


def batches(group: Array, size: int) -> list[slice]:
    """Cut rows that are sorted by `group` into runs of about `size`, never inside a group."""
    starts = np.unique(np.searchsorted(group, group[::size])).tolist()
    return [slice(a, b) for a, b in zip(starts, [*starts[1:], len(group)], strict=False)]
