"""Independent pieces of work, done on every core."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from operator import call
from typing import Any, Generic, TypeVar

import numpy as np
import polars as pl

from glosslink.base.arrays import Array

Item = TypeVar("Item")
Result = TypeVar("Result")
Total = TypeVar("Total")

# For fewer rows, threads cost more than they save: Polars compiles each pattern anew in each.
MANY_ROWS = 2_000


def each(
    work: Callable[[Item], Result], items: Iterable[Item], rows: int = MANY_ROWS
) -> Iterator[Result]:
    """As `map`, on threads, unless the whole job has few `rows`. Threads suffice, since the
    libraries that do the work release the GIL."""
    items = list(items)
    if len(items) < 2 or rows < MANY_ROWS:
        yield from map(work, items)
        return
    context = copy_context()
    with ThreadPoolExecutor(min(pl.thread_pool_size(), 8)) as pool:
        yield from pool.map(lambda item: context.copy().run(work, item), items)


def together(*jobs: Callable[[], Any], rows: int = MANY_ROWS) -> list[Any]:
    """Call the jobs side by side, and return their results."""
    return list(each(call, jobs, rows))


def both(work: Callable[..., Result], *sides: Iterable[Any], rows: int) -> list[Result]:
    """As `map`, for the two dictionaries side by side."""
    return list(each(lambda arguments: work(*arguments), zip(*sides, strict=True), rows))


def ahead(items: Iterator[Item]) -> Iterator[Item]:
    """Yield the items, while another thread makes the next one. No item may be `None`."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item


class Blocks(Generic[Item]):
    """Independent pieces of a job, in this process. A cluster has a subclass for its workers."""

    def __init__(self, items: Iterable[Item]) -> None:
        self.items = list(items)

    def map(self, work: Callable[..., Result], *shared: Any) -> "Blocks[Result]":
        """New blocks, from `work(block, *shared)`. Each old block is let go as soon as it is done,
        so that memory never holds both steps. This object is empty afterwards."""
        waiting, self.items = dict(enumerate(self.items)), []
        return Blocks(each(lambda number: work(waiting.pop(number), *shared), list(waiting)))

    def collect(self, work: Callable[..., Result], *shared: Any) -> list[Result]:
        """`work(block, *shared)` of each block, in the caller's process. The blocks stay."""
        return list(each(lambda item: work(item, *shared), self.items))

    def reduce(
        self, work: Callable[[Item], Result], combine: Callable[[list[Result]], Total]
    ) -> Total:
        """One statistic of all the blocks. Use it only as a `shared` argument of `map`."""
        return combine(self.collect(work))


# Puts the pieces of a job where they are worked on: `Blocks` itself, or a cluster's method.
Distribute = Callable[[list[Any]], Blocks[Any]]


def batches(group: Array, size: int) -> list[slice]:
    """Cut rows that are sorted by `group` into runs of about `size`, never inside a group."""
    starts = np.unique(np.searchsorted(group, group[::size])).tolist()
    return [slice(a, b) for a, b in zip(starts, [*starts[1:], len(group)], strict=False)]
