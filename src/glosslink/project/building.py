"""Linking dictionaries into a project: its first edition, and each later one."""

import logging
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
import polars as pl
import polars.selectors as cs

from glosslink import api
from glosslink.blocking.listed import Listed
from glosslink.data.candidates import MARKS, SIDES, Candidates
from glosslink.data.labels import RELATIONS
from glosslink.errors import GlosslinkError, NothingShared
from glosslink.formats import ColumnNames, Dictionary
from glosslink.formats.files import check_outputs, replacing
from glosslink.formats.projects import contents, derived, inferring, sides, store
from glosslink.formats.projects.store import Database, File, Side
from glosslink.formats.projects.tables import insert
from glosslink.models.model import DEFAULT, Model, ModelSource
from glosslink.pipeline import run as pipeline
from glosslink.pipeline.inventory import merging, pairwise
from glosslink.pipeline.judge.settings import Judge, answering
from glosslink.pipeline.run import Decisions
from glosslink.project import learning, log, queue
from glosslink.project.filing import ENDS
from glosslink.project.installing import Edition, Paired, Update, with_opinions

logger = logging.getLogger(__name__)

MOVES = cs.starts_with("by_")
_OPTIONAL = ("agreement", "opinion", "judge", "differs", "scorer")

Runs = Mapping[sides.Two, Decisions]


def create(
    path: File,
    dictionaries: Sequence[Any],
    lang: str | None,
    options: api.Options,
    judge: Judge | None,
) -> None:
    _check_new(path)
    ready = api.configure(**options)
    named: list[tuple[str | None, Dictionary]] = [(None, one) for one in dictionaries]
    if len(named) != 2 or any(isinstance(one, Mapping | list | tuple) for one in dictionaries):
        named = [*merging.by_name(dictionaries).items()]
    sources = {sides.at(place): source for place, (_, source) in enumerate(named)}
    names = {sides.at(place): name for place, (name, _) in enumerate(named)}
    found = _paired(sources, names, ready, lang)
    if len(sources) == 2:
        # Later editions are paired as this one was: a wrong file is refused, not paired by meaning.
        blocking, _ = ready.config.blocking.chosen(*found.lexicons.values())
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
            _propose(db, *_pairs(edition, decisions, ready))
        _check_new(path)


def update(
    path: File,
    by: log.Reviewer,
    new: Sequence[tuple[str, Dictionary]],
    added: Sequence[Any],
    model: ModelSource | None,
    columns: ColumnNames | None,
    judge: Judge | None,
) -> Update:
    """`new` has the new editions, each after its dictionary's name."""
    if not (new or added):
        raise GlosslinkError("give a new edition: as FILE, NAME=FILE, --left or --right; or --add")
    with store.transaction(path) as db:
        before, names = store.settings(db), sides.names(db)
        sources = {sides.find(db, name): source for name, source in new}
    if len(sources) < len(new):
        raise GlosslinkError("two new editions of one dictionary were given")
    for name, source in merging.by_name(added, 0).items():
        if name in names.values():
            raise GlosslinkError(
                f"{path}: it has a dictionary named '{name}'; add another as NAME=FILE"
            )
        side = sides.at(len(names))
        names[side], sources[side] = name, source
    if model is None:
        ready = _same_model(path, before, columns)
    else:
        own = {name: before["config"][name] for name in ("input", "blocking", "matcher")}
        ready = api.configure(model, own, columns)
    sources = {**contents.lexicons(path, names.keys() - sources), **sources}
    found = with_opinions(path, _paired(sources, names, ready, before["lang"]))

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
        files = " and ".join(Path(lexicon.name).name for lexicon in found.lexicons.values())
        done = edition.install(db, log.record(db, by, "update", text=files))
        _propose(db, *pairs.result())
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


def _paired(
    sources: Mapping[Side, Dictionary],
    names: Mapping[Side, str | None],
    model: Model,
    lang: str | None,
) -> Paired:
    """Read the dictionaries, and pair each two: as `link` does if there are no more, and else as
    `merge` does."""
    if len(sources) == 2:
        found = pipeline.prepare(sources["left"], sources["right"], model.config, lang=lang)
        return Paired({"left": found.left, "right": found.right}, names, {SIDES: found})
    if len(sources) > sides.MOST:
        raise GlosslinkError(f"a project takes up to {sides.MOST} dictionaries")
    if isinstance(model.config.blocking, Listed):
        raise GlosslinkError("a list of candidates is about two dictionaries, and no more")
    side_of = {name or side: side for side, name in names.items()}
    options = merging.reading(model.config, lang)
    read = merging.read({name: sources[side] for name, side in side_of.items()}, options)
    runs, failures = {}, list[GlosslinkError]()
    for left, right, found in pairwise.paired({it: read[it] for it in side_of}, model, failures):
        runs[side_of[left], side_of[right]] = found
    if not runs:
        raise NothingShared("\n".join(map(str, failures)))
    for failure in failures:
        logger.warning(failure)
    return Paired({side: read[name] for name, side in side_of.items()}, names, runs)


