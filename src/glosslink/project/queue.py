"""Finding what to review next, and how much is left."""

import math
from dataclasses import dataclass

from glosslink.data.labels import RELATIONS, Relation
from glosslink.errors import GlosslinkError
from glosslink.formats.projects import sides
from glosslink.formats.projects.derived import has_several, spelling
from glosslink.formats.projects.store import Database, value
from glosslink.project.log import Reviewer
from glosslink.project.senses import LAST, typed

LISTED = "state != 'unshared'"
# The SQL condition for each state. A plus sign before a column stops SQLite from choosing that
# column's index, in favour of one that covers the query. refresh.sql and compare.sql make `marks`.
STATES = {
    "to-review": f"{LISTED} AND +state IN ('open', 'changed')",
    # An entry that was accepted in bulk is unread, and has no state for being skipped.
    "audit": """draw IS NOT NULL AND (+state IN ('open', 'changed') OR +state = 'bulk' AND n NOT IN
        (SELECT entry FROM actions WHERE entry IS NOT NULL AND kind = 'skip' AND undone IS NULL)
    )""",
    **{state: f"{LISTED} AND +state = '{state}'" for state in ("changed", "skipped", "done")},
    "bulk": f"{LISTED} AND marks >> 44 & 1",
    "judge-differs": f"{LISTED} AND marks >> 45 & 1",
    "conflict": f"{LISTED} AND marks >> 46 & 1",
    "disputed": f"{LISTED} AND disputed",
    "commented": "n IN (SELECT entry FROM actions WHERE kind = 'comment' AND undone IS NULL)",
    # Entries that others have begun. Whether they finished is hidden, for blind reviewers' sake.
    "by-others": """senses AND n IN (
        SELECT n FROM own_entries WHERE begun AND reviewer != :reviewer
        EXCEPT SELECT n FROM own_entries WHERE state = 'done' AND reviewer = :reviewer
    )""",
    "unshared": "state = 'unshared' AND senses",
    "all": f"({LISTED} OR senses)",
}
_RANKED = ("to-review", "changed", "skipped", "bulk", "judge-differs", "conflict")
# An entry without candidates has no marks. It is a gap in each dictionary that it has no sense of.
_GAPS = f"""iif({LISTED}, marks >> (47 + :place) & 1, NOT EXISTS (
    SELECT 1 FROM members CROSS JOIN senses AS s ON s.n = sense
    WHERE entry = entries.n AND side = :side
))"""
# The order of search results: the word itself, the word in another case, the word with other
# accents or as a variant, and then longer words.
_CLOSEST = """iif(spelling = :start, (headword != :word) + (key != :lower),
    3 + (n NOT IN (SELECT entry FROM aliases WHERE spelling = :start))), """


@dataclass(frozen=True)
class Filter:
    """Which entries of a project's queue to list.

    The state `audit` lists the unread entries in a random order that is fixed for the project.
    `search` is the start of a headword. `relation`, and the bounds of confidence (in tenths),
    ask for an entry with such a link. `first` and `last` bound a range of headwords, and `last` may
    be just a start. With more than two dictionaries, `gaps` names one, and asks for an entry where
    another's sense has no link to it.
    """

    state: str = "to-review"
    search: str = ""
    pos: str | None = None
    relation: Relation | None = None
    low: float = 0
    high: float = 1
    first: str = ""
    last: str = ""
    gaps: str | None = None


@dataclass(frozen=True)
class Item:
    number: int
    headword: str
    pos: str
    state: str
    senses: int
    errors: float
    disputed: int


@dataclass(frozen=True)
class Queue:
    total: int
    entries: list[Item]


@dataclass(frozen=True)
class Progress:
    entries: dict[str, int]  # by state
    disputed: int
    errors: float  # expected to remain


