"""Linking two dictionaries into a project: its first edition, and each later one."""

import logging
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import polars as pl

from glosslink import api, pipeline
from glosslink.errors import GlosslinkError
from glosslink.explaining import evidence
from glosslink.formats import ColumnNames, Dictionary
from glosslink.formats.files import check_outputs, replacing
from glosslink.lexicon import Lexicon
from glosslink.model import MANIFEST, Model, ModelSource
from glosslink.project import log
from glosslink.project.learning import proposals
from glosslink.project.queue import spelling
from glosslink.relations import RELATIONS
from glosslink.storage import contents, editions, store
from glosslink.storage.store import Database, File, Side, value
from glosslink.storage.tables import insert, parquet, select

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Update:
    """What a new edition did. `changed` counts the senses with decisions, by kind of change."""

    kept: int
    renumbered: int  # of those kept
    added: int
    removed: int
    changed: dict[str, int]


def create(
    path: File, left: Dictionary, right: Dictionary, lang: str | None, options: api.Options
) -> None:
    _check_new(path)
    ready, model = api.configure(**options), options.get("model", "standard")
    lexicons, pairs = _link(left, right, ready, lang)
    logger.info("Saving the project")
    with replacing(path) as draft:
        store.initialise(draft)
        with store.transaction(draft, write=True) as db:
            store.configure(db, id=uuid4().hex, lang=lang, edition=1, **_settings(model, ready))
            _write(db, lexicons, pairs)
        _check_new(path)


def update(
    path: File,
    reviewer: str,
    left: Dictionary | None,
    right: Dictionary | None,
    model: ModelSource | None,
    columns: ColumnNames | None,
) -> Update:
    if left is None and right is None:
        raise GlosslinkError("give the new edition as --left or --right")
    with store.transaction(path) as db:
        before = store.settings(db)
    if model is not None:
        before["config"].pop("scorer", None)  # those settings are another model's
    if (model := model or before["model"]) is None:
        raise GlosslinkError(f"{path}: its model was never saved; name one with --model")
    ready = api.configure(model, before["config"], columns)
    current = contents.lexicons(path)
    given = [old if new is None else new for old, new in zip(current, (left, right), strict=True)]
    lexicons, pairs = _link(given[0], given[1], ready, before["lang"])
    logger.info("Carrying the decisions over")
    with store.transaction(path, write=True) as db:
        if store.settings(db)["edition"] != before["edition"]:
            raise log.Conflict(f"{path}: another update finished first; run this one again")
        store.configure(db, edition=before["edition"] + 1, **_settings(model, ready))
        names = " and ".join(Path(lexicon.name).name for lexicon in lexicons.values())
        return _write(db, lexicons, pairs, log.record(db, reviewer, "update", text=names))


def _check_new(path: File) -> None:
    if Path(path).exists():
        raise GlosslinkError(
            f"{path}: the file exists already. To resume a project, give --project alone; "
            "for a new edition, use update"
        )
    check_outputs([path])


def _settings(source: ModelSource, model: Model) -> dict[str, object]:
    """What a later edition needs to be linked in the same way."""
    name = None if isinstance(source, Model) else str(source)
    if name and Path(name, MANIFEST).is_file():
        name = str(Path(name).resolve())
    config = model.config.model_dump(mode="json")
    config["scorer"] = {key: config["scorer"][key] for key in model.config.scorer.adjustable}
    return {"model": name, "config": config, "learned": 0}


def _link(
    left: Dictionary, right: Dictionary, model: Model, lang: str | None
) -> tuple[dict[Side, Lexicon], pl.DataFrame]:
    found = pipeline.prepare(left, right, model.config, lang=lang)
    decisions = pipeline.run(found, model, all_relations=True)
    logger.info("Collecting the reasons")
    pairs = decisions.pairs.select("entry", "key", "headword", "pos", "left_id", "right_id")
    pairs = pairs.with_columns(
        *proposals(decisions),
        *evidence.compare(decisions.pairs),
        score=decisions.scores.confidence,
        **dict(zip(RELATIONS, decisions.scores.relations.T, strict=True)),
    )
    once = pairs.sort("entry").unique(["left_id", "right_id"], keep="first")
    return {"left": found.left, "right": found.right}, once


