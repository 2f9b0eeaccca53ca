"""Doing one job: finding its two dictionaries, linking them, and answering by entry."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import polars as pl

from glosslink import api
from glosslink.data.lexicon import Lexicon
from glosslink.errors import GlosslinkError, NothingShared
from glosslink.formats.source import Unrecognised
from glosslink.formats.syntax import rdf
from glosslink.models.model import Model
from glosslink.models.systems import naisc
from glosslink.servers.elexis import documents
from glosslink.servers.elexis.choices import NAISC_REMARK, Choices
from glosslink.servers.elexis.fetching import download
from glosslink.servers.elexis.hosts import Hosts
from glosslink.servers.elexis.protocol import Side, Submission

REMEMBERED = 4  # runs on local files
_PACKED = (".gz", ".bz2", ".xz", ".zip")
ENDS = ("source", "target")
ENTRIES = [f"{end}_entry" for end in ENDS]
_LINK = ("source_sense", "target_sense", "type", "score")
NO_LINKS = pl.DataFrame(schema=dict.fromkeys([*ENTRIES, *_LINK], pl.String))


@dataclass(frozen=True)
class _Run:
    links: pl.DataFrame
    entries: list[pl.Series | None]  # each side's sorted entry ids, unless the file was sifted
    remarks: list[str]


class _Remarks(logging.Handler):
    """Within `with`, collects the library's warnings, which the client gets with its result."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def __enter__(self) -> list[str]:
        logging.getLogger("glosslink").addHandler(self)
        return self.messages

    def __exit__(self, *_: object) -> None:
        logging.getLogger("glosslink").removeHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


class Linker:
    def __init__(self, folder: Path, model: Model, hosts: Hosts) -> None:
        self.folder, self.model, self.hosts = folder, model, hosts
        # Clients ask for a few entries at a time, and links depend on the whole dictionaries.
        self._remembered = lru_cache(REMEMBERED)(
            lambda files, choices, _: self._run(files, choices)
        )

    def answer(self, submission: Submission) -> tuple[str, bytes]:
        """A message, and the result as JSON."""
        configuration, sides = submission.configuration or {}, submission.sides()
        choices = Choices.of(configuration)
        files = {end: self._file(side.id) for end, side in enumerate(sides) if not side.endpoint}
        with _Remarks() as remarks:
            fetched = {end: self._fetch(side) for end, side in enumerate(sides) if side.endpoint}
        if fetched:
            both = [files.get(end) or fetched[end][0] for end in range(2)]
            run = self._run(both, choices)
        else:
            run = self._remembered((*files.values(),), choices, (*map(_stamp, files.values()),))

        links, remarks = run.links, remarks + run.remarks
        if naisc.recognise(configuration):
            remarks.append(NAISC_REMARK)
        for end, side in enumerate(sides):
            if side.entries:
                moved = fetched[end][1] if side.endpoint else {}
                wanted = _wanted(side, moved, run.entries[end], remarks)
                links = links.filter(pl.col(ENTRIES[end]).is_in(wanted.implode()))
        return ". ".join([f"{len(links):,} link(s)", *remarks]), _as_json(links)

    def _run(self, dictionaries: Iterable[Path | Lexicon], choices: Choices) -> _Run:
        left, right = dictionaries
        try:
            with _Remarks() as remarks:
                found = api.link(
                    left, right, lang=choices.lang, model=self.model, config=choices.changes()
                )
        except NothingShared as error:
            return _Run(NO_LINKS, [None, None], [*remarks, str(error)])
        except Unrecognised as error:  # a file that is no dictionary is not the client's to see
            raise GlosslinkError(error.args[0]) from None
        both = found.left, found.right
        names = [_client_names(lexicon) for lexicon in both]
        entries = [
            None if lexicon.sifted else table["entry"].unique().sort()
            for lexicon, table in zip(both, names, strict=True)
        ]
        return _Run(_renamed(found.to_polars(), *names), entries, remarks)

    def _fetch(self, side: Side) -> tuple[Lexicon, dict[str, str]]:
        """Download a dictionary. Also gives the present id of each entry that has moved."""
        found, keep = download(side, self.hosts), sorted(self.model.config.scorer.columns())
        return documents.read(side.id, found, keep), found.moved

    def _file(self, id: str) -> Path:
        """The id is compared with the folder's names, and never becomes part of a path."""
        files = [file for file in self.folder.iterdir() if not file.name.startswith(".")]
        found = [file for file in files if file.name == id]
        found = found or [file for file in files if _stem(file) == id]
        if not found:
            raise GlosslinkError(f"there is no local dictionary '{id}'")
        if len(found) > 1:
            names = ", ".join(sorted(file.name for file in found))
            raise GlosslinkError(f"'{id}' could be any of {names}: give the whole name as the id")
        return found[0]


