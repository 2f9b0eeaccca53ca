"""What a blind reviewer is sent does not depend on what the others decided about that entry."""

import random
import shutil

import polars as pl
import pytest
from fastapi.testclient import TestClient
from reviewing import POCKET, create, example_project, listed  # noqa: F401

from glosslink.data.labels import LABELS, RELATIONS
from glosslink.project.project import Project
from glosslink.project.queue import STATES, Filter
from glosslink.servers.review import learner
from glosslink.servers.review.routes import router
from glosslink.servers.review.server import application

BANK = "bank-1", POCKET + "bank-n2"
ACTIONS = 40  # in the log of each world: its length is no secret, and numbers the later actions
LISTS = [{"state": state} for state in STATES] + [
    {"state": state} | wanted
    for state in ("all", "by-others")
    for wanted in [*({"relation": it} for it in RELATIONS), {"high": 0.5}, {"low": 0.9}]
]


def colleagues(path, entries, chance):
    """They work on the given entries, and say whatever chance has it."""
    first, third = Project(path, "editor-1"), Project(path, "editor-3")
    for number in entries:
        for turn in range(chance.randint(1, 3)):
            project = chance.choice([first, third])
            entry = project.entry(number)
            left = chance.choice([it.id for it in entry.left if not it.guest])
            pairs = [(it.left_id, it.right_id) for it in entry.pairs if it.proposed]
            some = [(*pair, chance.choice(LABELS)) for pair in pairs if chance.random() < 0.4]
            kind = chance.randrange(7 if turn else 4)
            if kind == 0:
                project.accept(entry, some)
            elif kind == 1:
                project.decide((left, None, "none"), seen=entry)
            elif kind == 2:
                project.decide((left, POCKET + "wharf-n1", "related"), seen=entry)
            elif kind == 3:
                project.decide((left, POCKET + "wharf-n1", "none"), *some, seen=entry)
            elif kind == 4:
                project.comment(entry, f"Remark {chance.random()}")
            elif kind == 5:
                project.skip(entry)
            else:
                project.accept_bulk(project.bulk(chance.choice([0.5, 0.9])))
    for _ in range(ACTIONS - len(first.history())):
        first.comment(chance.choice(entries), "More.")


class Visit:
    """A blind reviewer's requests, and all that they were sent."""

    def __init__(self, path):
        headers = {"X-Reviewer": "editor-2", "X-Blind": "true"}
        self.client = TestClient(application(Project(path)), "http://localhost", headers=headers)
        self.sent, self.routes = [], set()

    def ask(self, route, body=None, query=None, **parts):
        method = "GET" if body is None else "POST"
        answer = self.client.request(method, route.format(**parts), params=query, json=body)
        content = timeless(answer.json())
        self.routes.add((method, route))
        self.sent.append((route, parts, query, answer.status_code, content))
        return content

    def entry(self, number):
        return self.ask("/api/entries/{number}", number=number)

    def change(self, number, how, **body):
        body["version"] = self.entry(number)["version"]
        return self.ask(f"/api/entries/{{number}}/{how}", body, number=number)

    def look(self, entries):
        for number in entries:
            self.entry(number)
        for wanted in LISTS:
            self.ask("/api/queue", query=wanted)
        self.ask("/api/queue", query={"state": "all", "search": "w"})
        self.ask("/api/next", query={"state": "by-others"})
        self.ask("/api/status", query={"entry": entries[0]})
        self.ask("/api/senses", query={"side": "right", "search": "w"})
        self.ask("/api/bulk", query={"confidence": 0.5})
        self.ask("/api/bulk", query={"precision": 0.5})
        self.ask("/api/audit")
        self.ask("/api/next", query={"state": "audit"})
        self.ask("/api/export", query={"suffix": ".csv"})
        self.ask("/api/inventory", {}, {"suffix": ".csv"})
        for route in ("/api/parts-of-speech", "/api/agreement", "/api/formats", "/report"):
            self.ask(route)

    def work(self, entries, chance):
        for number in entries:
            pairs = [[it["left_id"], it["right_id"]] for it in self.entry(number)["pairs"]]
            left = self.entry(number)["left"][0]["id"]
            self.change(number, "decide", rulings=[[left, None, "none"]])
            if chance.random() < 0.5:
                self.change(number, "decide", rulings=[[left, None, None]])
            for pair in pairs[:1]:
                self.change(number, "close", rulings=[[*pair, "exact"]])
                self.change(number, "group", senses=pair)
                query = {"left": pair[0], "right": pair[1]}
                self.ask("/api/entries/{number}/reasons", query=query, number=number)
            rulings = [[*pair, chance.choice(LABELS)] for pair in pairs]
            self.change(number, chance.choice(["accept", "accept", "skip"]), rulings=rulings)
        self.change(entries[0], "accept", rulings=[])
        self.change(entries[0], "comment", text="Mine.")
        self.change(entries[1], "skip")
        seen = {"confidence": 0.5, "links": 0, "precision": None, "relation_precision": None}
        self.ask("/api/bulk", seen)
        last = self.ask("/api/status")["undo"]["number"]
        self.ask("/api/actions/{number}/{how}", {}, number=last, how="undo")

    def repeat(self, entries):
        """Decide reworded senses as before, whether or not a card offers it."""
        for number in entries:
            for change in range(1, 23, 3):
                route, body = "/api/entries/{number}/changes/{change}/reapply", {}
                body["version"] = self.entry(number)["version"]
                self.ask(route, body, number=number, change=change)


