"""Linking on a Dask cluster.

Workers read the dictionaries and keep their definitions. The caller gets the rest of each sense,
with a ticket for its definition, and pairs the senses as usual. Each run of entries then draws its
definitions from wherever they lie, and is scored by the same code as in one process.
Everything on a worker is the result of a task, so Dask can make it again if the worker dies.
"""

import copy
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from itertools import count, pairwise
from typing import Any, cast

import numpy as np
import polars as pl

from glosslink.errors import GlosslinkError
from glosslink.extras import needs
from glosslink.formats.dictionaries.reader import Reader
from glosslink.formats.dictionaries.records import Records, Wishes
from glosslink.lexicon import Lexicon, with_digests
from glosslink.normalising import tidy
from glosslink.parallel import Blocks, Item, Result, Total
from glosslink.relations import Array

with needs("dask"):
    from distributed import Client, Future, KilledWorker, LocalCluster

PIECE = 32 * 2**20  # bytes of JSON Lines to a task
TASKS_PER_THREAD = 4
CONNECT_SECONDS = 10
DEFINITIONS = ("left_definition", "right_definition")
_MARK = "\U0010fffd"  # a character for private use, which starts a ticket


@contextmanager
def connect(address: "str | Client") -> Iterator["Cluster"]:
    """A scheduler's address, a client of your own, or `local` for a worker on each core."""
    with ExitStack() as stack, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")  # scattered data could be lost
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
        if set(where.run(_versions).values()) != {_versions()}:  # hashes must agree, for one
            raise GlosslinkError(f"{address}: every worker needs {_versions()}, as here")
        try:
            yield Cluster(where)
        except KilledWorker as error:
            raise GlosslinkError(
                "the cluster's workers keep dying; they may lack memory"
            ) from error


class Cluster:
    def __init__(self, client: Client) -> None:
        self.client, self.numbers = client, count()
        self.definitions: dict[int, Future[pl.Series]] = {}  # of each piece that was read

    def submit(self, work: Callable[..., Result], *arguments: Any) -> "Future[Result]":
        return self.client.submit(work, *arguments, pure=False)

    def read(self, reader: Reader, wishes: Wishes, tickets: bool) -> Lexicon:
        """With `tickets`, the definitions stay on the workers."""
        bare, pieces = copy.copy(reader), {}
        bare.sources = []
        for source in reader.pieces(PIECE):
            records = self.submit(partial(bare.records, source, wishes))
            if tickets:
                number = next(self.numbers)
                self.definitions[number] = self.submit(_definitions, records)
                records = self.submit(_ticketed, records, number)
            pieces[source.name] = records
        return reader.lexicon(self.client.gather(pieces), wishes)

    def spread(self, runs: list[pl.DataFrame]) -> Blocks[pl.DataFrame]:
        tasks = min(len(runs), TASKS_PER_THREAD * sum(self.client.nthreads().values()) or 1)
        shares = [[runs[i] for i in share] for share in np.array_split(range(len(runs)), tasks)]
        return _Remote(self, [self._with_definitions(share) for share in shares])

    def redeem(self, pairs: pl.DataFrame, wanted: Array) -> pl.DataFrame:
        """The pairs, with the definitions of those that are `wanted`."""
        return _redeemed(pairs, *self.client.gather(self._draw(pairs.filter(wanted))))

    def _with_definitions(self, runs: list[pl.DataFrame]) -> "Future[list[pl.DataFrame]]":
        pairs, ends = pl.concat(runs), np.cumsum([0, *map(len, runs)]).tolist()

        def redeem(*drawn: pl.DataFrame) -> list[pl.DataFrame]:
            whole = _redeemed(pairs, *drawn)
            return [whole[start:end] for start, end in pairwise(ends)]

        return self.submit(redeem, *self._draw(pairs))

    def _draw(self, pairs: pl.DataFrame) -> list["Future[pl.DataFrame]"]:
        """Each `ticket` of these pairs with its `definition`, from the pieces that have them."""
        tickets = pl.concat([pairs[name] for name in DEFINITIONS]).unique().to_frame("ticket")
        numbers = pl.col("ticket").str.extract_groups(rf"^{_MARK}(?<piece>\d+)\.(?<row>\d+)$")
        tickets = tickets.with_columns(numbers.struct.unnest().cast(pl.Int64)).drop_nulls()
        return [
            self.submit(partial(_drawn, some), self.definitions[piece])
            for (piece,), some in tickets.group_by("piece")
        ]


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
        """The total stays on the workers too, and reaches `map` as its value."""
        total = self.cluster.submit(
            lambda *all: combine([one for some in all for one in some]), *self._each(work)
        )
        return cast(Total, total)

    def _each(self, work: Callable[..., Result], *shared: Any) -> list["Future[list[Result]]"]:
        def run(items: list[Item], *values: Any) -> list[Result]:
            return [work(item, *values) for item in items]

        return [self.cluster.submit(run, share, *shared) for share in self.shares]


def _versions() -> str:
    return " and ".join(f"{name} {version(name)}" for name in ("glosslink", "polars"))


def _definitions(records: Records) -> pl.Series:
    return records.table.select(tidy(pl.col("definition"))).to_series()


def _ticketed(records: Records, piece: int) -> Records:
    ticket = pl.format(f"{_MARK}{piece}.{{}}", pl.int_range(pl.len()))
    defined = tidy(pl.col("definition")) != ""
    table = with_digests(records.table).with_columns(definition=pl.when(defined).then(ticket))
    return replace(records, table=table)


def _drawn(tickets: pl.DataFrame, definitions: pl.Series) -> pl.DataFrame:
    return tickets.select("ticket", definition=definitions.gather(tickets["row"]) + "")


def _redeemed(pairs: pl.DataFrame, *drawn: pl.DataFrame) -> pl.DataFrame:
    if not drawn:
        return pairs
    texts = pl.concat(drawn)
    return pairs.with_columns(pl.col(DEFINITIONS).replace(texts["ticket"], texts["definition"]))
