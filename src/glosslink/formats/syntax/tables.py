"""A table in any notation: delimited text, Excel, Parquet or JSON records."""

from functools import lru_cache
from io import BytesIO
from itertools import islice
from json import dumps
from pathlib import Path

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


def write_parquet(table: pl.DataFrame, path: Path, metadata: dict[str, str]) -> None:
    """Through memory, as Polars would not report a full disk as an `OSError`."""
    table.write_parquet(data := BytesIO(), metadata=metadata)
    path.write_bytes(data.getbuffer())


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
        if columns.others:
            values = list(record.value.values())
            cells = {name: _cell(values[i]) for name, i in rest(tuple(record.value)).items()}
            others.append(cells | {"place": record.place})
        found = map(record.value.get, keys(tuple(record.value)))
        return [record.place, *(json.text(value, "text", "value") for value in found)]

    seen: dict[str, None] = {}
    rest = lru_cache(maxsize=1000)(columns.rest)
    others: list[dict[str, str | None]] = []
    rows = map(row, json.records(source))
    schema = dict.fromkeys(["place", *columns.names], pl.String)
    parts = [columns.finish(pl.DataFrame(schema=schema))]
    while batch := list(islice(rows, BATCH)):
        parts.append(columns.finish(pl.DataFrame(batch, schema, orient="row")))
    if not columns.fit(list(seen))[0]:
        columns.select(list(seen), source.name)
    table = pl.concat(parts).select("place", *columns.find(list(seen)))
    if not others:
        return table
    return table.with_columns(pl.DataFrame(others, infer_schema_length=None).cast(pl.String))


def _cell(value: object) -> str | None:
    return (
        value
        if value is None or isinstance(value, str)
        else dumps(value, ensure_ascii=False, default=float)
    )
