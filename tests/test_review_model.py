"""Several reviewers at random, against a plain model of the log."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import polars as pl
from fastapi.testclient import TestClient
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from reviewing import dictionary

from glosslink.data.labels import INVERSE_NAMES, LABELS
from glosslink.project.project import Project
from glosslink.project.queue import Filter
from glosslink.servers.review.server import application

# The model knows a sense by its text. Each edition has the first of a side, and some of the rest.
SENSES = {
    "left": [
        "bank: land beside a river",
        "bank: a business that lends money",
        "quay: a platform for ships",
        "bank: sloping land beside a river",
    ],
    "right": [
        "bank: the land by a river",
        "wharf: a landing place",
        "bank: a mass of fog",
        "bank: a business lending money",
    ],
    "third": [
        "bank: the edge of a river",
        "bank: a firm that lends money",
        "bank: a row of switches",
        "bank: land along a river",
    ],
}
SIDE = {text: side for side, texts in SENSES.items() for text in texts}
FIRST = {side: dict(zip("123", texts, strict=False)) for side, texts in SENSES.items()}
NAMES = ["editor-1", "editor-2", "editor-3"]
name, turn = st.sampled_from(NAMES), st.integers(0, 5)


def frame(edition, ending=""):
    return dictionary(*(f"{id} {text}{ending}" for id, text in edition.items()))


@cache
def first_project(sides):
    with TemporaryDirectory() as folder:
        frames = {side: frame(FIRST[side]) for side in sides}
        made = Project.create(Path(folder, "p"), frames, model="word-overlap")
        return made.path.read_bytes()


def mark_of(text):
    return (text, None) if SIDE[text] == "left" else (None, text)


@dataclass
class Act:
    name: str
    said: dict  # a pair of texts, or a text and None, to a relation or None
    marks: dict = field(default_factory=dict)  # the "no counterpart" that ruled a pair out
    implied: set = field(default_factory=set)  # the pairs that were ruled out without a word
    bulk: bool = False
    undone: bool = False


class Word(NamedTuple):
    read: bool
    at: int
    relation: str
    mark: tuple | None = None
    implied: bool = False
    follows: bool = False


def inferred(own, candidates):
    """What follows from one reviewer's words, for the pairs that she might be asked about."""
    own = {pair: word for pair, word in own.items() if word.read and all(pair)}
    same = {pair: word.at for pair, word in own.items() if word.relation == "exact"}
    meaning = {text: frozenset([text]) for text in SIDE}
    for one, other in same:
        meaning |= dict.fromkeys(joined := meaning[one] | meaning[other], joined)
    for pair in candidates:
        one, other = map(meaning.get, pair)
        if any(len({(SIDE[t], t.split(":")[0]) for t in it}) < len(it) for it in (one, other)):
            continue
        said = [
            (not (word.implied or word.mark), word.at, relation)
            for ends, word in own.items()
            for (a, b), relation in [
                (ends, word.relation),
                (ends[::-1], INVERSE_NAMES.get(word.relation, word.relation)),
            ]
            if a in one and b in other and (one != other or relation == "exact")
        ]
        if said:
            at = max([max(said)[1], *(at for ends, at in same.items() if ends[0] in one | other)])
            word, relation = own.get(pair), max(said)[2]
            stated = word and not (word.implied or word.mark)
            overruled = 0 if one == other else max(said)[1]
            if not word or (word.relation != relation and word.at < (overruled if stated else at)):
                yield pair, Word(True, at, relation, follows=True)


def objectors(words, pair):
    """Who has said nothing of a pair, and holds that one of its senses has no counterpart."""
    for text in pair:
        own = (said for other, said in words.items() if text in other)
        linkers = {who for said in own for who in said if said[who].relation != "none"}
        if found := words.get(mark_of(text), {}).keys() - linkers - words[pair].keys():
            return found
    return set()