def _stem(file: Path) -> str:
    return Path(file.stem).stem if file.suffix.lower() in _PACKED else file.stem


def _stamp(path: Path) -> tuple[tuple[int, ...], ...]:
    """A value that changes whenever the file does, or any file in the folder."""
    states = (file.stat() for file in (sorted(path.iterdir()) if path.is_dir() else [path]))
    return tuple((s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in states)


def _wanted(
    side: Side, moved: dict[str, str], known: pl.Series | None, remarks: list[str]
) -> pl.Series:
    """The present ids of the entries that the client asked for. Those that have moved, or are not
    among the `known` ones, get a remark."""
    wanted = pl.Series([moved.get(id, id) for id in side.entries]).unique(maintain_order=True)
    if renamed := [f"{id} is now {moved[id]}" for id in side.entries if id in moved]:
        remarks.append(f"In {side.id}, {', '.join(renamed[:5])}")
    if known is None:
        return wanted
    nearest = known.gather(known.search_sorted(wanted).clip(0, len(known) - 1))
    if len(unknown := wanted.filter(nearest != wanted)):
        remark = f"{side.id} has no senses in {len(unknown):,} of the entries asked for: "
        remark += ", ".join(unknown[:5])
        if len(unknown) == len(wanted):
            raise GlosslinkError(f"{remark}; its entries have ids such as {nearest[0]}")
        remarks.append(remark)
    return wanted


def _client_names(lexicon: Lexicon) -> pl.DataFrame:
    """For each `id`, its `entry` and `sense`. An entry without an id is HEADWORD-POS, and a sense
    without one is ENTRY-POSITION. RDF has no order, so there it keeps the id made from its text."""
    table = lexicon.origins.join(lexicon.senses.select("id", "headword", "pos"), "id").sort("row")
    headed = pl.concat_str(
        "headword", pl.col("pos").replace("", None), separator="-", ignore_nulls=True
    )
    stated = pl.col("entry", "given").str.strip_chars().replace("", None)
    table = table.with_columns(stated).with_columns(pl.col("entry").fill_null(headed))
    if table["given"].has_nulls():
        placed = pl.format("{}-{}", "entry", pl.col("row").rank("ordinal").over("entry") - 1)
        made = pl.col("id") if lexicon.format in rdf.FORMATS else placed
        table = table.with_columns(pl.col("given").fill_null(made))
    return table.select("id", "entry", sense="given")


def _renamed(links: pl.DataFrame, source: pl.DataFrame, target: pl.DataFrame) -> pl.DataFrame:
    """Links in the protocol's columns, given the `_client_names` of both dictionaries."""
    links = links.select(
        source="left_id",
        target="right_id",
        type="relation",
        score=pl.col("confidence").cast(pl.Float64).round(4),
    )
    for end, table in zip(ENDS, (source, target), strict=True):
        table = table.rename({"id": end, "entry": f"{end}_entry", "sense": f"{end}_sense"})
        links = links.join(table, end).drop(end)
    return links.sort(*ENTRIES, "source_sense", "target_sense")


def _as_json(links: pl.DataFrame) -> bytes:
    return (
        links.group_by(ENTRIES, maintain_order=True)
        .agg(linking=pl.struct(_LINK))
        .write_json()
        .encode()
    )
