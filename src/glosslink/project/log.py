"""The log of actions, with undo and redo."""

import json
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from glosslink.errors import GlosslinkError
from glosslink.formats.projects import derived, inferring
from glosslink.formats.projects.store import Database, value

_UNDOABLE = "kind NOT IN ('undo', 'redo', 'update')"
_ACTIONS = """
    SELECT a.n, time, reviewer, kind, entry, headword, text, undone IS NOT NULL
    FROM actions AS a LEFT JOIN main.entries AS e ON e.n = entry"""
# `_LISTED` gives the pairs in a JSON list. `_HOLDING` gives the entries that have a sense of the
# pairs which another query gives.
_LISTED = """SELECT json_extract(value, '$[0]') AS left_sense,
    json_extract(value, '$[1]') AS right_sense FROM json_each(?1)"""
_HOLDING = (
    "SELECT DISTINCT entry FROM ({}) CROSS JOIN members ON sense IN (left_sense, right_sense)"
)


class Conflict(GlosslinkError):
    """The project has changed since the reviewer last saw it. Nothing was saved."""


@dataclass(frozen=True)
class Reviewer:
    name: str
    blind: bool = False  # sees nobody else's decisions
    request: str | None = None  # the id of the request, by which a repeated one is saved only once

    def sight(self, db: Database) -> AbstractContextManager[None]:
        """Within `with`, queries find only what this reviewer may see. Do not write there."""
        return derived.alone(db, self.name) if self.blind else nullcontext()


class Decision(NamedTuple):
    """A row of the table `decisions`. Senses go by their numbers, and 0 stands for none."""

    left: int
    right: int
    relation: str | None
    implied: bool = False  # it follows from accepting the entry, and was not stated
    mark: int | None = None  # the sense whose mark of "no counterpart" ruled this pair out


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
    by: Reviewer,
    kind: str,
    entry: int | None = None,
    text: str = "",
    decisions: Iterable[Decision] = (),
    target: int | None = None,
    claim: str | None = None,
) -> int:
    """Add an action with its decisions to the log, and return its number."""
    time = datetime.now(UTC).isoformat(timespec="seconds")
    action: int = value(
        db,
        "INSERT INTO actions VALUES (NULL, ?, ?, ?, ?, ?, ?, NULL, ?, ?, ?) RETURNING n",
        *(time, by.name, kind, entry, text, target, by.blind, by.request, claim),
    )
    db.executemany(f"INSERT INTO decisions VALUES (?, ?, {action}, ?, ?, ?)", decisions)
    _take_effect(db, by, action, action)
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


def reverse(db: Database, by: Reviewer, number: int | None, undo: bool) -> int | None:
    """Undo or redo an action, by default the last, and return its number. It keeps its place in the
    log, so later decisions still prevail."""
    if number is None:
        last = (undoable if undo else redoable)(db, by.name)
        return reverse(db, by, last.number, undo) if last else None
    kind = "undo" if undo else "redo"
    found = actions(db, f"a.n = ? AND reviewer = ? AND {_UNDOABLE}", number, by.name)
    if not found:
        raise GlosslinkError(f"{by.name} has no action {number} to {kind}")
    if found[0].undone == undo:
        raise Conflict(f"that was already {kind}ne, perhaps in another tab")
    action = record(db, by, kind, target=number)
    db.execute("UPDATE actions SET undone = ? WHERE n = ?", (action if undo else None, number))
    _take_effect(db, by, number, action)
    return number


def _take_effect(db: Database, by: Reviewer, action: int, version: int) -> None:
    """Update the derived tables after an action was recorded, undone or redone, and give the
    entries that it changed the new `version`."""

    def entries(query: str, *parameters: object) -> list[int]:
        return [entry for (entry,) in db.execute(query, parameters)]

    decided = f"""SELECT left_sense, right_sense FROM decisions WHERE action = {action}
        UNION SELECT ruled.left_sense, ruled.right_sense FROM decisions AS lift
        CROSS JOIN decisions AS ruled ON ruled.mark = lift.left_sense + lift.right_sense
        CROSS JOIN actions ON n = ruled.action
        WHERE lift.action = {action} AND lift.relation IS NULL
        AND 0 IN (lift.left_sense, lift.right_sense)
        AND reviewer = (SELECT reviewer FROM actions WHERE n = {action})"""
    # The other links of those senses may come into dispute, or out of it.
    senses = f"""(SELECT left_sense FROM decisions WHERE action = {action} AND left_sense
        UNION SELECT right_sense FROM decisions WHERE action = {action} AND right_sense)"""
    beside = f"""SELECT left_sense, right_sense FROM standing
        WHERE (left_sense IN {senses} OR right_sense IN {senses}) AND relation != 'none'"""
    inferred = {}
    if derived.has_several(db):
        inferred = inferring.revise(db, by.name, (n for it in db.execute(decided) for n in it))
    pairs = json.dumps([[*ends] for ends in (*db.execute(f"{decided} UNION {beside}"), *inferred)])
    derived.settle(db, f"(left_sense, right_sense) IN (SELECT * FROM ({_LISTED}))", pairs)
    accepted = f"SELECT entry FROM actions WHERE n = {action} AND kind = 'accept'"
    own = entries(_HOLDING.format(decided)) + entries(accepted)
    own += entries(_HOLDING.format(_LISTED), json.dumps([it for it in inferred if inferred[it]]))
    settled = entries(
        f"""SELECT entry FROM changes
        WHERE old IN (SELECT old FROM changes WHERE entry IN ({accepted}))"""
    )
    skipped = entries(f"SELECT entry FROM actions WHERE n = {action} AND kind = 'skip'")
    touched = [*{*own, *entries(_HOLDING.format(_LISTED), pairs), *settled, *skipped}]
    derived.touch(db, "SELECT value, ? FROM json_each(?)", by.name, json.dumps(touched))
    renew = "SET version = ? WHERE n IN (SELECT value FROM json_each(?))"
    db.execute(f"UPDATE entries {renew}", (version, json.dumps(own + settled)))
    db.execute(f"UPDATE own_entries {renew} AND reviewer = ?", (version, json.dumps(own), by.name))
    derived.refresh(db, touched)