class Reviewing(RuleBasedStateMachine):
    sides = ("left", "right")

    def __init__(self):
        super().__init__()
        self.folder = TemporaryDirectory()
        self.path = Path(self.folder.name, "p")
        self.path.write_bytes(first_project(self.sides))
        self.client = TestClient(application(Project(self.path)), "http://localhost")
        self.texts, self.log, self.redo = (
            {side: FIRST[side] for side in self.sides},
            [],
            defaultdict(list),
        )

    def teardown(self):
        self.folder.cleanup()

    def text(self, id, side):
        side, id = id.split(":") if ":" in id else (side, id)
        return self.texts[side][id]

    def pair(self, left, right):
        return left and self.text(left, "left"), right and self.text(right, "right")

    def id(self, side, turn):
        id = [*self.texts[side]][turn % len(self.texts[side])]
        return f"{side}:{id}" if len(self.sides) > 2 else id

    def record(self, act):
        self.log.append(act)
        self.redo[act.name].clear()

    def words(self, only=None, inferring=True):
        """For each pair of present senses, each reviewer's last word, in order of precedence."""
        present = {None, *(text for texts in self.texts.values() for text in texts.values())}
        acts = [act for act in self.log if not act.undone and only in (None, act.name)]
        last = defaultdict(dict)
        for at, act in enumerate(acts):
            later = (it.said for it in acts[at:] if it.name == act.name)
            lifted = {pair for said in later for pair in said if said[pair] is None}
            for pair, relation in act.said.items():
                if (mark := act.marks.get(pair)) not in lifted and present >= {*pair}:
                    word = Word(not act.bulk, at, relation, mark, pair in act.implied)
                    last[act.name][pair] = word
        found, candidates = [], self.candidates()
        for who, own in last.items():
            own = {pair: word for pair, word in own.items() if word.relation}
            own |= inferred(own, candidates) if inferring and len(self.sides) > 2 else ()
            found += [(word, pair, who) for pair, word in own.items()]
        words = defaultdict(dict)
        for word, pair, who in sorted(found, key=lambda it: it[0][:2]):
            words[pair][who] = word
        return dict(words)

    def candidates(self):
        return {
            self.pair(pair.left_id, pair.right_id): pair.proposed
            for pair in Project(self.path).entry("bank").pairs
            if pair.proposed
        }

    @rule(name=name, two=turn, left=turn, right=turn, relation=st.sampled_from([*LABELS, "exact"]))
    def decide(self, name, two, left, right, relation):
        twos = [*combinations(self.sides, 2)]
        ids = [*map(self.id, twos[two % len(twos)], (left, right))]
        turned = (*ids[::-1], INVERSE_NAMES.get(relation, relation))
        Project(self.path, name).decide(turned if len(twos) > 1 and two > 2 else (*ids, relation))
        self.record(Act(name, {self.pair(*ids): relation}))

    @rule(name=name, two=turn, left=turn, right=turn)
    def clear(self, name, two, left, right):
        self.decide(name, two, left, right, None)

    @rule(name=name, side=turn, turn=turn, blind=st.booleans())
    def toggle_mark(self, name, side, turn, blind):
        id = self.id(side := self.sides[side % len(self.sides)], turn)
        ids, text = (id, None) if side == "left" else (None, id), self.text(id, side)
        if name in self.words().get(mark := mark_of(text), ()):
            Project(self.path, name).decide((*ids, None))
            return self.record(Act(name, {mark: None}))
        seen, candidates = self.words(name if blind else None, False), self.candidates()
        own = [pair for pair in (*candidates, *seen) if text in pair and all(pair)]
        implied = {it for it in own if it not in seen and candidates[it] == "none"}
        implied |= {it for it in own if it in seen and all(w.implied for w in seen[it].values())}
        Project(self.path, name, blind=blind).decide((*ids, "none"))
        said = dict.fromkeys([*own, mark], "none")
        return self.record(Act(name, said, dict.fromkeys(own, mark), implied))

    @rule(name=name, turn=turn, blind=st.booleans())
    def accept(self, name, turn, blind):
        project = Project(self.path, name, blind=blind)
        entries = project.queue(Filter("all")).entries
        entry = project.entry(entries[turn % len(entries)].number)
        project.accept(entry)
        said = {
            self.pair(pair.left_id, pair.right_id): pair.relation
            for pair in entry.pairs
            if pair.proposed or pair.relation != "none"
        }
        rest = [pair for pair in said if said[pair] == "none"]
        linked = {text for pair in said.keys() - rest for text in pair}
        own = [self.text(it.id, it.side) for it in entry.left + entry.right if not it.guest]
        seen = self.words(name if blind else None, False)
        marks = {pair: [*seen[pair].values()][-1].mark for pair in rest if pair in seen}
        implied = {it for it in rest if all(word.implied for word in seen.get(it, {}).values())}
        said |= {mark_of(text): "none" for text in own if text not in linked}
        self.record(Act(name, said, marks, implied))

    @rule(name=name)
    def accept_in_bulk(self, name):
        project, words = Project(self.path, name), self.words()
        said = {
            (left, right): relation
            for (left, right), relation in self.candidates().items()
            if relation != "none" and project.entry("bank").state == "open"
            if not words.keys() & {(left, right), mark_of(left), mark_of(right)}
        }
        project.accept_bulk(project.bulk(0))
        if said:
            self.record(Act(name, said, bulk=True))

    @rule(name=name)
    def undo(self, name):
        own = [act for act in self.log if act.name == name and not act.undone]
        assert bool(Project(self.path, name).undo()) == bool(own)
        if own:
            own[-1].undone = True
            self.redo[name].append(own[-1])

    @rule(name=name)
    def redo_(self, name):
        assert bool(Project(self.path, name).redo()) == bool(self.redo[name])
        if self.redo[name]:
            self.redo[name].pop().undone = False

    @rule(
        side=turn,
        kept=st.sets(st.integers(1, 3), min_size=2),
        ids=st.permutations("1234"),
        ending=st.sampled_from(["", "."]),
    )
    def update(self, side, kept, ids, ending):
        side = self.sides[side % len(self.sides)]
        self.texts[side] = {ids[n]: SENSES[side][n] for n in sorted({0, *kept})}
        Project(self.path).update({side: frame(self.texts[side], ending)})

    def expected(self, words):
        """Each pair's relation, reviewer and dispute. A mark counts if its sense shows no link."""
        candidates = self.candidates()
        pairs = {pair: (relation, None, False) for pair, relation in candidates.items()}
        for pair, said in words.items():
            who, (_, _, relation, *_) = [*said.items()][-1]
            held = {word.relation for word in said.values() if word.read}
            if relation != "none" and pair not in candidates and objectors(words, pair):
                held.add("none")
            pairs[pair] = relation, who, len(held) > 1
        linked = {text for pair, it in pairs.items() if it[0] != "none" for text in pair}
        return {pair: it for pair, it in pairs.items() if all(pair) or not linked & {*pair}}

    def on_page(self, **headers):
        pairs, listed = {}, set()
        for item in Project(self.path).queue(Filter("all")).entries:
            entry = self.client.get(f"/api/entries/{item.number}", headers=headers).json()
            for it in entry["pairs"]:
                pair = self.pair(it["left_id"], it["right_id"])
                # Among several, what is proposed is shown as the meanings have it.
                relation = it["relation"] if it["reviewer"] else it["proposed"]
                assert relation == it["relation"] or entry["meanings"]
                shown = relation, it["reviewer"], bool(it["verdicts"])
                assert pairs.setdefault(pair, shown) == shown
                if relation != "none" or it["status"] == "reviewed" or it["verdicts"]:
                    listed.add(pair)
            for it in entry["left"] + entry["right"]:
                if it["no_counterpart"]:
                    listed.add(mark_of(self.text(it["id"], it["side"])))
        return pairs, listed

    def check_page(self, expected, **headers):
        pairs, listed = self.on_page(**headers)
        assert pairs.items() <= expected.items()
        assert {pair for pair, it in expected.items() if it[0] != "none" or None in pair} <= listed
        assert listed <= expected.keys() and self.candidates().keys() <= pairs.keys()
        return listed

    @invariant()
    def the_page_the_export_and_the_model_agree(self):
        words = self.words()
        expected = self.expected(words)
        listed = self.check_page(expected)
        table = Project(self.path).to_polars()
        for side in ("left", "right") if len(self.sides) > 2 else ():
            id = pl.concat_str(f"{side}_dictionary", f"{side}_id", separator=":")
            table = table.with_columns(id.alias(f"{side}_id"))
        rows = table["left_id", "right_id", "relation", "reviewer", "disputed", "status"].rows()
        assert {self.pair(*row[:2]): row[2:5] for row in rows} == {p: expected[p] for p in listed}
        for left, right, _, who, _, status in rows:
            read = who and words[self.pair(left, right)][who].read
            assert status == {None: "proposed", True: "reviewed", False: "bulk"}[read]

        who = NAMES[len(self.log) % len(NAMES)]
        self.check_page(self.expected(self.words(who)), **{"X-Reviewer": who, "X-Blind": "true"})


