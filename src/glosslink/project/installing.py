"""Putting an edition of the dictionaries in the place of the last."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

import polars as pl

from glosslink.data.candidates import IDS, Candidates, Marks
from glosslink.data.lexicon import Lexicon
from glosslink.formats.links import curies
from glosslink.formats.projects import contents, derived, editions, sides, store
from glosslink.formats.projects.store import Database, Side, value
from glosslink.formats.projects.tables import delete, insert, parquet, scan
from glosslink.project import filing
from glosslink.project.succession import Fate, Successors, rivals

_MOVED = """(left_sense IN (SELECT value FROM json_each(?1))
    OR right_sense IN (SELECT value FROM json_each(?1)))"""


@dataclass(frozen=True)
class Update:
    """What a new edition did. `changed` counts the senses with decisions, by kind of change."""

    kept: int
    renumbered: int  # of those kept
    added: int
    removed: int
    changed: dict[str, int]


@dataclass(frozen=True)
class Paired:
    """A project's dictionaries, and the candidates of each two of them that have any."""

    lexicons: Mapping[Side, Lexicon]
    names: Mapping[Side, str | None]
    runs: Mapping[sides.Two, Candidates]


class Edition:
    """The changes that move a project to these candidates, apart from the pairs' scores. They can
    thus be worked out during scoring."""

    def __init__(self, db: Database, found: Paired) -> None:
        self.after = _last(db, "actions")  # the last action that the plan takes into account
        self._lexicons, self._names = found.lexicons, found.names
        self._counts, self._pending = Counter[str](), _pending(db)
        self._heirs = scan(db, "heirs", old=pl.Int64, new=pl.Int64, kind=pl.String)
        self.begun = scan(db, "entries WHERE begun", n=pl.Int64)["n"]
        self._back: list[int] = []  # senses that an earlier edition dropped, and this one has
        self._fates: dict[int, Fate] = {}
        self._senses: list[pl.DataFrame] = []
        self._dictionaries = [
            (
                side,
                it.name,
                it.format,
                it.entries,
                parquet(it.senses),
                parquet(it.relations.vstack(it.equivalents)),
            )
            for side, it in self._lexicons.items()
        ]
        numbered, last = {}, _last(db, "senses")
        for side in found.lexicons:
            numbered[side] = self._numbered(db, side, last)
            last = max([last, *numbered[side]["n"].top_k(1)])
        runs = [
            filing.numbered(run.pairs, numbered[left], numbered[right])
            for (left, right), run in found.runs.items()
        ]
        senses, known = pl.concat(numbered.values()), scan(db, "entries", **filing.ENTRY)
        entries, members, runs = filing.entries(senses, runs, known)
        self.pairs = dict(zip(found.runs, runs, strict=True))
        self._entries = entries.join(known, known.columns, "anti").sort("n")
        spellings = filing.spellings(senses)
        aliases = filing.aliases(spellings, members, entries)
        lists = {"spellings": spellings, "members": members, "aliases": aliases}
        if len(numbered) > 2:
            lists["synonyms"] = filing.synonyms(senses)
        self._lists = {table: _difference(db, table, rows) for table, rows in lists.items()}
        # The decisions that stand now, and those that come back with their senses.
        select = "SELECT left_sense, right_sense, bulk, relation AS known FROM"
        self.decided = scan(
            db,
            f"({select} standing UNION ALL {select} ({derived.prevailing(_MOVED)}))",
            json.dumps(self._back),
            **dict.fromkeys((*filing.ENDS, "bulk"), pl.Int64),
            known=pl.String,
        )

    def is_current(self, db: Database) -> bool:
        """Whether nobody has changed the project since this was planned."""
        return self.after == _last(db, "actions")

    def install(self, db: Database, action: int = 0) -> Update:
        """Write everything but the pairs. The caller must then rebuild the derived tables. `action`
        is the number of the update in the log, or 0 for a new project."""
        db.executemany("REPLACE INTO dictionaries VALUES (?, ?, ?, ?, ?, ?)", self._dictionaries)
        sides.save(db, self._names)
        store.configure(db, prefixes=curies.declared(*self._lexicons.values()))
        for senses in self._senses:
            insert(db, "senses", senses, "n" if action else None)
        earlier = _entries(db, self._fates)
        insert(db, "entries", self._entries, "n" if action else None)
        for table, (gone, added) in self._lists.items():
            delete(db, table, gone)
            insert(db, table, added)
        if action:
            _clear_pairs(db)
            _write_changes(db, self._fates, earlier, action)
            db.execute("UPDATE entries SET version = ?", (action,))
        kinds = Counter(fate.kind for old, fate in self._fates.items() if old not in self._pending)
        return Update(**self._counts, changed=dict(sorted(kinds.items())))

    def _numbered(self, db: Database, side: Side, last: int) -> pl.DataFrame:
        """One dictionary's senses, each with its `n`. New ones are numbered on from `last`."""
        lexicon, old = self._lexicons[side], editions.stored(db, side)
        new = editions.carry(old, lexicon).sort("key", "pos", "position")
        fresh = new["n"].is_null()
        new = new.with_columns(pl.col("n").fill_null(last + fresh.cum_sum()), side=pl.lit(side))
        kept = new.filter(~fresh).sort("n")
        was = kept.select("n").join(old, "n", maintain_order="left")
        gone = old.drop_nulls("position").select("n").join(new, "n", "anti")
        self._counts.update(
            kept=len(kept),
            renumbered=int((kept["id"] != was["id"]).sum()),
            added=int(fresh.sum()),
            removed=len(gone),
        )
        texts = ["id", "parent", *editions.CONTENT]
        same = kept.select(pl.all_horizontal(pl.col(name) == was[name] for name in texts))[:, 0]
        shifted = kept["n", "position"].filter(same, kept["position"].ne_missing(was["position"]))
        retired = gone.with_columns(position=None).sort("n")
        self._senses += [retired, shifted, kept.filter(~same), new.filter(fresh)]
        self._back += was.filter(pl.col("position").is_null())["n"].to_list()

        rulings = db.execute(derived.prevailing(_MOVED), [json.dumps(gone["n"].to_list())])
        if decided := {n for ends in rulings for n in ends[:2]} | {*self._pending}:
            fates = _fates(old, new, self._pending, decided, self._heirs)
            self._fates |= {n: fate for n, fate in fates.items() if n in decided}
        return new.hstack(lexicon.senses["variants", "concept"][new["position"]])


