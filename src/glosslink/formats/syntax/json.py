"""JSON and JSON Lines, one record at a time."""

import io
import json
import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import count, islice, pairwise
from types import SimpleNamespace
from typing import Any, NamedTuple

import ijson

from glosslink.errors import GlosslinkError
from glosslink.formats.source import MAX_DEPTH, Source

MAX_LINE = 100_000_000  # characters; a line is a whole record, and Wikidata's are large
Path = tuple[str | int, ...]
Events = Iterator[tuple[str, Any]]

_EMPTY = r'(?:(?:null|false|0|""|\[\s*\])[\s,]+)*+'  # items before the first object
_START = re.compile(rf'\s*+(?:\[\s*+)?{_EMPTY}\{{\s*["}}]|\s*\[\s*(?:\[|\]\s*$)')
# One object a line, perhaps as an array, which is how Wikidata's dumps come.
_LINES = re.compile(r"\s*(\[\s*\n)?\{[^\n]*\},?[ \t]*\n\s*\{")


class Record(NamedTuple):
    place: str
    path: Path  # within its document; empty for the document itself
    value: Any


def recognise(source: Source) -> bool:
    return bool(_START.match(source.head))


def keys(source: Source) -> set[str]:
    """The keys near the start of the file, at any depth; none if it is not JSON."""
    return set(re.findall(r'"([^"\\\n]{1,40})"\s*:', source.head)) if recognise(source) else set()


def flat(source: Source) -> dict[str, str] | None:
    """The first keys and their texts, if the file starts as one object of strings or lists."""
    if not re.match(r"\s*\{", source.head) or _LINES.match(source.head):
        return None
    pairs: dict[str, str] = {}
    events = ijson.basic_parse(io.BytesIO(source.head.encode()), buf_size=1024)
    with suppress(ijson.JSONError, UnicodeError):  # reading the file says where
        for event, value in islice(events, 1, 1000):
            if event == "map_key":
                pairs[key := value] = ""
            elif event == "string":
                pairs[key] += value
            elif event in ("start_map", "number", "boolean"):
                return None
    return pairs


def records(source: Source, *within: str) -> Iterator[Record]:
    """Yield each document: a line, an item of an outer array, or else the whole file.

    `within` has paths such as `entries.*`. The values at those are yielded one by one before their
    document, and are left out of it, so that a large file is never in memory. Empty documents, such
    as `null` and `false`, are skipped.
    """
    patterns = [pattern.split(".") for pattern in within]
    if (lines := _LINES.match(source.head)) and not {p[0] for p in patterns} & _outer(source):
        return _lines(source, in_array=bool(lines[1]))
    return _documents(source, patterns)


def pieces(source: Source, size: int) -> list[Source]:
    """Cut unpacked JSON Lines into pieces of about `size` bytes. Other files stay as one."""
    if (
        source.is_packed()
        or source.size() <= size
        or source.encoding != "utf-8"
        or not _LINES.match(source.head)
    ):
        return [source]
    packed, cuts = source.packed, [0]
    with packed() as file:
        while cuts[-1] + size < source.size():
            file.seek(cuts[-1] + size)
            cuts.append(cuts[-1] + size + len(file.readline()))
        file.seek(-min(100, source.size()), io.SEEK_END)
        if source.head.lstrip().startswith("[") and not file.read().rstrip().endswith(b"]"):
            raise GlosslinkError(f"{source.name}: the file is cut off")
    cuts = [cut for cut in cuts if cut < source.size() - 100] or [0]  # no piece of brackets alone

    def piece(start: int, end: int) -> io.BytesIO:
        with packed() as file:
            file.seek(start)
            return io.BytesIO(file.read(end - start).strip(b"[], \t\r\n"))

    return [
        Source(f"{source.name} from byte {start:,}", partial(piece, start, end))
        for start, end in pairwise([*cuts, source.size()])
    ]


