"""Writing a dictionary's own table with columns added. Only those are escaped for spreadsheets."""

import logging
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import polars as pl

from glosslink.formats.dictionaries.verbatim import Original, Sheet
from glosslink.formats.links import tables
from glosslink.formats.links.terms import Provenance
from glosslink.formats.syntax.appending import Block, Workbook
from glosslink.formats.syntax.columns import as_text

log = logging.getLogger(__name__)

Added = Sequence[pl.DataFrame]  # for each source, a row for each row of all the sheets


def joined(original: Original, added: Added) -> pl.DataFrame:
    own = pl.concat([sheet.cells for sheet in original.sheets], how="diagonal")
    return own.hstack([column for block in added for column in block])


def write(
    original: Original,
    added: Added,
    gaps: pl.DataFrame,
    path: Path,
    format: str,
    provenance: Provenance,
) -> None:
    if format == "xlsx":
        if original.workbook:
            book = _own_workbook(original, added)
        else:
            book = _new_workbook(_one_sheet(original), added, provenance)
        book.add_sheet("gaps", gaps)
        book.save(path)
    elif format in ("csv", "tsv"):
        path.write_bytes(delimited(original, added, format).encode())
    else:
        tables.write(joined(original, added), path, format, provenance)


def delimited(original: Original, added: Added, format: str) -> str:
    """A file's own lines come back as they are, if the format allows their separator."""
    sheet, text = _one_sheet(original), original.text
    same = text if text and (text.separator == "\t") == (format == "tsv") else None
    separator = same.separator if same else {"csv": ",", "tsv": "\t"}[format]
    newline = text.newline if text else "\n"

    def lines(header: Sequence[str], cells: pl.DataFrame) -> pl.Series:
        top = pl.DataFrame([header], dict.fromkeys(cells.columns, pl.String), orient="row")
        rows = pl.concat([top, _texts(cells)])
        return rows.select(_line(rows.columns, separator)).to_series()

    cells = sheet.cells.select(tables.as_text(pl.all())) if original.made else sheet.cells
    own = lines(sheet.header, cells)
    if same:
        title, own = same.title, same.rows.fill_null(own)
    else:
        title = "".join(
            lines(row or [""], pl.DataFrame(schema=[*map(str, range(len(row) or 1))]))[0] + newline
            for row in sheet.title
        )
    more = pl.DataFrame([column for block in added for column in block])
    names = pl.select(tables.as_text(pl.lit(pl.Series(more.columns)))).to_series()
    more = more.with_columns(tables.as_text(pl.col(pl.String)))
    body = (own + separator + lines(names.to_list(), more) + newline).str.join("").item()
    return "\ufeff" * bool(text and text.marked) + title + body


def _line(columns: Sequence[str], separator: str) -> pl.Expr:
    cells = (pl.nth(index).fill_null("") for index in range(len(columns)))
    return pl.concat_str(
        (
            pl.when(cell.str.contains(f'["\r\n{separator}]'))
            .then('"' + cell.str.replace_all('"', '""') + '"')
            .otherwise(cell)
            for cell in cells
        ),
        separator=separator,
    )


def _texts(cells: pl.DataFrame, numbers: bool = False) -> pl.DataFrame:
    """Every column as text, or only those that are not `numbers` or truth values."""
    return cells.select(
        pl.nth(index)
        if numbers and (kind.is_numeric() or kind == pl.Boolean)
        else as_text(pl.nth(index), kind).alias(name)
        for index, (name, kind) in enumerate(cells.schema.items())
    )


def _one_sheet(original: Original) -> Sheet:
    if len(original.sheets) == 1:
        return original.sheets[0]
    cells = joined(original, [])
    return Sheet(cells.columns, cells, pl.concat(sheet.places for sheet in original.sheets))


def _blocks(added: Added) -> list[Block]:
    return [Block(block.columns, block, colour) for colour, block in enumerate(added)]


def _new_workbook(sheet: Sheet, added: Added, provenance: Provenance) -> Workbook:
    book = Workbook.with_title("senses", sheet.title, str(provenance))
    own = Block(sheet.header, _texts(sheet.cells, numbers=True))
    book.add_columns("senses", [own, *_blocks(added)], 0, len(sheet.title) + 1)
    return book


def _own_workbook(original: Original, added: Added) -> Workbook:
    book = Workbook(original.workbook)
    ends = pl.Series([0, *(len(sheet.cells) for sheet in original.sheets)]).cum_sum()
    for sheet, (start, end) in zip(original.sheets, pairwise(ends), strict=True):
        column = max(book.free_column(sheet.name), sheet.cells.width)
        blocks = _blocks([block[start:end] for block in added])
        book.add_columns(sheet.name, blocks, column, len(sheet.title) + sheet.headed, sheet.headed)
        if not sheet.headed:
            names = ", ".join(name for block in added for name in block.columns)
            log.warning("The sheet %s has no header. Its new columns are %s", sheet.name, names)
    return book
