"""Moving Polars tables into the project's file, and out of it."""

from collections.abc import Mapping
from io import BytesIO

import polars as pl
from polars.datatypes import DataTypeClass

from glosslink.formats.projects.store import Database


def select(db: Database, query: str, *parameters: object, **types: DataTypeClass) -> pl.DataFrame:
    """The result of a query. Columns are text, but for those in `types`."""
    cursor = db.cursor()
    cursor.row_factory = None
    rows = cursor.execute(query, parameters).fetchall()
    schema: Mapping[str, DataTypeClass] = {
        name: types.get(name, pl.String) for name, *_ in cursor.description
    }
    return pl.DataFrame(rows, schema, orient="row")


def insert(db: Database, table: str, rows: pl.DataFrame) -> None:
    """Add rows, in place of any with the same key."""
    names, places = ", ".join(rows.columns), ", ".join("?" * rows.width)
    db.executemany(f"REPLACE INTO {table} ({names}) VALUES ({places})", rows.iter_rows())


def parquet(table: pl.DataFrame) -> bytes:
    table.write_parquet(file := BytesIO())
    return file.getvalue()
