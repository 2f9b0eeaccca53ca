"""A sense as a reviewer sees it."""

import unicodedata
from dataclasses import dataclass, fields
from sqlite3 import Row
from typing import Any

from glosslink.errors import GlosslinkError
from glosslink.formats.projects.derived import spelling
from glosslink.formats.projects.store import Database, Side, value

LAST = "\U0010ffff"  # sorts after any spelling's next letter


@dataclass(frozen=True)
class Sense:
    side: Side
    id: str
    headword: str
    pos: str
    definition: str
    example: str
    labels: str
    language: str
    parent: str
    guest: bool = False  # it belongs to another entry, and has a decision with a sense of this one
    no_counterpart: bool = False
    marked_by: tuple[str, ...] = ()  # who says that it has none, even if a link overrules that

    @classmethod
    def of(cls, row: Row, **marks: Any) -> "Sense":
        return cls(**{name: row[name] for name in _STORED}, **marks)


_STORED = [field.name for field in fields(Sense) if field.type in (str, Side)]


def row(db: Database, n: int) -> Row:
    return db.execute("SELECT * FROM senses WHERE n = ?", (n,)).fetchone()


def number(db: Database, side: Side, id: str | None) -> int:
    if id is None:
        return 0
    query = "SELECT n FROM senses WHERE side = ? AND id = ? AND position IS NOT NULL"
    if (found := value(db, query, side, id)) is None:
        raise GlosslinkError(f"the {side} dictionary has no sense '{id}'")
    return found


def typed(text: str) -> str:
    """Normalise what a user typed, as stored headwords are."""
    return unicodedata.normalize("NFC", text.strip())


def search(db: Database, side: Side, text: str, limit: int) -> list[Sense]:
    """One dictionary's senses whose headword, or a variant of it, starts with `text`."""
    start = spelling(text := typed(text))
    rows = db.execute(
        """SELECT * FROM spellings JOIN senses ON n = sense
        WHERE spellings.side = :side AND spelling >= :start AND spelling < :end
        ORDER BY spelling, headword != :text, key != :lower, pos, position""",
        {"side": side, "start": start, "end": start + LAST, "text": text, "lower": text.lower()},
    )
    found: dict[int, Sense] = {}
    while len(found) < limit and (sense := rows.fetchone()):
        found[sense["n"]] = Sense.of(sense)
    rows.close()
    return list(found.values())


def starting(db: Database, side: Side, text: str) -> list[str]:
    """The ids of all that `search` finds."""
    start = spelling(typed(text))
    query = """SELECT id FROM spellings JOIN senses ON n = sense
        WHERE spellings.side = ? AND spelling >= ? AND spelling < ?"""
    return [id for (id,) in db.execute(query, (side, start, start + LAST))]
