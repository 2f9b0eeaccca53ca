"""Bringing a project of an earlier format up to date."""

import sqlite3

from glosslink.formats.projects import derived, store
from glosslink.formats.projects.store import Database

_FROM_1 = """
    DROP VIEW open_changes;
    DROP VIEW open_proposals;
    DROP VIEW in_force;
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


def from_1(db: Database) -> None:
    if store.value(db, "PRAGMA quick_check(1)") != "ok":
        raise sqlite3.DatabaseError("it is damaged")
    for statement in f"{_FROM_1}{store.sql('views')}".split(";\n"):
        db.execute(statement)  # a script would end the transaction
    db.create_function("spelt", 1, derived.spelling, deterministic=True)
    for table in ("spellings", "aliases", "entries"):
        db.execute(
            f"""UPDATE OR REPLACE {table} SET spelling = spelt(spelling)
            WHERE spelling GLOB '*[^ -~]*'"""
        )
    settings = store.settings(db)
    model = settings["model"]
    if model == "standard":  # a model that the settings named took its place
        model = settings["config"].get("model") or model
    store.configure(db, model=model, model_name=model or "own", model_digest=None, grounds=[])
    derived.settle(db)
    derived.rebuild(db)
    store.seal(db)
