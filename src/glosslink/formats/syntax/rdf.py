"""RDF to a table of statements. Nothing that the text names is ever fetched."""

import re
from collections.abc import Collection, Iterator
from itertools import islice
from threading import Lock
from typing import IO
from xml.parsers import expat

import polars as pl
import pyoxigraph as ox

from glosslink.errors import GlosslinkError
from glosslink.formats.source import Source
from glosslink.formats.syntax import json, jsonld, xml

BATCH = 50_000  # statements
MAX_ENTITY = 1000  # characters; RDF/XML uses entities to shorten namespaces
_PARSING = Lock()  # two parsers at once would hand the GIL back and forth at each statement
_BASE = "file:///"  # relative IRIs stay relative, wherever the file lies
_COMMENTS = r"(?:\s|#[^\n]*)*+"
_NODE = r"(?:<[^<>\s]*>|_:\S+)"
_ANY = rf"(?:{_NODE}|\[\]?)"
_TRIPLE = rf'{_COMMENTS}{_NODE}\s*<[^<>\s]*>\s*(?:{_NODE}|"(?:[^"\\\n]|\\.)*+"\S*?)\s*'
_SIGNS = {
    "n-triples": re.compile(rf"{_TRIPLE}\.\s*(?:[\n#]|$)"),
    "n-quads": re.compile(rf"{_TRIPLE}{_NODE}\s*\.\s*(?:[\n#]|$)"),
    "turtle": re.compile(
        rf"{_COMMENTS}(?:@prefix|@base|(?i:prefix\s+\S*:|base)\s*<"
        rf"|(?i:graph\s+)?{_ANY}\s+(?:a\s|<\w+:|\{{))"
    ),
}
FORMATS = (*_SIGNS, "rdf/xml", "json-ld")


def recognise(source: Source) -> str | None:
    if xml.root(source):
        return "rdf/xml" if "rdf-syntax-ns#" in source.head else None
    if json.recognise(source):
        return "json-ld" if {"@context", "@id", "@graph"} & json.keys(source) else None
    return next((format for format, sign in _SIGNS.items() if sign.match(source.head)), None)


def statements(source: Source, format: str, predicates: Collection[str]) -> pl.DataFrame:
    """Distinct rows of `subject`, `predicate` and `object`, with the `language` of a literal
    (null for a node). Predicates go by their local names, since namespaces vary between files."""
    parts = [_table(b"", predicates)]
    try:
        for quads in _parse(source, format):
            # Written out again as N-Quads, statements reach Polars with no loop in Python.
            while lines := _batch(quads):
                parts.append(_table(lines, predicates))
    except (SyntaxError, MemoryError, pl.exceptions.ComputeError) as error:
        if format == "n-triples":  # Turtle may start as N-Triples does
            return statements(source, "turtle", predicates)
        cause = " ".join(str(error.args[0]).split())[:300]
        raise GlosslinkError(f"{source.name}: not valid {format}, or cut off: {cause}") from error
    return pl.concat(parts).unique()


def _batch(quads: Iterator[ox.Quad]) -> bytes | None:
    with _PARSING:
        return ox.serialize(islice(quads, BATCH), format=ox.RdfFormat.N_QUADS)


def _parse(source: Source, format: str) -> Iterator[Iterator[ox.Quad]]:
    if format == "json-ld":
        for document in jsonld.documents(source):
            yield ox.parse(document, ox.RdfFormat.JSON_LD, base_iri=_BASE, lenient=True)
        return
    syntax = {
        "rdf/xml": ox.RdfFormat.RDF_XML,
        "n-triples": ox.RdfFormat.N_TRIPLES,
        "n-quads": ox.RdfFormat.N_QUADS,
    }
    if format == "rdf/xml":
        _check_xml(source)
    with source.text() as stream:
        _skip_declaration(source, stream)
        # TriG takes in Turtle.
        yield ox.parse(stream, syntax.get(format, ox.RdfFormat.TRIG), base_iri=_BASE, lenient=True)


def _table(quads: bytes, predicates: Collection[str]) -> pl.DataFrame:
    lines = pl.Series([quads.decode()]).str.split(" .\n").explode()
    table = lines.str.splitn(" <", 2).struct.rename_fields(["subject", "rest"]).struct.unnest()
    rest = pl.col("rest").str.splitn("> ", 2).struct.rename_fields(["predicate", "object"])
    table = table.drop_nulls().select("subject", rest.struct.unnest())
    predicate = pl.col("predicate")
    names = table.select(predicate.unique()).with_columns(local=local_name(predicate))
    table = table.with_columns(predicate.replace(names["predicate"], names["local"]))
    value = pl.col("object").str.replace(r' (?:<[^"<>]*>|_:[^"\s]*)$', "")  # without its graph
    literal = pl.when(pl.col("object").str.starts_with('"')).then("object")
    return (
        table.filter(predicate.is_in(list(predicates)))
        .with_columns(value)
        .with_columns(
            # The escapes that Oxigraph writes are all valid in JSON.
            object=literal.str.replace(r'"[^"]*$', '"')
            .str.json_decode(pl.String)
            .fill_null(pl.col("object")),
            language=literal.str.extract(r'"(?:@([^"]*)|[^"]*)$').fill_null(literal.str.head(0)),
        )
    )


def _skip_declaration(source: Source, stream: IO[str]) -> None:
    """Oxigraph refuses XML that declares any encoding but UTF-8, even once it is decoded."""
    if declaration := xml.DECLARATION.match(source.head):
        stream.read(declaration.end())


def _check_xml(source: Source) -> None:
    """Oxigraph takes XML that ends early for whole, and expands entities without a limit."""

    def entity(name: str, _parameter: bool, value: str | None, *_source: str | None) -> None:
        inner = [sizes.get(other, MAX_ENTITY) for other in re.findall(r"&([^;]*)", value or "")]
        sizes[name] = len(value or "") + sum(inner)
        if value is None or sizes[name] > MAX_ENTITY:
            place = f"{source.name}, line {parser.CurrentLineNumber}"
            raise GlosslinkError(f"{place}: an entity may only stand for a short text")

    xml.check_declaration(source)
    parser, sizes = expat.ParserCreate(), {"amp": 0}  # an entity may be made of earlier ones
    parser.EntityDeclHandler = entity
    try:
        with source.text() as stream:
            _skip_declaration(source, stream)
            while piece := stream.read(2**20):
                parser.Parse(piece)
        parser.Parse("", True)
    except expat.ExpatError as error:
        raise GlosslinkError(f"{source.name}: not valid rdf/xml, or cut off: {error}") from error


def iri(node: pl.Expr) -> pl.Expr:
    """A node's IRI; null for a blank node."""
    plain = node.str.strip_prefix("<").str.strip_suffix(">").str.strip_prefix(_BASE)
    return pl.when(node.str.starts_with("<")).then(plain)


def local_name(node: pl.Expr) -> pl.Expr:
    return node.str.extract(r"([^#/:<>]*)>?$")
