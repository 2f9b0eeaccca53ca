"""An endpoint's entries, each a document of its own, read as one dictionary."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from io import BytesIO

import polars as pl
import pyoxigraph as ox
from pydantic_core import from_json

from glosslink.data.lexicon import Lexicon
from glosslink.errors import GlosslinkError
from glosslink.formats.dictionaries import elexis, ontolex, tei
from glosslink.formats.dictionaries.entries import Collector, Entry
from glosslink.formats.dictionaries.records import ReadOptions, Records
from glosslink.formats.source import Source
from glosslink.servers.elexis.fetching import Document, Download, Listed


def read(name: str, download: Download, keep: Sequence[str]) -> Lexicon:
    """The downloaded entries as a dictionary. `keep` names further RDF properties to read."""
    if not download.documents:
        raise GlosslinkError(f"{name}: there are no entries in it")
    documents = sorted(download.documents.items())
    nested = {id: document for id, document in documents if document.format != "ontolex"}
    graphs = {id: document for id, document in documents if document.format == "ontolex"}
    parts = {"nested": _nested(name, nested, download.language)} if nested else {}
    parts |= {"ontolex": _graphs(name, graphs, keep)} if graphs else {}
    return Records.joined(parts).lexicon(name, "elexis-api", ReadOptions(keep=keep))


class _Collector(Collector):
    """Files all senses of a document under the entry's `id`. What the document does not state is
    taken from the entry's listing."""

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


def _nested(name: str, documents: Mapping[str, Document], language: str) -> Records:
    out = _Collector(ReadOptions())
    out.language = language
    for id, document in documents.items():
        out.id, out.listed = id, document.listed
        place = f"{name}, entry {id}"
        if document.format == "tei":
            tei.read(Source(place, partial(BytesIO, document.body)), out)
            continue
        try:
            out.add(elexis.entry(from_json(document.body), id))
        except (ValueError, AttributeError, TypeError, LookupError) as error:
            raise GlosslinkError(f"{place}: not an entry in ELEXIS's JSON") from error
    return out.records()


def _graphs(name: str, documents: Mapping[str, Document], keep: Sequence[str]) -> Records:
    """Read OntoLex documents as one graph, which is much quicker than reading each alone."""
    triples, names = BytesIO(), dict[str, str]()
    for id, document in documents.items():
        try:
            quads = _named(id, document, names)
        except SyntaxError as error:
            raise GlosslinkError(f"{name}, entry {id}, line {error.lineno}: not Turtle") from error
        triples.write(ox.serialize(quads, format=ox.RdfFormat.N_TRIPLES) or b"")
    records = ontolex.read(Source(name, partial(BytesIO, triples.getvalue())), "n-triples", keep)
    return replace(records, table=records.table.with_columns(pl.col("entry", "id").replace(names)))


def _named(id: str, document: Document, names: dict[str, str]) -> list[ox.Quad]:
    """Parse a document, and give an IRI to each entry and sense that is a blank node.

    `names` gets the name that clients use for each IRI: the sense <#a> is `a`, and a blank one is
    ENTRY-POSITION.
    """
    turtle, url = ox.RdfFormat.TURTLE, document.url
    quads = [*ox.parse(document.body, turtle, base_iri=url, rename_blank_nodes=True, lenient=True)]
    entries = {}  # by sense
    for subject, predicate, value, _ in quads:
        if predicate.value.endswith("#sense"):
            entries[value] = subject
        elif predicate.value.endswith("#isSenseOf"):
            entries[subject] = value
    made = {}
    for position, (sense, entry) in enumerate(entries.items()):
        for node, name in ((entry, id), (sense, f"{id}-{position}")):
            if isinstance(node, ox.BlankNode):
                made[node] = ox.NamedNode(f"urn:glosslink:{node.value}")
                names[made[node].value] = name
            elif isinstance(node, ox.NamedNode):
                names[node.value] = id if node is entry else node.value.removeprefix(f"{url}#")
    return [ox.Quad(made.get(s, s), p, made.get(o, o)) for s, p, o, _ in quads] if made else quads
