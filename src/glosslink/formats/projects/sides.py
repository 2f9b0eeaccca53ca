"""A project's dictionaries: their order and names, and which of them a user means."""

from collections.abc import Mapping, Sequence

from glosslink.data.lexicon import Lexicon
from glosslink.errors import GlosslinkError
from glosslink.formats.links.terms import dictionary_name
from glosslink.formats.projects.store import Database, Side

MOST = 16  # dictionaries: an entry's `marks` have a bit for each one's gaps
SAME_DICTIONARY = 0.5  # the least `fit`

Two = tuple[Side, Side]


def at(place: int) -> Side:
    return ("left", "right")[place] if place < 2 else str(place + 1)


def names(db: Database) -> dict[Side, str]:
    """Each dictionary's name, in their order. Unless it was given one, it goes by its file's."""
    found: dict[Side, str] = {}
    for side, name, file, format in db.execute(
        """SELECT side, sides.name, d.name, format FROM sides JOIN dictionaries AS d USING (side)
        ORDER BY place"""
    ):
        name = name or (side if format == "data frame" else dictionary_name(file))
        found[side] = f"{name}_2" if name in found.values() else name
    return found


def save(db: Database, named: Mapping[Side, str | None]) -> None:
    rows = [
        (side, place, name, f"{name}:" if len(named) > 2 else "")
        for place, (side, name) in enumerate(named.items())
    ]
    db.executemany("REPLACE INTO sides VALUES (?, ?, ?, ?)", rows)


def find(db: Database, name: str) -> Side:
    """The dictionary that goes by a name, or else by that side or file."""
    known = names(db)
    by_name = {side: side for side in known} | {it: side for side, it in known.items()}
    if side := by_name.get(name) or by_name.get(dictionary_name(name)):
        return side
    raise GlosslinkError(f"no dictionary is named '{name}'; there are {', '.join(known.values())}")


def two(db: Database, between: Sequence[str] | None) -> Two:
    """The two dictionaries that are named. A project of two needs no names."""
    if between is None and len(names(db)) == 2:
        return "left", "right"
    if isinstance(between, str) or len(found := [find(db, it) for it in between or ()]) != 2:
        raise GlosslinkError(f"say between which two of {', '.join(names(db).values())}")
    if found[0] == found[1]:
        raise GlosslinkError("links are between two different dictionaries")
    return found[0], found[1]


def fit(stored: Lexicon, name: str, lexicon: Lexicon) -> float:
    """The share of a project's senses that a dictionary has, plus 1 if it has the same name."""
    shared = stored.senses.join(lexicon.senses, ["key", "definition"], "semi")
    return len(shared) / len(stored.senses) + (name == dictionary_name(stored.name))


def recognised(stored: Mapping[Side, Lexicon], given: Mapping[str, Lexicon]) -> dict[Side, str]:
    """The names of the `given` dictionaries that are editions of a project's. They have the same
    name, or half of its definitions or more."""
    fits = {(side, name): fit(stored[side], name, given[name]) for side in stored for name in given}
    found: dict[Side, str] = {}
    for side, name in sorted(fits, key=lambda both: -fits[both]):
        if fits[side, name] >= SAME_DICTIONARY and side not in found and name not in found.values():
            found[side] = name
    return {side: found[side] for side in stored if side in found}
