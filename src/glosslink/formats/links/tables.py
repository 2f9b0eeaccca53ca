"""Links as tables: CSV, TSV, JSON Lines, XLSX and Parquet."""

import re
from dataclasses import replace
from pathlib import Path

import polars as pl

from glosslink.formats.frames import Table
from glosslink.formats.links import terms
from glosslink.formats.links.terms import Provenance
from glosslink.formats.source import Source
from glosslink.formats.syntax import sheets, tables
from glosslink.formats.syntax.columns import OTHER, Columns

FORMATS = tables.NOTATIONS
COLUMNS = Columns(
    {
        "left_id": ["left id", "source id", "id 1"],
        "right_id": ["right id", "target id", "id 2"],
        "relation": ["relation", "label", "relationship"],
        "confidence": ["confidence", "score"],
        **{
            name: [name]
            for name in (
                *("relation_confidence", "headword", "pos", "left_definition", "right_definition"),
                *("status", "bulk", "reviewer", "judge", "comment", "mapping_justification"),
                *("right_headword", *terms.CURIES),
            )
        },
    },
    required=("left_id", "right_id", "relation"),
    errors=True,
)
SIGN = Columns({name: COLUMNS.names[name] for name in ("left_id", "right_id")}, required=())
# A spreadsheet takes such a cell for a formula, unless an apostrophe comes first.
_FORMULA = r"'*[=+\-@]"


def recognise(source: Source) -> str | None:
    """The notation, if the file may be a table of links, as any workbook or Parquet may."""
    return tables.notation(source, SIGN)


def read(source: Source, format: str, others: bool) -> pl.DataFrame:
    table = tables.read(source, replace(COLUMNS, others=others)).drop(
        "sheet", "rejoined", strict=False
    )
    if format in ("csv", "tsv"):
        table = table.with_columns(unescaped(pl.all()))
        table = table.rename(lambda name: re.sub(f"^{OTHER}'({_FORMULA})", rf"{OTHER}\1", name))
    return _with_relations(table)


def of_frame(table: Table, others: bool) -> pl.DataFrame:
    return _with_relations(replace(COLUMNS, others=others).of_frame(table.frame, table.name))


def _with_relations(table: pl.DataFrame) -> pl.DataFrame:
    given = pl.col("relation").str.strip_chars()
    return table.with_columns(relation=terms.relation(given).fill_null(given.str.to_lowercase()))


def write(table: pl.DataFrame, path: Path, format: str, provenance: Provenance) -> None:
    if format == "xlsx":
        sheets.write({"": table}, path, str(provenance))
    elif format == "parquet":
        tables.write_parquet(table, path, {"provenance": str(provenance)})
    elif format == "jsonl":
        table.write_ndjson(path)
    else:
        path.write_bytes(delimited(table, "," if format == "csv" else "\t").encode())


def delimited(table: pl.DataFrame, separator: str = "\t") -> str:
    table = table.rename(lambda name: re.sub(f"^({_FORMULA})", r"'\1", name))
    return table.with_columns(as_text(pl.col(pl.String))).write_csv(separator=separator)


def unescaped(cell: pl.Expr) -> pl.Expr:
    """Undo `as_text`."""
    return cell.str.replace(f"^'({_FORMULA})", "$1")


def as_text(cell: pl.Expr) -> pl.Expr:
    """Put an apostrophe before what a spreadsheet would run as a formula. Make "" null."""
    return cell.str.replace(f"^({_FORMULA})", "'$1").replace("", None)
