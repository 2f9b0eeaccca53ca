"""Updating the unreviewed proposals from the decisions so far."""

import time
from collections.abc import Iterator

import polars as pl

from glosslink.matching import MatcherStage
from glosslink.pipeline import Decisions, decide
from glosslink.project import log, queue
from glosslink.project.store import File, configure, settings, transaction, value
from glosslink.project.tables import select
from glosslink.relations import RELATIONS, Scores
from glosslink.scoring.adapting import adapt

# Reading and writing go in short turns, so that a reviewer's save never waits long.
READ_SENSES, WRITE_PAIRS, PAUSE_SECONDS = 1000, 500, 0.02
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


def learn(path: File) -> int:
    """Returns how many proposals changed their relation. No decided pair is written to."""
    with transaction(path) as db:
        before, done = settings(db), queue.progress(db).entries["done"]
        last = value(db, "SELECT max(left_sense) FROM pairs")
    pairs = pl.concat(_read(path, last))
    scores = Scores(pairs["score"].to_numpy(), pairs[RELATIONS].to_numpy())
    by_hand = (pl.col("bulk") == 0).fill_null(False).all().over("entry")
    scores = adapt(pairs.with_columns(known=pl.when(by_hand).then("known")), scores)
    new = proposals(decide(pairs, scores, MatcherStage.model_validate(before["config"]["matcher"])))
    new = new.with_columns(
        *pairs["left_sense", "right_sense", "entry"],
        flipped=new["proposed"] != pairs["proposed"],
        moved=pl.max_horizontal((pl.col(name) - pairs[name]).abs() for name in PROPOSAL[1:]),
    )
    changed = new.filter(pairs["known"].is_null(), pl.col("flipped") | (pl.col("moved") >= VISIBLE))
    for part in changed.sort("entry").iter_slices(WRITE_PAIRS):
        with transaction(path, write=True) as db:
            if settings(db)["edition"] != before["edition"]:
                return 0
            db.executemany(
                f"""UPDATE pairs SET ({", ".join(PROPOSAL)}) = (?1, ?2, ?3, ?4)
                WHERE left_sense = ?5 AND right_sense = ?6
                AND NOT EXISTS (SELECT 1 FROM standing WHERE (left_sense, right_sense) = (?5, ?6))
                """,
                part[*PROPOSAL, "left_sense", "right_sense"].rows(),
            )
            log.refresh(db, part["entry"].unique().to_list())
        time.sleep(PAUSE_SECONDS)
    with transaction(path, write=True) as db:
        configure(db, learned=done)
    return int(changed["flipped"].sum())


def _read(path: File, last: int) -> Iterator[pl.DataFrame]:
    numbers = dict.fromkeys(("left_sense", "right_sense", "entry", "bulk"), pl.Int64)
    figures = dict.fromkeys((*PROPOSAL[1:], "score", *RELATIONS), pl.Float64)
    for start in range(0, last + 1, READ_SENSES):
        with transaction(path) as db:
            part = select(
                db,
                f"""SELECT {", ".join([*numbers, *figures])}, proposed, relation AS known,
                    e.key, e.headword, e.pos, a.id AS left_id, b.id AS right_id,
                    a.definition AS left_definition, b.definition AS right_definition
                FROM pairs LEFT JOIN standing USING (left_sense, right_sense)
                JOIN entries AS e ON e.n = entry
                JOIN senses AS a ON a.n = left_sense JOIN senses AS b ON b.n = right_sense
                WHERE left_sense BETWEEN ? AND ?""",
                *(start, start + READ_SENSES - 1),
                **numbers | figures,
            )
        yield part
