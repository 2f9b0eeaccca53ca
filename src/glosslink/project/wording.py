"""The reasons for an entry's pairs. They are worked out from the project's own dictionaries."""

import struct
from collections.abc import Sequence
from functools import lru_cache
from sqlite3 import Row

from glosslink.formats.projects import editions
from glosslink.formats.projects.store import Database, settings
from glosslink.pipeline.explaining import reasons
from glosslink.pipeline.explaining.evidence import Dictionaries
from glosslink.project.senses import Sense

_loaded: dict[object, Dictionaries] = {}  # a cache, since every entry of a project needs them
_senses = lru_cache(64)(Dictionaries.senses)  # an entry is read again after each decision


def told(db: Database, pairs: Sequence[tuple[Sense, Sense, Row]]) -> list[reasons.Reasons]:
    """The reasons for each pair, which is given as its two senses and its row of `pairs`."""
    project = settings(db)
    sizes = db.execute("SELECT length(senses) FROM dictionaries")  # copies of a project may diverge
    key = project["id"], project["edition"], *(size for (size,) in sizes)
    if (dictionaries := _loaded.get(key)) is None:
        _loaded.clear()
        lexicons = editions.current(db, "left"), editions.current(db, "right")
        dictionaries = _loaded[key] = Dictionaries(*lexicons)

    senses = {sense for pair in pairs for sense in pair[:2]}
    left, right = (
        _senses(
            dictionaries,
            side,
            frozenset((s.id, s.headword, s.definition, s.labels) for s in senses if s.side == side),
        )
        for side in ("left", "right")
    )
    scored = [
        reasons.Scored(
            left[a.id],
            right[b.id],
            row["confidence"],
            _moves(row, project["grounds"]),
            row["agreement"],
        )
        for a, b, row in pairs
    ]
    return reasons.for_entry(scored, dictionaries)


def _moves(row: Row, kinds: list[str]) -> dict[str, float]:
    sizes = struct.unpack(f"<{len(kinds)}h", row["moves"] or b"")
    return {kind: size / 1000 for kind, size in zip(kinds, sizes, strict=True)}
