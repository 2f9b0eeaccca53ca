"""Linking two dictionaries into a project: its first edition, and each later one."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import uuid4

import polars as pl

from glosslink import api
from glosslink.data.labels import RELATIONS
from glosslink.data.lexicon import Lexicon
from glosslink.errors import GlosslinkError
from glosslink.formats import ColumnNames, Dictionary
from glosslink.formats.files import check_outputs, replacing
from glosslink.formats.projects import contents, store
from glosslink.formats.projects.store import File, Side
from glosslink.models.model import DEFAULT, Model, ModelSource
from glosslink.pipeline import run as pipeline
from glosslink.pipeline.explaining import evidence
from glosslink.pipeline.judge.settings import Judge
from glosslink.project import log
from glosslink.project.installing import Update, install
from glosslink.project.learning import proposals

logger = logging.getLogger(__name__)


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
    lexicons, pairs = _link(left, right, ready, lang, judge)
    logger.info("Saving the project")
    with replacing(path) as draft:
        store.initialise(draft)
        with store.transaction(draft, write=True) as db:
            store.configure(db, id=uuid4().hex, lang=lang, edition=1, **_settings(ready))
            install(db, lexicons, pairs)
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
        judged = store.value(db, "SELECT max(judge) FROM pairs")
    if judged and judge is None:
        logger.warning(
            "The judge %s is left out; give its options again to keep its opinions", judged
        )
    if model is None:
        ready = _same_model(path, before, columns)
    else:
        own = {name: before["config"][name] for name in ("input", "blocking", "matcher")}
        ready = api.configure(model, own, columns)
    current = contents.lexicons(path)
    given = [old if new is None else new for old, new in zip(current, (left, right), strict=True)]
    lexicons, pairs = _link(given[0], given[1], ready, before["lang"], judge)
    if judge and judge.rehearses:
        return Update(0, 0, 0, 0, {})
    logger.info("Carrying the decisions over")
    with store.transaction(path, write=True) as db:
        if store.settings(db)["edition"] != before["edition"]:
            raise log.Conflict(f"{path}: another update finished first; run this one again")
        store.configure(db, edition=before["edition"] + 1, **_settings(ready))
        names = " and ".join(Path(lexicon.name).name for lexicon in lexicons.values())
        found = install(db, lexicons, pairs, log.record(db, by, "update", text=names))
        store.seal(db)
    return found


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
    return named | {"config": config, "learned": 0}


def _same_model(path: File, settings: dict[str, Any], columns: ColumnNames | None) -> Model:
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
    left: Dictionary, right: Dictionary, model: Model, lang: str | None, judge: Judge | None
) -> tuple[dict[Side, Lexicon], pl.DataFrame]:
    found = pipeline.prepare(left, right, model.config, lang=lang)
    decisions = pipeline.run(found, model, "grounds", judge)
    logger.info("Collecting the reasons")
    pairs = decisions.pairs.select(
        "entry", "key", "headword", "pos", "left_id", "right_id", "^(opinion|judge|differs)$"
    )
    pairs = pairs.with_columns(
        *proposals(decisions),
        *evidence.compare(decisions.pairs, found),
        score=decisions.scores.confidence,
        **dict(zip(RELATIONS, decisions.scores.relations.T, strict=True)),
    )
    once = pairs.sort("entry").unique(["left_id", "right_id"], keep="first")
    return {"left": found.left, "right": found.right}, once
