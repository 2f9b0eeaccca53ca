"""What reviewers do, turned into decisions on pairs."""

from collections.abc import Iterable
from dataclasses import dataclass

from glosslink.data.labels import INVERSE_NAMES, LABELS
from glosslink.errors import GlosslinkError
from glosslink.formats.projects import derived
from glosslink.formats.projects.store import Database, value
from glosslink.project import log, senses
from glosslink.project.log import Decision, Reviewer

# A left id, a right id and a relation. If one id is None, the other sense has no counterpart. A
# relation of None takes an earlier decision back. Ids that name their dictionaries, as they do with
# more than two, may come in either order.
Ruling = tuple[str | None, str | None, str | None]
Ends = tuple[int, int]  # the numbers of a pair's left and right sense; 0 stands for none

_BULK_LINKS = """FROM open_proposals AS p WHERE confidence >= ?
    AND (SELECT state FROM entries WHERE n = p.entry) = 'open'
    AND NOT EXISTS (SELECT 1 FROM standing WHERE left_sense = p.left_sense AND right_sense = 0)
    AND NOT EXISTS (
        SELECT 1 FROM standing WHERE left_sense = 0 AND right_sense IN (p.left_sense, p.right_sense)
    )"""
_CANDIDATES = """entry IN (SELECT entry FROM members WHERE sense = :n)
    AND :n IN (+left_sense, +right_sense)"""


@dataclass(frozen=True)
class Bulk:
    """The proposed links with this `confidence` or more. Skipped and changed entries are left out,
    and so are senses that were marked "no counterpart"."""

    confidence: float
    links: int
    precision: float | None  # the share expected to be links
    relation_precision: float | None  # the share expected to have the right relation too
    at_least: float | None = None  # the precision that was asked for, if that chose the confidence
    entries: int = 0  # in the random sample that shows it
    more: int | None = None  # if it is shown of no links, the further entries that might show it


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


def decide(db: Database, by: Reviewer, entry: int | None, rulings: Iterable[Ruling]) -> int:
    """Record rulings, and return the action's number. A mark of "no counterpart" also rejects all
    pairs of its sense, until the mark is taken back."""
    given = _resolved(db, rulings)
    if not given:
        raise GlosslinkError("there is nothing to decide")
    decisions = {}
    for n in (max(ends) for ends, made in given.items() if 0 in ends and made.relation):
        shown = _shown(db, by, "(left_sense = :n OR right_sense = :n)", _CANDIDATES, n)
        for ends, pair in shown.items():
            decisions[ends] = Decision(*ends, "none", pair.relation == "none" and pair.implied, n)
    return log.record(
        db, by, "decide", _entry_for(db, given, entry), "", (decisions | given).values()
    )


def close(db: Database, by: Reviewer, entry: int | None, rulings: Iterable[Ruling]) -> int:
    """Decide disputed pairs, so that what was said of them before is no longer a dispute."""
    given = _resolved(db, rulings)
    query = "SELECT disputed FROM standing WHERE left_sense = ? AND right_sense = ?"
    with by.sight(db):
        disputed = [it.relation and value(db, query, *ends) for ends, it in given.items()]
    if not (disputed and all(disputed)):
        raise GlosslinkError("closing a dispute needs a disputed pair, and its relation")
    return log.record(db, by, "close", _entry_for(db, given, entry), "", given.values())


def rulings(db: Database, action: int) -> list[Ruling]:
    """The rulings that the reviewer stated in an action, without those that they imply."""
    rows = db.execute(
        """SELECT left_sense, right_sense, relation FROM decisions CROSS JOIN actions ON n = action
        WHERE action = ? AND kind IN ('decide', 'close') AND mark IS NULL AND NOT implied
        ORDER BY relation = 'none'""",
        (action,),
    )
    return [(senses.id(db, left), senses.id(db, right), relation) for left, right, relation in rows]


def accept(db: Database, by: Reviewer, entry: int, links: Iterable[Ruling]) -> int:
    """Confirm the links that the reviewer saw, whatever is proposed by now, and reject the rest.

    A sense that is left without a link, and is in no other entry, is marked "no counterpart". A
    pair that an earlier mark rejected still comes back if that mark is taken back.
    """
    ours = (
        "(left_sense, right_sense) IN (SELECT left_sense, right_sense FROM pairs WHERE entry = :n)"
    )
    decisions = {
        ends: pair._replace(relation="none")
        for ends, pair in _shown(db, by, ours, "entry = :n", entry).items()
    }
    decisions |= _resolved(db, links)
    linked = {n for ends, made in decisions.items() if made.relation != "none" for n in ends}
    members = db.execute(
        """SELECT n, side FROM members JOIN senses ON n = sense WHERE entry = ?
        AND (SELECT count(*) FROM members AS other WHERE other.sense = n) = 1""",
        (entry,),
    )
    for n, side in members:
        if n not in linked:
            left, right = _alone(n, side)
            decisions[left, right] = Decision(left, right, "none", implied=True)
    return log.record(db, by, "accept", entry, decisions=decisions.values())


