"""An endpoint's entries, each a document of its own, read as one dictionary."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from io import BytesIO

import polars as pl
import pyoxigraph as ox

from glosslink.errors import GlosslinkError
from glosslink.formats.dictionaries import elexis, ontolex, tei
from glosslink.formats.dictionaries.entries import Collector, Entry, Wishes
from glosslink.formats.source import Source
from glosslink.lexicon import Lexicon
from glosslink.service.fetching import Document, Download, Listed


def read(name: str, download: Download, keep: Sequence[str]) -> Lexicon:
    """`keep` names further RDF properties."""
    if not download.documents:
        raise GlosslinkError(f"{name}: there are no entries in it")
    documents = sorted(download.documents.items())
    nested = {id: document for id, document in documents if document.format != "ontolex"}
    graphs = {id: document for id, document in documents if document.format == "ontolex"}
    parts = [_nested(name, nested, download.language)] if nested else []
    parts += [_graphs(name, graphs, keep)] if graphs else []
    senses, relations, origins = (
        pl.concat([getattr(part, table) for part in parts], how="diagonal")
        for table in ("senses", "relations", "origins")
    )
    senses = senses.with_columns(pl.col(pl.String).fill_null("")).unique("id", keep="first")
    return Lexicon(name, "elexis-api", senses, len(documents), (), relations, origins)


class _Collector(Collector):
    """All that a document holds belongs to its entry, whose listing fills any gaps."""

    id: str
    listed: Listed
    language: str

    def add(self, entry: Entry, counts: bool = True) -> None:
        entry = replace(entry, id=self.id)
        entry.language = entry.language or self.listed.language or self.language
        if counts:
            entry.headword = entry.headword or self.listed.lemma
            entry.pos = entry.pos or self.listed.pos
        super().add(entry, counts)


def _nested(name: str, documents: Mapping[str, Document], language: str) -> Lexicon:
    out = _Collector(Wishes())
    out.language = language
    for id, document in documents.items():
        out.id, out.listed = id, document.listed
        place = f"{name}, entry {id}"
        if document.format == "tei":
            tei.read(Source(place, partial(BytesIO, document.body)), out)
            continue
        try:
            out.add(elexis.entry(json.loads(document.body), id))
        except (ValueError, AttributeError, TypeError, LookupError, RecursionError) as error:
            raise GlosslinkError(f"{place}: not an entry in ELEXIS's JSON") from error
    return out.lexicon(name, "elexis-api")


def _graphs(name: str, documents: Mapping[str, Document], keep: Sequence[str]) -> Lexicon:
    triples, owners = BytesIO(), dict[str, str]()
    for id, document in documents.items():
        try:
            statements, entries = _statements(document)
        except SyntaxError as error:
            raise GlosslinkError(f"{name}, entry {id}, line {error.lineno}: not Turtle") from error
        owners |= dict.fromkeys(entries, id)
        triples.write(ox.serialize(statements, format=ox.RdfFormat.N_TRIPLES) or b"")
    lexicon = ontolex.read(Source(name, partial(BytesIO, triples.getvalue())), "n-triples", keep)
    # A name such as <#cat-1> is the client's `cat-1`, whatever address it was fetched from.
    urls = pl.Series([document.url for document in documents.values()]).implode()
    given = pl.col("given").str.splitn("#", 2).struct
    local = pl.when(given[0].is_in(urls)).then(given[1]).fill_null(pl.col("given"))
    origins = lexicon.origins.with_columns(pl.col("entry").replace(owners), given=local)
    # RDF has no order to name a blank node by.
    unnamed = pl.col("given").replace("", None).fill_null(pl.col("id"))
    return replace(lexicon, origins=origins.with_columns(given=unnamed))


def _statements(document: Document) -> tuple[list[ox.Quad], list[str]]:
    """With the IRIs of the document's entries. One that is a blank node is given an IRI."""
    turtle, url = ox.RdfFormat.TURTLE, document.url
    quads = [*ox.parse(document.body, turtle, base_iri=url, rename_blank_nodes=True, lenient=True)]
    nodes = {quad.subject for quad in quads if quad.predicate.value.endswith("#sense")}
    nodes |= {quad.object for quad in quads if quad.predicate.value.endswith("#isSenseOf")}
    named = {n: ox.NamedNode(f"urn:glosslink:{n.value}") for n in nodes if type(n) is ox.BlankNode}
    if named:
        quads = [ox.Quad(named.get(s, s), p, named.get(o, o)) for s, p, o, _ in quads]
    return quads, [named.get(node, node).value for node in nodes]
