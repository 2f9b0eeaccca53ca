"""A YAML mapping, one item at a time. Every scalar stays text, so `no` and `10` are words."""

from collections.abc import Iterator
from typing import Any

import yaml

from glosslink.errors import GlosslinkError
from glosslink.formats.source import Source

MAX_DEPTH = 100


def items(source: Source) -> Iterator[tuple[int, Any, Any]]:
    """Each item's line, key and value."""
    with source.text() as stream:
        try:
            loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)(stream)
            events: Iterator[Any] = iter(loader.get_event, None)
            for event in events:
                if isinstance(event, yaml.MappingStartEvent):
                    while not isinstance(key := next(events), yaml.MappingEndEvent):
                        name = _build(events, key, 1)
                        yield key.start_mark.line + 1, name, _build(events, next(events), 1)
                elif isinstance(event, yaml.NodeEvent):
                    raise _fault("expected a mapping", event)
        except yaml.YAMLError as error:
            mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", error)
            place = f"{source.name}, line {mark.line + 1}" if mark else source.name
            raise GlosslinkError(f"{place}: not valid YAML, or cut off: {cause}") from error


def _build(events: Iterator[Any], event: Any, depth: int) -> Any:
    if isinstance(event, yaml.ScalarEvent):
        return event.value
    if isinstance(event, yaml.AliasEvent) or depth > MAX_DEPTH:
        raise _fault(f"it has an alias, or is nested over {MAX_DEPTH} deep", event)
    values = []
    while not isinstance(inner := next(events), yaml.CollectionEndEvent):
        scalar = isinstance(inner, yaml.ScalarEvent)
        values.append(inner.value if scalar else _build(events, inner, depth + 1))
    if isinstance(event, yaml.SequenceStartEvent):
        return values
    return dict(zip(values[::2], values[1::2], strict=True))


def _fault(problem: str, event: Any) -> yaml.YAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
