"""A table in any notation: delimited text, Excel, Parquet or JSON records."""

from functools import lru_cache
from itertools import islice

import polars as pl

from glosslink.errors import GlosslinkError
from glosslink.formats.source import Source
from glosslink.formats.syntax import delimited, json, workbook
from glosslink.formats.syntax.columns import Columns

NOTATIONS = ("csv", "tsv", "jsonl", "xlsx", "parquet")
BATCH = 50_000  # rows


def notation(source: Source, columns: Columns) -> str | None:
    """How the file is written, if it may be a table with some of these columns."""
    if workbook.recognise(source):
        return "xlsx"
    if source.start.startswith(b"PAR1"):
        return "parquet"
    if json.recognise(source):
        return "jsonl" if columns.find(list(json.keys(source))) else None
    if source.head.lstrip().startswith("<") or not (
        header := delimited.find_header(source, columns)
    ):
        return None
    return "tsv" if header.separator == "\t" else "csv"


def read(source: Source, columns: Columns, open_ended: str = "") -> pl.DataFrame:
    """The known columns as text, and each row's `place`."""
    match notation(source, columns):
        case "xlsx":
            return workbook.read(source, columns)
        case "parquet":
            return _parquet(source, columns)
        case "jsonl":
            return _json(source, columns)
    if not (header := delimited.find_header(source, columns)):
        expected = ", ".join(columns.required)
        raise GlosslinkError(f"{source.name}: expected a table with the columns {expected}")
    return delimited.read_table(source, columns, header, open_ended)


def _parquet(source: Source, columns: Columns) -> pl.DataFrame:
    try:
        with source.packed() as file:
            unpacked = source.whole() if source.is_packed() else file
            return columns.of_frame(pl.scan_parquet(unpacked), source.name)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise GlosslinkError(
            f"{source.name}: not a whole Parquet table of text: {cause}"
        ) from error


def _json(source: Source, columns: Columns) -> pl.DataFrame:
    @lru_cache(maxsize=1000)
    def keys(header: tuple[str, ...]) -> list[str | None]:
        found = columns.find(header)
        seen.update(dict.fromkeys(header[:100]))
        return [header[found[column]] if column in found else None for column in columns.names]

    def row(record: json.Record) -> list[str]:
        if not isinstance(record.value, dict):
            raise GlosslinkError(f"{source.name}, {record.place}: expected a JSON object")
        values = map(record.value.get, keys(tuple(record.value)))
        return [record.place, *(json.text(value, "text", "value") for value in values)]

    seen: dict[str, None] = {}
    rows = map(row, json.records(source))
    schema = dict.fromkeys(["place", *columns.names], pl.String)
    parts = [columns.finish(pl.DataFrame(schema=schema))]
    while batch := list(islice(rows, BATCH)):
        parts.append(columns.finish(pl.DataFrame(batch, schema, orient="row")))
    if not columns.fit(list(seen))[0]:
        columns.select(list(seen), source.name)
    return pl.concat(parts).select("place", *columns.find(list(seen)))
