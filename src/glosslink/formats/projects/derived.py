"""The tables that a project derives from its log of decisions and its headwords."""

import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path
from sqlite3 import Connection as Database


def script(name: str) -> str:
    """The text of one of the SQL files in this folder."""
    return Path(__file__).with_name(f"{name}.sql").read_text("utf-8")


def statements(name: str) -> list[str]:
    """A script's statements, to be run one by one: `executescript` would end the transaction."""
    return script(name).split(";\n")


_REFRESH, _COMPARE = script("refresh"), script("compare")
_STATE = ("state", "disputed", "begun", "errors", "priority", "marks")
# The file's own views are bound to its tables, so a blind reviewer needs temporary copies.
_BLIND = statements("blind") + [
    view.replace("CREATE VIEW", "CREATE TEMP VIEW")
    for view in statements("views")
    if "CREATE VIEW" in view
]
# Unicode does not take these letters apart, and keyboards differ in their apostrophe and hyphen.
_LETTERS = str.maketrans(
    dict(zip("ıłøđðħŧ", "iloddht", strict=True))
    | {"æ": "ae", "œ": "oe", "þ": "th", "\u2010": "-"}
    | dict.fromkeys("\u2018\u2019\u02bb\u02bc\u2032", "'")
)


def has_several(db: Database) -> bool:
    """Whether the project has more than two dictionaries."""
    return bool(db.execute("SELECT count(*) > 2 FROM sides").fetchone()[0])


@contextmanager
def alone(db: Database, reviewer: str) -> Iterator[None]:
    """Within the block, every query sees the project as if only this reviewer had worked in it."""
    (name,) = db.execute("SELECT quote(?)", (reviewer,)).fetchone()  # a view takes no parameters
    for view in _BLIND:
        db.execute(view.replace("= :reviewer", f"= {name}"))
    yield
    for view in re.findall(r"CREATE TEMP VIEW (\w+)", "".join(_BLIND)):
        db.execute(f"DROP VIEW temp.{view}")


def prevailing(condition: str, words: str = "last_words") -> str:
    """A query for the decision that stands on each pair that the condition picks. That is the
    latest of the reviewers' last decisions, but any that was made singly beats one made in bulk."""
    return f"""SELECT left_sense, right_sense, action, reviewer, relation, mark, bulk,
            sum(NOT implied) = 0 AS implied, max(action - (bulk << 40)) AS precedence
        FROM {words} WHERE {condition} GROUP BY left_sense, right_sense"""


def stances(condition: str) -> str:
    """A query for each reviewer's view of the pairs that the condition picks, leaving out bulk
    ones.

    A mark of "no counterpart" also counts against a link across headwords, which its reviewer may
    never have seen.
    """
    return f"""WITH picked AS MATERIALIZED (SELECT * FROM standing WHERE {condition})
        SELECT v.left_sense, v.right_sense, reviewer, v.relation, v.action
        FROM picked CROSS JOIN verdicts AS v USING (left_sense, right_sense) WHERE NOT v.bulk
        UNION ALL
        SELECT p.left_sense, p.right_sense, reviewer, 'none', max(m.action)
        FROM picked AS p CROSS JOIN verdicts AS m
        ON m.left_sense IN (p.left_sense, 0) AND m.right_sense IN (p.left_sense, p.right_sense, 0)
        WHERE p.relation != 'none' AND 0 IN (m.left_sense, m.right_sense) AND NOT EXISTS (
            SELECT 1 FROM pairs WHERE left_sense = p.left_sense AND right_sense = p.right_sense
        ) AND NOT EXISTS (
            SELECT 1 FROM verdicts WHERE reviewer = m.reviewer
            AND (left_sense = m.left_sense + m.right_sense
                OR right_sense = nullif(m.right_sense, 0))
            AND (relation != 'none' OR (left_sense, right_sense) = (p.left_sense, p.right_sense))
        ) GROUP BY 1, 2, 3"""


