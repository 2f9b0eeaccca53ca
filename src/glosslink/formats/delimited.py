"""Delimited text as people save it: any usual separator, quoted or not, under a title."""

import csv
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from glosslink.errors import GlosslinkError

SEPARATORS = "\t,;|"
HEADER_LINES = 30  # how far down the header may be
MAX_LINE = 1_000_000  # bytes
_CELL_END = "\uffff"  # a noncharacter; Polars splits text far faster than it takes in lists
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class Columns:
    """The columns of a kind of table, each with the names it goes by, best first."""

    names: Mapping[str, Sequence[str]]
    required: Sequence[str]

    def find(self, header: Sequence[str]) -> dict[str, int]:
        plain = [_plain(cell) for cell in header]
        places = {
            column: [
                plain.index(_plain(name)) for name in (column, *names) if _plain(name) in plain
            ]
            for column, names in self.names.items()
        }
        return {column: found[0] for column, found in places.items() if found}

    def select(self, header: Sequence[str], place: str) -> dict[str, int]:
        found, plain = self.find(header), [_plain(cell) for cell in header]
        if missing := [column for column in self.required if column not in found]:
            has = ", ".join(header)[:200]
            raise GlosslinkError(
                f"{place}: no column {' or '.join(map(repr, missing))} among: {has}"
            )
        for index in found.values():
            if plain.count(plain[index]) > 1:
                raise GlosslinkError(f"{place}: two columns are named '{header[index].strip()}'")
        return found


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    cells: list[str]


def find_header(text: str, columns: Columns) -> Header | None:
    """The first line that names the required columns, or else the one that comes nearest."""
    best, score = None, 0
    for line, row in enumerate(_LINE_END.split(text[:100_000])[:HEADER_LINES], 1):
        for separator in SEPARATORS:
            cells = next(csv.reader([row], delimiter=separator, skipinitialspace=True), [])
            found = columns.find(cells)
            if all(column in found for column in columns.required):
                return Header(line, separator, cells)
            if len(found) > score:
                best, score = Header(line, separator, cells), len(found)
    return best


def read_table(text: str, name: str, columns: Columns, header: Header) -> pl.DataFrame:
    """The known columns as text, and each row's `place`."""
    found = columns.select(header.cells, f"{name}, line {header.line}")
    cells, width = pl.col("cells"), len(header.cells)
    rows = read_rows(text, name, header.separator, skip=header.line - 1).slice(1)

    long = rows.filter(cells.list.len() > width).filter(_filled(cells.list.slice(width)))
    if len(long):
        raise GlosslinkError(
            f"{name}, line {long['line'][0]}: {len(long['cells'][0])} fields, but the header has "
            f"{width}; put quotes around text that contains {header.separator!r}"
        )
    short = rows["cells"].list.len() < width
    if len(rows) and short[-1] and not short[:-1].any() and not text.endswith(("\n", "\r")):
        raise GlosslinkError(
            f"{name}, line {rows['line'][-1]}: the file seems cut off, in a row with too few "
            "fields; if it is whole, end that line"
        )
    table = rows.select(
        place=pl.format("line {}", "line"),
        **{column: cells.list.get(index, null_on_oob=True) for column, index in found.items()},
    )
    repeats_header = (pl.col(c).eq_missing(header.cells[found[c]]) for c in found)
    return table.filter(~pl.all_horizontal(repeats_header))


def read_rows(text: str, name: str, separator: str, skip: int = 0) -> pl.DataFrame:
    """The `line` and `cells` of each row that is not blank, after the first `skip` lines."""
    lines = read_lines(text, name).slice(skip)
    rows = lines.select("line", cells=pl.col("text").str.split(separator))
    if lines["text"].str.contains(rf'(?:^|[{separator}]) *"').any():
        try:
            rows = _unquote(lines["text"], name, separator, skip)
        except GlosslinkError:
            # Many programs write TSV with no quoting at all: there, a quote is only text.
            if separator not in "\t|" or lines["text"][0].startswith('"'):
                raise
    return rows.filter(_filled(pl.col("cells")))


def read_lines(text: str, name: str) -> pl.DataFrame:
    """The `line` number and `text` of every line."""
    lines = pl.Series("text", [text]).str.replace_all(r"\r\n?", "\n").str.split("\n").explode()
    if len(huge := (lines.str.len_bytes() > MAX_LINE).arg_true()):
        raise GlosslinkError(f"{name}, line {huge[0] + 1}: a line of over {MAX_LINE:,} bytes")
    return lines.to_frame().with_row_index("line", 1)


def _unquote(lines: pl.Series, name: str, separator: str, skip: int) -> pl.DataFrame:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    reader = csv.reader(lines + "\n", delimiter=separator, skipinitialspace=True, strict=True)
    starts, rows, start = [], [], 1
    try:
        for cells in reader:
            spans_lines = reader.line_num > start
            if spans_lines and separator == "\t" and any("\n" in c and "\t" in c for c in cells):
                raise csv.Error("it takes in other rows")
            starts.append(start + skip)
            rows.append(_CELL_END.join(cells))
            start = reader.line_num + 1
    except csv.Error as error:
        raise GlosslinkError(
            f"{name}, line {start + skip}: a quoted field is not closed properly, "
            f"or the file is cut off ({error})"
        ) from error
    return pl.DataFrame({"line": starts, "cells": pl.Series(rows).str.split(_CELL_END)})


def _filled(cells: pl.Expr) -> pl.Expr:
    return cells.list.join("").str.contains(r"\S")


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
