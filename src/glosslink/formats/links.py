"""Tables of links, out and in: CSV, TSV and JSON Lines."""

import json
from pathlib import Path

import polars as pl

from glosslink.errors import GlosslinkError
from glosslink.formats.delimited import Columns, find_header, read_lines, read_table
from glosslink.formats.files import PathLike, check_writable
from glosslink.normalising import tidy
from glosslink.relations import LABELS

SEPARATORS = {".csv": ",", ".tsv": "\t"}
SUFFIXES = (*SEPARATORS, ".jsonl")
COLUMNS = Columns(
    {"left_id": [], "right_id": [], "relation": ["label"], "confidence": []},
    required=("left_id", "right_id", "relation"),
)
# A spreadsheet takes such a cell for a formula, unless an apostrophe comes first.
_FORMULA = r"'*[=+\-@]"


def output_suffix(path: PathLike) -> str:
    """The format to write, once the path is known to be usable."""
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise GlosslinkError(f"{path}: the name must end in one of {', '.join(SUFFIXES)}")
    check_writable(path)
    return suffix


def as_text(table: pl.DataFrame, suffix: str) -> str:
    if suffix == ".jsonl":
        return table.write_ndjson()
    texts = pl.col(pl.String).replace("", None).str.replace(f"^({_FORMULA})", "'$1")
    return table.with_columns(texts).write_csv(separator=SEPARATORS[suffix])


def recognise(text: str) -> bool:
    header = find_header(text, COLUMNS)
    named = header is not None and {"left_id", "right_id"} & COLUMNS.find(header.cells).keys()
    return bool(named) or text.lstrip().startswith("{")


def read(text: str, name: str) -> pl.DataFrame:
    """`left_id`, `right_id`, `label` and `confidence` (null where missing), once for each pair."""
    if text.lstrip().startswith("{"):
        table = _json_lines(text, name)
    elif header := find_header(text, COLUMNS):
        table = read_table(text, name, COLUMNS, header)
        table = table.with_columns(
            pl.col("left_id", "right_id").str.replace(f"^'({_FORMULA})", "$1")
        )
    else:
        raise GlosslinkError(
            f"{name}: expected links, with the columns {', '.join(COLUMNS.required)}"
        )
    table = table.select(
        "place",
        tidy(pl.col("left_id", "right_id")),
        label=tidy(pl.col("relation")).str.to_lowercase(),
        confidence=probability(table, name),
    ).unique(["left_id", "right_id", "label"], keep="first", maintain_order=True)
    faults = {
        "an id is missing": (pl.col("left_id") == "") | (pl.col("right_id") == ""),
        f"the relation is not one of {', '.join(LABELS)}": ~pl.col("label").is_in(LABELS),
        "an earlier row gives this pair another relation": ~pl.struct(
            "left_id", "right_id"
        ).is_first_distinct(),
    }
    for message, fault in faults.items():
        if len(rows := table.filter(fault)):
            raise GlosslinkError(f"{name}, {rows['place'][0]}: {message}")
    return table.drop("place")


def probability(table: pl.DataFrame, name: str) -> pl.Expr:
    """The column `confidence` as numbers, with a decimal point or comma."""
    if "confidence" not in table.columns:
        return pl.lit(None, pl.Float64)
    text = tidy(pl.col("confidence")).str.replace(r"(?i)^(?:nan|n/?a)$", "")
    number = text.str.replace(",", ".").cast(pl.Float64, strict=False)
    if len(bad := table.filter(text != "", ~number.is_between(0, 1).fill_null(False))):
        place, value = bad["place", "confidence"].row(0)
        raise GlosslinkError(f"{name}, {place}: confidence '{value}' is not between 0 and 1")
    return number


def _json_lines(text: str, name: str) -> pl.DataFrame:
    rows = []
    for line, record in read_lines(text, name).filter(pl.col("text").str.contains(r"\S")).rows():
        try:
            values = map(json.loads(record).get, COLUMNS.names)
        except (ValueError, AttributeError, RecursionError) as error:
            raise GlosslinkError(f"{name}, line {line}: not a whole JSON object") from error
        rows.append([f"line {line}", *("" if value is None else str(value) for value in values)])
    return pl.DataFrame(rows, ["place", *COLUMNS.names], orient="row")