def find(db: Database, wanted: Filter, by: Reviewer, limit: int) -> Queue:
    """The entries that pass a filter. Work to do is ordered by the errors that review removes per
    sense read, and the sample at random. Other lists are alphabetical, with the closest matches of
    a search first."""
    if wanted.state not in STATES:
        raise GlosslinkError(f"the state '{wanted.state}' is not one of {', '.join(STATES)}")
    if by.blind and wanted.state == "disputed":
        raise GlosslinkError("a blind review cannot list entries by what others have decided")
    side = wanted.gaps and sides.find(db, wanted.gaps)
    if (side or wanted.state == "conflict") and not has_several(db):
        raise GlosslinkError("the filters for gaps and conflicts need three or more dictionaries")
    word = typed(wanted.search)
    start, marks = spelling(word), _marks(wanted)
    conditions = {
        f"{LISTED} AND marks & :marks": marks is not None,
        STATES[wanted.state]: wanted.state != "all" or marks is None,
        _any_spelling("BETWEEN :start AND :end"): start,
        "pos = :pos": wanted.pos is not None,
        "spelling BETWEEN :first AND :last": wanted.first or wanted.last,
        _GAPS: side,
    }
    where = " AND ".join(condition for condition, used in conditions.items() if used)
    given = {"start": start, "end": start + LAST, "pos": wanted.pos, "marks": marks}
    given |= {"reviewer": by.name, "limit": limit, "word": word, "lower": word.lower()}
    given |= {"first": spelling(typed(wanted.first)), "last": spelling(typed(wanted.last)) + LAST}
    given |= {"side": side, "place": value(db, "SELECT place FROM sides WHERE side = ?", side)}
    order = "spelling, pos"
    if start:
        order = _CLOSEST + order
    elif wanted.state == "audit":
        order = "draw"
    elif wanted.state in _RANKED:
        order = f"priority DESC, {order}"
    # Without a search, the few listed entries are quicker to sort than to find among all.
    index = "INDEXED BY queue" if where.startswith(LISTED) and not (start or by.blind) else ""
    first = f"SELECT n FROM entries {index} WHERE {where} ORDER BY {order} LIMIT :limit"
    rows = db.execute(
        f"""SELECT n, headword, pos, state, senses, errors, disputed
        FROM entries WHERE n IN ({first}) ORDER BY {order}""",
        given,
    )
    (total,) = db.execute(f"SELECT count(*) FROM entries WHERE {where}", given).fetchone()
    return Queue(total, [Item(*row) for row in rows])


def _any_spelling(test: str) -> str:
    """SQL for whether the entry's own spelling, or one of its aliases, passes the `test`."""
    return f"(spelling {test} OR n IN (SELECT entry FROM aliases WHERE spelling {test}))"


def _marks(wanted: Filter) -> int | None:
    """The bits of an entry's `marks` (see refresh.sql) that the filter asks for."""
    if wanted.relation not in (*RELATIONS, None):
        raise GlosslinkError(f"'{wanted.relation}' is not one of {', '.join(RELATIONS)}")
    if not 0 <= wanted.low < wanted.high <= 1:
        raise GlosslinkError("expected confidences with 0 <= low < high <= 1")
    unbounded = (wanted.low, wanted.high) == (0, 1)
    if unbounded and wanted.relation is None:
        return None
    # A relation has a bit for each tenth of confidence, and one for unscored links.
    tenths = (
        range(11) if unbounded else range(math.floor(wanted.low * 10), math.ceil(wanted.high * 10))
    )
    chosen = [i for i, relation in enumerate(RELATIONS) if wanted.relation in (relation, None)]
    return sum(1 << (11 * i + tenth) for i in chosen for tenth in tenths)


def progress(db: Database) -> Progress:
    rows = db.execute(
        f"""SELECT state, count(*), sum(disputed), total(errors) FROM entries WHERE {LISTED}
        GROUP BY state"""
    ).fetchall()
    states = dict.fromkeys(("open", "changed", "skipped", "bulk", "done"), 0)
    counts = {row[0]: row[1] for row in rows}
    errors = round(sum(row[3] for row in rows), 6)  # the order of adding must not show
    return Progress(states | counts, sum(row[2] for row in rows), errors)


def number(db: Database, headword: str, pos: str | None) -> int:
    """The number of the one entry that fits a headword best."""
    headword = typed(headword)
    where = f"{_any_spelling('= ?1')} AND {STATES['all']}"
    query = f"SELECT n, headword, key, pos FROM entries WHERE {where}"
    rows = db.execute(query, (spelling(headword),)).fetchall()
    mixed = [row for row in rows if not row["pos"]]  # it may have senses of any part of speech
    rows = [row for row in rows if pos in (row["pos"], None)] or mixed
    rows = [row for row in rows if row["key"] == headword.lower()] or rows
    rows = [row for row in rows if row["headword"] == headword] or rows
    if not rows:
        raise GlosslinkError(f"there is no entry '{headword}'" + (f" ({pos})" if pos else ""))
    if len(rows) > 1:
        found = ", ".join(f"{row['headword']} ({row['pos']})" for row in rows)
        raise GlosslinkError(f"'{headword}' has several entries: {found}")
    return rows[0]["n"]
