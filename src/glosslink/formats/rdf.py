"""RDF text to a table of statements. Nothing that the text names is ever fetched."""

import re
from collections.abc import Collection

import polars as pl
import pyoxigraph as ox

from glosslink.errors import GlosslinkError

_BASE = "file:///"  # relative IRIs stay relative, wherever the file lies
_COMMENTS = r"(?:\s|#[^\r\n]*)*+"
_NODE = r"(?:<[^<>\s]*>|_:\S+)"
_SIGNS = {
    "rdf/xml": re.compile(r"\s*<[?!\w](?=.*?rdf-syntax-ns#)(?![^<>\s]*[/#][^<>\s]*>)", re.S),
    "n-triples": re.compile(rf"{_COMMENTS}{_NODE}\s+<[^<>\s]*>\s[^\r\n]*\.\s*(?:[\r\n#]|$)"),
    "turtle": re.compile(
        rf"{_COMMENTS}(?:@prefix|@base|(?i:prefix\s+\S*:|base)\s*<|{_NODE}\s+(?:a\s|<\w+:/))"
    ),
}


def recognise(text: str) -> str | None:
    return next((format for format, sign in _SIGNS.items() if sign.match(text[:100_000])), None)


def statements(text: str, name: str, format: str, predicates: Collection[str]) -> pl.DataFrame:
    """Distinct rows of `subject`, `predicate` and `object`, with the `language` of a literal
    (null for a node). Predicates go by their local names, since namespaces vary between files."""
    if format == "rdf/xml":  # the text is decoded already, whatever its declaration says
        text = re.sub(r"\A\s*<\?xml[^>]*>", "", text)
    syntax = ox.RdfFormat.RDF_XML if format == "rdf/xml" else ox.RdfFormat.TURTLE
    local: dict[ox.NamedNode, str] = {}
    subjects, names, objects, languages = [], [], [], []
    try:
        for quad in ox.parse(text, syntax, base_iri=_BASE, lenient=True):
            predicate = quad.predicate
            if predicate not in local:
                local[predicate] = re.split("[#/]", predicate.value)[-1]
            if local[predicate] in predicates:
                value = quad.object
                subjects.append(str(quad.subject))
                names.append(local[predicate])
                if isinstance(value, ox.Literal):
                    objects.append(value.value)
                    languages.append(value.language or "")
                else:
                    objects.append(str(value))
                    languages.append(None)
    except SyntaxError as error:
        raise GlosslinkError(f"{name}: not valid {format}, or cut off: {error.msg}") from error
    columns = {"subject": subjects, "predicate": names, "object": objects, "language": languages}
    return pl.DataFrame(columns, dict.fromkeys(columns, pl.String)).unique()


def iri(node: pl.Expr) -> pl.Expr:
    """A node's IRI; null for a blank node."""
    plain = node.str.strip_prefix("<").str.strip_suffix(">").str.strip_prefix(_BASE)
    return pl.when(node.str.starts_with("<")).then(plain)


def local_name(node: pl.Expr) -> pl.Expr:
    return node.str.extract(r"([^#/<>]*)>?$")
