"""Reading Excel workbooks."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from io import BytesIO
from posixpath import join
from typing import NamedTuple
from zipfile import ZipFile

import polars as pl

from glosslink.errors import GlosslinkError
from glosslink.formats.source import Source
from glosslink.formats.syntax import xml
from glosslink.formats.syntax.columns import (
    HEADER_LINES,
    Columns,
    Layout,
    Rows,
    row_places,
    without_headers,
)

MAX_CELLS = 50_000_000  # in the rectangle that a sheet's values span
GAPS = "has_headword"  # a column of the sheet of gaps in an enriched dictionary, which is not read
_ERROR = re.compile(rb'(<(?:\w+:)?c [^>]*?\bt=)"e"')
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]+(\d{1,7})"')
_WIDE = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{2,})\d+"[^>]*(?<!/)>')
_LONG = re.compile(rb'<(?:\w+:)?c [^>]*?\br="[A-Z]+(\d{5,})"[^>]*(?<!/)>')


class Grid(NamedTuple):
    cells: pl.DataFrame  # all of them, as text, from the sheet's first row
    layout: Layout
    positions: list[int]  # each column's index in the sheet


def recognise(source: Source) -> bool:
    return source.start.startswith(b"PK\x03\x04")


def grids(source: Source, columns: Columns) -> dict[str, Grid]:
    """The sheets that have the known columns, by name."""
    import fastexcel

    data = source.read_bytes()
    archive = Source(source.name, partial(BytesIO, data))
    _check_size(archive)
    if columns.errors:
        data = _with_errors_as_text(archive) or data
    try:
        book = fastexcel.read_excel(data)
        loaded = {
            name: book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            for name in book.sheet_names
        }
        sheets = {name: sheet.to_polars() for name, sheet in loaded.items()}
    except fastexcel.FastExcelError as error:
        cause = str(error).partition("\n")[0]
        raise GlosslinkError(f"{source.name}: not a complete Excel workbook: {cause}") from error
    tops = {name: sheet.head(HEADER_LINES).fill_null("").rows() for name, sheet in sheets.items()}
    if not (tops := {name: rows for name, rows in tops.items() if rows}):
        raise GlosslinkError(f"{source.name}: the workbook is empty")
    positions = {name: [c.absolute_index for c in loaded[name].selected_columns] for name in tops}
    layouts = _layouts(tops, positions, columns)
    for name in sorted(tops.keys() - layouts.keys()):
        columns.report_unread(f"sheet {name}")
    return {name: Grid(sheets[name], layouts[name], positions[name]) for name in layouts}


def read(source: Source, columns: Columns) -> pl.DataFrame:
    """The known columns of each `sheet` that has them, as text, and each row's `place`."""
    archive = Source(source.name, partial(BytesIO, source.read_bytes()))
    tables, sheets, merges = [], grids(archive, columns), _merges(archive)
    for name, (cells, (start, header, assumed), positions) in sheets.items():
        columns.report(assumed)
        found = columns.select(header, f"{source.name}, sheet {name}")
        table = cells.select(
            **{column: pl.nth(index) for column, index in found.items()},
            place=row_places(f"sheet {name}, row"),
            sheet=pl.lit(name),
        )
        filled = pl.any_horizontal(pl.col(column).str.contains(r"\S") for column in found)
        table = table.with_row_index("row").slice(start).filter(filled)
        numbers = {c: positions[i] for c, i in found.items()}
        if spans := {c: merges[name, n] for c, n in numbers.items() if (name, n) in merges}:
            table = _fill_merged(table, spans, columns)
        tables.append(columns.finish(without_headers(table.drop("row"), header, found)))
    return pl.concat(tables, how="diagonal")


def _layouts(
    tops: Mapping[str, Rows], positions: Mapping[str, list[int]], columns: Columns
) -> dict[str, Layout]:
    """Choose the sheets to read: those with a header, else those that can be read without one, else
    the closest match. `tops` has each sheet's first rows, and `positions` the index in the sheet of
    each of their columns."""
    starts = {name: columns.header(rows) or 0 for name, rows in tops.items()}
    headed = {name: Layout(start, tops[name][start]) for name, start in starts.items()}
    fits = {name: columns.fit(layout.header) for name, layout in headed.items()}
    if found := {name: headed[name] for name in fits if fits[name][0]}:
        return {name: one for name, one in found.items() if GAPS not in one.header} or found
    for name, rows in tops.items():
        # The library leaves out empty columns at the left, which people count.
        numbers = {c: [n - positions[name][0] for n in ns] for c, ns in columns.numbers.items()}
        layout = replace(columns, numbers=numbers).headless(rows, f"sheet {name}, row")
        named = starts[name] == 0 and fits[name][1] and not numbers
        if layout and columns.has_required(layout.header) and not named:
            found[name] = layout
    nearest = max(fits, key=fits.__getitem__)
    return found or {nearest: headed[nearest]}


