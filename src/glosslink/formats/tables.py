"""Dictionaries as tables: one sense a row."""

from typing import Any

import polars as pl

from glosslink.errors import GlosslinkError
from glosslink.formats.delimited import Columns, find_header, read_table
from glosslink.lexicon import Lexicon

COLUMNS = Columns(
    {
        "id": ["sense id"],
        "headword": ["lemma", "term", "word", "lexeme", "entry"],
        "pos": ["part of speech", "word class"],
        "definition": ["gloss", "meaning", "explanation", "description", "def", "definitions"],
        "example": ["examples"],
        "language": ["lang"],
    },
    required=("headword", "definition"),
)


def read(text: str, name: str) -> Lexicon:
    header = find_header(text, COLUMNS)
    if header is None or text.lstrip().startswith(("{", "[{", "[\n", "<")):
        raise GlosslinkError(
            f"{name}: unknown format: expected OntoLex RDF, or a table whose header names "
            "the columns 'headword' and 'definition'"
        )
    format = "tsv" if header.separator == "\t" else "csv"
    return Lexicon.of(name, format, read_table(text, name, COLUMNS, header))


def from_frame(frame: Any, name: str) -> Lexicon:
    """A dictionary from anything that Polars takes as a data frame."""
    try:
        if type(frame).__module__.partition(".")[0] == "pandas":  # Polars would want PyArrow
            frame = frame.convert_dtypes().astype("string").rename(columns=str).to_dict("list")
        frame = pl.DataFrame(frame)
        found = COLUMNS.select(frame.columns, name)
        records = frame.select(
            **{column: _text(frame[:, index]) for column, index in found.items()}
        )
    except (TypeError, ValueError, ImportError, pl.exceptions.PolarsError) as error:
        raise GlosslinkError(f"{name}: cannot be read as a table of text: {error}") from error
    places = pl.format("row {}", pl.int_range(pl.len()))
    return Lexicon.of(name, "data frame", records.with_columns(place=places))


def _text(column: pl.Series) -> pl.Series:
    if column.dtype == pl.List:
        return column.cast(pl.List(pl.String)).list.join("; ")
    return (column.fill_nan(None) if column.dtype.is_float() else column).cast(pl.String)
