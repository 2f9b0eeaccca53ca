"""Delimited text as people save it: any usual separator, quoted or not, under a title."""

import importlib.util
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import IO, Any

import polars as pl

from glosslink.data.lexicon import Problem
from glosslink.errors import GlosslinkError
from glosslink.formats.source import MAX_LINE, Source
from glosslink.formats.syntax.columns import HEADER_LINES, Columns, without_headers

SEPARATORS = "\t,;|"
BLOCK = 4_000_000  # characters that are parsed at a time, which bounds the memory
MAX_REGULAR = 100  # columns; with more, the pattern of `_is_regular` grows too large
# A noncharacter to join cells with: Polars splits text far faster than it takes in lists.
_CELL_END = "\uffff"


def _own_csv_module() -> Any:
    """Load a separate instance of the C module behind `csv`, which takes fields up to `MAX_LINE`.

    The limit belongs to the module, so setting it on `csv` would change it for the whole program.
    """
    spec = importlib.util.find_spec("_csv")
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(MAX_LINE)
    return module


_csv = _own_csv_module()


class _QuoteError(GlosslinkError):
    pass


@dataclass(frozen=True)
class Header:
    line: int  # or the last one above the data, if the table has no header
    separator: str
    cells: list[str]
    assumed: Sequence[Problem] = ()


