"""Inventories of meanings: as a table, and as a merged dictionary to publish."""

from contextlib import suppress
from pathlib import Path

import polars as pl

from glosslink.data.normalising import tidy
from glosslink.errors import GlosslinkError, by_row
from glosslink.formats import archives
from glosslink.formats.frames import Table
from glosslink.formats.inventories import dmlex, ontolex
from glosslink.formats.inventories.published import SIGN, Sources, lexicalised
from glosslink.formats.links import reading
from glosslink.formats.links import tables as link_tables
from glosslink.formats.links.terms import note
from glosslink.formats.source import PathLike, Source, Unrecognised
from glosslink.formats.syntax import tables
from glosslink.formats.syntax.columns import Columns

__all__ = ["COLUMNS", "FORMATS", "Sources", "edition", "previous", "publish", "read"]

COLUMNS = ("meaning", "dictionary", "id", "headword", "pos", "definition", "confidence")
FORMATS = (*tables.NOTATIONS, "ttl", "dmlex.json", "dmlex.xml")
_TABLE = Columns(
    {name: [name] for name in (*COLUMNS[:-1], "edition")},
    ("meaning", "dictionary", "id", "headword"),
)


def publish(
    senses: pl.DataFrame, relations: pl.DataFrame, path: Path, format: str, sources: Sources
) -> None:
    senses = lexicalised(senses)
    kept = senses["meaning"].implode()
    relations = relations.filter(
        pl.col("left_meaning").is_in(kept), pl.col("right_meaning").is_in(kept)
    )
    if format == "ttl":
        ontolex.write(senses, relations, path, sources)
    else:
        dmlex.write(senses, relations, path, format, sources)


def _is_result(source: Source) -> str | None:
    return reading.format_of(source) or tables.notation(source, _TABLE)


def read(path: PathLike | Table) -> pl.DataFrame | None:
    """Read an inventory's table as text. Give None if the file is no such table."""
    found = None
    with suppress(Unrecognised):
        if isinstance(path, Table):
            found = _TABLE.of_frame(path.frame, path.name)
        elif SIGN in (source := archives.find(path, _is_result)).head and source.encoding:
            raise GlosslinkError(f"{path}: it is a merged dictionary; give the inventory's table")
        elif notation := tables.notation(source, _TABLE):
            found = tables.read(source, _TABLE)
            if notation in ("csv", "tsv"):
                found = found.with_columns(link_tables.unescaped(pl.col(pl.String)))
    if found is None:
        return None
    found = found.select("place", *(tidy(note(found, name)).alias(name) for name in _TABLE.names))
    if len(blank := found.filter((pl.col("meaning") == "") | (pl.col("dictionary") == ""))):
        raise GlosslinkError(by_row(str(path), blank, "it lacks its meaning or its dictionary"))
    if found.is_empty():
        raise GlosslinkError(f"{path}: there are no meanings in it")
    return found.drop("place")


def previous(path: PathLike | Table) -> pl.DataFrame:
    """Read an inventory whose ids are to be kept."""
    if (found := read(path)) is None:
        raise GlosslinkError(
            f"{path}: expected an inventory's table, with the columns {', '.join(COLUMNS[:-1])}"
        )
    # Ids go into IRIs and into XML's ids as they are.
    if len(odd := found.filter(~pl.col("meaning").str.contains(r"^[0-9A-Za-z_][0-9A-Za-z_-]*$"))):
        raise GlosslinkError(
            f"{path}: the meaning '{odd['meaning'][0]}' needs an id of letters, digits, _ and -"
        )
    if (found["definition"] == "").all():
        raise GlosslinkError(f"{path}: it has no definitions, by which meanings are recognised")
    return found


def edition(table: pl.DataFrame) -> int:
    """The number of an inventory's edition. The first has no such column."""
    number = note(table, "edition").cast(pl.Float64, strict=False).cast(pl.Int32, strict=False)
    return table.select(number.max()).item() or 1
