"""The reasons for an entry's pairs. They are worked out from the project's own dictionaries."""

import struct
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from sqlite3 import Row

from glosslink.formats.projects import editions, sides
from glosslink.formats.projects.store import Database, settings
from glosslink.pipeline.explaining import evidence, reasons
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
        lexicons = {side: editions.current(db, side) for side in sides.names(db)}
        dictionaries = _loaded[key] = Dictionaries(**lexicons)

    senses = {sense for pair in pairs for sense in pair[:2]}
    read: dict[tuple[str, str], evidence.Sense] = {}
    for side, prefix in db.execute("SELECT side, prefix FROM sides"):
        if own := [it for it in senses if it.side == side]:
            rows = ((it.id[len(prefix) :], it.headword, it.definition, it.labels) for it in own)
            found = _senses(dictionaries, side, frozenset(rows))
            read |= {(side, prefix + id): sense for id, sense in found.items()}
    runs: dict[sides.Two, dict[int, reasons.Scored]] = defaultdict(dict)
    for place, (a, b, row) in enumerate(pairs):
        runs[a.side, b.side][place] = reasons.Scored(
            read[a.side, a.id],
            read[b.side, b.id],
            row["confidence"],
            _moves(row, project["grounds"]),
            row["agreement"],
        )
    said: dict[int, reasons.Reasons] = {}
    for run in runs.values():  # a pair's rivals are in its own two dictionaries
        said |= zip(run, reasons.for_entry([*run.values()], dictionaries), strict=True)
    return [said[place] for place in range(len(pairs))]


def _moves(row: Row, kinds: list[str]) -> dict[str, float]:
    sizes = struct.unpack(f"<{len(kinds)}h", row["moves"] or b"")
    return {kind: size / 1000 for kind, size in zip(kinds, sizes, strict=True)}