def note(db: Database, by: Reviewer, kind: str, entry: int, text: str) -> int:
    version(db, entry)
    return log.record(db, by, kind, entry, text)


def preview(db: Database, confidence: float) -> Bulk:
    if not 0 <= confidence <= 1:
        raise GlosslinkError(f"the confidence {confidence} is not between 0 and 1")
    figures = "count(*), round(avg(confidence), 6), round(avg(confidence * relation_confidence), 6)"
    return Bulk(
        confidence, *db.execute(f"SELECT {figures} {_BULK_LINKS}", (confidence,)).fetchone()
    )


def accept_bulk(db: Database, by: Reviewer, seen: Bulk, now: Bulk) -> int | None:
    if now != seen:
        raise log.Conflict("the proposals have changed since you saw the count")
    if not seen.links:
        return None
    rows = db.execute(f"SELECT left_sense, right_sense, proposed {_BULK_LINKS}", (seen.confidence,))
    links = f"{seen.links:,} {'links' if seen.links > 1 else 'link'}"
    text, claim = f"{links} at {seen.confidence:.0%} or more", None
    if seen.at_least:
        text = f"{links} as at least {seen.at_least * 100:g}% right"
        claim = f"Accepted among {text}, by a random check of {seen.entries:,} entries"
    action = log.record(db, by, "bulk", None, text, [Decision(*row) for row in rows], claim=claim)
    db.execute(  # see views.sql
        """INSERT INTO unread_bulk
        SELECT left_sense, right_sense, ?, coalesce(h.proposed, p.proposed) AS label
        FROM standing CROSS JOIN pairs AS p USING (left_sense, right_sense)
        LEFT JOIN held_out AS h USING (left_sense, right_sense)
        WHERE NOT bulk AND label != 'none' AND coalesce(h.confidence, p.confidence) >= ?""",
        (action, seen.confidence),
    )
    return action


def _entry_for(db: Database, given: Iterable[Ends], seen: int | None) -> int | None:
    """The entry to log an action under: one with a sense of its first pair, and if possible the one
    that was `seen`."""
    home = "SELECT entry FROM members WHERE sense IN (?, ?) ORDER BY entry IS NOT ?, sense"
    return value(db, home, *next(iter(given)), seen) or seen


def _resolved(db: Database, rulings: Iterable[Ruling]) -> dict[Ends, Decision]:
    """Check rulings, and turn their ids into the senses' numbers."""
    resolved = {}
    for left, right, relation in rulings:
        if relation not in (*LABELS, None):
            raise GlosslinkError(f"'{relation}' is not one of {', '.join(LABELS)}")
        missing = [left, right].count(None)
        if missing == 2 or (missing and relation not in ("none", None)):
            raise GlosslinkError("a link needs two senses, and 'no counterpart' needs one")
        given = {"left": left, "right": right}
        one, *others = (senses.find(db, id, side) for side, id in given.items() if id is not None)
        if not others:
            ends = _alone(one["n"], one["side"])
        elif one["place"] < others[0]["place"]:
            ends = one["n"], others[0]["n"]
        elif one["place"] > others[0]["place"]:
            ends, relation = (others[0]["n"], one["n"]), INVERSE_NAMES.get(relation or "", relation)
        else:
            raise GlosslinkError(f"'{left}' and '{right}' are senses of one dictionary")
        resolved[ends] = Decision(*ends, relation)
    return resolved


def _alone(n: int, side: str) -> Ends:
    """Where a sense's mark of "no counterpart" is kept."""
    return (n, 0) if side == "left" else (0, n)


def _shown(db: Database, by: Reviewer, decided: str, scored: str, n: int) -> dict[Ends, Decision]:
    """Pairs with the relation that the reviewer sees: the decision if there is one, or else the
    proposal, which counts as implied.

    `decided` and `scored` are SQL conditions on decisions and on `pairs`, with `n` as `:n`.
    """
    query = f"""SELECT left_sense, right_sense, proposed, 1, NULL FROM pairs WHERE {scored}
        UNION ALL SELECT left_sense, right_sense, seen.relation, seen.implied, mark
        FROM ({derived.prevailing(decided)}) AS seen
        JOIN standing USING (left_sense, right_sense)"""
    with by.sight(db):
        rows = db.execute(query, {"n": n}).fetchall()
    return {(row[0], row[1]): Decision(*row) for row in rows if row[0] and row[1]}
