"""The project's file: its format, and transactions on it."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from os import PathLike, fsencode
from pathlib import Path
from typing import Any, TypeGuard
from urllib.parse import quote

from glosslink.errors import GlosslinkError
from glosslink.formats.projects import derived

FORMAT = 3
APPLICATION = int.from_bytes(b"GlLk")
WAIT_SECONDS = 30  # for another writer, such as an update
# macOS flushes the drive only with fullfsync. Without spilling, only a commit changes the file.
_SAFELY = "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA cache_spill = OFF"
# The changes to the tables of a project in format 1, and in format 2.
_FROM_1 = """
    DROP INDEX sense_ids;
    ALTER TABLE actions ADD blind INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE actions ADD request TEXT;
    ALTER TABLE pairs ADD moves BLOB;
    ALTER TABLE pairs ADD agreement REAL;
    ALTER TABLE pairs ADD opinion TEXT;
    ALTER TABLE pairs ADD judge TEXT;
    ALTER TABLE pairs ADD differs INTEGER;
    ALTER TABLE decisions ADD mark INTEGER;
    UPDATE decisions AS d SET mark = (
        SELECT m.left_sense + m.right_sense FROM decisions AS m
        WHERE m.left_sense IN (d.left_sense, 0) AND m.right_sense IN (d.right_sense, 0)
        AND 0 IN (m.left_sense, m.right_sense) AND m.action = d.action AND m.relation = 'none'
    ) WHERE left_sense AND right_sense AND relation = 'none'
    AND action IN (SELECT n FROM actions WHERE kind = 'decide');
    DELETE FROM changes WHERE (SELECT position FROM senses WHERE n = old) IS NOT NULL;
"""
_FROM_2 = """
    DROP TABLE IF EXISTS usage;
    ALTER TABLE entries ADD begun INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE entries ADD draw INTEGER;
    ALTER TABLE pairs ADD scorer TEXT;
    ALTER TABLE actions ADD claim TEXT;
"""

Database = sqlite3.Connection
File = str | PathLike[str]
Side = str  # a dictionary's key: left, right, 3, 4 and so on


class StorageError(GlosslinkError):
    """The file could not be read or written. Nothing was changed."""


def recognise(path: object) -> TypeGuard[File]:
    """Whether the path is a project's file. It is opened through SQLite, since closing it in any
    other way would drop this process's locks on it."""
    if not isinstance(path, str | PathLike) or not Path(path).is_file():
        return False
    # As immutable, it is not waited for, and no journal is rolled back.
    uri = f"file:{quote(fsencode(Path(path).absolute()), safe='')}?immutable=1"
    try:
        with closing(sqlite3.connect(uri, uri=True)) as db:
            return bool(value(db, "PRAGMA application_id") == APPLICATION)
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorname == "SQLITE_CORRUPT"  # it may be one, and half written


def initialise(path: File) -> None:
    stamp = f"PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT}"
    Path(path).touch()
    with _opened(path) as db:
        db.execute("PRAGMA page_size = 16384")  # fills a tenth faster than the usual size
        schema, views = derived.script("schema"), derived.script("views")
        db.executescript(f"BEGIN; {schema}; {views}; {stamp}; COMMIT")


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
            if not write:
                file.backup(db := afterwards.enter_context(_connect(":memory:")))
                db.execute("BEGIN")
            _migrate(db, found)
            db.execute(f"PRAGMA user_version = {FORMAT}")
        yield db
        db.commit()


def seal(db: Database) -> None:
    """Make this transaction lengthen the file, so that a crash during its commit can be detected.

    A commit writes the new length first and the new end last. SQLite therefore refuses a
    half-written file, even if its journal is lost.
    """
    size = value(db, "PRAGMA page_size")
    db.execute("CREATE TABLE padding (page BLOB)")
    pages = [(size,)] * (value(db, "PRAGMA freelist_count") + 1)
    db.executemany("INSERT INTO padding VALUES (zeroblob(?))", pages)
    db.execute("DROP TABLE padding")


def _migrate(db: Database, found: int) -> None:
    """Bring a project of the format `found` up to date, within the open transaction."""
    if value(db, "PRAGMA quick_check(1)") != "ok":
        raise sqlite3.DatabaseError("it is damaged")
    for (view,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'view'").fetchall():
        db.execute(f'DROP VIEW "{view}"')
    if found == 1:
        _from_1(db)
    for statement in _FROM_2.split(";") + derived.statements("views"):
        db.execute(statement)
    db.execute("INSERT OR IGNORE INTO heirs SELECT old, new, kind FROM changes WHERE new")
    db.create_function("spelt", 1, derived.spelling, deterministic=True)
    for table in ("spellings", "aliases", "entries"):
        db.execute(
            f"""UPDATE OR REPLACE {table} SET spelling = spelt(spelling)
            WHERE spelling GLOB '*[^ -~]*'"""
        )
    derived.settle(db)
    derived.rebuild(db)
    seal(db)


def _from_1(db: Database) -> None:
    for statement in _FROM_1.split(";"):
        db.execute(statement)
    stored = settings(db)
    model = stored["model"]
    if model == "standard":  # a model that the settings named took its place
        model = stored["config"].get("model") or model
    configure(db, model=model, model_name=model or "own", model_digest=None, grounds=[])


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
        message = f"{path}: cannot use the project: {error}"
        if code == "SQLITE_CORRUPT":
            message += f". If it was moved after a crash, put {journal(path).name} beside it"
        raise StorageError(message) from error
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
