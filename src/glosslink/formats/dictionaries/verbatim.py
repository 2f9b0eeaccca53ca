"""A dictionary's table as its owner wrote it: every row and column, and no cell changed."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from glosslink.data.normalising import tidy
from glosslink.formats import Dictionary, frames
from glosslink.formats.dictionaries import tables
from glosslink.formats.dictionaries.reader import Reader
from glosslink.formats.dictionaries.records import ReadOptions
from glosslink.formats.source import PathLike, Source
from glosslink.formats.syntax import anki, delimited, json, markdown, objects, workbook
from glosslink.formats.syntax.columns import Columns, row_places

_MIDNIGHT = r"^(\d{4}-\d\d-\d\d) 00:00:00$"  # how fastexcel gives a date


@dataclass(frozen=True)
class Sheet:
    """One table of a file. `cells` has a name for each column, where `header` may repeat or lack
    some. `places` names its rows as the dictionary's reader does."""

    header: Sequence[str]
    cells: pl.DataFrame
    places: pl.Series
    title: Sequence[Sequence[str]] = ()  # the rows above the header
    name: str = ""
    headed: bool = True  # false if the header is made up


@dataclass(frozen=True)
class Text:
    """How a delimited file was written."""

    separator: str
    newline: str
    marked: bool  # whether it needs a byte order mark to open in UTF-8 where it opened before
    title: str
    rows: pl.Series  # the header and each row; null if it has too few or too many fields


@dataclass(frozen=True)
class Original:
    sheets: Sequence[Sheet]
    text: Text | None = None
    workbook: bytes = field(default=b"", repr=False)
    made: bool = False  # whether it was made from another format, and so is nobody's own table


def read(source: Dictionary, options: ReadOptions) -> Original | None:
    """The table in a file or a data frame, or None if the dictionary is in another format."""
    if not isinstance(source, str | os.PathLike):
        return Original([_of_frame(frames.table(source, "data frame").frame)])
    return _of_file(source, options)


def _of_file(path: PathLike, options: ReadOptions) -> Original | None:
    reader, columns = Reader(path, options), tables.wanted_columns(options)
    source, *more = reader.sources
    match None if more else reader.format:
        case "csv" | "tsv":
            header = delimited.any_header(source, columns)
            assert header is not None
            return _of_text(source, header, header == delimited.find_header(source, columns))
        case "anki":
            header = anki.header(source, columns)
            own = delimited.find_header(source, columns, max(header.line - 1, 0))
            return _of_text(source, header, header == own)
        case "xlsx":
            return Original(_of_workbook(source, columns, reader.part), None, source.read_bytes())
        case "parquet":
            return Original([_of_frame(pl.read_parquet(source.read_bytes()))])
        case "jsonl":
            items = ((record.place, record.value) for record in json.records(source))
            return Original([_of_objects(objects.records(items, columns))])
        case "yaml":
            from glosslink.formats.syntax import yaml  # slow to import

            return Original([_of_objects(objects.records(yaml.records(source), columns))])
        case "markdown":
            found = [*markdown.tables(source)]
            found = [table for table in found if columns.has_required(table.header)] or found
            return Original([_of_rows(table.header, table.rows, " | ") for table in found])
    return None


def distinct(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """The names, with a number after any that is empty, repeated or `taken`."""
    used, found = set(taken), []
    for place, name in enumerate(names, 1):
        name = free = name or f"column_{place}"
        number = 1
        while free in used:
            free = f"{name}_{(number := number + 1)}"
        used.add(free)
        found.append(free)
    return found


def _of_frame(frame: pl.DataFrame) -> Sheet:
    return Sheet(frame.columns, frame, frame.select(row_places("row")).to_series())


def _of_objects(items: Iterable[objects.Item]) -> Sheet:
    """A column keeps its values' type, unless they have several: then it has their JSON."""
    places, records = zip(*items, strict=True)

    def column(key: Any) -> pl.Series:
        values = [record.get(key) for record in records]
        kinds = {type(value) for value in values if value is not None}
        if kinds == {list} and all(isinstance(v, str) for one in values for v in one or ()):
            return pl.Series(str(key), values, pl.List(pl.String))
        if kinds in ({int}, {float}, {bool}):
            return pl.Series(str(key), values)
        return pl.Series(str(key), [*map(objects.cell, values)], pl.String)

    cells = pl.DataFrame([*map(column, dict.fromkeys(key for one in records for key in one))])
    return Sheet(cells.columns, cells, pl.Series(places))


def _of_rows(header: Sequence[str], rows: Sequence[tuple[int, list[str]]], separator: str) -> Sheet:
    """From each row's line and cells. Surplus cells are a part of the last, as in reading."""
    last = len(header) - 1

    def fitted(cells: list[str]) -> list[str]:
        rest = cells[last:] if "".join(cells[last + 1 :]).strip() else cells[last : last + 1]
        return [*cells[:last], *[""] * (last - len(cells)), separator.join(rest)]

    table = [cells if len(cells) == last + 1 else fitted(cells) for _, cells in rows]
    cells = pl.DataFrame(table, dict.fromkeys(distinct(header), pl.String), orient="row")
    places = pl.Series([f"line {line}" for line, _ in rows], dtype=pl.String)
    return Sheet(header, cells.select(pl.all().replace("", None)), places)


def _of_text(source: Source, header: delimited.Header, headed: bool) -> Original:
    """The reader says where each row starts and ends, and the lines say how it is written."""
    separator, width = header.separator, len(header.cells)
    with source.text(newline="") as stream:
        lines = list(stream)
    parsed = dict(delimited.read_rows(source, separator, header.line, width=width).iter_rows())
    parsed |= {header.line: header.cells} if headed else {}
    spaced = re.compile(rf"(?:^|[{separator}]) |\r")  # what the reader may have changed
    rows, texts, line = [], [], header.line + (not headed)
    while line <= len(lines):
        cells = parsed.get(line)
        end = line + "".join(cells or ()).count("\n")
        text = "".join(lines[line - 1 : end]).rstrip("\r\n")
        if cells is None or spaced.search(text):
            exact = delimited.exact_rows(lines[line - 1 : end], separator)[0]
            if cells is None or [*map(str.split, exact)] == [*map(str.split, cells)]:
                cells = exact
        rows.append((line, cells))
        texts.append(text if len(cells) == width else None)
        line = end + 1
    above = lines[: header.line - headed]
    sheet = _of_rows(rows[0][1] if headed else header.cells, rows[headed:], separator)
    newline = re.search(r"\r\n?|\n|$", lines[0])
    marked = source.start.startswith(b"\xef\xbb\xbf") or source.encoding != "utf-8"
    written = pl.Series(texts if headed else [None, *texts], dtype=pl.String)
    return Original(
        [replace(sheet, title=delimited.exact_rows(above, separator), headed=headed)],
        Text(separator, (newline and newline[0]) or "\n", marked, "".join(above), written),
    )


def _of_workbook(source: Source, columns: Columns, part: str | None) -> list[Sheet]:
    found = []
    for name, (grid, layout, _) in workbook.grids(source, replace(columns, errors=True)).items():
        headed = list(grid.fill_null("").row(layout.start)) == list(layout.header)
        header = [*layout.header, *[""] * grid.width][: grid.width]
        places = grid.select(tidy(row_places(f"sheet {name}, row"))).to_series()
        grid = grid.select(pl.all().str.replace(_MIDNIGHT, "$1"))
        grid.columns = distinct(header)
        first, title = layout.start + headed, grid.head(layout.start).fill_null("").rows()
        if part in (None, name):
            found.append(Sheet(header, grid[first:], places[first:], title, name, headed))
    return found
