"""Putting an edition of the two dictionaries, and its proposals, in the place of the last."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import polars as pl

from glosslink.data.lexicon import Lexicon
from glosslink.formats.projects import derived, editions
from glosslink.formats.projects.store import Database, Side, value
from glosslink.formats.projects.tables import insert, parquet, select
from glosslink.project.succession import Fate, Successors


@dataclass(frozen=True)
class Update:
    """What a new edition did. `changed` counts the senses with decisions, by kind of change."""

    kept: int
    renumbered: int  # of those kept
    added: int
    removed: int
    changed: dict[str, int]


def install(
    db: Database, lexicons: dict[Side, Lexicon], pairs: pl.DataFrame, action: int = 0
) -> Update:
    senses, counts, fates = [], Counter[str](), dict[int, Fate]()
    decided = {n for ends in db.execute(derived.prevailing("1")) for n in ends[:2]}
    pending = _pending(db)
    for side, lexicon in lexicons.items():
        old = editions.stored(db, side)
        new = editions.carry(old, lexicon).sort("key", "pos", "position")
        fresh = new["n"].is_null()
        last = value(db, "SELECT coalesce(max(n), 0) FROM senses")
        new = new.with_columns(pl.col("n").fill_null(last + fresh.cum_sum()), side=pl.lit(side))
        counts.update(
            kept=(~fresh).sum(),  # type: ignore[arg-type]
            renumbered=len(new.filter(~fresh).join(old, ["n", "id"], "anti")),
            added=int(fresh.sum()),
            removed=len(old.drop_nulls("position").join(new, "n", "anti")),
        )
        if decided:
            fates |= _fates(old, new, pending)
        _write_senses(db, side, lexicon, new)
        senses.append(new)
    changes = {old: fate for old, fate in fates.items() if old in decided or old in pending}
    earlier = {old: _entries(db, old, fate) for old, fate in changes.items()}
    _write_entries(db, pl.concat(senses), pairs)
    _write_changes(db, changes, earlier, action)
    db.execute("UPDATE entries SET version = ?", (action,))
    derived.rebuild(db)
    kinds = Counter(fate.kind for old, fate in changes.items() if old not in pending)
    return Update(**counts, changed=dict(sorted(kinds.items())))


def _pending(db: Database) -> dict[int, Fate]:
    """The changes of earlier editions that nobody has settled."""
    heirs = defaultdict(set)
    for old, kind, new in db.execute("SELECT old, kind, new FROM open_changes"):
        heirs[old, kind].add(new)
    return {old: Fate(kind, frozenset(new - {0})) for (old, kind), new in heirs.items()}


def _fates(old: pl.DataFrame, new: pl.DataFrame, pending: dict[int, Fate]) -> dict[int, Fate]:
    """For the senses that this edition drops, and for those with a change pending."""
    guess, present = Successors(new), old.drop_nulls("position")
    fates = guess.find(present.join(new, "n", "anti"), new.join(present, "n", "anti"))
    waiting = old.join(new, "n", "anti").filter(pl.col("n").is_in([*pending]))
    for n in waiting["n"]:
        steps = [fates.get(heir, Fate.of([heir], False)) for heir in pending[n].heirs]
        merged = any(step.kind == "merged" for step in (pending[n], *steps))
        fates[n] = Fate.of((heir for step in steps for heir in step.heirs), merged)
    lost = waiting.filter(pl.col("n").is_in([n for n in waiting["n"] if not fates[n].heirs]))
    taken = [heir for fate in fates.values() for heir in fate.heirs]
    return fates | guess.find(lost, new.join(old, "n", "anti").filter(~pl.col("n").is_in(taken)))


def _entries(db: Database, old: int, fate: Fate) -> set[int]:
    """Where a change shows: with the old sense, its heirs and the senses that it was linked to."""
    rows = db.execute(
        f"""SELECT entry FROM changes WHERE old = ?1
        UNION SELECT entry FROM members WHERE sense IN ({", ".join(map(str, {old, *fate.heirs}))})
        UNION SELECT entry FROM standing CROSS JOIN members ON sense = left_sense + right_sense - ?1
        WHERE (left_sense = ?1 OR right_sense = ?1) AND relation != 'none'""",
        (old,),
    )
    return {entry for (entry,) in rows}


def _write_changes(
    db: Database, changes: dict[int, Fate], earlier: dict[int, set[int]], action: int
) -> None:
    for old, fate in changes.items():
        entries = earlier[old] | _entries(db, old, fate)
        db.execute("DELETE FROM changes WHERE old = ?", (old,))
        db.executemany(
            "INSERT INTO changes VALUES (?, ?, ?, ?, ?)",
            [(e, old, heir, action, fate.kind) for e in entries for heir in fate.heirs or {0}],
        )
    # Nothing is left to review of a sense that is back, or in an entry whose senses have moved.
    db.execute(
        """DELETE FROM changes WHERE (SELECT position FROM senses WHERE n = old) IS NOT NULL
        OR action = ?1 AND new AND NOT (SELECT senses FROM entries WHERE n = entry)
        AND new IN (SELECT sense FROM members)""",
        (action,),
    )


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
    return pl.col(column).map_elements(derived.spelling, pl.String)
