"""Work on independent blocks, on every core."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from operator import call
from typing import Any, Generic, TypeVar

import numpy as np
import polars as pl

from glosslink.base.arrays import Array

Item = TypeVar("Item")
Result = TypeVar("Result")
Total = TypeVar("Total")

MANY_ROWS = 2_000


def each(
    work: Callable[[Item], Result], items: Iterable[Item], rows: int = MANY_ROWS
) -> Iterator[Result]:
    """Map in order. Threads suffice, since the libraries that do the work release the GIL. For few
    `rows` they cost more than they save: Polars compiles each pattern anew in a new thread."""
    items = list(items)
    if len(items) < 2 or rows < MANY_ROWS:
        yield from map(work, items)
        return
    context = copy_context()
    with ThreadPoolExecutor(min(pl.thread_pool_size(), 8)) as pool:
        yield from pool.map(lambda item: context.copy().run(work, item), items)


def aside(job: Callable[[], Result]) -> Callable[[], Result]:
    """Start it in a thread of its own. Call the result to wait for it."""
    pool = ThreadPoolExecutor(1)
    future = pool.submit(copy_context().run, job)
    pool.shutdown(wait=False)
    return future.result


def ahead(items: Iterator[Item]) -> Iterator[Item]:
    """Each item is made in another thread while the last one is used. None may be `None`."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item


def together(*jobs: Callable[[], Any], rows: int = MANY_ROWS) -> list[Any]:
    return list(each(call, jobs, rows))


def both(work: Callable[..., Result], *sides: Iterable[Any], rows: int) -> list[Result]:
    """As `map`, for the two dictionaries side by side."""
    return list(each(lambda arguments: work(*arguments), zip(*sides, strict=True), rows))


class Blocks(Generic[Item]):
    """Independent pieces of a job. These are on this machine; a cluster's stay on its workers."""

    def __init__(self, items: Iterable[Item]) -> None:
        self.items = list(items)

    def map(self, work: Callable[..., Result], *shared: Any) -> "Blocks[Result]":
        """This uses the blocks up, so that memory never holds both steps whole."""
        waiting, self.items = dict(enumerate(self.items)), []
        return Blocks(each(lambda number: work(waiting.pop(number), *shared), list(waiting)))

    def collect(self, work: Callable[..., Result], *shared: Any) -> list[Result]:
        return list(each(lambda item: work(item, *shared), self.items))

    def reduce(
        self, work: Callable[[Item], Result], combine: Callable[[list[Result]], Total]
    ) -> Total:
        """A statistic of all the blocks, to be shared with them."""
        return combine(self.collect(work))


# Puts pieces of a job where they are to be worked on. Connecting to a cluster sets it.
SPREAD: ContextVar[Callable[[list[Any]], Blocks[Any]]] = ContextVar("spread", default=Blocks)


def batches(group: Array, size: int) -> list[slice]:
    """Cut rows that are sorted by `group` into runs of about `size`, never inside a group."""
    starts = np.unique(np.searchsorted(group, group[::size])).tolist()
    return [slice(a, b) for a, b in zip(starts, [*starts[1:], len(group)], strict=False)]
