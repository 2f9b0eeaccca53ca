"""What a new edition did to a decided sense, and deciding its new text in the same way."""

from dataclasses import dataclass
from sqlite3 import Row

from glosslink.errors import GlosslinkError
from glosslink.formats.projects import derived
from glosslink.formats.projects.store import Database, value
from glosslink.project import log, senses
from glosslink.project.deciding import Ruling
from glosslink.project.log import Decision, Reviewer
from glosslink.project.senses import Sense

# Whether repeating an old decision is needless or wrong: the pair has been decided since, or has
# the same relation already; or a sense that had no counterpart has a link now.
_SUPERSEDED = """SELECT 1 FROM standing
    WHERE left_sense = ?1 AND right_sense = ?2 AND NOT bulk AND (relation = ?3 OR action > ?4)
    UNION ALL SELECT 1 FROM standing WHERE 0 IN (?1, ?2) AND relation != 'none'
    AND (left_sense = ?1 + ?2 OR right_sense = ?1 + ?2)
"""


@dataclass(frozen=True)
class Earlier:
    """A decision about the old sense."""

    relation: str
    other: Sense | None  # None: it had no counterpart
    reworded: Sense | None  # the other sense's new text, if that changed too


@dataclass(frozen=True)
class Change:
    number: int
    kind: str  # reworded, split, merged or deleted
    old: Sense
    new: list[Sense]
    earlier: list[Earlier]
    again: list[Ruling]  # what `reapply` would visibly change


def read(db: Database, entry: int) -> list[Change]:
    """The entry's open changes, the most recent text first."""
    query = "SELECT DISTINCT old, kind FROM open_changes WHERE entry = ? ORDER BY old DESC"
    found = [_change(db, old, kind) for old, kind in db.execute(query, (entry,)).fetchall()]
    return sorted(found, key=lambda change: senses.row(db, change.number)["place"])


def reapply(db: Database, by: Reviewer, entry: int, old: int) -> int:
    """Decide a reworded sense's new text as the old one was, where nobody has decided since."""
    with by.sight(db):
        shown = value(db, "SELECT 1 FROM open_changes WHERE entry = ? AND old = ?", entry, old)
        decisions = _again(db, old)
    if not (shown and decisions):
        raise GlosslinkError("that change has nothing to decide as before")
    return log.record(db, by, "decide", entry, decisions=decisions)


def _change(db: Database, old: int, kind: str) -> Change:
    def sense(n: int | None) -> Sense | None:
        return Sense.of(senses.row(db, n)) if n else None

    def proposed(decision: Decision) -> bool:
        query = "SELECT 1 FROM open_proposals WHERE left_sense = ? AND right_sense = ?"
        return bool(value(db, query, decision.left, decision.right))

    earlier = [
        Earlier(row["relation"], sense(other), sense(_reworded(db, other)))
        for other, row in _decided(db, old).items()
        if not (row["implied"] and other)
    ]
    again = [
        (senses.id(db, decision.left), senses.id(db, decision.right), decision.relation)
        for decision in _again(db, old)
        if not decision.implied or 0 in decision[:2] or proposed(decision)
    ]
    heirs = [Sense.of(senses.row(db, heir)) for heir in _heirs(db, old)]
    return Change(old, kind, Sense.of(senses.row(db, old)), heirs, earlier, again)


def _decided(db: Database, old: int) -> dict[int, Row]:
    """The decisions that stood on a sense when an edition dropped it, by the number of the other
    sense. A mark of "no counterpart" is under 0."""
    rows = db.execute(
        f"""SELECT *, left_sense + right_sense - ?1 AS other
        FROM ({derived.prevailing("(left_sense = ?1 OR right_sense = ?1)")})
        WHERE other NOT IN (  -- a partner that went earlier, and was dealt with then
            SELECT old FROM changes AS c WHERE old = other
            AND c.action < (SELECT max(action) FROM changes WHERE old = ?1)
        ) ORDER BY action""",
        (old,),
    ).fetchall()
    linked = any(row["relation"] != "none" for row in rows)
    return {row["other"]: row for row in rows if row["other"] or not linked}


def _heirs(db: Database, old: int, kind: str | None = None) -> list[int]:
    """The present senses that have taken the place of a dropped one."""
    rows = db.execute(
        """SELECT DISTINCT n FROM changes JOIN senses ON n = new
        WHERE old = ? AND kind = coalesce(?, kind) AND position IS NOT NULL ORDER BY position""",
        (old, kind),
    )
    return [heir for (heir,) in rows]


def _reworded(db: Database, old: int) -> int | None:
    return next(iter(_heirs(db, old, "reworded")), None)


def _again(db: Database, old: int) -> list[Decision]:
    """The decisions on a dropped sense, moved to its reworded successor, if still needed."""

    def now(n: int) -> int | None:
        return n if not n or senses.row(db, n)["position"] is not None else _reworded(db, n)

    decisions = {}
    for row in _decided(db, old).values():
        left, right = now(row["left_sense"]), now(row["right_sense"])
        if left is not None and right is not None:
            mark = now(row["mark"]) if row["mark"] else None
            decisions[left, right] = Decision(left, right, row["relation"], row["implied"], mark)
            if value(db, _SUPERSEDED, left, right, row["relation"], row["action"]):
                del decisions[left, right]
    return list(decisions.values())
