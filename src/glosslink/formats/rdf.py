"""RDF text to a table of statements. Nothing that the text names is ever fetched."""

import re
from collections.abc import Collection
from itertools import islice
from xml.parsers import expat

import polars as pl
import pyoxigraph as ox

from glosslink.errors import GlosslinkError

BATCH = 50_000  # statements
MAX_ENTITY = 1000  # characters; RDF/XML uses entities to shorten namespaces
_BASE = "file:///"  # relative IRIs stay relative, wherever the file lies
_COMMENTS = r"(?:\s|#[^\r\n]*)*+"
_NODE = r"(?:<[^<>\s]*>|_:\S+)"
_ANY = rf"(?:{_NODE}|\[\]?)"
_SIGNS = {
    "rdf/xml": re.compile(r"\s*<[?!\w](?=.*?rdf-syntax-ns#)(?![^<>\s]*[/#][^<>\s]*>)", re.S),
    "n-triples": re.compile(rf"{_COMMENTS}{_NODE}\s+<[^<>\s]*>\s[^\r\n]*\.\s*(?:[\r\n#]|$)"),
    "turtle": re.compile(
        rf"{_COMMENTS}(?:@prefix|@base|(?i:prefix\s+\S*:|base)\s*<|{_ANY}\s+(?:a\s|<\w+:/))"
    ),
}


def recognise(text: str) -> str | None:
    return next((format for format, sign in _SIGNS.items() if sign.match(text[:100_000])), None)


def statements(text: str, name: str, format: str, predicates: Collection[str]) -> pl.DataFrame:
    """Distinct rows of `subject`, `predicate` and `object`, with the `language` of a literal
    (null for a node). Predicates go by their local names, since namespaces vary between files."""
    if format == "rdf/xml":
        text = _checked_xml(text, name)
    syntax = ox.RdfFormat.RDF_XML if format == "rdf/xml" else ox.RdfFormat.TURTLE
    quads = ox.parse(text, syntax, base_iri=_BASE, lenient=True)
    parts = [_table(b"", predicates)]
    try:
        # Written out again as N-Triples, statements reach Polars with no loop in Python.
        while lines := ox.serialize(islice(quads, BATCH), format=ox.RdfFormat.N_TRIPLES):
            parts.append(_table(lines, predicates))
    except SyntaxError as error:
        cause = " ".join(error.msg.split())[:300]
        raise GlosslinkError(f"{name}: not valid {format}, or cut off: {cause}") from error
    return pl.concat(parts).unique()


def _table(triples: bytes, predicates: Collection[str]) -> pl.DataFrame:
    lines = pl.Series([triples.decode()]).str.split(" .\n").explode()
    table = lines.str.splitn(" <", 2).struct.rename_fields(["subject", "rest"]).struct.unnest()
    rest = pl.col("rest").str.splitn("> ", 2).struct.rename_fields(["predicate", "object"])
    table = table.drop_nulls().select("subject", rest.struct.unnest())
    predicate = pl.col("predicate")
    names = table.select(predicate.unique()).with_columns(local=local_name(predicate))
    table = table.with_columns(predicate.replace(names["predicate"], names["local"]))
    value = pl.col("object")
    literal = pl.when(value.str.starts_with('"')).then(value)
    return table.filter(predicate.is_in(list(predicates))).with_columns(
        # The escapes that Oxigraph writes are all valid in JSON.
        object=literal.str.replace(r'"[^"]*$', '"').str.json_decode(pl.String).fill_null(value),
        language=literal.str.extract(r'"(?:@([^"]*)|[^"]*)$').fill_null(literal.str.head(0)),
    )


def _checked_xml(text: str, name: str) -> str:
    """Oxigraph takes XML that ends early for whole, and expands entities without a limit."""

    def entity(_name: str, _parameter: bool, value: str | None, *_source: str | None) -> None:
        if value is None or len(value) > MAX_ENTITY or re.search(r"&(?!amp;)", value):
            line = parser.CurrentLineNumber
            raise GlosslinkError(f"{name}, line {line}: an entity may only stand for a short text")

    text = re.sub(r"\A\s*<\?xml[^>]*>", "", text)  # it is decoded, whatever this says
    parser = expat.ParserCreate()
    parser.EntityDeclHandler = entity
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise GlosslinkError(f"{name}: not valid rdf/xml, or cut off: {error}") from error
    return text


def iri(node: pl.Expr) -> pl.Expr:
    """A node's IRI; null for a blank node."""
    plain = node.str.strip_prefix("<").str.strip_suffix(">").str.strip_prefix(_BASE)
    return pl.when(node.str.starts_with("<")).then(plain)


def local_name(node: pl.Expr) -> pl.Expr:
    return node.str.extract(r"([^#/<>]*)>?$")