def sheet_paths(archive: Source) -> dict[str, str]:
    """For each sheet's name, its member of the archive."""
    members = archive.members()
    links = xml.elements(members["xl/_rels/workbook.xml.rels"], "Relationship")
    paths = {link.get("Id"): join("/xl", link.get("Target", ""))[1:] for link in links}
    found = {}
    for sheet in xml.elements(members["xl/workbook.xml"], "sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        found[sheet.get("name", "")] = paths.get(link, "")
    return found


def _merges(archive: Source) -> dict[tuple[str, int], list[range]]:
    """The ranges of rows that are merged into one cell, by sheet and column, all counted from 0.
    They are read from the XML, since fastexcel does not give them."""
    members = archive.members()
    found: dict[tuple[str, int], list[range]] = {}
    for name, path in sheet_paths(archive).items():
        member = members.get(path)
        for letters, top, bottom in _MERGED.findall(member.read_bytes() if member else b""):
            if int(bottom) > int(top):
                place = name, column_number(letters) - 1
                found.setdefault(place, []).append(range(int(top) - 1, int(bottom)))
    return found


def _fill_merged(
    table: pl.DataFrame, spans: dict[str, list[range]], columns: Columns
) -> pl.DataFrame:
    """Copy a merged cell's text to each of its rows. Drop a row whose required cells are all only
    continued from the row above."""
    own = pl.any_horizontal(pl.col(column).is_not_null() for column in columns.required)
    texts, inherited = {}, pl.lit(False)
    for column, merged in spans.items():
        ends = pl.DataFrame(
            sorted((span.start, span.stop) for span in merged),
            {"top": pl.UInt32, "stop": pl.UInt32},
            orient="row",
        ).join(table.select(top="row", text=column), "top", maintain_order="left")
        above = table.select("row").join_asof(ends, left_on="row", right_on="top")
        text = above.select(pl.when(pl.col("row") < pl.col("stop")).then("text")).to_series()
        texts[column] = pl.coalesce(column, pl.lit(text))
        inherited |= pl.lit(text).is_not_null() & (column in columns.required)
    # An id names one sense, and so stays with the first row.
    texts.pop("id", None)
    complete = pl.all_horizontal(pl.col(column).is_not_null() for column in columns.required)
    unmerged = {
        name: pl.when(complete).then(pl.col(column).fill_null(""))
        for column, name in columns.filed.items()
        if column in texts
    }
    kept = own | ~inherited
    return table.with_columns(**texts, **unmerged, row=kept).filter("row")


def _with_errors_as_text(archive: Source) -> bytes | None:
    """A copy of the workbook in which errors such as #REF! are text, or None if it has none.
    fastexcel would read them as empty."""
    parts = {name: member.read_bytes() for name, member in archive.members().items()}
    if not any(b't="e"' in part for part in parts.values()):
        return None
    with ZipFile(copy := BytesIO(), "w") as book:
        for name, part in parts.items():
            book.writestr(name, _ERROR.sub(rb'\1"str"', part))
    return copy.getvalue()


def _check_size(source: Source) -> None:
    """Refuse a workbook that would exhaust memory. fastexcel unpacks without a limit, and allocates
    every cell out to the farthest one that is used."""
    members = source.members()
    if "xl/workbook.xml" not in members:
        raise GlosslinkError(f"{source.name}: unknown format: an archive inside an archive")
    for member in members.values():
        width, height = 26, 10_000
        for chunk in member.chunks():
            width = max([width, *map(column_number, set(_WIDE.findall(chunk)))])
            height = max([height, *map(int, _LONG.findall(chunk[-100_000:]))])
        if width * height > MAX_CELLS:
            raise GlosslinkError(f"{member.name}: its values span over {MAX_CELLS:,} cells")


def column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
