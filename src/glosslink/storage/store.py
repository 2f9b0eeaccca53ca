"""The project's file: its format, and transactions on it."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from glosslink.errors import GlosslinkError

FORMAT = 1
APPLICATION = b"GlLk"  # SQLite keeps it at byte 68
WAIT_SECONDS = 30  # for another writer, such as an update

Database = sqlite3.Connection
File = str | PathLike[str]
Side = Literal["left", "right"]


class StorageError(GlosslinkError):
    """The file could not be read or written. Nothing was changed."""


def recognise(path: File) -> bool:
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        header = file.read(72)
    return header.startswith(b"SQLite format 3") and header[68:] == APPLICATION


def sql(name: str) -> str:
    return Path(__file__).with_name(f"{name}.sql").read_text("utf-8")


def initialise(path: File) -> None:
    stamp = f"PRAGMA application_id = {int.from_bytes(APPLICATION)}; PRAGMA user_version = {FORMAT}"
    with _reported(path), closing(sqlite3.connect(path)) as db:
        db.executescript(f"BEGIN; {sql('schema')}; {stamp}; COMMIT")


@contextmanager
def transaction(path: File, *, write: bool = False) -> Iterator[Database]:
    """One consistent view of the project. What it wrote is on disk when it ends, or else undone.

    The journal is SQLite's plain one, so that between transactions the one file holds everything.
    """
    if not Path(path).is_file():
        raise StorageError(f"{path}: there is no such project")
    uri = f"{Path(path).resolve().as_uri()}?mode=rw"
    with (
        _reported(path),
        closing(sqlite3.connect(uri, WAIT_SECONDS, isolation_level=None, uri=True)) as db,
    ):
        db.row_factory = sqlite3.Row
        db.execute("PRAGMA synchronous = EXTRA")
        db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        if value(db, "PRAGMA application_id") != int.from_bytes(APPLICATION):
            raise StorageError(f"{path}: it is not a glosslink project")
        if (found := value(db, "PRAGMA user_version")) != FORMAT:
            raise StorageError(
                f"{path}: the project has format {found}, and this glosslink reads format {FORMAT}"
            )
        yield db
        db.commit()


@contextmanager
def _reported(path: File) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorname", "") == "SQLITE_NOTADB":
            raise StorageError(f"{path}: it is not a glosslink project") from error
        raise StorageError(f"{path}: cannot use the project: {error}") from error
    except UnicodeEncodeError as error:
        raise GlosslinkError(f"{path}: cannot store that text: {error.reason}") from error


def value(db: Database, query: str, *parameters: object) -> Any:
    """The first column of the first row, if there is one."""
    row = db.execute(query, parameters).fetchone()
    return None if row is None else row[0]


def settings(db: Database) -> dict[str, Any]:
    return {name: json.loads(text) for name, text in db.execute("SELECT * FROM settings")}


def configure(db: Database, **values: object) -> None:
    rows = [(name, json.dumps(setting)) for name, setting in values.items()]
    db.executemany("REPLACE INTO settings VALUES (?, ?)", rows)
