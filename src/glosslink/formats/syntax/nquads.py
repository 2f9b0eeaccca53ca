"""Statements as lines of N-Quads, which is how they reach Polars with no loop in Python."""

import re
from collections.abc import Iterator
from itertools import islice
from threading import Lock
from typing import Any

import polars as pl
import pyoxigraph as ox

from glosslink.formats.source import Source

SYNTAXES = {"n-triples": ox.RdfFormat.N_TRIPLES, "n-quads": ox.RdfFormat.N_QUADS}
BASE = "file:///"  # relative IRIs stay relative, wherever the file lies
BATCH = 25_000  # statements
BLOCK = 4 * 2**20  # bytes
_PARSING = Lock()  # two parsers at once would hand the GIL back and forth at each statement
# A statement as programs write it, with only the escapes that JSON has too, and no surrogates.
_IRI = r'<[^<>" \\]*>'
_NODE = rf"(?:{_IRI}|_:[A-Za-z0-9_]+(?:[.-][A-Za-z0-9_]+)*)"
_ESCAPE = r'\\(?:["\\bfnrt]|u(?:[0-9a-cefA-CEF][[:xdigit:]]|[dD][0-7])[[:xdigit:]]{2})'
_LITERAL = rf'"(?:[^"\\\x00-\x1f]|{_ESCAPE})*"(?:@[A-Za-z]+(?:-[A-Za-z0-9]+)*|\^\^{_IRI})?'
_TRIPLE = rf"^{_NODE} {_IRI} (?:{_NODE}|{_LITERAL})"
_PLAIN = {"n-triples": rf"{_TRIPLE} \.$", "n-quads": rf"{_TRIPLE}(?: {_NODE})? \.$"}


def read(source: Source, format: str) -> Iterator[pl.Series]:
    """Yield the statements of N-Triples or N-Quads in batches, without their final dots.

    Only unusual lines go through Oxigraph, so the line numbers in its errors are not the file's.
    """
    with source.binary() as stream:
        while start := stream.read(BLOCK):
            # After an empty line, no bytes look like an archive, which Polars would unpack.
            block = b"".join([b"\n", start, stream.readline(BLOCK)])
            lines = pl.read_lines(block).to_series().slice(1)
            plain = lines.str.contains(_PLAIN[format])
            yield lines.filter(plain).str.head(-2)
            if not plain.all():
                rest = lines.filter(~plain).str.join("\n").item()
                yield from parsed(rest, SYNTAXES[format])


def parsed(text: Any, syntax: ox.RdfFormat) -> Iterator[pl.Series]:
    """Yield the statements of a text or stream in any syntax, in the batches of `read`."""
    quads = ox.parse(text, syntax, base_iri=BASE, lenient=True)
    while True:
        with _PARSING:
            block = ox.serialize(islice(quads, BATCH), format=ox.RdfFormat.N_QUADS)
        if not block:
            return
        lines = pl.read_lines(block).to_series()
        if not lines.str.ends_with(" .").all():  # an IRI that is broken over lines
            lines = pl.read_lines(re.sub(rb"(?<! \.)\n", b" ", block)).to_series()
        yield lines.str.head(-2)
