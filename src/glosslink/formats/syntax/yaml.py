"""YAML, one item at a time. Scalars stay text, so `no` and `10` are words."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import yaml

from glosslink.errors import GlosslinkError
from glosslink.formats.source import MAX_DEPTH, Source

_NULLS = ("", "~", "null", "Null", "NULL")
_EMPTY = (*_NULLS, "false", "False", "FALSE")  # as an item of a list


def items(source: Source) -> Iterator[tuple[int, Any, Any]]:
    """The line, key and value of each item of a mapping."""
    with _events(source) as events:
        for event in events:
            if isinstance(event, yaml.MappingStartEvent):
                while not isinstance(key := next(events), yaml.MappingEndEvent):
                    name = _build(events, key, 1)
                    yield key.start_mark.line + 1, name, _build(events, next(events), 1)
            elif isinstance(event, yaml.NodeEvent):
                raise _fault("expected a mapping", event)


def records(source: Source) -> Iterator[tuple[str, Any]]:
    """The place and value of each item of an outer list, or else of each document."""
    with _events(source) as events:
        for event in events:
            line = event.start_mark.line + 1
            if isinstance(event, yaml.NodeEvent) and not isinstance(event, yaml.SequenceStartEvent):
                value = _build(events, event, 1, _NULLS)
                yield f"line {line}", None if value in _EMPTY else value


@contextmanager
def _events(source: Source) -> Iterator[Iterator[Any]]:
    with source.text() as stream:
        try:
            yield iter(getattr(yaml, "CBaseLoader", yaml.BaseLoader)(stream).get_event, None)
        except yaml.YAMLError as error:
            mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", error)
            place = f"{source.name}, line {mark.line + 1}" if mark else source.name
            raise GlosslinkError(f"{place}: not valid YAML, or cut off: {cause}") from error


def _build(events: Iterator[Any], event: Any, depth: int, nulls: Collection[str] = ()) -> Any:
    """Build a value from the parser's events. Unquoted scalars in `nulls` become None."""
    if isinstance(event, yaml.ScalarEvent):
        return None if event.value in nulls and not event.style else event.value
    if isinstance(event, yaml.AliasEvent) or depth > MAX_DEPTH:
        raise _fault(f"it has an alias, or is nested over {MAX_DEPTH} deep", event)
    values = []
    while not isinstance(inner := next(events), yaml.CollectionEndEvent):
        values.append(_build(events, inner, depth + 1, nulls))
    if isinstance(event, yaml.SequenceStartEvent):
        return values
    return dict(zip(map(str, values[::2]), values[1::2], strict=True))


def _fault(problem: str, event: Any) -> yaml.YAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