def _write(
    db: Database, lexicons: dict[Side, Lexicon], pairs: pl.DataFrame, action: int = 0
) -> Update:
    """Put an edition in the place of the last one."""
    senses, counts, changes = [], Counter[str](), []
    for side, lexicon in lexicons.items():
        old = editions.stored(db, side)
        new = editions.carry(old, editions.describe(lexicon)).sort("key", "pos", "position")
        fresh = new["n"].is_null()
        last = value(db, "SELECT coalesce(max(n), 0) FROM senses")
        new = new.with_columns(pl.col("n").fill_null(last + fresh.cum_sum()), side=pl.lit(side))
        gone = old.drop_nulls("position").join(new, "n", "anti")
        counts.update(
            kept=(~fresh).sum(),  # type: ignore[arg-type]
            renumbered=len(new.filter(~fresh).join(old, ["n", "id"], "anti")),
            added=int(fresh.sum()),
            removed=len(gone),
        )
        decided = set(gone.drop_nulls("decided")["n"])
        changes += [
            row for row in editions.successors(gone, new.filter(fresh)) if row[0] in decided
        ]
        _write_senses(db, side, lexicon, new)
        senses.append(new)

    # A change shows in the old sense's entries, and in those of the senses that it was linked to.
    db.executemany(
        f"""REPLACE INTO changes SELECT entry, ?1, ?2, {action}, ?3 FROM members WHERE sense IN (
            SELECT ?1 UNION SELECT left_sense + right_sense - ?1 FROM standing
            WHERE (left_sense = ?1 OR right_sense = ?1) AND relation != 'none'
        )""",
        changes,
    )
    _write_entries(db, pl.concat(senses), pairs)
    log.settle(db)
    db.execute("UPDATE entries SET version = ?", (action,))
    due = """SELECT entry FROM pairs UNION SELECT entry FROM changes
        UNION SELECT n FROM entries WHERE state != 'unshared'
        UNION SELECT entry FROM standing CROSS JOIN members ON sense IN (left_sense, right_sense)"""
    log.refresh(db, [entry for (entry,) in db.execute(due)])
    kinds = Counter({old: kind for old, _, kind in changes}.values())
    return Update(**counts, changed=dict(sorted(kinds.items())))


def _write_senses(db: Database, side: Side, lexicon: Lexicon, senses: pl.DataFrame) -> None:
    tables = parquet(lexicon.senses), parquet(lexicon.relations)
    db.execute(
        "REPLACE INTO dictionaries VALUES (?, ?, ?, ?, ?, ?)",
        (side, lexicon.name, lexicon.format, lexicon.entries, *tables),
    )
    db.execute("UPDATE senses SET position = NULL WHERE side = ?", (side,))
    insert(db, "senses", senses)
    db.execute("DELETE FROM spellings WHERE side = ?", (side,))
    written = lexicon.senses.select("id", spelling=pl.concat_list("headword", "variants"))
    spellings = written.explode("spelling").join(senses.select("id", "side", sense="n"), "id")
    insert(db, "spellings", spellings.select("side", _spelt("spelling"), "sense").sort("spelling"))


def _write_entries(db: Database, senses: pl.DataFrame, pairs: pl.DataFrame) -> None:
    """Every sense is in an entry, if only to be found. An entry keeps its number for good."""
    name = ["key", "pos"]
    pos = pl.when(pl.col("pos").n_unique() == 1).then(pl.col("pos").first()).otherwise(pl.lit(""))
    pairs = pairs.with_columns(key=pl.col("key").min().over("entry"), pos=pos.over("entry"))
    for side in ("left", "right"):
        ids = senses.filter(side=side).select(pl.col("n").alias(f"{side}_sense"), "id")
        pairs = pairs.join(ids, left_on=f"{side}_id", right_on="id")
    members = pl.concat(
        pairs.select(*name, "headword", sense=end) for end in ("left_sense", "right_sense")
    )
    others = senses.select(*name, "headword", sense="n").join(members, "sense", "anti")
    members = pl.concat([members, others.filter(pl.col("key") != "")]).unique([*name, "sense"])
    entries = (
        members.group_by(name)
        .agg(pl.col("headword").sort_by("sense").first(), senses=pl.len())
        .join(select(db, "SELECT n, key, pos, state FROM entries", n=pl.Int64), name, "left")
        .sort(name)
    )
    last = value(db, "SELECT coalesce(max(n), 0) FROM entries")
    entries = entries.with_columns(
        pl.col("n").fill_null(last + pl.col("n").is_null().cum_sum()),
        pl.col("state").fill_null("unshared"),
        spelling=_spelt("headword"),
    )
    db.execute("UPDATE entries SET senses = 0")
    for table in ("members", "aliases", "pairs"):
        db.execute(f"DELETE FROM {table}")
    insert(db, "entries", entries)
    numbers = entries.select(*name, entry="n")
    insert(db, "members", members.join(numbers, name).select("entry", "sense").sort("entry"))
    db.execute(
        """REPLACE INTO aliases SELECT s.spelling, entry FROM spellings AS s
        JOIN members USING (sense) JOIN entries AS e ON n = entry WHERE s.spelling != e.spelling"""
    )
    pairs = pairs.drop("entry", "headword", "left_id", "right_id").join(numbers, name).drop(name)
    insert(db, "pairs", pairs.sort("left_sense", "right_sense"))


def _spelt(column: str) -> pl.Expr:
    return pl.col(column).map_elements(spelling, pl.String)