def timeless(content):
    """Without the time of day, and the id that tells a project from its copies."""
    if isinstance(content, dict):
        return {key: timeless(it) for key, it in content.items() if key not in ("time", "project")}
    return [*map(timeless, content)] if isinstance(content, list) else content


@pytest.mark.parametrize("seed", range(3))
def test_no_route_tells_what_the_others_decided(project, folder, monkeypatch, seed):
    monkeypatch.setattr(learner, "FEWEST", 10**6)  # the rounds of learning are started below
    listing = project.queue(Filter("all")).entries
    every = [item.number for item in listing]
    numbers = [item.number for item in listing if item.headword != "wharf"]
    theirs, ours = (random.Random(seed + n).sample(numbers, 5) for n in (0, 100))
    ours = [*dict.fromkeys([*theirs[:2], *ours[:2]])]
    reworded = pl.read_csv("harbour.csv").with_columns(
        definition=pl.when(pl.col("id").str.ends_with("1"))
        .then("chiefly " + pl.col("definition"))
        .otherwise("definition")
    )
    visits = []
    for world in range(2):
        (folder / f"{world}").mkdir()
        path = shutil.copy(project.path, f"{world}")
        colleagues(path, theirs, random.Random(f"{seed} {world}"))
        visits.append(visit := Visit(path))
        visit.look(every)
        visit.work(ours, random.Random(seed))
        visit.look(every)
        # What is learned from these entries may show in the rest, but never in themselves.
        Project(path).learn()
        for number in theirs:
            visit.entry(number)
        Project(path, "editor-1").update(left=reworded)
        visit.repeat(ours)
        for number in theirs:
            visit.entry(number)

    one, other = (Project(f"{n}/harbour.glosslink").to_polars()["relation"] for n in range(2))
    assert not one.equals(other)
    for first, second in zip(*(visit.sent for visit in visits), strict=True):
        assert first == second
    assert visit.routes == {(method, it.path) for it in router.routes for method in it.methods}


def test_learning_gives_no_false_dispute(folder):
    project = create("harbour.csv", "pocket.ttl", threshold=0.1, constraint="one-to-one")
    second, fresh = Project(project.path, "editor-2", blind=True), project.entry("net")
    (link,) = fresh.links
    project.decide((link.left_id, link.right_id, "none"))
    project.learn()
    assert second.entry("net") == fresh and project.entry("net").links == []


def test_a_second_opinion_stays_listed_until_it_is_finished(project):
    second = Project(project.path, "editor-2", blind=True)
    project.accept(project.entry("bank"))
    second.decide((*BANK, "related"))
    assert listed(second, "by-others") == ["bank"]
    second.accept(second.entry("bank"))
    assert (listed(second, "by-others"), second.progress().entries["done"]) == ([], 1)


@pytest.mark.parametrize("changed_by", ["editor-1", "editor-2"])
@pytest.mark.parametrize("undone", [False, True])
def test_the_blind_alpha_counts_no_answer_that_was_changed(project, changed_by, undone):
    said = {"editor-1": "exact", "editor-2": "broader"}
    project.decide((*BANK, "related"))  # a slip, put right before anybody else spoke
    for name, relation in said.items():
        Project(project.path, name, blind=True).decide((*BANK, relation))
    before, reviewer = project.agreement().blind, Project(project.path, changed_by, blind=True)
    if undone:
        reviewer.undo()
    del said[changed_by]
    reviewer.decide((*BANK, *said.values()))
    agreement = project.agreement()
    assert (before.disputed, agreement.overall.disputed, agreement.blind) == (1, 0, before)
