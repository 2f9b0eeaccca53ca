"""A sense as a reviewer sees it."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, fields
from sqlite3 import Row
from typing import Any

from glosslink.errors import GlosslinkError
from glosslink.formats.projects.derived import has_several, spelling
from glosslink.formats.projects.store import Database, Side, value

LAST = "\U0010ffff"  # sorts after any spelling's next letter
_SHOWN = """(SELECT n, side, place, position, key, prefix || id AS id, headword, pos, definition,
    example, labels, language, iif(parent = '', '', prefix || parent) AS parent,
    coalesce((SELECT first FROM synonyms WHERE sense = n), n) AS concept
    FROM senses CROSS JOIN sides USING (side))"""


@dataclass(frozen=True)
class Sense:
    side: Side
    id: str  # with more than two dictionaries, NAME:ID
    headword: str
    pos: str
    definition: str
    example: str
    labels: str
    language: str
    parent: str
    key: str  # the headword, as it is compared
    guest: bool = False  # it belongs to another entry, and has a decision with a sense of this one
    no_counterpart: bool = False
    marked_by: tuple[str, ...] = ()  # who says that it has none, even if a link overrules that

    @classmethod
    def of(cls, row: Row, **marks: Any) -> "Sense":
        return cls(**{name: row[name] for name in _STORED}, **marks)


_STORED = [field.name for field in fields(Sense) if field.type is str]


def row(db: Database, n: int) -> Row:
    return db.execute(f"SELECT * FROM {_SHOWN} WHERE n = ?", (n,)).fetchone()


def id(db: Database, n: int) -> str | None:
    return row(db, n)["id"] if n else None


def find(db: Database, id: str, side: Side) -> Row:
    """The current sense with an id. Only an id without its dictionary's name needs the `side`."""
    query = """SELECT n FROM sides CROSS JOIN senses
        ON senses.side = sides.side AND id = substr(?1, length(prefix) + 1)
        WHERE iif(prefix = '', sides.side = ?2, substr(?1, 1, length(prefix)) = prefix)
        AND position IS NOT NULL"""
    if n := value(db, query, id, side):
        return row(db, n)
    if has_several(db):
        raise GlosslinkError(f"no dictionary has a sense '{id}'; give it as NAME:ID")
    raise GlosslinkError(f"the {side} dictionary has no sense '{id}'")


def places(rows: Iterable[Row]) -> dict[str, tuple[Side, str, int]]:
    """What grouping into meanings needs of each sense."""
    return {it["id"]: (it["side"], it["key"], it["concept"]) for it in rows}


def typed(text: str) -> str:
    """Normalise what a user typed, as stored headwords are."""
    return unicodedata.normalize("NFC", text.strip())


def search(db: Database, side: Side, text: str, limit: int) -> list[Sense]:
    """One dictionary's senses whose headword, or a variant of it, starts with `text`."""
    start = spelling(text := typed(text))
    rows = db.execute(
        f"""SELECT shown.* FROM spellings CROSS JOIN {_SHOWN} AS shown ON n = sense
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
    query = f"""SELECT id FROM spellings CROSS JOIN {_SHOWN} ON n = sense
        WHERE spellings.side = ? AND spelling >= ? AND spelling < ?"""
    return [id for (id,) in db.execute(query, (side, start, start + LAST))]
