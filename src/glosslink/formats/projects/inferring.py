"""What follows from a reviewer's decisions, in a project of more than two dictionaries.

The senses that she has linked as `exact` are one meaning, together with their synonyms. Its senses
are all the same, and what she last said of one holds for all. Nothing follows from a bulk accept,
nor from a meaning that has two senses which a dictionary keeps apart.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from sqlite3 import Connection as Database
from sqlite3 import Row
from typing import NamedTuple

from glosslink.data.labels import INVERSE_NAMES

Ends = tuple[int, int]

_GIVEN = "(SELECT value FROM json_each(:senses))"
_OURS = f"(left_sense IN {_GIVEN} OR right_sense IN {_GIVEN}) AND reviewer = :reviewer"
_WORDS = f"""SELECT * FROM last_words WHERE {_OURS} AND NOT bulk AND left_sense AND right_sense
    AND NOT EXISTS (
        SELECT 1 FROM senses WHERE n IN (left_sense, right_sense) AND position IS NULL
    )"""
_JOINED = f"""SELECT left_sense, right_sense, action FROM ({_WORDS}) WHERE relation = 'exact'
    UNION ALL SELECT sense, first, 0 FROM synonyms WHERE sense IN {_GIVEN} OR first IN {_GIVEN}"""
_PLACES = f"""SELECT n, side, key, coalesce(first, n) AS concept
    FROM senses LEFT JOIN synonyms ON sense = n WHERE n IN {_GIVEN}"""
_CANDIDATES = f"""SELECT left_sense, right_sense FROM pairs
    WHERE entry IN (SELECT entry FROM members WHERE sense IN {_GIVEN})"""


class _Meaning(NamedTuple):
    first: int  # its lowest sense
    action: int  # the latest that linked two of its senses
    sound: bool  # whether no dictionary keeps two of its senses apart


class _Relation(NamedTuple):
    """What a reviewer has said of two meanings. The greatest counts."""

    stated: bool  # not just by accepting an entry, or by marking a sense
    action: int
    name: str

    @classmethod
    def of(cls, word: Row) -> "_Relation":
        return cls(not (word["implied"] or word["mark"]), word["action"], word["relation"])


def rebuild(db: Database) -> None:
    db.execute("DELETE FROM inferences")
    decided = """SELECT reviewer, json_group_array(DISTINCT max(left_sense, right_sense))
        FROM decisions CROSS JOIN actions ON n = action WHERE kind != 'bulk' GROUP BY reviewer"""
    for reviewer, senses in db.execute(decided).fetchall():
        revise(db, reviewer, json.loads(senses))


def revise(db: Database, reviewer: str, senses: Iterable[int]) -> dict[Ends, bool]:
    """Update the table `inferences` after a reviewer's decisions on these senses have changed.
    Return the pairs whose rows changed, each with whether its relation did."""
    near = _meanings(db, reviewer, {*senses} - {0})
    asked = {"reviewer": reviewer, "senses": json.dumps([*near])}
    words = {(it[0], it[1]): _Relation.of(it) for it in db.execute(_WORDS, asked)}
    meanings = near | _meanings(db, reviewer, {n for ends in words for n in ends} - near.keys())
    between = _between(words, meanings)
    new = {}
    for left, right in db.execute(_CANDIDATES, asked):
        one, other = meanings.get(left), meanings.get(right)
        if one and other and (left in near or right in near) and one.sound and other.sound:
            said = _Relation(True, 0, "exact") if one == other else between.get((one, other))
            since = max(one.action, other.action, said.action if said else 0)
            if said and _gives_way(words.get((left, right)), said, since):
                new[left, right] = since, said.name
    rows = db.execute(f"DELETE FROM inferences WHERE {_OURS} RETURNING *", asked)
    old = {(left, right): (action, relation) for left, right, _, action, relation in rows}
    db.executemany(
        "INSERT INTO inferences VALUES (?, ?, ?, ?, ?)",
        ((*ends, reviewer, *found) for ends, found in new.items()),
    )
    changed = {ends for ends, _ in old.items() ^ new.items()}
    return {ends: old.get(ends, ())[1:] != new.get(ends, ())[1:] for ends in changed}


def _meanings(db: Database, reviewer: str, senses: set[int]) -> dict[int, _Meaning]:
    """The meaning of each of these senses, and of the others that are in those meanings."""
    partners, reached = defaultdict(set), set[int]()
    while senses:
        reached |= senses
        asked = {"reviewer": reviewer, "senses": json.dumps([*senses])}
        for one, other, action in db.execute(_JOINED, asked):
            partners[one].add((other, action))
            partners[other].add((one, action))
        senses = partners.keys() - reached
    places = {it["n"]: it for it in db.execute(_PLACES, {"senses": json.dumps([*partners])})}
    found: dict[int, _Meaning] = {}
    for first in sorted(reached):
        if first not in found:
            members, latest = [first], 0
            for sense in members:
                members += {other for other, _ in partners[sense]} - {*members}
                latest = max([latest, *(action for _, action in partners[sense])])
            held = {places[n][1:] for n in members if n in places}
            sound = len(held) == len({(side, key) for side, key, _ in held})
            found |= dict.fromkeys(members, _Meaning(first, latest, sound))
    return found


def _between(
    words: dict[Ends, _Relation], meanings: dict[int, _Meaning]
) -> dict[tuple[_Meaning, _Meaning], _Relation]:
    found: dict[tuple[_Meaning, _Meaning], _Relation] = {}
    for (left, right), word in words.items():
        two = meanings[left], meanings[right]
        turned = word._replace(name=INVERSE_NAMES.get(word.name, word.name))
        for key, said in ((two, word), (two[::-1], turned)):
            found[key] = max(said, found.get(key, said))
    return found


def _gives_way(own: _Relation | None, said: _Relation, since: int) -> bool:
    """Whether what is `said` of two meanings takes the place of the reviewer's `own` word on one of
    their pairs. What she stated of a pair within one meaning stays, as a conflict."""
    if own is None:
        return True
    return own.name != said.name and own.action < (said.action if own.stated else since)
