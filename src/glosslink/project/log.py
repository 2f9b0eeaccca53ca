"""The log of actions, undo and redo, and the decisions that stand as a result."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from glosslink.errors import GlosslinkError
from glosslink.storage.store import Database, sql, value

Decision = tuple[int, int, str | None, bool]  # left sense, right sense, relation, implied

_REFRESH = sql("refresh")
_UNDOABLE = "kind NOT IN ('undo', 'redo', 'update')"
_ACTIONS = """
    SELECT a.n, time, reviewer, kind, entry, headword, text, undone IS NOT NULL
    FROM actions AS a LEFT JOIN entries ON entries.n = entry"""

# Each reviewer's last word on the pairs that a condition picks.
VERDICTS = """
    SELECT left_sense, right_sense, reviewer, max(action) AS action, relation, implied,
        kind = 'bulk' AS bulk
    FROM decisions CROSS JOIN actions ON n = action WHERE undone IS NULL AND {}
    GROUP BY left_sense, right_sense, reviewer"""


class Conflict(GlosslinkError):
    """The project has changed since the reviewer last saw it. Nothing was saved."""


@dataclass(frozen=True)
class Action:
    number: int
    time: str
    reviewer: str
    kind: str
    entry: int | None
    headword: str | None
    text: str
    undone: bool


def actions(db: Database, condition: str, *parameters: object) -> list[Action]:
    rows = db.execute(f"{_ACTIONS} WHERE {condition}", parameters)
    return [Action(*row[:-1], undone=bool(row[-1])) for row in rows]  # type: ignore[misc]


def record(
    db: Database,
    reviewer: str,
    kind: str,
    entry: int | None = None,
    text: str = "",
    decisions: Iterable[Decision] = (),
    target: int | None = None,
) -> int:
    time = datetime.now(UTC).isoformat(timespec="seconds")
    action: int = value(
        db,
        "INSERT INTO actions VALUES (NULL, ?, ?, ?, ?, ?, ?, NULL) RETURNING n",
        *(time, reviewer, kind, entry, text, target),
    )
    db.executemany(f"INSERT INTO decisions VALUES (?, ?, {action}, ?, ?)", decisions)
    _take_effect(db, action, action)
    return action


def undoable(db: Database, reviewer: str) -> Action | None:
    condition = f"reviewer = ? AND {_UNDOABLE} AND undone IS NULL ORDER BY a.n DESC LIMIT 1"
    return next(iter(actions(db, condition, reviewer)), None)


def redoable(db: Database, reviewer: str) -> Action | None:
    """What the reviewer undid last, unless they have done something new since."""
    condition = f"""reviewer = ?1 AND undone > (
        SELECT n FROM actions WHERE reviewer = ?1 AND {_UNDOABLE} ORDER BY n DESC LIMIT 1
    ) ORDER BY undone DESC LIMIT 1"""
    return next(iter(actions(db, condition, reviewer)), None)


def reverse(db: Database, reviewer: str, number: int, *, undo: bool) -> Action:
    """Undo or redo an action. It keeps its place in the log, so later decisions still prevail."""
    kind = "undo" if undo else "redo"
    found = actions(db, f"a.n = ? AND reviewer = ? AND {_UNDOABLE}", number, reviewer)
    if not found:
        raise GlosslinkError(f"{reviewer} has no action {number} to {kind}")
    if found[0].undone == undo:
        raise Conflict(f"that was already {kind}ne, perhaps in another tab")
    action = record(db, reviewer, kind, target=number)
    db.execute("UPDATE actions SET undone = ? WHERE n = ?", (action if undo else None, number))
    _take_effect(db, number, action)
    return actions(db, "a.n = ?", number)[0]


def _take_effect(db: Database, action: int, version: int) -> None:
    own = f"SELECT left_sense, right_sense FROM decisions WHERE action = {action}"
    settle(db, f"(left_sense, right_sense) IN ({own})")
    touched = db.execute(
        f"""UPDATE entries SET version = ? WHERE n IN (
            SELECT entry FROM ({own}) CROSS JOIN members ON sense IN (left_sense, right_sense)
            UNION SELECT entry FROM actions WHERE n = {action} AND kind = 'accept'
        ) RETURNING n""",
        (version,),
    )
    skipped = db.execute("SELECT entry FROM actions WHERE n = ? AND kind = 'skip'", (action,))
    refresh(db, [entry for (entry,) in (*touched, *skipped)])


def settle(db: Database, condition: str = "1") -> None:
    """Work out from the log which decisions stand, for the pairs that a condition picks."""
    db.execute(f"DELETE FROM standing WHERE {condition}")
    db.execute(
        f"""INSERT INTO standing SELECT * FROM (
            SELECT left_sense, right_sense, max(action), relation, implied, bulk,
                count(DISTINCT iif(bulk, NULL, relation)) > 1
            FROM ({VERDICTS.format(condition)}) GROUP BY left_sense, right_sense
        ) WHERE relation IS NOT NULL AND NOT EXISTS (
            SELECT 1 FROM senses WHERE n IN (left_sense, right_sense) AND position IS NULL
        )"""
    )


def refresh(db: Database, entries: list[int]) -> None:
    db.execute(_REFRESH, {"entries": json.dumps(entries)})
