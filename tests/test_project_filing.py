"""The quick ways into and out of a project's file, against plain ones."""

import random
import sqlite3
from contextlib import closing

import polars as pl
import pytest
from reviewing import example_project  # noqa: F401

from glosslink.formats.projects import tables
from glosslink.project import building
from glosslink.project.succession import Successors, rivals

WORDS = ["rope", "ship", "łódź", "net", "tide", 'a "b"', "c\\d", "海", "mast", "quay", "oar"]


@pytest.mark.parametrize("seed", range(3))
def test_rows_are_inserted_amended_and_scanned_as_they_are(seed, monkeypatch):
    monkeypatch.setattr(tables, "PARAMETERS", 50)
    chance, expected = random.Random(seed), {}
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE TABLE t (n INTEGER PRIMARY KEY, word TEXT, size INTEGER)")
        for _ in range(4):
            rows = [
                (n, chance.choice([*WORDS, "", "\n", None]), chance.choice([None, -1, 2**60]))
                for n in chance.sample(range(100), chance.randrange(70))
            ]
            schema = {"n": pl.Int64, "word": pl.String, "size": pl.Int64}
            tables.insert(db, "t", pl.DataFrame(rows, schema, orient="row"), "n")
            expected |= {row[0]: row for row in rows}
            assert db.execute("SELECT * FROM t ORDER BY n").fetchall() == sorted(expected.values())
            assert tables.scan(db, "t", **schema).sort("n").rows() == sorted(expected.values())


@pytest.mark.parametrize("seed", range(10))
def test_a_sense_has_the_same_fate_among_its_rivals_as_among_all(seed):
    chance = random.Random(seed)

    def senses(first):
        return pl.DataFrame(
            {
                "n": n,
                "id": f"s{chance.randrange(200)}",
                "key": f"k{chance.randrange(40)}",
                "pos": "noun",
                "context": "",
                "definition": " ".join(chance.sample(WORDS, chance.randrange(5))),
            }
            for n in range(first, first + 60)
        )

    gone, added, wanted = senses(0), senses(100), chance.sample(range(60), 4)
    guess = Successors(added)
    whole, part = guess.find(gone, added), guess.find(*rivals(gone, added, wanted))
    assert part.keys() >= {*wanted}
    assert part.items() <= whole.items()


def test_a_decision_made_while_an_update_scores_is_carried_over(project, monkeypatch):
    link, entry = building._link, project.entry("tide")

    def interrupted(*arguments):
        found = link(*arguments)
        project.accept(entry)
        return found

    monkeypatch.setattr(building, "_link", interrupted)
    senses, id = pl.read_csv("harbour.csv"), entry.links[0].left_id
    text = pl.when(id=id).then("chiefly " + pl.col("definition")).otherwise("definition")
    assert project.update(left=senses.with_columns(definition=text)).changed == {"reworded": 1}
    assert project.entry("tide").state == "changed"
