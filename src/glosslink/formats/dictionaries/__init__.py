"""Recognising a dictionary's format from its content."""

from collections.abc import Callable

from glosslink.formats.dictionaries import (
    cldf,
    dmlex,
    elexis,
    kaikki,
    lift,
    nvh,
    tables,
    tei,
    wikidata,
    wordnet,
)
from glosslink.formats.dictionaries.entries import Collector
from glosslink.formats.dictionaries.records import Wishes
from glosslink.formats.source import Source
from glosslink.formats.syntax import json, rdf, xml

NESTED: dict[str, Callable[[Source, Collector], None]] = {
    "tei": tei.read,
    "wn-lmf": wordnet.read_xml,
    "wn-json": wordnet.read_json,
    "dmlex-xml": dmlex.read_xml,
    "dmlex-json": dmlex.read_json,
    "kaikki": kaikki.read,
    "lift": lift.read,
    "wikidata": wikidata.read,
    "nvh": nvh.read,
    "elexis-json": elexis.read,
}
_ROOTS = {"LexicalResource": "wn-lmf", "lift": "lift", "lexicographicResource": "dmlex-xml"}
# JSON is in a format if it has a key from each of the sets.
_KEYS = {
    "wikidata": [
        {"mainsnak", "lexicalCategory", "sitelinks", "entities", "descriptions"},
        {"type"},
    ],
    "wn-json": [{"synsetRef", "writtenForm"}, {"@graph"}],
    "kaikki": [{"senses"}, {"glosses", "lang_code"}],
    "elexis-json": [{"senses", "sourceLanguage"}, {"canonicalForm", "meta"}],
    "dmlex-json": [{"headword", "entries"}, {"senses", "partsOfSpeech", "langCode"}],
}


def recognise(source: Source, wishes: Wishes) -> str | None:
    root, keys = xml.root(source), json.keys(source)
    if root in _ROOTS:
        return _ROOTS[root]
    if root == "entry" and ("dmlex" in source.head or "<headword" in source.head):
        return "dmlex-xml"
    if root in tei.ROOTS or (root and root != "RDF" and "tei-c.org/ns" in source.head):
        return "tei"
    for format, signs in _KEYS.items():
        if all(keys & sign for sign in signs):
            return format
    if nvh.recognise(source):
        return "nvh"
    return (
        rdf.recognise(source) or (cldf.half(source) and "cldf") or tables.recognise(source, wishes)
    )
