"""Several reviewers at random, against a plain model of the log."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi.testclient import TestClient
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from reviewing import create, dictionary

from glosslink.data.labels import LABELS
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
}
FIRST = {side: dict(zip("123", texts, strict=False)) for side, texts in SENSES.items()}
NAMES = ["editor-1", "editor-2", "editor-3"]
name, turn = st.sampled_from(NAMES), st.integers(0, 3)


def frame(edition, ending=""):
    return dictionary(*(f"{id} {text}{ending}" for id, text in edition.items()))


@cache
def first_project():
    with TemporaryDirectory() as folder:
        made = create(*map(frame, FIRST.values()), Path(folder, "p"), model="word-overlap")
        return made.path.read_bytes()


@dataclass
class Act:
    name: str
    said: dict  # a pair of texts, or a text and None, to a relation or None
    marks: dict = field(default_factory=dict)  # the "no counterpart" that ruled a pair out
    bulk: bool = False
    undone: bool = False


def objectors(words, pair):
    """Who has said nothing of a pair, and holds that one of its senses has no counterpart."""
    for side, mark in enumerate([(pair[0], None), (None, pair[1])]):
        own = (said for other, said in words.items() if other[side] == pair[side])
        linkers = {who for said in own for who in said if said[who][0] != "none"}
        if found := words.get(mark, {}).keys() - linkers - words[pair].keys():
            return found
    return set()


class Reviewing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = TemporaryDirectory()
        self.path = Path(self.folder.name, "p")
        self.path.write_bytes(first_project())
        self.client = TestClient(application(Project(self.path)), "http://localhost")
        self.texts, self.log, self.redo = dict(FIRST), [], defaultdict(list)

    def teardown(self):
        self.folder.cleanup()

    def pair(self, left, right):
        return self.texts["left"].get(left), self.texts["right"].get(right)

    def id(self, side, turn):
        return [*self.texts[side]][turn % len(self.texts[side])]

    def record(self, act):
        self.log.append(act)
        self.redo[act.name].clear()

    def words(self, only=None):
        """For each pair of present senses, each reviewer's last word, in order of precedence."""
        present = {None, *self.texts["left"].values(), *self.texts["right"].values()}
        acts, last = [act for act in self.log if not act.undone and only in (None, act.name)], {}
        for at, act in enumerate(acts):
            later = (it.said for it in acts[at:] if it.name == act.name)
            lifted = {pair for said in later for pair in said if said[pair] is None}
            for pair, relation in act.said.items():
                if (mark := act.marks.get(pair)) not in lifted:
                    last[pair, act.name] = not act.bulk, at, relation, mark
        words = defaultdict(dict)
        for (pair, who), (read, _, relation, mark) in sorted(last.items(), key=lambda x: x[1][:2]):
            if relation and present >= {*pair}:
                words[pair][who] = relation, read, mark
        return dict(words)

    def candidates(self):
        return {
            self.pair(pair.left_id, pair.right_id): pair.proposed
            for pair in Project(self.path).entry("bank").pairs
            if pair.proposed
        }

    @rule(name=name, left=turn, right=turn, relation=st.sampled_from(LABELS))
    def decide(self, name, left, right, relation):
        ids = self.id("left", left), self.id("right", right)
        Project(self.path, name).decide((*ids, relation))
        self.record(Act(name, {self.pair(*ids): relation}))

    @rule(name=name, left=turn, right=turn)
    def clear(self, name, left, right):
        self.decide(name, left, right, None)

    @rule(name=name, side=st.sampled_from([*SENSES]), turn=turn, blind=st.booleans())
    def toggle_mark(self, name, side, turn, blind):
        ids = [self.id(side, turn) if side == it else None for it in SENSES]
        mark, words = self.pair(*ids), self.words()
        if name in words.get(mark, ()):
            Project(self.path, name).decide((*ids, None))
            return self.record(Act(name, {mark: None}))
        seen = self.words(name if blind else None)
        own = [pair for pair in (*self.candidates(), *seen) if {*pair} & {*mark} - {None}]
        own = [pair for pair in own if all(pair)]
        Project(self.path, name, blind=blind).decide((*ids, "none"))
        return self.record(Act(name, dict.fromkeys([*own, mark], "none"), dict.fromkeys(own, mark)))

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
        linked = {text for pair, relation in said.items() if relation != "none" for text in pair}
        alone = [self.pair(it.id, None) for it in entry.left if not it.guest]
        alone += [self.pair(None, it.id) for it in entry.right if not it.guest]
        seen = self.words(name if blind else None)
        marks = {pair: [*seen[pair].values()][-1][2] for pair in said if pair in seen}
        said |= {pair: "none" for pair in alone if not linked & {*pair}}
        self.record(Act(name, said, marks))

    @rule(name=name)
    def accept_in_bulk(self, name):
        project, words = Project(self.path, name), self.words()
        said = {
            (left, right): relation
            for (left, right), relation in self.candidates().items()
            if relation != "none" and project.entry("bank").state == "open"
            if not words.keys() & {(left, right), (left, None), (None, right)}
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
        side=st.sampled_from([*SENSES]),
        kept=st.sets(st.integers(1, 3), min_size=2),
        ids=st.permutations("1234"),
        ending=st.sampled_from(["", "."]),
    )
    def update(self, side, kept, ids, ending):
        self.texts[side] = {ids[n]: SENSES[side][n] for n in sorted({0, *kept})}
        Project(self.path).update(**{side: frame(self.texts[side], ending)})

    def expected(self, words):
        """Each pair's relation, reviewer and dispute. A mark counts if its sense shows no link."""
        candidates = self.candidates()
        pairs = {pair: (relation, None, False) for pair, relation in candidates.items()}
        for pair, said in words.items():
            who, (relation, *_) = [*said.items()][-1]
            held = {it for it, read, _ in said.values() if read}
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
                shown = it["relation"], it["reviewer"], bool(it["verdicts"])
                assert pairs.setdefault(pair, shown) == shown
                if it["relation"] != "none" or it["status"] == "reviewed" or it["verdicts"]:
                    listed.add(pair)
            for it in entry["left"] + entry["right"]:
                if it["no_counterpart"]:
                    listed.add(self.pair(*(it["id"] if it["side"] == s else None for s in SENSES)))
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
        columns = ["left_id", "right_id", "relation", "reviewer", "disputed", "status"]
        rows = Project(self.path).to_polars()[columns].rows()
        assert {self.pair(*row[:2]): row[2:5] for row in rows} == {p: expected[p] for p in listed}
        for left, right, _, who, _, status in rows:
            read = who and words[self.pair(left, right)][who][1]
            assert status == {None: "proposed", True: "reviewed", False: "bulk"}[read]

        who = NAMES[len(self.log) % len(NAMES)]
        self.check_page(self.expected(self.words(who)), **{"X-Reviewer": who, "X-Blind": "true"})


TestReviewing = Reviewing.TestCase
TestReviewing.settings = settings(max_examples=8, stateful_step_count=30)
