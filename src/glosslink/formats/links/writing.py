"""Links out, in the format that a file's name asks for."""

import logging
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from glosslink.errors import GlosslinkError
from glosslink.formats.files import PathLike, check_writable, replacing
from glosslink.formats.links import alignment, dmlex, skos, sssom, tables
from glosslink.formats.links.terms import Provenance

log = logging.getLogger(__name__)

# Each is also the ending of its files' names.
FORMATS: Sequence[str] = (
    *tables.FORMATS,
    "ttl",
    "nt",
    "naisc",
    "sssom.tsv",
    "rdf",
    "dmlex.json",
    "dmlex.xml",
)
IRI_FORMATS = FORMATS[len(tables.FORMATS) :]


def check_output(path: PathLike, formats: Sequence[str] = FORMATS) -> str:
    """The format to write, once the path is known to be usable."""
    named = [format for format in FORMATS if Path(path).name.lower().endswith(f".{format}")]
    if not named or (format := max(named, key=len)) not in formats:
        raise GlosslinkError(f"{path}: the name must end in one of .{', .'.join(formats)}")
    check_writable(path)
    return format


def write(table: pl.DataFrame, path: PathLike, provenance: Provenance | None = None) -> None:
    """Write `left_id`, `right_id`, `relation` and `confidence`; tables get all other columns too.
    The relation `none` is a rejection, or with one id null, a sense that has no counterpart."""
    format = check_output(path)
    with replacing(path) as draft:
        write_as(table, draft, format, provenance or Provenance())


def write_as(table: pl.DataFrame, path: Path, format: str, provenance: Provenance) -> None:
    if format in tables.FORMATS:
        tables.write(table, path, format, provenance)
        return
    table = table.cast({"left_id": pl.String, "right_id": pl.String, "confidence": pl.Float64})
    if format == "sssom.tsv":
        sssom.write(table, path, provenance)
        return
    held = (
        table.drop_nulls(["left_id", "right_id"])
        if format == "rdf"
        else table.filter(pl.col("relation") != "none")
    )
    if lost := len(table) - len(held):
        log.warning(
            "%d row(s) with the relation none are left out: .%s has no place for them", lost, format
        )
    if format == "rdf":
        alignment.write(held, path, provenance)
    elif format.startswith("dmlex"):
        dmlex.write(held, path, format, provenance)
    else:
        skos.write(held, path, format, provenance)
