"""A review project, as Python, the page and the command line all use it."""

from __future__ import annotations

import getpass
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Unpack
from uuid import UUID, uuid5

from glosslink.errors import GlosslinkError
from glosslink.project import agreement, deciding, entries, log, queue
from glosslink.project.deciding import Bulk, Ruling
from glosslink.project.entries import Entry, Sense
from glosslink.project.log import Action
from glosslink.project.queue import Filter, Progress, Queue
from glosslink.storage import store
from glosslink.storage.store import Database, File, Side

if TYPE_CHECKING:  # reviewing needs none of the numerical libraries, and so starts quickly
    import polars as pl

    from glosslink.api import Options
    from glosslink.formats import ColumnNames, Dictionary
    from glosslink.model import ModelSource
    from glosslink.project.building import Update

MAX_NAME, MAX_COMMENT = 60, 10_000  # characters

Seen = tuple[int, int]  # an entry's number, and the version of it that the reviewer saw


@dataclass(frozen=True)
class Status:
    progress: Progress
    undo: Action | None
    redo: Action | None
    learned: int  # how many entries were reviewed when the proposals were last updated
    version: int | None  # of the entry asked about


class Project:
    """A project's file, opened for one reviewer: by default, the user's login name.

    Every change is on disk when its call returns. There is nothing to save or close.
    """

    def __init__(self, path: File, reviewer: str | None = None) -> None:
        self.path, self.reviewer = Path(path), _checked(reviewer)
        with self._reading() as db:
            self.names: dict[Side, str] = dict(db.execute("SELECT side, name FROM dictionaries"))
            place = uuid5(UUID(store.settings(db)["id"]), self.path.resolve().as_uri())
        self.identity = place.hex  # tells this project from any other, and from its copies

    def __repr__(self) -> str:
        return f"<Project {self.path}, open for {self.reviewer}>"

    @classmethod
    def create(
        cls,
        path: File,
        left: Dictionary,
        right: Dictionary,
        *,
        lang: str | None = None,
        reviewer: str | None = None,
        **options: Unpack[Options],
    ) -> Project:
        """Link two dictionaries into a new file, with the `options` of `link`."""
        from glosslink.project import building

        reviewer = _checked(reviewer)
        building.create(path, left, right, lang, options)
        return cls(path, reviewer)

    def queue(self, wanted: Filter | None = None, *, limit: int = 50) -> Queue:
        """The entries to review, the most rewarding first."""
        with self._reading() as db:
            return queue.find(db, wanted or Filter(), self.reviewer, limit)

    def entry(self, which: int | str, pos: str | None = None) -> Entry:
        """An entry, by its number or its headword."""
        with self._reading() as db:
            number = which if isinstance(which, int) else queue.number(db, which, pos)
            return entries.read(db, number)

    def search(self, side: Side, text: str, *, limit: int = 50) -> list[Sense]:
        """One dictionary's senses whose headword starts with `text`."""
        with self._reading() as db:
            return queue.search(db, side, text, limit)

    def progress(self) -> Progress:
        with self._reading() as db:
            return queue.progress(db)

    def status(self, entry: int | None = None) -> Status:
        with self._reading() as db:
            return Status(
                queue.progress(db),
                log.undoable(db, self.reviewer),
                log.redoable(db, self.reviewer),
                store.settings(db)["learned"],
                entry and deciding.version(db, entry),
            )

    def parts_of_speech(self) -> list[str]:
        with self._reading() as db:
            rows = db.execute(f"SELECT DISTINCT pos FROM entries WHERE {queue.LISTED}")
            return sorted(pos for (pos,) in rows)

    def agreement(self) -> agreement.Agreement:
        with self._reading() as db:
            return agreement.measure(db)

    def history(self, kind: str | None = None) -> list[Action]:
        """The log, oldest first."""
        with self._reading() as db:
            return log.actions(db, "kind = coalesce(?, kind) ORDER BY a.n", kind)

    def decide(self, *rulings: Ruling, seen: Entry | Seen | None = None) -> None:
        """Record `(left_id, right_id, relation)` for any senses, as one step to undo.

        `none` rejects a pair, and with an id of None marks the other sense "no counterpart". A
        relation of None takes a decision back. If the entry has changed since it was `seen`,
        nothing is saved.
        """
        with self._writing() as db:
            deciding.decide(db, self.reviewer, _unchanged(db, seen) if seen else None, rulings)

    def accept(self, seen: Entry | Seen, links: Iterable[Ruling] | None = None) -> None:
        """Confirm an entry's links, or else the `links` given, and rule out its other pairs."""
        if links is None:
            if not isinstance(seen, Entry):
                raise GlosslinkError("accepting needs the entry, or its links")
            links = [(link.left_id, link.right_id, link.relation) for link in seen.links]
        with self._writing() as db:
            deciding.accept(db, self.reviewer, _unchanged(db, seen), links)

    def skip(self, entry: Entry | int) -> None:
        """Take an entry out of the queue, undecided."""
        self._note("skip", entry, "")

    def comment(self, entry: Entry | int, text: str) -> None:
        if not 0 < len(text.strip()) <= MAX_COMMENT:
            raise GlosslinkError(f"a comment has from 1 to {MAX_COMMENT:,} characters")
        self._note("comment", entry, text.strip())

    def bulk(self, confidence: float) -> Bulk:
        """What `accept_bulk` would accept: how many links, and how good they should be."""
        with self._reading() as db:
            return deciding.preview(db, confidence)

    def accept_bulk(self, seen: Bulk) -> None:
        with self._writing() as db:
            deciding.accept_bulk(db, self.reviewer, seen)

    def undo(self, action: int | None = None) -> Action | None:
        """Undo one of this reviewer's actions: by default the last, if there is one."""
        return self._reverse(action, undo=True)

    def redo(self, action: int | None = None) -> Action | None:
        return self._reverse(action, undo=False)

    def learn(self, *, background: bool = False) -> int:
        """Update the unreviewed proposals from the decisions, and count those that changed.

        In the `background` it takes longer, and stays out of reviewers' way.
        """
        from glosslink.project import learning

        return learning.learn(self.path, background=background)

    def update(
        self,
        *,
        left: Dictionary | None = None,
        right: Dictionary | None = None,
        model: ModelSource | None = None,
        columns: ColumnNames | None = None,
    ) -> Update:
        """Move to a new edition of either dictionary, carrying decisions over by content."""
        from glosslink.project import building

        found = building.update(self.path, self.reviewer, left, right, model, columns)
        self.names = Project(self.path, self.reviewer).names
        self.learn()
        return found

    def to_polars(self, *, reviewed: bool = False) -> pl.DataFrame:
        """The decisions and, unless only what was `reviewed`, the proposals that still stand."""
        from glosslink.storage import contents

        with self._reading() as db:
            return contents.links(db, reviewed=reviewed)

    def export(self, path: File, *, reviewed: bool = False) -> pl.DataFrame:
        """Write that table in the link format that the file's suffix names, and return it."""
        from glosslink.formats import links

        with self._reading() as db:
            model = Path(store.settings(db)["model"] or "own").name
            stated = "SELECT min(language) FROM senses HAVING min(language) = max(language)"
            language = store.value(db, stated) or ""
        table = self.to_polars(reviewed=reviewed)
        names = self.names["left"], self.names["right"]
        links.write(table, path, links.Provenance(model, *names, language), inputs=[self.path])
        return table

    def _note(self, kind: str, entry: Entry | int, text: str) -> None:
        number = entry.number if isinstance(entry, Entry) else entry
        with self._writing() as db:
            deciding.version(db, number)
            log.record(db, self.reviewer, kind, number, text)

    def _reverse(self, action: int | None, *, undo: bool) -> Action | None:
        with self._writing() as db:
            if action is None:
                if not (last := (log.undoable if undo else log.redoable)(db, self.reviewer)):
                    return None
                action = last.number
            return log.reverse(db, self.reviewer, action, undo=undo)

    def _reading(self) -> AbstractContextManager[Database]:
        return store.transaction(self.path)

    def _writing(self) -> AbstractContextManager[Database]:
        return store.transaction(self.path, write=True)


def _checked(reviewer: str | None) -> str:
    name = " ".join((getpass.getuser() if reviewer is None else reviewer).split())
    if not (0 < len(name) <= MAX_NAME and name.replace("\u200c", "").isprintable()):
        raise GlosslinkError(f"a reviewer's name has from 1 to {MAX_NAME} printable characters")
    return name


def _unchanged(db: Database, seen: Entry | Seen) -> int:
    number, version = (seen.number, seen.version) if isinstance(seen, Entry) else seen
    deciding.check_version(db, number, version)
    return number