class ReviewingThree(Reviewing):
    sides = ("left", "right", "third")

    @rule(name=name, turns=st.tuples(turn, turn, turn), size=st.integers(1, 3))
    def group(self, name, turns, size):
        project = Project(self.path, name)
        entry = project.entry("bank")
        ids = [*map(self.id, self.sides, turns)][-size:]
        ids = [id for id in ids if self.text(id, "").startswith("bank")]
        if len(ids) < 2 and (not ids or ids in entry.meanings):
            return
        rulings = project.rulings(project.group(*ids, seen=entry))
        assert ids in project.entry("bank").meanings
        assert all(it == "exact" or len({*ids} & {a, b}) == 1 for a, b, it in rulings)
        self.record(Act(name, {self.pair(left, right): it for left, right, it in rulings}))

    @rule(name=name, turns=st.tuples(turn, turn, turn), relation=st.sampled_from(LABELS))
    def decide_two_sides_of_a_triangle(self, name, turns, relation):
        self.decide(name, 0, turns[0], turns[1], "exact")
        self.decide(name, 2, turns[1], turns[2], relation)

    @initialize(name=name, relation=st.sampled_from(LABELS))
    def start_with_something_that_follows(self, name, relation):
        self.decide_two_sides_of_a_triangle(name, (0, 0, 0), relation)


TestReviewing, TestReviewingThree = Reviewing.TestCase, ReviewingThree.TestCase
TestReviewingThree.settings = settings(max_examples=3, stateful_step_count=15)
TestReviewing.settings = settings(max_examples=8, stateful_step_count=30)
