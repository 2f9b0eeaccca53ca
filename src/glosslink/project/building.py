"""Linking two dictionaries into a project: its first edition, and each later one."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
import polars as pl
import polars.selectors as cs

from glosslink import api
from glosslink.data.candidates import MARKS, Candidates
from glosslink.data.labels import RELATIONS
from glosslink.errors import GlosslinkError
from glosslink.formats import ColumnNames, Dictionary
from glosslink.formats.files import check_outputs, replacing
from glosslink.formats.projects import derived, editions, store
from glosslink.formats.projects.store import Database, File
from glosslink.formats.projects.tables import insert
from glosslink.models.model import DEFAULT, Model, ModelSource
from glosslink.pipeline import run as pipeline
from glosslink.pipeline.judge.settings import Judge
from glosslink.pipeline.run import Decisions
from glosslink.project import learning, log, queue
from glosslink.project.filing import ENDS
from glosslink.project.installing import Edition, Update, with_opinions

logger = logging.getLogger(__name__)

MOVES = cs.starts_with("by_")


def create(
    path: File,
    left: Dictionary,
    right: Dictionary,
    lang: str | None,
    options: api.Options,
    judge: Judge | None,
) -> None:
    _check_new(path)
    ready = api.configure(**options)
    found = pipeline.prepare(left, right, ready.config, lang=lang)
    # Later editions are paired as this one was, so a wrong file is refused, not paired by meaning.
    blocking, _ = ready.config.blocking.chosen(found.left, found.right)
    ready = replace(ready, config=ready.config.model_copy(update={"blocking": blocking}))
    with replacing(path) as draft:

        def install() -> Edition:
            store.initialise(draft)
            with store.transaction(draft, write=True, draft=True) as db:
                (edition := Edition(db, found)).install(db)
            return edition

        decisions, edition = _link(found, ready, judge, install)
        logger.info("Saving the project")
        with store.transaction(draft, write=True, draft=True) as db:
            store.configure(db, id=uuid4().hex, lang=lang, edition=1, **_settings(ready))
            _propose(db, *_pairs(edition, decisions, ready), decisions)
        _check_new(path)


def update(
    path: File,
    by: log.Reviewer,
    left: Dictionary | None,
    right: Dictionary | None,
    model: ModelSource | None,
    columns: ColumnNames | None,
    judge: Judge | None,
) -> Update:
    if left is None and right is None:
        raise GlosslinkError("give the new edition as --left or --right")
    with store.transaction(path) as db:
        before = store.settings(db)
    if model is None:
        ready = _same_model(path, before, columns)
    else:
        own = {name: before["config"][name] for name in ("input", "blocking", "matcher")}
        ready = api.configure(model, own, columns)
    with store.transaction(path) as db:
        left = editions.current(db, "left") if left is None else left
        right = editions.current(db, "right") if right is None else right
    found = pipeline.prepare(left, right, ready.config, lang=before["lang"])
    found = with_opinions(path, found)

    def plan() -> Edition:
        with store.transaction(path) as db:
            return Edition(db, found)

    decisions, edition = _link(found, ready, judge, plan)
    if judge and judge.is_dry_run:
        return Update(0, 0, 0, 0, {})
    logger.info("Carrying the decisions over")
    with store.transaction(path, write=True) as db, ThreadPoolExecutor(1) as aside:
        if store.settings(db)["edition"] != before["edition"]:
            raise log.Conflict(f"{path}: another update finished first; run this one again")
        edition = edition if edition.is_current(db) else Edition(db, found)
        pairs = aside.submit(_pairs, edition, decisions, ready)
        store.configure(db, edition=before["edition"] + 1, **_settings(ready))
        names = " and ".join(Path(lexicon.name).name for lexicon in (found.left, found.right))
        done = edition.install(db, log.record(db, by, "update", text=names))
        _propose(db, *pairs.result(), decisions)
        store.seal(db)
    return done


def _check_new(path: File) -> None:
    if Path(path).exists():
        raise GlosslinkError(
            f"{path}: the file exists already. To resume a project, give --project alone; "
            "for a new edition, use update"
        )
    if (journal := store.journal(path)).exists():
        raise GlosslinkError(
            f"{path}: {journal.name} is left from a crash, and would damage a new project. "
            "Put it beside the project that it belongs to, or delete it if that is gone"
        )
    check_outputs([path])


def _settings(model: Model) -> dict[str, object]:
    """What a later edition needs to be linked in the same way."""
    config, scorer = model.config.model_dump(mode="json", exclude={"model"}), model.config.scorer
    if scorer.learns:
        config["scorer"] = {key: config["scorer"][key] for key in scorer.adjustable}
    named = {"model": model.source, "model_name": model.name, "model_digest": model.digest}
    return named | {"config": config}


def _same_model(path: File, settings: dict[str, Any], columns: ColumnNames | None) -> Model:
    """The model and settings that the project was last linked with."""
    source, config = settings["model"], settings["config"] | {"model": None}
    if source is None and "name" not in config["scorer"]:
        raise GlosslinkError(f"{path}: its model was never saved; name one with --model")
    model = api.configure(source or DEFAULT, config, columns)
    if source and model.digest != settings["model_digest"]:
        logger.warning(
            "The model %s %s changed since the project was last linked. "
            "Proposals may differ where the senses do not; decisions stay.",
            *(source, "has" if settings["model_digest"] else "may have"),
        )
    return replace(model, name=settings["model_name"])


def _link(
    found: Candidates, model: Model, judge: Judge | None, meanwhile: Callable[[], Edition]
) -> tuple[Decisions, Edition]:
    """Link the candidates, while another thread runs `meanwhile`."""
    with ThreadPoolExecutor(1) as aside:
        edition = aside.submit(meanwhile)
        decisions = pipeline.run(found, model, judge, explained=np.ones(len(found.pairs), bool))
        return _beside_scorer(decisions, found, model), edition.result()


def _beside_scorer(decisions: Decisions, found: Candidates, model: Model) -> Decisions:
    """Add to a judge's opinions the label that the same run gives without it."""
    if "opinion" not in decisions.pairs.columns:
        return decisions
    unjudged = replace(found, pairs=found.pairs.drop("opinion", "judge", strict=False))
    alone = pipeline.run(unjudged, model).pairs["relation"]
    pairs = decisions.pairs.with_columns(scorer=alone, differs=pl.col("opinion") != alone)
    return replace(decisions, pairs=pairs)


