"""An entry's senses, grouped into meanings, in a project of more than two dictionaries.

The rules are those of an inventory, in `pipeline/inventory/grouping.py`. That groups whole
dictionaries in columns, and this one entry while a reviewer waits. A test holds them together.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from glosslink.data.labels import INVERSE_NAMES
from glosslink.errors import GlosslinkError
from glosslink.pipeline.inventory.grouping import SAME
from glosslink.project.deciding import Ruling
from glosslink.project.pairs import Pair

# For each sense's id: its dictionary, its headword's key, and its concept or else its own number.
Places = Mapping[str, tuple[str, str, int]]


@dataclass(frozen=True)
class _Evidence:
    """What the pairs between two groups of senses say about joining them."""

    squares: float = 0  # of their probabilities of `exact`
    pairs: int = 0
    standing: int = 0  # of the best `exact` link
    barred: bool = False

    @classmethod
    def of(cls, pair: Pair) -> "_Evidence":
        exact, standing = pair.relation == "exact", _standing(pair)
        chance = 1 if standing > 1 or pair.confidence is None else pair.confidence
        return cls(exact * chance**2, 1, exact * standing, standing > 0 and not exact)

    def __add__(self, other: "_Evidence") -> "_Evidence":
        return _Evidence(
            self.squares + other.squares,
            self.pairs + other.pairs,
            max(self.standing, other.standing),
            self.barred or other.barred,
        )

    @property
    def mean(self) -> float:
        return round(math.sqrt(self.squares / self.pairs), 6)


def grouped(places: Places, pairs: Sequence[Pair]) -> list[list[str]]:
    """The meanings, each as its senses' ids. Both keep the order of the `places`."""
    firsts = {concept: id for id, (*_, concept) in reversed([*places.items()])}
    group = {id: firsts[concept] for id, (*_, concept) in places.items()}
    words = {first: {places[id][:2] for id in group if group[id] == first} for first in group}
    between: dict[tuple[str, str], _Evidence] = {}

    def add(one: str, other: str, evidence: _Evidence) -> None:
        if one != other:
            two = min(one, other), max(one, other)
            between[two] = between[two] + evidence if two in between else evidence

    for pair in pairs:
        add(group[pair.left_id], group[pair.right_id], _Evidence.of(pair))
    while choices := [
        (-it.standing, -it.mean, one, other)
        for (one, other), it in between.items()
        if (it.standing or (it.squares and it.mean >= SAME)) and not it.barred
        if words[one].isdisjoint(words[other])
    ]:
        *_, kept, gone = min(choices)
        group |= {id: kept for id in group if group[id] == gone}
        words[kept] |= words[gone]
        for two in [two for two in between if gone in two]:
            add(kept, two[two[0] == gone], between.pop(two))
    return [[id for id in group if group[id] == first] for first in dict.fromkeys(group.values())]


def reconciled(pairs: Sequence[Pair], meanings: Sequence[Sequence[str]]) -> list[Pair]:
    """The pairs, with the proposals that the meanings lead to. Those within a meaning are `exact`.
    Two meanings have the relation that was decided, or else that of their surest link. If that is
    an `exact` one that did not join them, they are `related`."""
    place = {id: number for number, meaning in enumerate(meanings) for id in meaning}
    relations = {(number, number): "exact" for number in place.values()}
    telling = (it for it in pairs if it.relation != "none" or _standing(it))
    for pair in sorted(telling, key=_weight):
        if (one := place[pair.left_id]) != (other := place[pair.right_id]):
            relation = "related" if pair.relation == "exact" else pair.relation
            relations[one, other] = relation
            relations[other, one] = INVERSE_NAMES.get(relation, relation)
    found = []
    for pair in pairs:
        relation = relations.get((place[pair.left_id], place[pair.right_id]), "none")
        conflict = (relation == "exact") != (pair.relation == "exact")
        relation = pair.relation if _standing(pair) else relation
        changed = conflict or relation != pair.relation
        found.append(replace(pair, relation=relation, conflict=conflict) if changed else pair)
    return found


def rulings(places: Places, pairs: Sequence[Pair]) -> list[Ruling]:
    """What makes the senses in `places` one meaning, with no other sense of the `pairs`."""
    found: list[Ruling] = []
    for (one, here), (other, there) in combinations(places.items(), 2):
        if here[0] != there[0]:
            found.append((one, other, "exact"))
        elif here[1] == there[1] and here[2] != there[2]:
            raise GlosslinkError(
                f"'{one}' and '{other}' cannot share a meaning: their dictionary keeps them apart"
            )
    parted = [
        pair
        for pair in pairs
        if (pair.left_id in places) != (pair.right_id in places)
        and (pair.relation == "exact" or pair.conflict)
    ]
    found += [(pair.left_id, pair.right_id, "none") for pair in parted]
    # Those that stay behind are still the same, even if that only followed through one that left.
    behind = {id for pair in parted for id in (pair.left_id, pair.right_id)} - places.keys()
    return found + [
        (pair.left_id, pair.right_id, "exact")
        for pair in pairs
        if pair.follows and pair.relation == "exact" and behind >= {pair.left_id, pair.right_id}
    ]


def _standing(pair: Pair) -> int:
    return {"proposed": 0, "bulk": 1}.get(pair.status, 2)


def _weight(pair: Pair) -> tuple[int, bool, float]:
    return _standing(pair), pair.relation != "none", pair.confidence or 0
