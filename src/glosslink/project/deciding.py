"""What reviewers do, turned into decisions on pairs."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from glosslink.errors import GlosslinkError
from glosslink.project import log
from glosslink.storage.store import Database, Side, value

Label = Literal["exact", "broader", "narrower", "related", "none"]
# Left id, right id, relation. One id of None: no counterpart. A relation of None: undecided again.
Ruling = tuple[str | None, str | None, str | None]

_SURE = """FROM open_proposals AS p WHERE confidence >= ?
    AND (SELECT state FROM entries WHERE n = p.entry) = 'open'"""


@dataclass(frozen=True)
class Bulk:
    """The proposed links with this `confidence` or more, outside skipped and changed entries."""

    confidence: float
    links: int
    precision: float | None  # the share expected to be links
    relation_precision: float | None  # the share expected to have the right relation too


def version(db: Database, entry: int) -> int:
    if (latest := value(db, "SELECT version FROM entries WHERE n = ?", entry)) is None:
        raise GlosslinkError(f"there is no entry {entry}")
    return latest


def check_version(db: Database, entry: int, seen: int) -> None:
    if (latest := version(db, entry)) != seen:
        last = log.actions(db, "a.n = ?", latest)
        who = f" by {last[0].reviewer}" if last else ""
        how = "moved to a new edition" if last and last[0].kind == "update" else "changed"
        raise log.Conflict(f"the entry was {how}{who} after you opened it")


def sense(db: Database, side: Side, id: str | None) -> int:
    if id is None:
        return 0
    query = "SELECT n FROM senses WHERE side = ? AND id = ? AND position IS NOT NULL"
    if (found := value(db, query, side, id)) is None:
        raise GlosslinkError(f"the {side} dictionary has no sense '{id}'")
    return found


def decide(db: Database, reviewer: str, entry: int | None, rulings: Iterable[Ruling]) -> None:
    """A mark of "no counterpart" rules out all pairs of its sense, and lifting it reopens them."""
    decisions: dict[tuple[int, int], tuple[str | None, bool]] = {}
    for ends, relation in _resolved(db, rulings).items():
        if 0 in ends:
            for pair, shown in _pairs_of(db, max(ends)).items():
                if relation or shown == "none":
                    decisions[pair] = relation, shown == "none"
        decisions[ends] = relation, False
    if not decisions:
        raise GlosslinkError("there is nothing to decide")
    first = next(iter(decisions))
    entry = entry or value(db, "SELECT entry FROM members WHERE sense = ?", first[0] or first[1])
    rows = [(*ends, *decision) for ends, decision in decisions.items()]
    log.record(db, reviewer, "decide", entry, decisions=rows)


def accept(db: Database, reviewer: str, entry: int, links: Iterable[Ruling]) -> None:
    """Confirm the links that the reviewer saw, whatever is proposed by now, and rule out the rest.

    A sense that is left with no link, and with no candidate elsewhere, has no counterpart.
    """
    rows = db.execute(
        """SELECT left_sense, right_sense, coalesce(implied, 1) FROM pairs
        LEFT JOIN standing USING (left_sense, right_sense) WHERE entry = ?""",
        (entry,),
    )
    decisions: dict[tuple[int, int], tuple[str | None, bool]] = {
        (left, right): ("none", implied) for left, right, implied in rows
    }
    decisions |= {ends: (relation, False) for ends, relation in _resolved(db, links).items()}
    linked = {n for ends, (relation, _) in decisions.items() if relation != "none" for n in ends}
    senses = db.execute(
        """SELECT n, side FROM members JOIN senses ON n = sense WHERE entry = ?
        AND (SELECT count(*) FROM members AS other WHERE other.sense = n) = 1""",
        (entry,),
    )
    paired = {n for ends in decisions for n in ends}
    for n, side in senses:
        if n in paired and n not in linked:
            decisions[(n, 0) if side == "left" else (0, n)] = "none", True
    log.record(db, reviewer, "accept", entry, "", [(*e, *d) for e, d in decisions.items()])


def preview(db: Database, confidence: float) -> Bulk:
    if not 0 <= confidence <= 1:
        raise GlosslinkError(f"the confidence {confidence} is not between 0 and 1")
    figures = "count(*), round(avg(confidence), 6), round(avg(confidence * relation_confidence), 6)"
    return Bulk(confidence, *db.execute(f"SELECT {figures} {_SURE}", (confidence,)).fetchone())


def accept_bulk(db: Database, reviewer: str, seen: Bulk) -> None:
    if preview(db, seen.confidence) != seen:
        raise log.Conflict("the proposals have changed since you saw the count")
    if seen.links:
        rows = db.execute(
            f"SELECT left_sense, right_sense, proposed, 0 {_SURE}", (seen.confidence,)
        )
        text = f"{seen.links:,} link{'s' * (seen.links > 1)} at {seen.confidence:.0%} or more"
        log.record(db, reviewer, "bulk", None, text, rows.fetchall())


def _resolved(db: Database, rulings: Iterable[Ruling]) -> dict[tuple[int, int], str | None]:
    resolved = {}
    for left, right, relation in rulings:
        if relation not in (*get_args(Label), None):
            raise GlosslinkError(f"'{relation}' is not one of {', '.join(get_args(Label))}")
        missing = [left, right].count(None)
        if missing == 2 or (missing and relation not in ("none", None)):
            raise GlosslinkError("a link needs two senses, and 'no counterpart' needs one")
        resolved[sense(db, "left", left), sense(db, "right", right)] = relation
    return resolved


def _pairs_of(db: Database, n: int) -> dict[tuple[int, int], str]:
    """The sense's candidates and links, with the relation that each has now."""
    rows = db.execute(
        """SELECT left_sense, right_sense, proposed FROM members JOIN pairs USING (entry)
        WHERE sense = ?1 AND ?1 IN (+left_sense, +right_sense)
        UNION ALL SELECT left_sense, right_sense, relation FROM standing
        WHERE left_sense = ?1 AND right_sense != 0 OR right_sense = ?1 AND left_sense != 0""",
        (n,),
    )
    return {(left, right): relation for left, right, relation in rows}
