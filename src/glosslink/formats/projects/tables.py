"""Moving Polars tables into the project's file, and out of it."""

from collections.abc import Mapping
from io import BytesIO

import polars as pl
from polars.datatypes import DataTypeClass

from glosslink.formats.projects.store import Database

PARAMETERS = 8000  # of one statement, well under SQLite's limit of 32,766


def select(db: Database, query: str, *parameters: object, **types: DataTypeClass) -> pl.DataFrame:
    """The result of a query. Columns are text, but for those in `types`."""
    cursor = db.cursor()
    cursor.row_factory = None
    rows = cursor.execute(query, parameters).fetchall()
    schema: Mapping[str, DataTypeClass] = {
        name: types.get(name, pl.String) for name, *_ in cursor.description
    }
    return pl.DataFrame(rows, schema, orient="row")


def scan(db: Database, source: str, *parameters: object, **types: DataTypeClass) -> pl.DataFrame:
    """Read columns of text or integers, with the rows in any order. SQLite gives each column as one
    JSON array, so that no Python object is made for a row."""
    arrays = ", ".join(f"json_group_array({name})" for name in types)
    texts = db.execute(f"SELECT {arrays} FROM {source}", parameters).fetchone()
    return pl.DataFrame(
        pl.Series(name, [text]).str.json_decode(pl.List(kind))[0].alias(name)
        for (name, kind), text in zip(types.items(), texts, strict=True)
    )


def insert(db: Database, table: str, rows: pl.DataFrame, key: str | None = None) -> None:
    """Add rows. With a `key`, a row whose key exists already is updated instead.

    Each statement takes many rows, so that SQLite works for longer without holding the GIL.
    """
    own = ", ".join(f"{name} = excluded.{name}" for name in rows.columns if name != key)
    upsert = f"ON CONFLICT ({key}) DO UPDATE SET {own}" if key else ""
    names = ", ".join(rows.columns)
    for part in rows.iter_slices(PARAMETERS // rows.width):
        values: list[object] = [None] * (part.height * part.width)
        for n, column in enumerate(part):
            values[n :: part.width] = column.to_list()
        places = ",".join([f"({','.join('?' * part.width)})"] * part.height)
        db.execute(f"INSERT OR FAIL INTO {table} ({names}) VALUES {places} {upsert}", values)


def delete(db: Database, table: str, rows: pl.DataFrame) -> None:
    same = " AND ".join(f"{name} = ?" for name in rows.columns)
    db.executemany(f"DELETE FROM {table} WHERE {same}", rows.iter_rows())


def parquet(table: pl.DataFrame) -> bytes:
    table.write_parquet(file := BytesIO(), compression="lz4", statistics=False)
    return file.getvalue()
