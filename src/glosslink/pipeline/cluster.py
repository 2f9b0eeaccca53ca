"""Linking on a Dask cluster.

Workers read the dictionaries, and the caller pairs their senses as usual. Each block of entries is
then scored on a worker, by the same code as in one process, and its features stay there.
Everything on a worker is the result of a task, so Dask can make it again if the worker dies.
"""

import copy
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import Any, cast

import numpy as np

from glosslink.base.extras import needs
from glosslink.base.parallel import Blocks, Item, Result, Total
from glosslink.data.lexicon import Lexicon
from glosslink.errors import GlosslinkError
from glosslink.features.block import Block
from glosslink.features.grid import Grid
from glosslink.features.wording import Tokenised
from glosslink.formats.dictionaries.reader import Reader
from glosslink.formats.dictionaries.records import ReadOptions
from glosslink.pipeline.run import Workers

with needs("dask"):
    from dask.sizeof import sizeof
    from distributed import Client, Future, KilledWorker, LocalCluster

PIECE = 32 * 2**20  # bytes of JSON Lines to a task
TASKS_PER_THREAD = 4
CONNECT_SECONDS = 10


@contextmanager
def connect(address: "str | Client") -> Iterator[Workers]:
    """The workers of a cluster: the one at a scheduler's address, that of a client, or a new
    `local` one with a worker on each core."""
    with ExitStack() as stack, warnings.catch_warnings():
        # Dask advises `scatter` for large data, but cannot restore that if a worker dies.
        warnings.filterwarnings("ignore", "Sending large graph")
        where: Any = address
        if address == "local":
            options = {"threads_per_worker": 1, "env": {"POLARS_MAX_THREADS": "1"}}
            where = stack.enter_context(LocalCluster(dashboard_address=None, **options))
        try:
            if not isinstance(where, Client):
                where = stack.enter_context(
                    Client(where, timeout=CONNECT_SECONDS, set_as_default=False)
                )
            where.wait_for_workers(1, timeout=6 * CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise GlosslinkError(
                f"{address}: no Dask cluster with a worker is there: {error}"
            ) from error
        if set(where.run(_versions).values()) != {_versions()}:  # Polars' hashes vary by version
            raise GlosslinkError(f"{address}: every worker needs {_versions()}, as here")
        cluster = Cluster(where)
        try:
            yield Workers(cluster.read, cluster.distribute)
        except KilledWorker as error:
            raise GlosslinkError(
                "the cluster's workers keep dying; they may lack memory"
            ) from error


class Cluster:
    def __init__(self, client: Client) -> None:
        self.client = client

    def submit(self, work: Callable[..., Result], *arguments: Any) -> "Future[Result]":
        return self.client.submit(work, *arguments, pure=False)

    def read(self, reader: Reader, options: ReadOptions) -> Lexicon:
        """Workers read the file in pieces. Each keeps the senses that may belong to the sample for
        word vectors, which depends on the whole file. So the pieces are sifted again here."""
        bare, pieces = copy.copy(reader), {}
        bare.sources = []
        tasks = deque(
            (source.name, self.submit(partial(bare.records, source, options)))
            for source in reader.pieces(PIECE)
        )
        while tasks:
            name, task = tasks.popleft()
            records = task.result()
            pieces[name] = replace(records, table=options.sifted(records.table))
        return reader.lexicon(pieces, options)

    def distribute(self, items: list[Item]) -> Blocks[Item]:
        tasks = min(len(items), TASKS_PER_THREAD * sum(self.client.nthreads().values()) or 1)
        shares = [[items[i] for i in share] for share in np.array_split(range(len(items)), tasks)]
        return _Remote(self, [self.submit(partial(list, share)) for share in shares])


class _Remote(Blocks[Item]):
    """Blocks on the workers, several to a task."""

    def __init__(self, cluster: Cluster, shares: list["Future[list[Item]]"]) -> None:
        self.cluster, self.shares = cluster, shares

    def map(self, work: Callable[..., Result], *shared: Any) -> Blocks[Result]:
        shares, self.shares = self._each(work, *shared), []
        return _Remote(self.cluster, shares)

    def collect(self, work: Callable[..., Result], *shared: Any) -> list[Result]:
        return [
            one for share in self.cluster.client.gather(self._each(work, *shared)) for one in share
        ]

    def reduce(
        self, work: Callable[[Item], Result], combine: Callable[[list[Result]], Total]
    ) -> Total:
        """Returns a future, which Dask replaces with the total when it is passed to `map`."""
        total = self.cluster.submit(
            lambda *all: combine([one for some in all for one in some]), *self._each(work)
        )
        return cast(Total, total)

    def _each(self, work: Callable[..., Result], *shared: Any) -> list["Future[list[Result]]"]:
        sent = self.cluster.submit(lambda: work)  # once for all tasks: it may hold the forests
        return [self.cluster.submit(_run, sent, share, *shared) for share in self.shares]


def _run(work: Callable[..., Result], items: list[Any], *shared: Any) -> list[Result]:
    return [work(item, *shared) for item in items]


# Dask needs true sizes in order to choose what to move between workers, or spill to disk.
sizeof.register((Block, Grid, Tokenised), lambda one: sizeof(vars(one)))  # type: ignore[no-untyped-call]


def _versions() -> str:
    return " and ".join(f"{name} {version(name)}" for name in ("glosslink", "polars"))
