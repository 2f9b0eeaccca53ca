"""Carry decisions to editions in which a tenth of the senses changed: review_editions.py PROJECT

PROJECT comes from review_speed.py, and is left as it was. Times are for the Python calls, with
CPU seconds in brackets.
"""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from glosslink.data.candidates import IDS, SIDES
from glosslink.formats.projects import contents, store
from glosslink.formats.projects.tables import select
from glosslink.learning.report import write_report
from glosslink.project.project import Project

FATES = ("renumbered", "reworded", "split", "deleted")
COLUMNS = ("id", "headword", "pos", "definition", "example", "labels")
QUEUED = """SELECT side, id FROM open_changes JOIN senses ON senses.n = old
    JOIN entries ON entries.n = entry WHERE state = 'changed'"""
STANDING = """SELECT a.id AS left_id, b.id AS right_id, relation, bulk FROM standing
    LEFT JOIN senses AS a ON a.n = left_sense LEFT JOIN senses AS b ON b.n = right_sense"""


def edition(senses: pl.DataFrame, share: float, seed: int) -> pl.DataFrame:
    """The senses in a new order, each with its `fate` and the id that it `was`.

    To tempt a decision to slide, renumbered senses take the ids of each other and of deleted ones,
    and reworded and split ones keep theirs.
    """
    turn, text = pl.int_range(pl.len()), pl.col("definition")
    fate = (turn % len(FATES)).replace_strict(dict(enumerate(FATES)))
    senses = (
        senses.select(COLUMNS)
        .sort("id")
        .sample(fraction=1, shuffle=True, seed=seed)
        .with_columns(
            was="id",
            fate=pl.when(turn < share * pl.len()).then(fate).otherwise(pl.lit("untouched")),
        )
    )
    moved, split = senses.filter(fate="renumbered"), senses.filter(fate="split")
    free = senses.filter(pl.col("fate").is_in(["renumbered", "deleted"]))["id"]
    half = text.str.len_chars() // 2
    return pl.concat(
        [
            senses.filter(fate="untouched"),
            moved.with_columns(id=free.slice(1, len(moved))),
            senses.filter(fate="reworded").with_columns(definition="chiefly " + text),
            split.with_columns(definition=text.str.head(half) + " (one part)"),
            split.with_columns(
                id=pl.col("id") + "b", definition=text.str.slice(half) + " (another)"
            ),
        ]
    ).sample(fraction=1, shuffle=True, seed=seed)


def decisions(project: Project) -> pl.DataFrame:
    """All that stand, with the marks of "no counterpart" that give way to a proposal."""
    with store.transaction(project.path) as db:
        return select(db, STANDING, bulk=pl.Int8)


def check(project: Project, share: float = 0.1, seed: int = 0) -> dict[str, int]:
    """Update both dictionaries, and compare the decisions with what they should have become."""
    old, before = contents.lexicons(project.path).values(), decisions(project)
    new = [edition(lexicon.senses, share, seed + i) for i, lexicon in enumerate(old)]
    with timed("update"):
        project.update(left=new[0].select(COLUMNS), right=new[1].select(COLUMNS))
    after, due = decisions(project), before.with_columns(untouched=True)
    changed = set()
    for side, ids, senses, lexicon in zip(SIDES, IDS, new, old, strict=True):
        same = senses.filter(pl.col("fate").is_in(["untouched", "renumbered"]))
        gone = lexicon.senses.join(same, left_on="id", right_on="was", how="anti")
        changed |= {(side, id) for id in {*gone["id"]} & {*before[ids]}}
        due = (
            due.join(same.select("was", "id", "fate"), left_on=ids, right_on="was", how="left")
            .filter(pl.col(ids).is_null() | pl.col("id").is_not_null())
            .with_columns(
                pl.col("id").alias(ids),
                pl.col("untouched") & pl.col("fate").ne_missing("renumbered"),
            )
            .drop("id", "fate")
        )
    lost = due.join(after, before.columns, "anti", nulls_equal=True)
    with store.transaction(project.path) as db:
        queued = {tuple(row) for row in db.execute(QUEUED)}
    return {
        "Decisions before": len(before),
        "Those on untouched senses": due["untouched"].sum(),
        "Those on renumbered senses": (~due["untouched"]).sum(),
        "Lost by an untouched sense": lost["untouched"].sum(),
        "Lost by a renumbered sense": (~lost["untouched"]).sum(),
        "On a wrong sense": len(after.join(due, before.columns, "anti", nulls_equal=True)),
        "Decided senses that changed": len(changed),
        "Those not back in the queue": len(changed - queued),
    }


@contextmanager
def timed(name: str) -> Iterator[None]:
    start, cpu = time.perf_counter(), time.process_time()
    yield
    print(f"{name}: {time.perf_counter() - start:.1f} s ({time.process_time() - cpu:.1f})")


def main(path: Path) -> None:
    with TemporaryDirectory() as scratch:
        project = Project(shutil.copy(path, scratch))
        counts = check(project)
        print("| | Count |\n|---|--:|")
        for name, count in counts.items():
            print(f"| {name} | {count:,} |")
        with timed("export"):
            project.export(Path(scratch, "links.csv"))
        with timed("report"):
            write_report(project, Path(scratch, "report.html"))
        with timed("bulk accept from 0.8"):
            project.accept_bulk(project.bulk(0.8))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
