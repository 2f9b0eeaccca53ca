"""A review project, as Python, the page and the command line all use it."""

from __future__ import annotations

import getpass
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack
from uuid import UUID, uuid5

from glosslink.errors import GlosslinkError
from glosslink.formats.projects import sides, store
from glosslink.formats.projects.store import Database, File, Side
from glosslink.pipeline.judge.settings import Judge
from glosslink.project import (
    agreement,
    changes,
    checking,
    deciding,
    entries,
    log,
    meanings,
    queue,
    senses,
)
from glosslink.project.audit import Audit
from glosslink.project.changes import Change
from glosslink.project.deciding import Bulk, Ruling
from glosslink.project.entries import Entry
from glosslink.project.log import Action
from glosslink.project.queue import Filter, Progress, Queue
from glosslink.project.senses import Sense

if TYPE_CHECKING:  # opening a project does not wait for the models' libraries
    import polars as pl

    from glosslink.api import Options
    from glosslink.formats import ColumnNames, Dictionary
    from glosslink.formats.frames import Input
    from glosslink.models.model import ModelSource
    from glosslink.pipeline.inventory import Inventory
    from glosslink.project.installing import Update

    Named = Dictionary | Mapping[str, Dictionary]

MAX_NAME, MAX_COMMENT = 60, 10_000  # characters
JUDGED_ENTRIES = 100  # in the sample that a judge reads

Seen = tuple[int, int]  # an entry's number, and the version of it that the reviewer saw


@dataclass(frozen=True)
class Status:
    progress: Progress
    undo: Action | None
    redo: Action | None
    learned: int  # how many entries were reviewed when the proposals were last updated
    checked: int  # the entries that were read in the random sample
    edition: int
    latest: int  # the last action that this reviewer can see
    version: int | None  # of the entry asked about
    comments: list[Action]  # on it