def first_rows(source: Source, separator: str, skip: int = 0) -> list[list[str]]:
    lines = source.head.split("\n", skip + HEADER_LINES)[skip : skip + HEADER_LINES]
    return [
        next(_csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
        for line in lines
    ]


def exact_rows(lines: Iterable[str], separator: str) -> list[list[str]]:
    """The cells of some lines, with all their spaces and line ends."""
    return list(_csv.reader(lines, delimiter=separator))


def find_header(source: Source, columns: Columns, skip: int = 0) -> Header | None:
    """The first line that names the required columns, or else the one that comes nearest."""
    headers = []
    for separator in SEPARATORS:
        rows = first_rows(source, separator, skip)
        if (index := columns.header(rows)) is not None:
            headers.append(Header(skip + index + 1, separator, rows[index]))
    return max(headers, key=lambda header: columns.fit(header.cells), default=None)


def any_header(source: Source, columns: Columns) -> Header | None:
    """The table's own header, or a made-up one if it has none and its columns can be told."""
    own = find_header(source, columns)
    if own and (columns.has_required(own.cells) or (own.line == 1 and not columns.numbers)):
        return own
    tops = {separator: _first_records(source, separator) for separator in SEPARATORS}
    for separator in sorted(tops, key=lambda sign: sum(len(row) < 2 for row in tops[sign])):
        if layout := columns.headless(tops[separator], "line"):
            return Header(layout.start, separator, list(layout.header), layout.assumed)
    return own


def _first_records(source: Source, separator: str) -> list[list[str]]:
    """As `first_rows`, but a code fence or the continuation of a quoted field has no cells."""
    rows, inside = first_rows(source, separator), False
    for index, line in enumerate(source.head.split("\n", len(rows))[: len(rows)]):
        if inside or line.startswith("```"):
            rows[index] = []
        if line.count('"') % 2:
            inside = not inside and separator in ",;" and f'{separator}"' in line
    return rows


def read_table(
    source: Source, columns: Columns, header: Header, open_ended: str = ""
) -> pl.DataFrame:
    """Read the known columns as text, with each row's `place`.

    If the column named `open_ended` is the last, a row's surplus fields are added to it, and the
    row is marked `rejoined`. Otherwise surplus fields are an error.
    """
    found = columns.select(header.cells, f"{source.name}, line {max(header.line, 1)}")
    columns.report(header.assumed)
    cells, width = pl.col("cells"), len(header.cells)
    surplus = (cells.list.len() > width) & cells.list.slice(width).list.join("").str.contains(r"\S")
    fields = {column: cells.list.get(index, null_on_oob=True) for column, index in found.items()}
    values = dict(fields)
    if rejoins := found.get(open_ended) == width - 1:
        rest = cells.list.slice(width - 1).list.join(f"{header.separator.strip()} ")
        values[open_ended] = pl.when(surplus).then(rest).otherwise(values[open_ended])

    def pick(rows: pl.DataFrame) -> pl.DataFrame:
        exact = (rows["cells"].list.len() == width).all()  # most blocks have no ragged row
        # Adding "" copies the text, so that the block with its unused columns can be freed.
        copies = {column: value + "" for column, value in (fields if exact else values).items()}
        table = rows.select(
            "line", fields=cells.list.len(), rejoined=pl.lit(False) if exact else surplus, **copies
        )
        odd[table["line"].max()] = table.filter(pl.col("fields") != width)[
            "line", "fields", "rejoined"
        ]
        table = without_headers(table, header.cells, found)
        return columns.finish(
            table.with_columns(place=pl.format("line {}", "line")).drop("line", "fields")
        )

    odd: dict[Any, pl.DataFrame] = {}  # each block's rows of another width, by its last line
    table = read_rows(source, header.separator, header.line, pick, width=width)
    ragged = pl.concat(odd.values())
    if not rejoins and len(long := ragged.filter("rejoined")):
        raise GlosslinkError(
            f"{source.name}, line {long['line'][0]}: {long['fields'][0]} fields, but the header "
            f"has {width}; put quotes around text that contains {header.separator!r}"
        )
    short = ragged.filter(pl.col("fields") < width)["line"]
    if len(short) == 1 and short[0] == max(filter(None, odd)) and not _ends_its_line(source):
        raise GlosslinkError(
            f"{source.name}, line {short[0]}: the file seems cut off, in a row with too few "
            "fields; if it is whole, end that line"
        )
    return table


def read_rows(
    source: Source,
    separator: str,
    skip: int = 0,
    pick: Callable[[pl.DataFrame], pl.DataFrame] = pl.DataFrame.clone,
    quoted: bool = True,
    width: int = 0,
) -> pl.DataFrame:
    """Read the rows that are not blank, after the first `skip` lines, as `line` and `cells`. Each
    block of rows goes through `pick`. `width` is the number of columns in the header, if there is
    one."""
    try:
        with source.text() as stream:
            blocks = _blocks(stream, source.name, separator, skip, quoted, width)
            return pl.concat(pick(_without_blanks(rows)) for rows in blocks)
    except _QuoteError:
        # Many programs write TSV with no quoting at all: there, a quote is only text.
        first = source.head.split("\n", skip + 1)[max(skip - 1, 0)]
        if separator not in "\t|" or first.startswith('"'):
            raise
    return read_rows(source, separator, skip, pick, quoted=False)


def _blocks(
    stream: IO[str], name: str, separator: str, skip: int, quoted: bool, width: int
) -> Iterator[pl.DataFrame]:
    """Parse the text block by block, each in the quickest way that is right for it: by splitting if
    it has no quotes, with Polars if it is strict CSV, and otherwise with Python's `csv`."""
    for _ in range(skip):
        stream.readline()
    start, block = skip + 1, "\n"
    while block:
        block = stream.read(BLOCK) + stream.readline(MAX_LINE + 1)
        lines = pl.Series([block.removesuffix("\n")]).str.split("\n").explode()
        if len(huge := (lines.str.len_bytes() > MAX_LINE).arg_true()):
            raise GlosslinkError(
                f"{name}, line {start + huge[0]}: a line of over {MAX_LINE:,} bytes"
            )
        taken = len(lines)
        if not (quoted and lines.str.contains(rf'(?:^|[{separator}]) *"').any()):
            rows = lines.str.split(separator).to_frame("cells").with_row_index("line", start)
        elif _is_regular(lines, separator, width):
            rows = _parse(block, separator, width).with_row_index("line", start)
        else:
            rest = chain(lines + "\n", stream)
            rows, taken = _unquote(rest, taken, name, separator, start, width)
        yield rows
        start += taken


def _is_regular(lines: pl.Series, separator: str, width: int) -> bool:
    """Whether each line is one complete row of strict CSV. Polars can read nothing else, and its
    errors give no line number."""
    field = f'(?:"(?:[^"]|"")*"|[^"{separator}]*)'
    row = f"^{field}(?:[{separator}]{field}){{{width - 1}}}$"
    return 1 < width <= MAX_REGULAR and lines.str.contains(row).all()


def _parse(block: str, separator: str, width: int) -> pl.DataFrame:
    header = separator.join(map(str, range(width)))
    table = pl.read_csv(f"{header}\n{block}".encode(), separator=separator, infer_schema=False)
    return table.select(cells=pl.concat_list(pl.all().fill_null("")))


def _unquote(
    lines: Iterable[str], count: int, name: str, separator: str, first: int, width: int
) -> tuple[pl.DataFrame, int]:
    """Return the rows that start in the first `count` lines, and how many lines they take."""
    reader = _csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    starts, rows, taken = [], [], 0
    try:
        while taken < count:
            cells = next(reader)
            if reader.line_num > taken + 1 and _takes_in_rows(cells, separator, width):
                raise _csv.Error(f"it takes in the rows down to line {first + reader.line_num - 1}")
            starts.append(first + taken)
            rows.append(_CELL_END.join(cells))
            taken = reader.line_num
    except _csv.Error as error:
        raise _QuoteError(
            f"{name}, line {first + taken}: a quoted field is not closed properly, "
            f"or the file is cut off ({error})"
        ) from error
    split = pl.Series(rows).str.split(_CELL_END)
    return pl.DataFrame({"line": pl.Series(starts, dtype=pl.UInt32), "cells": split}), taken


def _takes_in_rows(cells: list[str], separator: str, width: int) -> bool:
    """Whether a row that spans lines is really several rows, joined by two stray quotes. It is if
    each line has a full row's separators, and does not start like prose, with a space after a
    comma. Tabs are rare in prose, so there it is enough that the first and last line could be rows.
    """
    lines = [line for line in separator.join(cells).split("\n") if line.strip()]
    if separator == "\t":
        ends = lines[:1] + lines[-1:]
        could = len(cells) != width or all(0 < line.count("\t") < width for line in ends)
        return could and any("\n" in cell and "\t" in cell for cell in cells)
    start = re.compile(rf"[^{separator}]*[{separator}](?!\s|\d{{3}}\b|$)")
    rows = [line.split(separator) for line in lines]
    full = all(len(row) >= width and sum(map(str.isalnum, "".join(row))) > width for row in rows)
    return width > 1 and len(lines) > 1 and full and all(map(start.match, lines[1:]))


def _ends_its_line(source: Source) -> bool:
    with source.text() as stream:
        return all(line.endswith("\n") for line in stream)


def _without_blanks(rows: pl.DataFrame) -> pl.DataFrame:
    """Drop blank rows, and the code fence that ends a table copied from Markdown."""
    if rows["cells"].list.first().str.contains(r"[^\s`]").all(ignore_nulls=False):
        return rows
    return rows.filter(~pl.col("cells").list.join("").str.contains(r"^\s*(?:`{3,}\s*)?$"))
