"""Bringing a project of an earlier format up to date."""

import sqlite3

from glosslink.formats.projects import derived, store
from glosslink.formats.projects.store import Database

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
    ALTER TABLE entries ADD begun INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE pairs ADD scorer TEXT;
"""


def upgrade(db: Database, found: int) -> None:
    if store.value(db, "PRAGMA quick_check(1)") != "ok":
        raise sqlite3.DatabaseError("it is damaged")
    for (view,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'view'").fetchall():
        db.execute(f'DROP VIEW "{view}"')
    if found == 1:
        _from_1(db)
    for statement in _FROM_2.split(";") + store.statements("views"):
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
    store.seal(db)


def _from_1(db: Database) -> None:
    for statement in _FROM_1.split(";"):
        db.execute(statement)
    settings = store.settings(db)
    model = settings["model"]
    if model == "standard":  # a model that the settings named took its place
        model = settings["config"].get("model") or model
    store.configure(db, model=model, model_name=model or "own", model_digest=None, grounds=[])