def _clear_pairs(db: Database) -> None:
    """Delete the pairs, and keep the proposals that reviewers have worked from."""
    db.execute(
        """DELETE FROM kept_proposals AS k WHERE EXISTS (
            SELECT 1 FROM pairs WHERE left_sense = k.left_sense AND right_sense = k.right_sense
        )"""
    )
    db.execute(
        """INSERT INTO kept_proposals
        SELECT left_sense, right_sense, proposed, confidence, relation_confidence, error
        FROM entries CROSS JOIN pairs ON entry = n WHERE begun"""
    )
    db.execute("DELETE FROM pairs")


def _last(db: Database, table: str) -> int:
    return value(db, f"SELECT coalesce(max(n), 0) FROM {table}")


def _difference(db: Database, table: str, rows: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """What a table must lose and gain to have these rows, in the order of its key."""
    names = rows.columns
    old = scan(db, table, **{name: kind.base_type() for name, kind in rows.schema.items()})
    return old.join(rows, names, "anti").sort(names), rows.join(old, names, "anti").sort(names)


def _pending(db: Database) -> dict[int, Fate]:
    """The changes of earlier editions that nobody has settled."""
    heirs = defaultdict(set)
    for old, kind, new in db.execute("SELECT old, kind, new FROM open_changes"):
        heirs[old, kind].add(new)
    return {old: Fate(kind, frozenset(new - {0})) for (old, kind), new in heirs.items()}


def _fates(
    old: pl.DataFrame,
    new: pl.DataFrame,
    pending: dict[int, Fate],
    decided: set[int],
    former: pl.DataFrame,
) -> dict[int, Fate]:
    """The fates of the `decided` senses that this edition drops, and of those whose change from an
    earlier edition is still `pending`.

    A sense that returns is an heir of a pending one only if `former` lists it as such.
    """
    guess, present = Successors(new), old.drop_nulls("position")
    gone, added = present.join(new, "n", "anti"), new.join(present, "n", "anti")
    fates = guess.find(*((gone, added) if pending else rivals(gone, added, decided)))
    waiting = old.join(new, "n", "anti").filter(pl.col("n").is_in([*pending]))
    back = {*added.join(old, "n", "semi")["n"]}
    returned = former.filter(pl.col("new").is_in([*back])).rows_by_key("old")
    for n in waiting["n"]:
        steps = [fates.get(heir, Fate.of([heir], False)) for heir in pending[n].heirs]
        merged = any(step.kind == "merged" for step in (pending[n], *steps))
        heirs = {heir for step in steps for heir in step.heirs} - back
        if again := returned.get(n):
            heirs = heirs & pending[n].heirs | {heir for heir, _ in again}
            merged = any(kind == "merged" for _, kind in again)
        fates[n] = Fate.of(heirs, merged)
    lost = waiting.filter(pl.col("n").is_in([n for n in waiting["n"] if not fates[n].heirs]))
    taken = [heir for fate in fates.values() for heir in fate.heirs]
    return fates | guess.find(lost, new.join(old, "n", "anti").filter(~pl.col("n").is_in(taken)))


def _entries(db: Database, changes: dict[int, Fate]) -> set[tuple[int, int]]:
    """Each dropped sense with each entry that shows its change: the entries of the sense itself, of
    its heirs, and of the senses that it was linked to."""
    kin = [(old, n) for old, fate in changes.items() for n in (old, *fate.heirs)]
    found = scan(
        db,
        """(WITH kin AS MATERIALIZED (
            SELECT json_extract(value, '$[0]') AS old, json_extract(value, '$[1]') AS sense
            FROM json_each(?)
        )
        SELECT old, entry FROM kin CROSS JOIN changes USING (old)
        UNION SELECT old, entry FROM kin CROSS JOIN members USING (sense)
        UNION SELECT old, entry FROM kin
        CROSS JOIN standing ON left_sense = old OR right_sense = old
        CROSS JOIN members ON members.sense = left_sense + right_sense - old
        WHERE kin.sense = old AND relation != 'none')""",
        json.dumps(kin),
        old=pl.Int64,
        entry=pl.Int64,
    )
    return {*found.rows()}


def _write_changes(
    db: Database, changes: dict[int, Fate], earlier: set[tuple[int, int]], action: int
) -> None:
    rows = [
        (entry, old, heir, action, changes[old].kind)
        for old, entry in earlier | _entries(db, changes)
        for heir in changes[old].heirs or {0}
    ]
    db.executemany("DELETE FROM changes WHERE old = ?", zip(changes))
    db.executemany("INSERT INTO changes VALUES (?, ?, ?, ?, ?)", rows)
    db.execute("REPLACE INTO heirs SELECT old, new, kind FROM changes WHERE new")
    # Nothing is left to review of a sense that is back, or in an entry whose senses have moved.
    db.execute(
        """DELETE FROM changes WHERE (SELECT position FROM senses WHERE n = old) IS NOT NULL
        OR action = ?1 AND new AND NOT (SELECT senses FROM entries WHERE n = entry)
        AND new IN (SELECT sense FROM members)""",
        (action,),
    )


def with_opinions(path: store.File, found: Paired) -> Paired:
    """Give the project's `opinion` and `judge` to the pairs of entries that have the same senses as
    before. The judge reads all of an entry, so one changed sense may alter all its answers."""
    place = [*filing.ENDS, "entry"]
    with store.transaction(path) as db:
        if not store.value(db, "SELECT max(judge) FROM pairs"):
            return found
        columns = dict.fromkeys(place, pl.Int64) | dict.fromkeys(("opinion", "judge"), pl.String)
        old, planned = scan(db, "pairs", **columns), Edition(db, found).pairs
        placed = contents.placed(db)
    runs = {}
    for (left, right), run in found.runs.items():
        new = planned[left, right]
        ids = run.pairs.filter(~Marks(run.pairs).context)[IDS][new["row"]]
        own = old.filter(
            pl.col(end).is_in(placed.filter(side=side)["n"].implode())
            for end, side in zip(filing.ENDS, (left, right), strict=True)
        )
        both = new[place].hstack(ids).with_columns(is_new=True)
        both = both.join(own.with_columns(is_old=True), place, "full", coalesce=True)
        same = (pl.col("is_new") & pl.col("is_old")).fill_null(False).all().over("entry")
        kept = both.filter(same).select(*IDS, "opinion", "judge")
        pairs = run.pairs.join(kept, IDS, "left", maintain_order="left")
        runs[left, right] = replace(run, pairs=pairs)
    return replace(found, runs=runs)
