"""A table as a list of objects, in JSON or YAML."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain, islice
from json import dumps
from typing import Any

import polars as pl

from glosslink.errors import GlosslinkError
from glosslink.formats.syntax import json
from glosslink.formats.syntax.columns import Columns

BATCH = 50_000  # rows
Item = tuple[str, Any]  # a place, and what stands there
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:[-_][A-Za-z0-9]{2,4})*")


def read(items: Iterator[Item], name: str, columns: Columns) -> pl.DataFrame:
    """The known columns as text, and each row's `place`."""

    @lru_cache(maxsize=1000)
    def keys(header: tuple[str, ...]) -> list[str | None]:
        found = columns.find(header)
        seen.update(dict.fromkeys(header[:100]))
        return [header[found[column]] if column in found else None for column in columns.names]

    def row(item: Item) -> list[str]:
        place, record = item
        if not isinstance(record, dict):
            raise GlosslinkError(f"{name}, {place}: expected an object with names and values")
        if columns.others:
            values = list(record.values())
            cells = {name: cell(values[i]) for name, i in rest(tuple(record)).items()}
            others.append(cells | {"place": place})
        found = map(record.get, keys(tuple(record)))
        return [place, *(json.text(value, "text", "value") for value in found)]

    seen: dict[str, None] = {}
    rest = lru_cache(maxsize=1000)(columns.rest)
    others: list[dict[str, str | None]] = []
    rows = map(row, records(items, columns))
    schema = dict.fromkeys(["place", *columns.names], pl.String)
    parts = [columns.finish(pl.DataFrame(schema=schema))]
    while batch := list(islice(rows, BATCH)):
        parts.append(columns.finish(pl.DataFrame(batch, schema, orient="row")))
    if not columns.has_required(list(seen)):
        columns.select(list(seen), name)
    table = pl.concat(parts).select("place", *columns.find(list(seen)))
    if not others:
        return table
    return table.with_columns(pl.DataFrame(others, infer_schema_length=None).cast(pl.String))


def records(items: Iterator[Item], columns: Columns) -> Iterator[Item]:
    """Yield the items that are not empty. An item that only wraps records, as a document or a
    chapter may, yields those records instead."""
    is_record = lru_cache(maxsize=1000)(columns.has_required)
    first = list(islice(items, 2))
    for place, item in chain(first, items):
        holds = isinstance(item, dict | list) and (len(first) == 1 or not _fits(item, is_record))
        if holds and (inner := list(_inside(place, item, is_record))):
            yield from inner
        elif item:
            yield place, item


def _fits(value: Any, is_record: Callable[[tuple[str, ...]], bool]) -> bool:
    return isinstance(value, dict) and is_record(tuple(value))


def _inside(place: str, value: Any, is_record: Callable[[tuple[str, ...]], bool]) -> Iterator[Item]:
    """Yield the records nested in a value: in lists, or under the codes of languages."""
    if isinstance(value, list):
        listed = any(_fits(item, is_record) for item in value)
        for number, item in enumerate(value, 1):
            own = f"{place}, item {number}"
            yield from [(own, item)] if listed and item else _inside(own, item, is_record)
    elif isinstance(value, dict):
        keys = [key for key, item in value.items() if _fits(item, is_record)]
        # Three letters may be any word, so they count as a language only beside a code like `en`.
        translated = any(len(key) != 3 and _LANGUAGE.fullmatch(key) for key in keys)
        for key, item in value.items():
            if translated and isinstance(item, dict) and _LANGUAGE.fullmatch(key):
                yield f"{place}, {key}", {"language": key} | item
            else:
                yield from _inside(f"{place}, {key}", item, is_record)


def cell(value: object) -> str | None:
    return (
        value
        if value is None or isinstance(value, str)
        else dumps(value, ensure_ascii=False, default=float)
    )
