"""A JSON-LD file as small documents that need no remote context."""

import json as stdlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

from glosslink.formats.source import Source
from glosslink.formats.syntax import json

BATCH = 5_000  # nodes
# Stands in for a remote context. Terms are matched by local name, so their namespace is no matter.
_LOCAL = {
    "@vocab": "urn:term:",
    "id": "@id",
    "type": "@type",
    **{
        term: {"@type": "@id"}
        for term in (
            *("sense", "canonicalForm", "reference", "isLexicalizedSenseOf", "isSenseOf"),
            *("denotes", "evokes", "isReferenceOf", "broader", "narrower", "related", "subClassOf"),
        )
    },
}


def documents(source: Source) -> Iterator[str]:
    records = json.records(source, "@graph.*")
    # The context may follow the graph, so it is looked for first.
    contexts = (
        r.value for r in json.records(source, "@context", "@graph.*") if r.path == ("@context",)
    )
    outer = next(contexts, None) if "@graph" in json.keys(source) else None
    nodes = (record.value for record in records)
    while batch := list(islice(nodes, BATCH)):
        yield stdlib.dumps(_offline({"@context": outer, "@graph": batch}))


def _offline(value: Any, is_context: bool = False) -> Any:
    if isinstance(value, list):
        return [_offline(item, is_context) for item in value]
    if isinstance(value, dict):
        rest = {key: _offline(item, key == "@context") for key, item in value.items()}
        return _LOCAL | rest if rest.pop("@import", None) else rest
    return _LOCAL if is_context and isinstance(value, str) else value
