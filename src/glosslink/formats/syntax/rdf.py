"""RDF to a table of statements. Nothing that the text names is ever fetched."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from json import JSONDecodeError
from typing import IO, NamedTuple
from xml.parsers import expat

import polars as pl
import pyoxigraph as ox

from glosslink.base.parallel import ahead
from glosslink.errors import GlosslinkError
from glosslink.formats.source import Source
from glosslink.formats.syntax import json, jsonld, nquads, xml

MAX_ENTITY = 1000  # characters; RDF/XML uses entities to shorten namespaces
_FAULTS = (SyntaxError, MemoryError, pl.exceptions.ComputeError)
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


class Statements(NamedTuple):
    """Rows of `subject`, `predicate` and `object`, perhaps repeated.

    Predicates go by their local names, since namespaces vary between files. Nodes, predicates and
    languages share one categorical type, so that each is stored once and joined as a number.
    """

    links: pl.DataFrame  # whose objects are nodes
    literals: pl.DataFrame  # whose objects are texts, each with a `language`

    def as_text(self) -> pl.DataFrame:
        """The distinct rows of both. A node's `language` is null."""
        return pl.concat((part.cast(pl.String) for part in self), how="diagonal").unique()


def statements(source: Source, format: str, predicates: Collection[str]) -> Statements:
    """Read the statements whose predicates have one of these local names."""

    def gathered(batches: Iterator[pl.Series]) -> Statements:
        term = pl.Categorical(pl.Categories.random())
        parts = [_divide(lines, predicates, term) for lines in batches]
        parts = parts or [_divide(pl.Series(dtype=pl.String), predicates, term)]
        return Statements(*(pl.concat(tables) for tables in zip(*parts, strict=True)))

    # Try the quick parser first. If it fails, the general one reads the file or says what is wrong.
    with suppress(*_FAULTS, JSONDecodeError):
        if format in nquads.SYNTAXES:
            return gathered(ahead(nquads.read(source, format)))
        if format == "json-ld":
            return gathered(jsonld.streamed(source))
    try:
        return gathered(
            jsonld.in_batches(source) if format == "json-ld" else _parse(source, format)
        )
    except _FAULTS as error:
        if format == "n-triples":  # Turtle may start as N-Triples does
            return statements(source, "turtle", predicates)
        cause = " ".join(str(error.args[0]).split())[:300]
        raise GlosslinkError(f"{source.name}: not valid {format}, or cut off: {cause}") from error


def _parse(source: Source, format: str) -> Iterator[pl.Series]:
    syntax = {"rdf/xml": ox.RdfFormat.RDF_XML, **nquads.SYNTAXES}
    if format == "rdf/xml":
        _check_xml(source)
    with source.text() as stream:
        _skip_declaration(source, stream)
        yield from nquads.parsed(stream, syntax.get(format, ox.RdfFormat.TRIG))  # a wider Turtle


def _divide(lines: pl.Series, predicates: Collection[str], term: pl.Categorical) -> Statements:
    """Split lines of N-Quads into their parts, and keep those with the wanted predicates."""
    subject, rest = lines.str.splitn(" <", 2).struct.unnest()
    predicate, rest = rest.str.splitn("> ", 2).struct.unnest()
    names = mapped(predicate.cast(term), local_name, term)
    table = pl.DataFrame({"subject": subject, "predicate": names, "object": rest})
    table = table.filter(names.is_in(list(predicates)))
    quoted = table["object"].str.starts_with('"')
    links, literals = table.filter(~quoted), table.filter(quoted)
    if links["object"].str.contains(" ", literal=True).any():  # a graph's name may follow
        links = links.with_columns(pl.col("object").str.replace(r' (?:<[^"<>]*>|_:[^"\s]*)$', ""))
    ends = literals["object"].str.extract('[^"]*$', 0)
    literals = literals.with_columns(
        # The escapes in these lines are all valid in JSON.
        pl.col("object").str.strip_suffix(pl.lit(ends)).str.json_decode(pl.String),
        language=mapped(ends.cast(term), _language, term),
    )
    return Statements(links.cast(term), literals.cast({"subject": term}))


def _language(end: pl.Expr) -> pl.Expr:
    return end.str.extract(r"^@(\S*)").str.to_lowercase().fill_null("")


def _skip_declaration(source: Source, stream: IO[str]) -> None:
    """Oxigraph refuses XML that declares any encoding but UTF-8, even once it is decoded."""
    if declaration := xml.DECLARATION.match(source.head):
        stream.read(declaration.end())


def _check_xml(source: Source) -> None:
    """Refuse XML that is cut off or has large entities. Oxigraph would accept the first, and would
    expand the second without a limit."""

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


def mapped(
    terms: pl.Series,
    change: Callable[[pl.Expr], pl.Expr],
    to: pl.DataType | type[pl.DataType] = pl.String,
) -> pl.Series:
    """Apply `change` to categorical terms, computing it only once for each distinct term."""
    if terms.is_empty():
        return pl.Series(terms.name, dtype=to)
    distinct = terms.unique()
    changed = pl.select(change(pl.lit(distinct).cast(pl.String)).cast(to)).to_series()
    return terms.to_physical().replace_strict(distinct.to_physical(), changed, return_dtype=to)


def iri(node: pl.Expr) -> pl.Expr:
    """A node's IRI; null for a blank node."""
    node = node.cast(pl.String)
    plain = node.str.strip_prefix("<").str.strip_suffix(">").str.strip_prefix(nquads.BASE)
    return pl.when(node.str.starts_with("<")).then(plain)


def local_name(node: pl.Expr) -> pl.Expr:
    return node.cast(pl.String).str.extract(r"([^#/:<>]*)>?$")