def _link(
    found: Paired, model: Model, judge: Judge | None, meanwhile: Callable[[], Edition]
) -> tuple[Runs, Edition]:
    """Link the candidates, while another thread runs `meanwhile`."""
    with ThreadPoolExecutor(1) as aside, answering(judge):
        edition, runs = aside.submit(meanwhile), {}
        for two, run in found.runs.items():
            if len(found.names) > 2:
                logger.info("%s and %s", *map(found.names.get, two), extra={"heading": True})
            decisions = pipeline.run(run, model, judge, explained=np.ones(len(run.pairs), bool))
            runs[two] = _beside_scorer(decisions, run, model)
        if len(found.names) > 2:
            logger.info("All the dictionaries", extra={"heading": True})
        return runs, edition.result()


def _beside_scorer(decisions: Decisions, found: Candidates, model: Model) -> Decisions:
    """Add to a judge's opinions the label that the same run gives without it."""
    if "opinion" not in decisions.pairs.columns:
        return decisions
    unjudged = replace(found, pairs=found.pairs.drop("opinion", "judge", strict=False))
    alone = pipeline.run(unjudged, model).pairs["relation"]
    pairs = decisions.pairs.with_columns(scorer=alone, differs=pl.col("opinion") != alone)
    return replace(decisions, pairs=pairs)


def _pairs(
    edition: Edition, runs: Runs, model: Model
) -> tuple[pl.DataFrame, pl.DataFrame, list[str]]:
    """The rows of `pairs` and of `held_out`, with the proposals that the decisions so far lead to,
    and the kinds of evidence in the pairs' `moves`."""
    moves = [
        *dict.fromkeys(name for it in runs.values() for name in it.pairs.select(MOVES).columns)
    ]
    parts = [_proposed(edition, two, run, moves, model) for two, run in runs.items()]
    pairs, held_out = (pl.concat(it, how="diagonal_relaxed") for it in zip(*parts, strict=True))
    pairs = pairs.sort(ENDS) if len(runs) > 1 else pairs  # they are stored in that order
    return pairs, held_out, [name.removeprefix("by_") for name in moves]


def _proposed(
    edition: Edition, two: sides.Two, decisions: Decisions, moves: list[str], model: Model
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Those rows for two of the dictionaries."""
    lacking = dict.fromkeys({*moves} - {*decisions.pairs.columns}, 0.0)
    scored = decisions.pairs.with_columns(
        *learning.proposals(decisions),
        *[_packed(decisions.pairs.with_columns(**lacking)[moves])] if moves else [],
        score=decisions.scores.confidence,
        **dict(zip(RELATIONS, decisions.scores.relations.T, strict=True)),
    )
    pairs = edition.pairs[two].hstack(scored.drop("entry")[edition.pairs[two]["row"]])
    held_out = pairs[*ENDS, *learning.PROPOSAL]
    held_out = held_out.filter(pairs["entry"].is_in(edition.begun.implode()))
    if len(edition.decided):
        decided = pairs.drop(MARKS, strict=False).join(
            edition.decided, ENDS, "left", maintain_order="left"
        )
        decided = decided.with_columns(begun=pl.col("entry").is_in(edition.begun.implode()))
        changed, held_out = learning.revised(decided, model.config.matcher)
        pairs = pairs.update(changed[*ENDS, *learning.PROPOSAL], ENDS)
    optional = cs.by_name("moves", *_OPTIONAL, require_all=False)
    return pairs.select(*ENDS, "entry", *learning.PROPOSAL, "score", *RELATIONS, optional), held_out


def _propose(db: Database, pairs: pl.DataFrame, held_out: pl.DataFrame, grounds: list[str]) -> None:
    """Store the pairs, restore the proposals that reviewers worked from, and update the queue."""
    insert(db, "pairs", pairs)
    learning.hold_out(db, held_out)
    kept = ", ".join(f"{name} = k.{name}" for name in learning.PROPOSAL)
    db.execute(
        f"""UPDATE pairs SET {kept} FROM kept_proposals AS k
        WHERE pairs.left_sense = k.left_sense AND pairs.right_sense = k.right_sense"""
    )
    if derived.has_several(db):
        inferring.rebuild(db)
    derived.settle(db)
    derived.rebuild(db)
    store.configure(db, grounds=grounds, learned=queue.progress(db).entries["done"])


def _packed(moves: pl.DataFrame) -> pl.Series:
    """Each row as the project stores it: thousandths, as little-endian 16-bit integers."""
    thousandths = np.nan_to_num(1000 * moves.to_numpy(order="c")).round().clip(-32767, 32767)
    return pl.Series(
        "moves", thousandths.astype("<i2").view(f"V{2 * moves.width}").ravel().tolist()
    )
