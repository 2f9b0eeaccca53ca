"""The error that bad input raises, and messages about rows of a file."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

SHOWN_ROWS = 20


class GlosslinkError(Exception):
    """A file, setting or model cannot be used. The message says where, and why."""


class NothingShared(GlosslinkError):
    """Two dictionaries could be compared, but have no entry in common."""


class NothingDefined(GlosslinkError):
    """Two dictionaries cannot be compared, since one of them has no definitions."""


def by_row(name: str, rows: "pl.DataFrame", message: str = "") -> str:
    """A line for each row's `place`, with this message or else the row's own."""
    lines = [
        f"{name}, {row['place']}: {message or row['message']}"
        for row in rows.head(SHOWN_ROWS).iter_rows(named=True)
    ]
    rest = len(rows) - SHOWN_ROWS
    return "\n".join(lines + [f"{name}: and {rest:,} more such rows"] * (rest > 0))


class OtherLanguage(GlosslinkError):
    """A dictionary has no senses in the language that is wanted."""
