"""The statements of a JSON-LD file, with a stand-in for any remote context."""

import io
import json as stdlib
import re
from collections.abc import Iterator
from itertools import islice
from types import SimpleNamespace
from typing import Any

import numpy as np
import polars as pl
import pyoxigraph as ox

from glosslink.formats.source import CHUNK, MAX_DEPTH, Source
from glosslink.formats.syntax import json, nquads

BATCH = 5_000  # nodes
_OPENING = re.compile(r'\s*\{\s*"@context"\s*:\s*')
_NO_MARKS = bytes(set(range(256)) - set(b'"[]{}'))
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


def streamed(source: Source) -> Iterator[pl.Series]:
    """Parse the file in one pass, which is quick but may fail. Oxigraph needs each object's context
    and types to come first, and only an outermost remote context can be replaced here."""
    if _depth(source) > MAX_DEPTH:  # Oxigraph's time grows with the depth squared
        raise SyntaxError("it is nested too deep")
    start, end = io.StringIO(), 0
    if opening := _OPENING.match(source.head):
        context, end = stdlib.JSONDecoder().raw_decode(source.head, opening.end())
        start = io.StringIO(opening[0] + stdlib.dumps(_offline(context, is_context=True)))
    with source.text() as stream:
        stream.read(end)
        text = SimpleNamespace(read=lambda size: start.read(size) or stream.read(size))
        yield from nquads.parsed(text, ox.RdfFormat.STREAMING_JSON_LD)


def in_batches(source: Source) -> Iterator[pl.Series]:
    """Parse any JSON-LD, cut into small documents, since Oxigraph holds a document in memory."""
    records = json.records(source, "@graph.*")
    # The context may follow the graph, so it is looked for first.
    contexts = (
        r.value for r in json.records(source, "@context", "@graph.*") if r.path == ("@context",)
    )
    outer = next(contexts, None) if "@graph" in json.keys(source) else None
    nodes = (record.value for record in records)
    while batch := list(islice(nodes, BATCH)):
        document = stdlib.dumps(_offline({"@context": outer, "@graph": batch}))
        yield from nquads.parsed(document, ox.RdfFormat.JSON_LD)


def _depth(source: Source) -> int:
    """How deep the brackets outside strings nest."""
    marks, piece = bytearray(), b""
    with source.text() as stream:
        while text := stream.read(CHUNK):
            carried = b"\\" if piece.endswith(b"\\") else b""  # an escape may be cut in two
            piece = carried + text.encode()
            piece = piece.replace(b"\\\\", b"").replace(b'\\"', b"")
            marks += piece.translate(None, _NO_MARKS).replace(b'""', b"")
    brackets = np.frombuffer(re.sub(rb'"[^"]*"', b"", marks), np.uint8)
    opening = (brackets == ord("[")) | (brackets == ord("{"))
    return int((2 * opening.view(np.int8) - 1).cumsum(dtype=np.int32).max(initial=0))


def _offline(value: Any, is_context: bool = False) -> Any:
    """Replace each remote context by `_LOCAL`, so that nothing is fetched."""
    if isinstance(value, list):
        return [_offline(item, is_context) for item in value]
    if isinstance(value, dict):
        rest = {key: _offline(item, key == "@context") for key, item in value.items()}
        return _LOCAL | rest if rest.pop("@import", None) else rest
    return _LOCAL if is_context and isinstance(value, str) else value