class Project:
    """A project's file, opened for one reviewer: by default, the user's login name.

    Every change is on disk when its call returns. There is nothing to save or close. A `blind`
    reviewer's entries, queue, progress and history are as if nobody else had worked in it. Exports
    and the agreement are always the whole project's.

    With more than two dictionaries, a sense's id starts with its dictionary's name: `NAME:ID`.
    """

    def __init__(self, path: File, reviewer: str | None = None, *, blind: bool = False) -> None:
        self.path, self.reviewer = Path(path), _checked(reviewer)
        self.blind, self._by = blind, log.Reviewer(self.reviewer, blind)
        store.upgrade(self.path)
        with store.transaction(self.path) as db:
            self.names: dict[Side, str] = dict(db.execute("SELECT side, name FROM dictionaries"))
            self.dictionaries = sides.names(db)  # the names that they go by, in their order
            place = uuid5(UUID(store.settings(db)["id"]), self.path.resolve().as_uri())
        self.identity = place.hex  # tells this project from any other, and from its copies

    def __repr__(self) -> str:
        return f"<Project {self.path}, open for {self.reviewer}>"

    @classmethod
    def create(
        cls,
        path: File,
        left: Named,
        right: Named | None = None,
        *more: Named,
        lang: str | None = None,
        reviewer: str | None = None,
        judge: Judge | None = None,
        **options: Unpack[Options],
    ) -> Project:
        """Link two or more dictionaries into a new file, with the `options` of `link`. A mapping
        gives them their names."""
        from glosslink.project import building

        reviewer = _checked(reviewer)
        given = [one for one in (left, right, *more) if one is not None]
        building.create(path, given, lang, options, judge)
        return cls(path, reviewer)

    def once(self, request: str | None) -> Project:
        """A copy for making one change. If that `request` was saved before, it is not repeated."""
        other = copy(self)
        other._by = replace(self._by, request=request)
        return other

    def queue(self, wanted: Filter | None = None, *, limit: int = 50) -> Queue:
        """The entries to review, the most rewarding first."""
        with self._reading() as db:
            return queue.find(db, wanted or Filter(), self._by, limit)

    def entry(self, which: int | str, pos: str | None = None, *, reasons: bool = True) -> Entry:
        """An entry, by its number or its headword. A large one is much quicker to read without its
        pairs' `reasons`."""
        with self._reading() as db:
            number = which if isinstance(which, int) else queue.number(db, which, pos)
            return entries.read(db, number, reasons)

    def reasons(self, entry: int, left_id: str, right_id: str) -> dict[str, Any]:
        with self._reading() as db:
            return entries.explain(db, entry, left_id, right_id)

    def search(self, side: Side, text: str, *, limit: int = 50, near: str = "") -> list[Sense]:
        """One dictionary's senses whose headword starts with `text`. Given the id of a sense of
        another, a project that was linked by meaning puts those `near` it first."""
        with self._reading() as db:
            settings = store.settings(db)
            side = side if side in self.dictionaries else sides.find(db, side)
            if not near or "nearest" not in settings["grounds"]:  # the kinds of its evidence
                return senses.search(db, side, text, limit) if text or not near else []
            other = senses.find(db, near, "left" if side == "right" else "right")
            prefixes = dict(db.execute("SELECT side, prefix FROM sides"))
        from glosslink.project import nearest

        two = min(side, other["side"]), max(side, other["side"])
        edition, id = (settings["id"], settings["edition"]), near[len(prefixes[other["side"]]) :]
        ranked = prefixes[side] + nearest.ranked(self.path, edition, two, side, id)
        with self._reading() as db:
            if text:
                ranked = ranked.filter(ranked.is_in(senses.starting(db, side, text)))
            return [Sense.of(senses.find(db, id, side)) for id in ranked.head(limit)]

    def progress(self) -> Progress:
        """How much is reviewed, and how much is left."""
        with self._reading() as db:
            return queue.progress(db)

    def status(self, entry: int | None = None) -> Status:
        with self._reading() as db:
            settings = store.settings(db)
            return Status(
                queue.progress(db),
                log.undoable(db, self.reviewer),
                log.redoable(db, self.reviewer),
                settings["learned"],
                checking.size(db),
                settings["edition"],
                store.value(db, "SELECT n FROM actions ORDER BY n DESC") or 0,
                entry and deciding.version(db, entry),
                [it for it in entries.history(db, entry or 0) if it.kind == "comment"],
            )

    def parts_of_speech(self) -> list[str]:
        with self._reading() as db:
            rows = db.execute(f"SELECT DISTINCT pos FROM entries WHERE {queue.LISTED}")
            return sorted(pos for (pos,) in rows)

    def audit(self, *, judge: Judge | None = None, entries: int = JUDGED_ENTRIES) -> Audit:
        """How good the unread proposals are, by the entries that were read in the order of
        `Filter("audit")`. Or a `judge` reads so many `entries`, which changes no proposal."""
        self.check_sighted("the estimate")
        return checking.audit(self.path, judge, entries)

    def agreement(self) -> agreement.Agreement:
        """Krippendorff's alpha between the reviewers."""
        with store.transaction(self.path) as db:
            return agreement.measure(db)

    def history(self, kind: str | None = None) -> list[Action]:
        """The log, oldest first."""
        with self._reading() as db:
            return log.actions(db, "kind = coalesce(?, kind) ORDER BY a.n", kind)

    def decide(self, *rulings: Ruling, seen: Entry | Seen | None = None) -> Action | None:
        """Record `(left_id, right_id, relation)` for any senses, as one step to undo.

        `none` rejects a pair, and with an id of None marks the other sense "no counterpart". A
        relation of None takes this reviewer's own decision or mark back. If the entry has changed
        since it was `seen`, nothing is saved.
        """
        return self._save(
            lambda db: deciding.decide(
                db, self._by, self._unchanged(db, seen) if seen else None, rulings
            )
        )

    def group(self, *ids: str, seen: Entry | Seen) -> Action | None:
        """Make these senses one meaning, with no other sense of the entry in it, as one step to
        undo. So one id splits a sense off, a meaning's ids and another move that sense to it, and
        those of two meanings join them. It needs more than two dictionaries."""
        if len(self.dictionaries) < 3:
            raise GlosslinkError("a project of two dictionaries has no meanings: use decide")

        def change(db: Database) -> int:
            number = self._unchanged(db, seen)
            with self._by.sight(db):
                pairs = entries.read(db, number, reasons=False).pairs
            places = senses.places(senses.find(db, id, "") for id in ids)
            return deciding.decide(db, self._by, number, meanings.rulings(places, pairs))

        return self._save(change)

    def close_dispute(self, *rulings: Ruling, seen: Entry | Seen | None = None) -> Action | None:
        """Decide disputed pairs for all: what was said of them before no longer disputes it."""
        return self._save(
            lambda db: deciding.close(
                db, self._by, self._unchanged(db, seen) if seen else None, rulings
            )
        )

    def rulings(self, action: Action) -> list[Ruling]:
        """What was given to `decide` or `close_dispute` in an action of the log."""
        with self._reading() as db:
            return deciding.rulings(db, action.number)

    def reapply(self, seen: Entry | Seen, change: Change | int) -> None:
        """Decide a reworded sense's new text as the old one was, where nobody has decided since."""
        old = change.number if isinstance(change, Change) else change
        self._save(lambda db: changes.reapply(db, self._by, self._unchanged(db, seen), old))

    def accept(self, seen: Entry | Seen, links: Iterable[Ruling] | None = None) -> None:
        """Confirm an entry's links, or else the `links` given, and rule out its other pairs."""
        if links is None:
            if not isinstance(seen, Entry):
                raise GlosslinkError("accepting needs the entry, or its links")
            links = [(link.left_id, link.right_id, link.relation) for link in seen.links]
        self._save(lambda db: deciding.accept(db, self._by, self._unchanged(db, seen), links))

    def skip(self, entry: Entry | int) -> None:
        """Take an entry out of the queue, undecided."""
        self._note("skip", entry, "")

    def comment(self, entry: Entry | int, text: str) -> None:
        """Add a comment to an entry."""
        if not 0 < len(text.strip()) <= MAX_COMMENT:
            raise GlosslinkError(f"a comment has from 1 to {MAX_COMMENT:,} characters")
        self._note("comment", entry, text.strip())

    def bulk(self, confidence: float | None = None, *, precision: float | None = None) -> Bulk:
        """What `accept_bulk` would accept: the links from a `confidence` up, or the most links for
        which the random check shows a `precision`."""
        self.check_sighted("accepting in bulk")
        if (confidence is None) == (precision is None):
            raise GlosslinkError("accepting in bulk needs either a confidence or a precision")
        with self._reading() as db:
            return _bulk(db, confidence or 0, precision)

    def accept_bulk(self, seen: Bulk) -> None:
        """Accept, unread, the links that `bulk` previewed."""
        self.check_sighted("accepting in bulk")
        self._save(
            lambda db: deciding.accept_bulk(
                db, self._by, seen, _bulk(db, seen.confidence, seen.at_least)
            )
        )

    def undo(self, action: int | None = None) -> Action | None:
        """Undo one of this reviewer's actions: by default the last, if there is one."""
        return self._save(lambda db: log.reverse(db, self._by, action, undo=True))

    def redo(self, action: int | None = None) -> Action | None:
        """Do again what you undid."""
        return self._save(lambda db: log.reverse(db, self._by, action, undo=False))

    def learn(self, *, background: bool = False) -> int:
        """Update the unreviewed proposals from the decisions, and count those that changed.

        In the `background` it takes longer, and stays out of reviewers' way.
        """
        from glosslink.project import learning

        return learning.learn(self.path, background=background)

    def update(
        self,
        *editions: Named,
        left: Dictionary | None = None,
        right: Dictionary | None = None,
        add: Named | Sequence[Named] | None = None,
        model: ModelSource | None = None,
        columns: ColumnNames | None = None,
        judge: Judge | None = None,
    ) -> Update:
        """Move to new `editions`, carrying decisions over by content, or `add` dictionaries.
        An edition's file has its dictionary's name, or a mapping gives that. `left` and `right` are
        the first two. With a `judge` that sends nothing, the project stays as it is."""
        from glosslink.pipeline.inventory.merging import by_name
        from glosslink.project import building

        names = Project(self.path, self.reviewer).dictionaries
        new = [*by_name(editions, 0).items(), (names["left"], left), (names["right"], right)]
        given = [(name, source) for name, source in new if source is not None]
        added = [] if add is None else [*add] if isinstance(add, list | tuple) else [add]
        found = building.update(self.path, self._by, given, added, model, columns, judge)
        now = Project(self.path, self.reviewer)
        self.names, self.dictionaries = now.names, now.dictionaries
        return found

    def inventory(self, previous: Input | None = None) -> Inventory:
        """The senses, grouped into meanings by the links as they stand. The project keeps the ids:
        meanings take them from the last inventory that it gave, or from a `previous` table."""
        from glosslink.project import publishing

        return publishing.publish(self.path, previous)

    def to_polars(
        self,
        *,
        between: Sequence[str] | None = None,
        reviewed: bool = False,
        with_bulk: bool = True,
    ) -> pl.DataFrame:
        """The decisions and, unless only what was `reviewed`, the proposals that still stand. Of
        more than two dictionaries, it has the links `between` two names, or else all."""
        from glosslink.project import exporting

        with store.transaction(self.path) as db:
            two = sides.two(db, between) if between or len(self.dictionaries) == 2 else None
            wanted = {"reviewed": reviewed, "with_bulk": with_bulk, "with_none": True}
            return exporting.table(db, two, **wanted)[0]

    def export(
        self,
        path: File,
        *,
        between: Sequence[str] | None = None,
        reviewed: bool = False,
        with_bulk: bool = True,
        with_none: bool = False,
        base_iri: str | None = None,
        set_id: str | None = None,
        license: str | None = None,
        prefixes: Mapping[str, str] | None = None,
    ) -> pl.DataFrame:
        """Write the links of that table, in the format that the file's suffix names, and return
        the rows. `with_none` adds the rejections, and the senses with no counterpart. The last
        four keywords are those of `Links.write`."""
        from glosslink.formats.files import check_outputs
        from glosslink.formats.links import MappingSet
        from glosslink.project import exporting

        check_outputs([path], [self.path])
        mapping_set = MappingSet.checked(path, set_id, license, prefixes)
        wanted = {"reviewed": reviewed, "with_bulk": with_bulk, "with_none": with_none}
        return exporting.write(self.path, path, between, base_iri, mapping_set, **wanted)

    def check_sighted(self, what: str) -> None:
        """Refuse `what` to a blind reviewer."""
        if self.blind:
            raise GlosslinkError(f"{what} would tell a blind reviewer what the others decided")

    def _note(self, kind: str, entry: Entry | int, text: str) -> None:
        number = entry.number if isinstance(entry, Entry) else entry
        self._save(lambda db: deciding.note(db, self._by, kind, number, text))

    def _save(self, change: Callable[[Database], int | None]) -> Action | None:
        with store.transaction(self.path, write=True) as db:
            repeated = "SELECT coalesce(target, n) FROM actions WHERE request = ?"
            action = store.value(db, repeated, self._by.request) or change(db)
            return next(iter(log.actions(db, "a.n = ?", action)), None)

    def _unchanged(self, db: Database, seen: Entry | Seen) -> int:
        """The entry's number. Raises `Conflict` if it has changed since it was `seen`."""
        number, version = (seen.number, seen.version) if isinstance(seen, Entry) else seen
        with self._by.sight(db):
            deciding.check_version(db, number, version)
        return number

    @contextmanager
    def _reading(self) -> Iterator[Database]:
        with store.transaction(self.path) as db, self._by.sight(db):
            yield db


def _bulk(db: Database, confidence: float, precision: float | None) -> Bulk:
    return deciding.preview(db, confidence) if precision is None else checking.bulk(db, precision)


def _checked(reviewer: str | None) -> str:
    name = " ".join((getpass.getuser() if reviewer is None else reviewer).split())
    if not (0 < len(name) <= MAX_NAME and name.replace("\u200c", "").isprintable()):
        raise GlosslinkError(f"a reviewer's name has from 1 to {MAX_NAME} printable characters")
    return name
