"""Anki's text export: delimited text under lines such as `#separator:tab`."""

import re
from dataclasses import replace
from itertools import takewhile

import polars as pl

from glosslink.errors import GlosslinkError
from glosslink.formats.source import Source
from glosslink.formats.syntax import delimited
from glosslink.formats.syntax.columns import HEADER_LINES, Columns

SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":", "space": " "}
# Columns that are no fields of a note, and what they are read as.
METADATA = {"guid column": "id", "tags column": "labels", "notetype column": "", "deck column": ""}
_KEYS = ("separator", "html", "columns", "tags", "deck", "notetype", *METADATA)
_SIGN = re.compile(rf'\s*(?:```\w*\n)?"?#(?:{"|".join(_KEYS)}):', re.I)
_SOUND = r"\[sound:[^\]]*\]"


def recognise(source: Source) -> bool:
    return bool(_SIGN.match(source.head))


def read(source: Source, columns: Columns, open_ended: str) -> pl.DataFrame:
    def finish(rows: pl.DataFrame) -> pl.DataFrame:
        texts = pl.col(*columns.required)
        return columns.finish(rows.with_columns(texts.str.replace_all(_SOUND, "")))

    found = header(source, columns)
    return delimited.read_table(source, replace(columns, finish=finish), found, open_ended)


def header(source: Source, columns: Columns) -> delimited.Header:
    """Build a header from Anki's settings. Unless they are named or numbered, the required columns
    are a note's first fields."""
    top = source.head.split("\n", HEADER_LINES)[:HEADER_LINES]
    lines = list(
        takewhile(lambda line: re.match(r"\s*(?:#|```|$)", line) or _SIGN.match(line), top)
    )
    own = delimited.find_header(source, columns, len(lines))
    if own and own.line == len(lines) + 1 and columns.has_required(own.cells):
        return own
    pairs = (line.lstrip(' "#').partition(":") for line in lines)
    settings = {key.lower(): value for key, _, value in pairs}
    separator = _separator(settings.get("separator", ""), source, len(lines))
    names = settings.get("columns", "").split(separator)
    width = max(map(len, [names, *delimited.first_rows(source, separator, len(lines))]))
    cells = [name.strip(' "') for name in names] + [""] * (width - len(names))
    fields = set(range(width))
    for key, name in METADATA.items():
        number = re.match(r"\s*(\d{1,4})", settings.get(key, ""))
        if number and (index := int(number[1]) - 1) in fields:
            cells[index] = name
            fields.remove(index)
    cells = cells if columns.has_required(cells) else columns.numbered(cells)
    found = columns.find(cells)
    free = sorted(fields - {*found.values()})
    for column, index in zip((c for c in columns.required if c not in found), free, strict=False):
        cells[index] = columns.names[column][0]
    return delimited.Header(len(lines), separator, cells)


def _separator(stated: str, source: Source, skip: int) -> str:
    """The separator that the file states, by name or as a character. If the notes do not use it, as
    after a spreadsheet saved them, it is detected from the notes."""
    name = re.match(r"\s*([A-Za-z]+)", stated)
    sign = SEPARATORS.get(name[1].lower(), "") if name else stated[:1]
    first = [sign] if sign in SEPARATORS.values() else []
    for separator in [*first, *delimited.SEPARATORS]:
        rows = [row for row in delimited.first_rows(source, separator, skip) if any(row)]
        if 2 * sum(len(row) > 1 for row in rows) >= len(rows):
            return separator
    raise GlosslinkError(f"{source.name}, line {skip + 1}: expected notes of two or more fields")
