"""Writing Excel workbooks.

XlsxWriter makes the workbook and its headers. The rows are then spliced in as XML that Polars
builds, which takes a seventh of the time that XlsxWriter needs to write them cell by cell.
"""

import logging
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl

from glosslink.formats.syntax import xml

log = logging.getLogger(__name__)

SHEET_ROWS = 1_048_575  # the most that Excel allows under a header
CELL_CHARACTERS = 32_767  # the most that Excel allows, counted in UTF-16
HUGE = 1 << 28  # bytes of a table whose XML may be too long for a plain zip archive
_NO_XML = [*range(9), *range(11, 32), 0xFFFE, 0xFFFF]
_ESCAPES = xml.ESCAPES | {chr(c): f"_x{c:04X}_" for c in _NO_XML}


def write(tables: Mapping[str, pl.DataFrame], path: Path, comments: str) -> None:
    """Write a sheet for each table, or several if it is too long for one. Text is stored as text,
    so that it never becomes a formula or a hyperlink."""
    sheets = {
        (name, number): part
        for name, table in tables.items()
        for number, part in enumerate(list(fitted(table).iter_slices(SHEET_ROWS)) or [table], 1)
    }
    filled = {f"xl/worksheets/sheet{n}.xml": part for n, part in enumerate(sheets.values(), 1)}
    with (
        ZipFile(_headed(sheets, comments)) as empty,
        ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as book,
    ):
        for name in empty.namelist():
            table = filled.get(name, pl.DataFrame())
            with book.open(name, "w", force_zip64=table.estimated_size() > HUGE) as member:
                start, mark, end = empty.read(name).partition(b"</sheetData>")
                member.write(start)
                _fill(member, table)
                member.write(mark + end)


def fitted(table: pl.DataFrame) -> pl.DataFrame:
    """Cut the texts that are too long for a cell, with a warning."""
    for text in table.select(pl.col(pl.String)):
        rows = (text.str.len_bytes() > CELL_CHARACTERS).arg_true()
        units = {row: text[row].encode("utf-16-le") for row in rows}
        if long := [row for row in units if len(units[row]) > 2 * CELL_CHARACTERS]:
            log.warning(
                "%s is cut short in %d row(s), first in row %d: a cell holds %s characters",
                *(text.name, len(long), long[0] + 2, f"{CELL_CHARACTERS:,}"),
            )
            cut = [units[row][: 2 * CELL_CHARACTERS].decode("utf-16-le", "ignore") for row in long]
            table = table.with_columns(text.scatter(long, cut))
    return table


def _headed(sheets: Mapping[tuple[str, int], pl.DataFrame], comments: str) -> BytesIO:
    """The workbook with only the header of each sheet."""
    from xlsxwriter import Workbook

    with Workbook(data := BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"comments": comments})
        bold = book.add_format({"bold": True})
        for (name, number), table in sheets.items():
            sheet = book.add_worksheet(f"{name} {number}" if name and number > 1 else name)
            for index, column in enumerate(table.columns):
                sheet.set_column(index, index, width(column))
                sheet.write_string(0, index, column, bold)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(table), table.width - 1)
            sheet.dim_rowmax = len(table)  # some readers stop at the stated dimension
    return data


def width(column: str) -> int:
    return 60 if column.endswith(("definition", "example")) else 18


def cells(table: pl.DataFrame, row: int, column: int = 0, style: int = 0) -> pl.Series:
    """The XML of each row's cells, from this row's number and this column's index."""
    from xlsxwriter.utility import xl_col_to_name

    number = pl.lit((pl.int_range(len(table), eager=True) + row).cast(pl.String))
    format = f' s="{style}"' if style else ""
    found = (
        pl.format(f'<c r="{xl_col_to_name(index)}{{}}"{format}{{}}</c>', number, _value(values))
        for index, values in enumerate(table, column)
    )
    return pl.select(pl.concat_str(found, ignore_nulls=True)).to_series()


def _fill(sheet: IO[bytes], table: pl.DataFrame) -> None:
    for start in range(0, len(table), 20_000):
        rows = cells(table.slice(start, 20_000), start + 2).to_frame("cells")
        line = pl.format('<row r="{}">{}</row>', pl.row_index() + start + 2, "cells")
        rows.select(line).write_csv(sheet, include_header=False, quote_style="never")


def _value(column: pl.Series) -> pl.Expr:
    """The XML of each cell, from its type attribute up to its end tag; null for an empty cell."""
    value = pl.lit(column)
    if column.dtype == pl.Boolean:
        return pl.format(' t="b"><v>{}</v>', value.cast(pl.UInt8))
    if column.dtype.is_numeric():
        return pl.format("><v>{}</v>", pl.when(value.cast(float).is_finite()).then(value))
    text = value.cast(pl.String).replace("", None).str.replace_all("_x[0-9a-fA-F]{4}_", "_x005F$0")
    inline = ' t="inlineStr"><is><t xml:space="preserve">{}</t></is>'
    return pl.format(inline, text.str.replace_many(_ESCAPES))
