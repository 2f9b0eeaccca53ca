"""An entry as a reviewer sees it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from sqlite3 import Row
from typing import Any

from glosslink.errors import GlosslinkError
from glosslink.formats.projects import derived
from glosslink.formats.projects.store import Database
from glosslink.project import changes, log, meanings, senses
from glosslink.project.changes import Change
from glosslink.project.deciding import Ends
from glosslink.project.pairs import Pair
from glosslink.project.senses import Sense

_MEMBERS = "SELECT sense FROM members WHERE entry = :entry"
_OURS = f"(left_sense IN ({_MEMBERS}) OR right_sense IN ({_MEMBERS}))"


@dataclass(frozen=True)
class Entry:
    number: int
    version: int
    headword: str
    pos: str
    state: str
    disputed: bool
    errors: float  # the errors to expect among the pairs that nobody has read
    left: list[Sense]
    right: list[Sense]  # of all the other dictionaries
    pairs: list[Pair]
    meanings: list[list[str]]  # the ids of each one's senses, with more than two dictionaries
    changes: list[Change]
    history: list[log.Action]  # with the comments on this headword

    @property
    def links(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.relation != "none"]


def read(db: Database, number: int, reasons: bool) -> Entry:
    entry = db.execute("SELECT * FROM entries WHERE n = ?", (number,)).fetchone()
    if entry is None:
        raise GlosslinkError(f"there is no entry {number}")
    asked = {"entry": number}
    standing = f"""SELECT standing.*, reviewer, inferences.action AS follows
        FROM standing CROSS JOIN actions ON n = standing.action
        LEFT JOIN inferences USING (left_sense, right_sense, reviewer)
        WHERE {_OURS} ORDER BY left_sense, right_sense"""
    decided = {_ends(row): row for row in db.execute(standing, asked)}
    scored = {
        _ends(row): row for row in db.execute("SELECT * FROM pairs WHERE entry = :entry", asked)
    }
    said = _by_pair(db.execute(f"SELECT * FROM verdicts WHERE {_OURS} ORDER BY reviewer", asked))
    disputes = _by_pair(db.execute(derived.unclosed(f"disputed AND {_OURS}"), asked))
    outside = [
        ends
        for ends, row in decided.items()
        if ends not in scored and 0 not in ends and (row["disputed"] or not row["implied"])
    ]
    marked = f"""SELECT left_sense + right_sense FROM in_force
        WHERE 0 IN (left_sense, right_sense) AND {_OURS}"""
    alone = {sense for (sense,) in db.execute(marked, asked)}
    members = [sense for (sense,) in db.execute(_MEMBERS, asked)]
    guests = {sense for ends in outside for sense in ends} - {*members}

    def sense(n: int, row: Row) -> Sense:
        marks = tuple(mark["reviewer"] for mark in (*said[n, 0], *said[0, n]))
        return Sense.of(row, guest=n in guests, no_counterpart=n in alone, marked_by=marks)

    rows = [(n, senses.row(db, n)) for n in (*members, *guests)]
    rows.sort(key=lambda it: (it[0] in guests, it[1]["place"], it[1]["position"]))
    shown = {n: sense(n, row) for n, row in rows}
    explanations = _explained(db, scored, shown) if reasons else {}
    pairs = [
        Pair(
            left_id=shown[ends[0]].id,
            right_id=shown[ends[1]].id,
            **_proposal(scored.get(ends), explanations.get(ends, {}))
            | _decision(decided.get(ends), said[ends], disputes[ends]),
        )
        for ends in (*scored, *outside)
    ]
    groups = []
    if derived.has_several(db):
        groups = meanings.grouped(senses.places(row for _, row in rows), pairs)
        pairs = meanings.reconciled(pairs, groups)
    return Entry(
        number,
        **{name: entry[name] for name in ("version", "headword", "pos", "state", "errors")},
        disputed=bool(entry["disputed"]),
        left=[sense for sense in shown.values() if sense.side == "left"],
        right=[sense for sense in shown.values() if sense.side != "left"],
        pairs=pairs,
        meanings=groups,
        changes=changes.read(db, number),
        history=history(db, number),
    )


def explain(db: Database, number: int, left_id: str, right_id: str) -> dict[str, Any]:
    """The `reasons`, `details` and `shared` spans of one of an entry's candidates."""
    left, right = senses.find(db, left_id, "left"), senses.find(db, right_id, "right")
    rivals = db.execute(
        """SELECT pairs.* FROM pairs CROSS JOIN senses AS a ON a.n = left_sense
        CROSS JOIN senses AS b ON b.n = right_sense
        WHERE entry = ? AND (+left_sense = ? OR +right_sense = ?) AND a.side = ? AND b.side = ?""",
        (number, left["n"], right["n"], left["side"], right["side"]),
    )
    scored = {_ends(row): row for row in rivals}
    shown = {n: Sense.of(senses.row(db, n)) for n in {n for ends in scored for n in ends}}
    return _explained(db, scored, shown).get((left["n"], right["n"]), {})


def _explained(
    db: Database, scored: dict[Ends, Row], shown: dict[int, Sense]
) -> dict[Ends, dict[str, Any]]:
    from glosslink.project import wording

    told = wording.told(db, [(shown[a], shown[b], row) for (a, b), row in scored.items()])
    return dict(zip(scored, map(vars, told), strict=True))


def history(db: Database, number: int) -> list[log.Action]:
    """What was done in an entry and not undone, with the comments on its headword."""
    return log.actions(
        db,
        """undone IS NULL AND (entry = ?1 OR kind = 'comment') AND entry IN (
            SELECT n FROM main.entries WHERE key = (SELECT key FROM main.entries WHERE n = ?1)
        ) ORDER BY a.n""",
        number,
    )


def _by_pair(rows: Iterable[Row]) -> dict[Ends, list[Row]]:
    found = defaultdict(list)
    for row in rows:
        found[_ends(row)].append(row)
    return found


def _ends(row: Row) -> Ends:
    return row["left_sense"], row["right_sense"]


def _proposal(row: Row | None, explanations: dict[str, Any]) -> dict[str, Any]:
    """The fields of a `Pair` that come from the model."""
    if row is None:
        blank = dict.fromkeys(("proposed", "confidence", "relation_confidence"))
        reasons = ["The model did not compare these two here."]
        return blank | {"shared": {}, "reasons": reasons, "details": []}
    return {
        "relation": row["proposed"],
        "proposed": row["proposed"],
        "confidence": row["confidence"],
        "relation_confidence": row["relation_confidence"],
        "judge": row["judge"],
        "opinion": row["opinion"],
        "differs": bool(row["differs"]),
        "scorer": row["scorer"],
        **(explanations or {"shared": {}, "reasons": [], "details": []}),
    }


def _decision(row: Row | None, said: list[Row], dispute: list[Row]) -> dict[str, Any]:
    """The fields of a `Pair` that come from the reviewers."""
    if row is None:
        return {"status": "proposed", "reviewer": None, "reviewers": [], "verdicts": {}}
    return {
        "relation": row["relation"],
        "status": "bulk" if row["bulk"] else "implied" if row["implied"] else "reviewed",
        "reviewer": row["reviewer"],
        "follows": bool(row["follows"]),
        "reviewers": [word["reviewer"] for word in said],
        "verdicts": {word["reviewer"]: word["relation"] for word in dispute},
    }
