"""What a project's file works out from its log and its headwords."""

import json
import unicodedata

from glosslink.formats.projects.store import Database, sql

_REFRESH = sql("refresh")
# Unicode does not take these letters apart.
_LETTERS = str.maketrans(
    dict(zip("ıłøđðħŧ", "iloddht", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"}
)


def verdicts(condition: str) -> str:
    """A query for each reviewer's last word on the pairs that a condition picks."""
    return f"""SELECT * FROM (
        SELECT left_sense, right_sense, reviewer, max(action) AS action, relation, implied, mark,
            bulk
        FROM said WHERE {condition} GROUP BY left_sense, right_sense, reviewer
    ) WHERE relation IS NOT NULL"""


def prevailing(condition: str) -> str:
    """A query for the latest of those on each pair. Any that was read comes before one in bulk."""
    return f"""SELECT left_sense, right_sense, action, reviewer, relation, mark, bulk,
            sum(NOT implied) = 0 AS implied,
            count(DISTINCT iif(bulk, NULL, relation)) > 1 AS disputed,
            max(action - (bulk << 40)) AS precedence
        FROM ({verdicts(condition)}) GROUP BY left_sense, right_sense"""


def settle(db: Database, condition: str = "1", *parameters: object) -> None:
    """Work out which decisions stand, for the pairs that a condition picks."""
    db.execute(f"DELETE FROM standing WHERE {condition}", parameters)
    db.execute(
        f"""INSERT INTO standing
        SELECT left_sense, right_sense, action, relation, implied, bulk, disputed
        FROM ({prevailing(condition)}) WHERE NOT EXISTS (
            SELECT 1 FROM senses WHERE n IN (left_sense, right_sense) AND position IS NULL
        )""",
        parameters,
    )


def refresh(db: Database, entries: list[int]) -> None:
    db.execute(_REFRESH, {"entries": json.dumps(entries)})


def rebuild(db: Database) -> None:
    """Refresh every entry that may have a state."""
    due = """SELECT entry FROM pairs UNION SELECT entry FROM changes
        UNION SELECT n FROM entries WHERE state != 'unshared'
        UNION SELECT entry FROM standing CROSS JOIN members ON sense IN (left_sense, right_sense)"""
    refresh(db, [entry for (entry,) in db.execute(due)])


def spelling(text: str) -> str:
    """A headword as search sees it: without case or accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold()).translate(_LETTERS)
    return "".join(c for c in letters if not unicodedata.combining(c))
