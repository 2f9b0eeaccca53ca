"""Updating the unreviewed proposals from the decisions so far."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl

from glosslink.data.labels import RELATIONS
from glosslink.data.scores import Scores
from glosslink.formats.projects import derived
from glosslink.formats.projects.store import Database, File, configure, settings, transaction, value
from glosslink.formats.projects.tables import insert, select
from glosslink.matching import MatcherStage
from glosslink.pipeline import known
from glosslink.pipeline.run import Decisions, match
from glosslink.project import queue

# Reading and writing go in short transactions, so that a reviewer's save never waits long.
TURN, BACKGROUND_TURN = 10_000, 150  # left senses to read, or pairs to write
BACKGROUND_REST = 2  # after each, the file is left alone for so many times as long as it took
VISIBLE = 0.005  # a smaller change in a probability is not worth writing
PROPOSAL = ("proposed", "confidence", "relation_confidence", "error")


def proposals(decisions: Decisions) -> pl.DataFrame:
    """The columns of `PROPOSAL`, for each pair."""
    confidence = pl.col("confidence")
    right = confidence * pl.col("relation_confidence")
    error = pl.when(pl.col("relation") == "none").then(confidence).otherwise(1 - right)
    return decisions.pairs.select(
        proposed="relation",
        confidence=confidence,
        relation_confidence="relation_confidence",
        error=error,
    )


def learn(path: File, *, background: bool = False) -> int:
    """Revise the proposals of the entries that nobody has begun, and return how many changed their
    relation."""
    size, rest = (BACKGROUND_TURN, BACKGROUND_REST) if background else (TURN, 0)
    with transaction(path) as db:
        before, done = settings(db), queue.progress(db).entries["done"]
        last = value(db, "SELECT max(left_sense) FROM pairs")
    pairs = pl.concat(_read(path, last, size, rest), rechunk=True)
    matcher = MatcherStage.model_validate(before["config"]["matcher"])
    # Each two dictionaries learn on their own, since they differ in how freely they are linked.
    parts = (revised(part, matcher) for part in pairs.partition_by("sides"))
    changed, held_out = (pl.concat(tables) for tables in zip(*parts, strict=True))
    for part in changed.sort("entry").iter_slices(size):
        with _resting(rest), transaction(path, write=True) as db:
            if settings(db)["edition"] != before["edition"]:
                return 0
            db.executemany(
                f"""UPDATE pairs SET ({", ".join(PROPOSAL)}) = (?1, ?2, ?3, ?4)
                WHERE left_sense = ?5 AND right_sense = ?6
                AND NOT (SELECT begun FROM entries WHERE n = entry)""",
                part[*PROPOSAL, "left_sense", "right_sense"].rows(),
            )
            derived.refresh(db, part["entry"].unique().to_list())
    with transaction(path, write=True) as db:
        if settings(db)["edition"] != before["edition"]:
            return 0
        hold_out(db, held_out)
        configure(db, learned=done)
    return int(changed["flipped"].sum())


def hold_out(db: Database, rows: pl.DataFrame) -> None:
    """Store the second table of `revised`, for the random check."""
    db.execute("DELETE FROM held_out")
    insert(db, "held_out", rows)


def revised(pairs: pl.DataFrame, matcher: MatcherStage) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The proposals that change visibly after learning from the `known` pairs. `flipped` says
    whether the relation changed.

    Entries that are `begun` are left out. So everyone who reviews an entry sees the same proposals,
    and these reveal nothing of what was decided in it. A second table has what would be proposed
    there if nobody had read them.
    """
    scores = Scores(pairs["score"].to_numpy(), pairs[RELATIONS].to_numpy())
    by_hand = (pl.col("bulk") == 0).fill_null(False).all().over("entry")
    scores = known.learn(pairs.with_columns(bulk=~by_hand), scores, held_out=True)
    new = proposals(match(pairs.drop("known", "bulk"), scores, matcher))
    new = new.with_columns(
        *pairs["left_sense", "right_sense", "entry"],
        flipped=new["proposed"] != pairs["proposed"],
        moved=pl.max_horizontal((pl.col(name) - pairs[name]).abs() for name in PROPOSAL[1:]),
    )
    begun = (pl.col("begun").cast(bool) | (pl.col("bulk") == 0)).any().over("entry")
    visible = pl.col("flipped") | (pl.col("moved") >= VISIBLE)
    frozen = pairs.select(begun).to_series().fill_null(False)
    return new.filter(~frozen, visible), new.filter(frozen)["left_sense", "right_sense", *PROPOSAL]


@contextmanager
def _resting(times: float) -> Iterator[None]:
    """After the block, sleep for so many `times` as long as it took, and a second at most."""
    start = time.monotonic()
    yield
    time.sleep(min(times * (time.monotonic() - start), 1))


def _read(path: File, last: int, size: int, rest: float) -> Iterator[pl.DataFrame]:
    numbers = dict.fromkeys(("left_sense", "right_sense", "entry", "bulk", "begun"), pl.Int64)
    figures = dict.fromkeys((*PROPOSAL[1:], "score", *RELATIONS), pl.Float64)
    for start in range(0, last + 1, size):
        with _resting(rest), transaction(path) as db:
            part = select(
                db,
                f"""SELECT {", ".join([*numbers, *figures])}, proposed, relation AS known,
                    a.side || ' ' || b.side AS sides,
                    e.key, e.headword, e.pos, a.id AS left_id, b.id AS right_id,
                    a.definition AS left_definition, b.definition AS right_definition
                FROM pairs LEFT JOIN standing USING (left_sense, right_sense)
                JOIN entries AS e ON e.n = entry
                JOIN senses AS a ON a.n = left_sense JOIN senses AS b ON b.n = right_sense
                WHERE left_sense BETWEEN ? AND ?""",
                *(start, start + size - 1),
                **numbers | figures,
            )
        yield part
