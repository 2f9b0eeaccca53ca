"""Recognising a dictionary's format from its content."""

import re

from glosslink.formats.dictionaries import (
    cldf,
    dmlex,
    elexis,
    kaikki,
    lift,
    nvh,
    obo,
    oewn,
    omw,
    pyglossary,
    tables,
    tbx,
    tei,
    toolbox,
    wikidata,
    wordnet,
)
from glosslink.formats.dictionaries.records import ReadOptions
from glosslink.formats.source import Source, Unsupported
from glosslink.formats.syntax import json, rdf, xml

# The readers of the formats that nest senses in entries. They give each entry to a `Collector`.
NESTED = {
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
    "toolbox": toolbox.read,
}
# The readers of the formats that list concepts with their words. They return `Records`.
BY_CONCEPT = {"obo": obo.read, "tbx": tbx.read, "omw-tab": omw.read}
_BY_LINE = {
    "obo": obo.recognise,
    "toolbox": toolbox.recognise,
    "omw-tab": omw.recognise,
    "nvh": nvh.recognise,
}
# OWL/XML, functional syntax and Manchester syntax
_OWL = re.compile(r"(?:\s|#[^\n]*)*+(?:Prefix\s*\(|Prefix: *\S*: *<|Ontology\s*[(:]\s*<)")
_WRAPPED = re.compile(r'(?:\s*+(?://|```)[^\n]*+)++\s*+(?:\[\s*+)?\{\s*+"')
_ROOTS = {"LexicalResource": "wn-lmf", "lift": "lift", "lexicographicResource": "dmlex-xml"}
_ROOTS |= dict.fromkeys(("martif", "tbx"), "tbx")
_TEI_ROOTS = ("TEI", "teiCorpus", "TEI.2", "entry", "entryFree", "body")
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


def recognise(source: Source, options: ReadOptions) -> str | None:
    """The name of the file's format, or None if it is unknown."""
    if found := pyglossary.recognise(source, options):  # any word can be a key in its JSON
        return found
    root, keys = xml.root(source), json.keys(source)
    if root in _ROOTS:
        return _ROOTS[root]
    if root == "entry" and ("dmlex" in source.head or "<headword" in source.head):
        return "dmlex-xml"
    if root in _TEI_ROOTS or (root and root != "RDF" and "tei-c.org/ns" in source.head):
        return "tei"
    for format, signs in _KEYS.items():
        if all(keys & sign for sign in signs):
            return format
    if not root and not keys:
        for format, fits in _BY_LINE.items():
            if fits(source):
                return format
    _refuse_by_name(source, root)
    return (
        rdf.recognise(source) or (cldf.half(source) and "cldf") or tables.recognise(source, options)
    )


def _refuse_by_name(source: Source, root: str | None) -> None:
    """Raise an error with advice for a format that is known, but must be converted first."""
    if _OWL.match(source.head) or (root == "Ontology" and "rdf:about=" not in source.head):
        raise Unsupported(
            f"{source.name}: OWL is read in RDF only; save it as RDF/XML or Turtle, as Protégé can"
        )
    if _WRAPPED.match(source.head):
        raise Unsupported(
            f"{source.name}, line 1: JSON has no comments or code fences; take them out"
        )
    if not root and oewn.recognise(source):
        raise Unsupported(
            f"{source.name}: a part of a wordnet in YAML; give the folder, with its entries-*.yaml "
            "and its files of synsets"
        )