def text(value: Any, *keys: str) -> str:
    """Any JSON value as text. A list's items are joined by semicolons, and an object gives the
    value of the first of `keys` that it has."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "; ".join(filter(None, [text(item, *keys) for item in value]))
    if isinstance(value, dict):
        for key in keys:
            if key in value:
                return text(value[key], *keys)
        return ""
    return "" if value is None else str(value)


def many(value: Any) -> list[Any]:
    """The value as a list, since files may have a single value or null where a list belongs."""
    return value if isinstance(value, list) else [] if value is None else [value]


def _outer(source: Source) -> set[str]:
    """The keys of the first line's object."""
    try:
        return set(json.loads(source.head.lstrip("[ \t\n").partition("\n")[0].rstrip(", \t")))
    except (ValueError, RecursionError):
        return set()


def _lines(source: Source, in_array: bool) -> Iterator[Record]:
    last = ""
    with source.text() as stream:
        for number, line in enumerate(iter(partial(stream.readline, MAX_LINE), ""), 1):
            last = line.strip() or last
            if body := line.strip("[], \t\n"):
                try:
                    value = json.loads(body)
                except (ValueError, RecursionError) as error:
                    raise GlosslinkError(
                        f"{source.name}, line {number}: not a whole JSON object: damaged or cut off"
                    ) from error
                if value:
                    yield Record(f"line {number}", (), value)
    if in_array and not last.endswith("]"):
        raise GlosslinkError(f"{source.name}, line {number}: the file is cut off")


def _documents(source: Source, patterns: list[list[str]]) -> Iterator[Record]:
    number, place, openings = 0, "the start", count()
    with source.text() as stream:
        utf8 = SimpleNamespace(read=lambda size: stream.read(size).encode())
        events = ijson.basic_parse(utf8, multiple_values=True, use_float=True)
        try:
            for event, value in events:
                if event == "end_array" or (event == "start_array" and next(openings) == 0):
                    continue
                number += 1
                if not (value or event.startswith("start")):
                    continue
                for path, found in _parts(events, event, value, patterns):
                    place = ".".join(map(str, path)) or f"record {number}"
                    yield Record(place, path, found)
        except (ijson.JSONError, RecursionError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise GlosslinkError(
                f"{source.name}, after {place}: not valid JSON, or cut off: {cause}"
            ) from error


def _parts(
    events: Events, event: str, value: Any, patterns: Sequence[list[str]]
) -> Iterator[tuple[Path, Any]]:
    """Yield the values whose paths match the patterns, and last the document without them."""

    def walk(
        path: Path, event: str, value: Any, patterns: Sequence[list[str]]
    ) -> Generator[tuple[Path, Any], None, Any]:
        if not patterns or not event.startswith("start"):
            return _build(events, event, value, len(path))
        kept: dict[Any, Any] = {}
        for index, (inner, item) in enumerate(events):
            if inner.startswith("end"):
                break
            key, (inner, item) = (
                (item, next(events)) if inner == "map_key" else (index, (inner, item))
            )
            rest = [pattern[1:] for pattern in patterns if pattern[0] in ("*", key)]
            found = yield from walk((*path, key), inner, item, [p for p in rest if p])
            if all(rest):
                kept[key] = found
            else:
                yield (*path, key), found
        return kept if event == "start_map" else list(kept.values())

    yield (), (yield from walk((), event, value, patterns))


def _build(events: Events, event: str, value: Any, depth: int) -> Any:
    """Build a value from the parser's events. ijson's own builder, with a check of the depth added,
    takes two thirds longer."""
    if depth > MAX_DEPTH:
        raise RecursionError(f"it is nested over {MAX_DEPTH} deep")
    if event == "start_map":
        found: dict[str, Any] = {}
        for event, key in events:
            if event == "end_map":
                return found
            event, value = next(events)
            found[key] = value if event == "string" else _build(events, event, value, depth + 1)
    if event == "start_array":
        items: list[Any] = []
        for event, value in events:
            if event == "end_array":
                return items
            items.append(_build(events, event, value, depth + 1))
    return value