def _pairs(
    edition: Edition, decisions: Decisions, model: Model
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows of `pairs` and of `held_out`, with the proposals that the decisions so far lead
    to."""
    moves = decisions.pairs.select(MOVES)
    scored = decisions.pairs.with_columns(
        *learning.proposals(decisions),
        *[_packed(moves)] if moves.width else [],
        score=decisions.scores.confidence,
        **dict(zip(RELATIONS, decisions.scores.relations.T, strict=True)),
    )
    pairs = edition.pairs.hstack(scored.drop("entry")[edition.pairs["row"]])
    held_out = pairs[*ENDS, *learning.PROPOSAL]
    held_out = held_out.filter(pairs["entry"].is_in(edition.begun.implode()))
    if len(edition.decided):
        decided = pairs.drop(MARKS, strict=False).join(
            edition.decided, ENDS, "left", maintain_order="left"
        )
        decided = decided.with_columns(begun=pl.col("entry").is_in(edition.begun.implode()))
        changed, held_out = learning.revised(decided, model.config.matcher)
        pairs = pairs.update(changed[*ENDS, *learning.PROPOSAL], ENDS)
    optional = cs.by_name(
        "moves", "agreement", "opinion", "judge", "differs", "scorer", require_all=False
    )
    return pairs.select(*ENDS, "entry", *learning.PROPOSAL, "score", *RELATIONS, optional), held_out


def _propose(
    db: Database, pairs: pl.DataFrame, held_out: pl.DataFrame, decisions: Decisions
) -> None:
    """Store the pairs, restore the proposals that reviewers worked from, and update the queue."""
    insert(db, "pairs", pairs)
    learning.hold_out(db, held_out)
    kept = ", ".join(f"{name} = k.{name}" for name in learning.PROPOSAL)
    db.execute(
        f"""UPDATE pairs SET {kept} FROM kept_proposals AS k
        WHERE pairs.left_sense = k.left_sense AND pairs.right_sense = k.right_sense"""
    )
    derived.settle(db)
    derived.rebuild(db)
    grounds = [name.removeprefix("by_") for name in decisions.pairs.select(MOVES).columns]
    store.configure(db, grounds=grounds, learned=queue.progress(db).entries["done"])


def _packed(moves: pl.DataFrame) -> pl.Series:
    """Each row as the project stores it: thousandths, as little-endian 16-bit integers."""
    thousandths = np.nan_to_num(1000 * moves.to_numpy(order="c")).round().clip(-32767, 32767)
    return pl.Series(
        "moves", thousandths.astype("<i2").view(f"V{2 * moves.width}").ravel().tolist()
    )
