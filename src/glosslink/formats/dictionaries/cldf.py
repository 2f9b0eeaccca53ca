"""CLDF dictionaries: a table of entries, and one of senses."""

import polars as pl

from glosslink.data.lexicon import Problem
from glosslink.formats.dictionaries import tables
from glosslink.formats.dictionaries.records import Records
from glosslink.formats.source import Source
from glosslink.formats.syntax import delimited
from glosslink.formats.syntax.columns import Columns

ENTRIES = Columns(
    {
        "entry": ["ID"],
        "headword": ["Headword"],
        "pos": ["Part_Of_Speech"],
        "language": ["Language_ID"],
    },
    required=("entry", "headword", "language"),
)
SENSES = Columns(
    {
        "id": ["ID"],
        "entry": ["Entry_ID"],
        "definition": ["Description"],
        "labels": ["Semantic_Domain"],
    },
    required=("id", "entry", "definition"),
)
_ADVICE = "give the folder or zip archive that holds both tables"


def half(source: Source) -> str | None:
    """Which of CLDF's tables a file is: `entries`, `senses`, or None if it is neither, or if it is
    a complete dictionary by itself."""
    for name, columns in (("entries", ENTRIES), ("senses", SENSES)):
        header = delimited.find_header(source, columns)
        if (
            header
            and columns.has_required(header.cells)
            and not tables.COLUMNS.has_required(header.cells)
        ):
            return name
    return None


def read(entries: Source | None = None, senses: Source | None = None) -> Records:
    words, meanings = _table(entries, ENTRIES), _table(senses, SENSES)
    if entries is None:
        problem = Problem(
            "all senses", "no table of entries", f"entry ids serve as headwords; {_ADVICE}"
        )
        records = meanings.with_columns(headword="entry")
        return Records(records, meanings["entry"].n_unique(), [problem])
    problems = [] if senses else [Problem("all entries", "no table of senses", _ADVICE)]
    records = meanings.join(
        words.drop("place").unique("entry", keep="first"),
        on="entry",
        how="left",
        maintain_order="left",
    )
    return Records(records, len(words), problems)


def _table(source: Source | None, columns: Columns) -> pl.DataFrame:
    if source is None or not (header := delimited.find_header(source, columns)):
        return pl.DataFrame(schema=dict.fromkeys(["place", *columns.required], pl.String))
    return delimited.read_table(source, columns, header).drop("rejoined")
