import numpy as np
import polars as pl
import pytest
from scipy.special import expit, logit

from glosslink.data.scores import Scores
from glosslink.scoring.adapting import adapt

ENTRIES = 400
TAUGHT = pl.col("entry") < ENTRIES // 2
LINKS = pl.when(pl.col("label") != "none").then("label")


def world(generosity=0.0, relation="exact"):
    """Entries of one or four pairs, whose editors link more freely than the model expects."""
    random = np.random.default_rng(0)
    cells = [(e, i // 2, i % 2) for e in range(ENTRIES) for i in range(4 if e % 2 else 1)]
    pairs = pl.DataFrame(
        [(e, f"{e}.{a}", f"{e}.{b}") for e, a, b in cells],
        ["entry", "left_id", "right_id"],
        orient="row",
    )
    confidence = expit(random.normal(-0.5, 1.5, len(pairs)))
    truth = expit(logit(confidence) + generosity)
    label = np.where(random.random(len(pairs)) < truth, relation, "none")
    relations = np.tile([0.6, 0.2, 0.1, 0.1], (len(pairs), 1))
    return pairs.with_columns(label=label, score=confidence), Scores(confidence, relations), truth


@pytest.mark.parametrize("generosity", [-1.5, 1.5])
def test_it_learns_how_freely_editors_link_and_by_which_relation(generosity):
    pairs, scores, truth = world(generosity, "related")
    adapted = adapt(pairs.with_columns(known=pl.when(TAUGHT).then("label")), scores)
    assert (
        np.abs(adapted.confidence - truth).mean() < 0.6 * np.abs(scores.confidence - truth).mean()
    )
    assert (adapted.likeliest() == 3).all()


@pytest.mark.parametrize(
    "known",
    [
        pl.lit(None, pl.String),
        LINKS,
        pl.when(pl.col("score") > 0.8).then(pl.lit("exact")),
        pl.when(pl.col("score") > 0.45).then(pl.lit("exact")).otherwise(pl.lit("none")),
    ],
    ids=["nothing", "links only", "bulk", "its own proposals"],
)
def test_labels_that_teach_nothing_change_nothing(known):
    pairs, scores, _ = world()
    assert adapt(pairs.with_columns(known=known), scores) is scores


@pytest.mark.parametrize("rest", [None, LINKS], ids=["alone", "among many links"])
def test_a_few_entries_move_little(rest):
    pairs, scores, _ = world()
    known = pl.when(pl.col("entry") < 6).then("label").otherwise(rest)
    moved = np.abs(adapt(pairs.with_columns(known=known), scores).confidence - scores.confidence)
    assert 0 < moved.mean() < 0.04


def test_twenty_entries_are_enough_to_show_editors_who_link_far_more_freely():
    pairs, scores, truth = world(2.5)
    known = pl.when(pl.col("entry") < 20).then("label")
    adapted = adapt(pairs.with_columns(known=known), scores)
    assert (
        np.abs(adapted.confidence - truth).mean() < 0.5 * np.abs(scores.confidence - truth).mean()
    )


def test_a_pair_that_cannot_be_linked_stays_so():
    pairs, scores, _ = world(2)
    scores.confidence[-1] = 0
    assert (
        adapt(pairs.with_columns(known=pl.when(TAUGHT).then("label")), scores).confidence[-1] == 0
    )