def unclosed(condition: str) -> str:
    """A query for the stances that were taken since any dispute on their pair was closed."""
    return f"""SELECT * FROM ({stances(condition)}) AS s WHERE NOT EXISTS (
        SELECT 1 FROM said CROSS JOIN verdicts USING (left_sense, right_sense, reviewer)
        WHERE left_sense = s.left_sense AND right_sense = s.right_sense
        AND closes AND said.action > s.action
    )"""


def settle(db: Database, condition: str = "1", *parameters: object) -> None:
    """Work out which decisions stand, for the pairs that a condition picks."""
    steps = f"""DELETE FROM verdicts WHERE {condition};
        INSERT INTO verdicts SELECT * FROM last_words WHERE {condition} AND NOT EXISTS (
            SELECT 1 FROM senses WHERE n IN (left_sense, right_sense) AND position IS NULL
        );
        REPLACE INTO verdicts SELECT *, relation = 'none', NULL, 0
        FROM inferences WHERE {condition};
        DELETE FROM standing WHERE {condition};
        INSERT INTO standing SELECT left_sense, right_sense, action, relation, implied, bulk, 0
        FROM ({prevailing(condition, "verdicts")});
        UPDATE standing SET disputed = 1 WHERE (left_sense, right_sense) IN (
            SELECT left_sense, right_sense FROM ({unclosed(condition)})
            GROUP BY 1, 2 HAVING count(DISTINCT relation) > 1
        )"""
    for step in steps.split(";"):
        db.execute(step, parameters)


def refresh(db: Database, entries: list[int]) -> None:
    """Derive the entries' states: for all reviewers together, and for each one alone."""
    due = {"entries": json.dumps(entries)}
    new = ", ".join(f"{name} = new.{name}" for name in _STATE)
    updates = [f"SET {new} FROM ({_REFRESH}) AS new WHERE n = new.entry"]
    if has_several(db):
        updates.append(f"SET marks = marks | bits FROM ({_COMPARE}) AS new WHERE n = new.entry")
    for update in updates:
        db.execute(f"UPDATE entries {update}", due)
    own = """SELECT reviewer, json_group_array(n) AS entries FROM own_entries
        WHERE n IN (SELECT value FROM json_each(:entries)) GROUP BY reviewer"""
    for row in db.execute(own, due).fetchall():
        with alone(db, row["reviewer"]):
            for update in updates:
                db.execute(f"UPDATE own_entries {update} AND reviewer = :reviewer", dict(row))


def touch(db: Database, worked: str, *parameters: object) -> None:
    """Add rows to `own_entries` for the entries and reviewers that the query `worked` selects."""
    db.execute(
        f"""WITH worked (n, reviewer) AS ({worked}) INSERT OR IGNORE INTO own_entries (n, reviewer)
        SELECT * FROM worked UNION SELECT n, '' FROM worked""",
        parameters,
    )


def rebuild(db: Database) -> None:
    """Refresh every entry that may have a state, and put those with candidates in random order."""
    db.create_function("lot", 2, _lot, deterministic=True)
    shared = "n IN (SELECT entry FROM pairs)"
    db.execute(f"UPDATE entries SET draw = NULL WHERE draw IS NOT NULL AND NOT {shared}")
    db.execute(f"UPDATE entries SET draw = lot(key, pos) WHERE draw IS NULL AND {shared}")
    touch(
        db,
        """SELECT entry, reviewer FROM actions WHERE entry UNION SELECT entry, '' FROM changes
        UNION SELECT entry, reviewer FROM changes
        CROSS JOIN last_words ON left_sense = old OR right_sense = old
        UNION SELECT entry, reviewer FROM verdicts
        CROSS JOIN members ON sense IN (left_sense, right_sense)""",
    )
    due = """SELECT entry FROM pairs UNION SELECT n FROM own_entries
        UNION SELECT n FROM entries WHERE state != 'unshared'"""
    refresh(db, [entry for (entry,) in db.execute(due)])


def _lot(key: str, pos: str) -> int:
    """A number that is as good as random, and the same in every edition."""
    return int.from_bytes(blake2b(f"{key}\t{pos}".encode(), digest_size=7).digest())


def spelling(text: str) -> str:
    """A headword as search sees it: without case or accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold()).translate(_LETTERS)
    return "".join(c for c in letters if not unicodedata.combining(c))
