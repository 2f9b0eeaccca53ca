"""A table in any notation: delimited text, Markdown, Excel, Parquet, JSON or YAML."""

import re
from io import BytesIO
from pathlib import Path

import polars as pl

from glosslink.errors import GlosslinkError
from glosslink.formats.source import Source
from glosslink.formats.syntax import delimited, json, markdown, objects, workbook
from glosslink.formats.syntax.columns import Columns

NOTATIONS = ("csv", "tsv", "jsonl", "xlsx", "parquet")  # those that are written too
_KEY = r"""["']?\w[^:,\t\n]{0,40}["']?:(?=\s)"""
# A list of objects, perhaps after some keys of the document that holds it.
_YAML = re.compile(
    rf"(?:\s|[#%][^\n]*|---|-(?: null| ~)?(?= *\n\s*+-)|{_KEY}[^\n]*)*+-\s++(?:{{\s*+)?{_KEY}"
)
_YAML_KEYS = re.compile(r"""(\w[\w -]{0,40})["']?:""")
_YAML_NAME = re.compile(r"(?i)\.ya?ml(?:\.gz|\.bz2|\.xz)?$")


def notation(source: Source, columns: Columns) -> str | None:
    """How the file is written, if it may be a table with some of these columns."""
    if workbook.recognise(source):
        return "xlsx"
    if source.start.startswith(b"PAR1"):
        return "parquet"
    if json.recognise(source):
        return "jsonl" if columns.find(list(json.keys(source))) else None
    header = delimited.find_header(source, columns)
    # Under a plain header, it is only a row that looks like a list or a Markdown table.
    if not (header and all(columns.fit(header.cells))) or markdown.is_ruled(source, header.line):
        if _is_yaml(source):
            return "yaml" if columns.find(_YAML_KEYS.findall(source.head, 0, 100_000)) else None
        if markdown.recognise(source):
            known = columns.required or any(map(columns.find, markdown.headers(source)))
            return "markdown" if known else None
    if source.head.lstrip().startswith("<"):
        return None
    if header := delimited.any_header(source, columns):
        return "tsv" if header.separator == "\t" else "csv"
    return None


def read(source: Source, columns: Columns, open_ended: str = "") -> pl.DataFrame:
    """The known columns as text, and each row's `place`."""
    match notation(source, columns):
        case "xlsx":
            return workbook.read(source, columns)
        case "parquet":
            return _parquet(source, columns)
        case "jsonl":
            items = ((record.place, record.value) for record in json.records(source))
            return objects.read(items, source.name, columns)
        case "yaml":
            from glosslink.formats.syntax import yaml  # slow to import

            return objects.read(yaml.records(source), source.name, columns)
        case "markdown":
            return markdown.read(source, columns, open_ended)
    if header := delimited.any_header(source, columns):
        return delimited.read_table(source, columns, header, open_ended)
    expected = ", ".join(columns.required)
    raise GlosslinkError(f"{source.name}: expected a table with the columns {expected}")


def _is_yaml(source: Source) -> bool:
    """Whether the file is named as YAML, or starts like it and has no Markdown table."""
    starts = _YAML.match(source.head) and "\n|" not in source.head
    return bool(starts or _YAML_NAME.search(source.name))


def write_parquet(table: pl.DataFrame, path: Path, metadata: dict[str, str]) -> None:
    """Write a table by way of memory, since Polars would not report a full disk as an `OSError`."""
    table.write_parquet(data := BytesIO(), metadata=metadata)
    path.write_bytes(data.getbuffer())


def _parquet(source: Source, columns: Columns) -> pl.DataFrame:
    try:
        with source.packed() as file:
            unpacked = source.read_bytes() if source.is_packed() else file
            return columns.of_frame(pl.scan_parquet(unpacked), source.name)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise GlosslinkError(
            f"{source.name}: not a whole Parquet table of text: {cause}"
        ) from error
