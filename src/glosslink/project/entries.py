"""An entry as a reviewer sees it."""

from collections import defaultdict
from dataclasses import dataclass, fields
from sqlite3 import Row
from typing import Any

from glosslink.errors import GlosslinkError
from glosslink.explaining import reasons
from glosslink.project import log
from glosslink.project.deciding import Ruling
from glosslink.storage.store import Database, Side

_MEMBERS = "SELECT sense FROM members WHERE entry = ?1"
_OURS = f"(left_sense IN ({_MEMBERS}) OR right_sense IN ({_MEMBERS}))"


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
    guest: bool = False  # it belongs to another entry, and is linked to this one
    no_counterpart: bool = False

    @classmethod
    def of(cls, row: Row, **marks: Any) -> "Sense":
        return cls(**{name: row[name] for name in _STORED}, **marks)


_STORED = [field.name for field in fields(Sense) if field.type is not bool]


@dataclass(frozen=True)
class Pair:
    left_id: str
    right_id: str
    relation: str  # as decided, or else as proposed
    status: str  # proposed, reviewed, implied (by accepting the entry) or bulk
    reviewer: str | None
    verdicts: dict[str, str]  # what each reviewer says, where they disagree
    proposed: str | None  # None, like the confidences, for a pair that was no candidate
    confidence: float | None
    relation_confidence: float | None
    shared: str
    reasons: list[str]


@dataclass(frozen=True)
class Change:
    kind: str  # reworded, split, merged or deleted
    old: Sense
    new: list[Sense]
    earlier: list[tuple[str, Sense | None]]  # the old sense's decisions: relation, other sense
    again: list[Ruling]  # the same for a reworded sense's new text, should the reviewer agree


@dataclass(frozen=True)
class Entry:
    number: int
    version: int
    headword: str
    pos: str
    state: str
    disputed: bool
    errors: float  # expected, among the pairs that nobody has read
    left: list[Sense]
    right: list[Sense]
    pairs: list[Pair]
    changes: list[Change]
    history: list[log.Action]  # with the comments on this headword

    @property
    def links(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.relation != "none"]


def read(db: Database, number: int) -> Entry:
    entry = db.execute("SELECT * FROM entries WHERE n = ?", (number,)).fetchone()
    if entry is None:
        raise GlosslinkError(f"there is no entry {number}")
    decided = {
        (row["left_sense"], row["right_sense"]): row
        for row in db.execute(
            f"SELECT in_force.*, reviewer FROM in_force JOIN actions ON n = action WHERE {_OURS}",
            (number,),
        )
    }
    scored = {
        (row["left_sense"], row["right_sense"]): row
        for row in db.execute("SELECT * FROM pairs WHERE entry = ?", (number,))
    }
    outside = [
        ends
        for ends, row in decided.items()
        if ends not in scored and (row["relation"] != "none" or row["disputed"])
    ]
    members = [sense for (sense,) in db.execute(_MEMBERS, (number,))]
    guests = {sense for ends in outside for sense in ends} - {*members}
    found = {n: _row(db, n) for n in (*members, *guests)}
    senses = {
        n: Sense.of(row, guest=n in guests, no_counterpart=(n, 0) in decided or (0, n) in decided)
        for n, row in sorted(found.items(), key=lambda it: (it[0] in guests, it[1]["position"]))
    }
    ranked = [(senses[a].id, senses[b].id, row["confidence"]) for (a, b), row in scored.items()]
    ranks = dict(zip(scored, reasons.standing(ranked, ".0%"), strict=True))
    verdicts = _verdicts(db, number) if entry["disputed"] else {}
    return Entry(
        number,
        **{name: entry[name] for name in ("version", "headword", "pos", "state", "errors")},
        disputed=bool(entry["disputed"]),
        left=[sense for sense in senses.values() if sense.side == "left"],
        right=[sense for sense in senses.values() if sense.side == "right"],
        pairs=[
            Pair(
                left_id=senses[ends[0]].id,
                right_id=senses[ends[1]].id,
                verdicts=verdicts.get(ends, {}),
                **_proposal(scored.get(ends), ranks.get(ends, [])) | _decision(decided.get(ends)),
            )
            for ends in (*scored, *outside)
        ],
        changes=_changes(db, number),
        history=log.actions(
            db,
            """undone IS NULL AND entry IN (SELECT n FROM entries WHERE key = ?)
            AND (entry = ? OR kind = 'comment') ORDER BY a.n""",
            *(entry["key"], number),
        ),
    )


def _row(db: Database, sense: int) -> Row:
    return db.execute("SELECT * FROM senses WHERE n = ?", (sense,)).fetchone()


def _proposal(row: Row | None, rank: list[str]) -> dict[str, Any]:
    if row is None:
        blank = dict.fromkeys(("proposed", "confidence", "relation_confidence"))
        return blank | {"shared": "", "reasons": ["The model did not compare these two here."]}
    return {
        "relation": row["proposed"],
        "proposed": row["proposed"],
        "confidence": row["confidence"],
        "relation_confidence": row["relation_confidence"],
        "shared": row["shared"],
        "reasons": reasons.wording(*row[-5:]) + rank,
    }


def _decision(row: Row | None) -> dict[str, Any]:
    if row is None:
        return {"status": "proposed", "reviewer": None}
    status = "bulk" if row["bulk"] else "implied" if row["implied"] else "reviewed"
    return {"relation": row["relation"], "status": status, "reviewer": row["reviewer"]}


def _verdicts(db: Database, number: int) -> dict[tuple[int, int], dict[str, str]]:
    disputed = f"SELECT left_sense, right_sense FROM standing WHERE disputed AND {_OURS}"
    verdicts: dict[tuple[int, int], dict[str, str]] = defaultdict(dict)
    query = log.VERDICTS.format(f"(left_sense, right_sense) IN ({disputed})")
    for row in db.execute(query, (number,)):
        if row["relation"] and not row["bulk"]:
            verdicts[row["left_sense"], row["right_sense"]][row["reviewer"]] = row["relation"]
    return verdicts


def _changes(db: Database, number: int) -> list[Change]:
    successors: dict[tuple[int, str], list[int]] = defaultdict(list)
    for row in db.execute("SELECT * FROM open_changes WHERE entry = ?", (number,)):
        successors[row["old"], row["kind"]].append(row["new"])
    return [_change(db, kind, old, new) for (old, kind), new in successors.items()]


def _change(db: Database, kind: str, n: int, new: list[int]) -> Change:
    old, heirs = Sense.of(_row(db, n)), [_row(db, heir) for heir in new if heir]
    last = db.execute(
        f"""SELECT left_sense + right_sense - ?1, relation, implied, max(action)
        FROM ({log.VERDICTS.format(f"{old.side}_sense = ?1")}) GROUP BY 1""",
        (n,),
    )
    earlier = [
        (relation, _row(db, other))
        for other, relation, implied, _ in last
        if relation and not (implied and other)
    ]
    if any(relation != "none" for relation, _ in earlier):  # a link outweighs "no counterpart"
        earlier = [(relation, other) for relation, other in earlier if other]
    again: list[Ruling] = []
    named = [*heirs, *(other for _, other in earlier if other)]
    if kind == "reworded" and all(row["position"] is not None for row in named):
        for relation, other in earlier:
            own, partner = heirs[0]["id"], other["id"] if other else None
            again.append(
                (own, partner, relation) if old.side == "left" else (partner, own, relation)
            )
    decided = [(relation, Sense.of(other) if other else None) for relation, other in earlier]
    return Change(kind, old, [Sense.of(heir) for heir in heirs], decided, again)
