"""The project's file: its format, and transactions on it."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from os import PathLike, fsencode
from pathlib import Path
from typing import Any, Literal, TypeGuard
from urllib.parse import quote

from glosslink.errors import GlosslinkError

FORMAT = 3
APPLICATION = int.from_bytes(b"GlLk")
WAIT_SECONDS = 30  # for another writer, such as an update
# macOS flushes the drive only with fullfsync. Without spilling, the file is whole until a commit.
_SAFELY = "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA cache_spill = OFF"

Database = sqlite3.Connection
File = str | PathLike[str]
Side = Literal["left", "right"]


class StorageError(GlosslinkError):
    """The file could not be read or written. Nothing was changed."""


def recognise(path: object) -> TypeGuard[File]:
    """Only SQLite may open the file: closing it otherwise drops this process's locks on it."""
    if not isinstance(path, str | PathLike) or not Path(path).is_file():
        return False
    # As immutable, it is not waited for, and no journal is rolled back.
    uri = f"file:{quote(fsencode(Path(path).absolute()), safe='')}?immutable=1"
    try:
        with closing(sqlite3.connect(uri, uri=True)) as db:
            return bool(value(db, "PRAGMA application_id") == APPLICATION)
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorname == "SQLITE_CORRUPT"  # it may be one, and half written


def sql(name: str) -> str:
    return Path(__file__).with_name(f"{name}.sql").read_text("utf-8")


def statements(name: str) -> list[str]:
    """A script in parts, since running it whole would end the transaction."""
    return sql(name).split(";\n")


def initialise(path: File) -> None:
    stamp = f"PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT}"
    Path(path).touch()
    with _opened(path) as db:
        db.execute("PRAGMA page_size = 16384")  # fills a tenth faster than the usual size
        db.executescript(f"BEGIN; {sql('schema')}; {sql('views')}; {stamp}; COMMIT")


def journal(path: File) -> Path:
    return Path(f"{Path(path).resolve()}-journal")


def upgrade(path: File) -> None:
    """Bring a project of an earlier format up to date, unless its file cannot be written."""
    with _opened(path) as db:
        earlier = _format(db, path) < FORMAT
    if earlier:
        with suppress(StorageError), transaction(path, write=True):
            pass


@contextmanager
def transaction(path: File, *, write: bool = False, draft: bool = False) -> Iterator[Database]:
    """One consistent view of the project. What it wrote is on disk when it ends, or else undone.

    The journal is SQLite's plain one, so that between transactions the one file holds everything.
    A project of an earlier format is upgraded: in its file to be written, and in memory to be read.
    A `draft` is deleted if anything fails, and so needs no journal.
    """
    with _opened(path) as file, ExitStack() as afterwards:
        db = file
        if draft:
            db.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_spill = ON")
        db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        if (found := _format(db, path)) < FORMAT:
            from glosslink.formats.projects import formats

            if not write:
                file.backup(db := afterwards.enter_context(_connect(":memory:")))
                db.execute("BEGIN")
            formats.upgrade(db, found)
            db.execute(f"PRAGMA user_version = {FORMAT}")
        yield db
        db.commit()


def seal(db: Database) -> None:
    """Make this transaction lengthen the file. A commit writes the new length first and the new
    end last, so SQLite then refuses a half-written file that has lost its journal."""
    size = value(db, "PRAGMA page_size")
    db.execute("CREATE TABLE padding (page BLOB)")
    pages = [(size,)] * (value(db, "PRAGMA freelist_count") + 1)
    db.executemany("INSERT INTO padding VALUES (zeroblob(?))", pages)
    db.execute("DROP TABLE padding")


def _format(db: Database, path: File) -> int:
    if value(db, "PRAGMA application_id") != APPLICATION:
        raise StorageError(f"{path}: it is not a glosslink project")
    if not 1 <= (found := value(db, "PRAGMA user_version")) <= FORMAT:
        raise StorageError(
            f"{path}: the project has format {found}, and this glosslink reads up to {FORMAT}"
        )
    return int(found)


def _connect(name: File) -> "closing[Database]":
    db = sqlite3.connect(name, WAIT_SECONDS, isolation_level=None)
    db.row_factory = sqlite3.Row
    return closing(db)


@contextmanager
def _opened(path: File) -> Iterator[Database]:
    if not Path(path).is_file():
        raise StorageError(f"{path}: there is no such project")
    try:
        with _connect(Path(path).absolute()) as db:  # as a URI, a network share would be refused
            db.executescript(_SAFELY)
            yield db
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorname", "")
        if code == "SQLITE_NOTADB":
            raise StorageError(f"{path}: it is not a glosslink project") from error
        hint = f". If it was moved after a crash, put {journal(path).name} beside it"
        hint *= code == "SQLITE_CORRUPT"
        raise StorageError(f"{path}: cannot use the project: {error}{hint}") from error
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
