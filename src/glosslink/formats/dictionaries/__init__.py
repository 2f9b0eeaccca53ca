"""Recognising a dictionary's format from its content, and reading it."""

from collections.abc import Callable
from pathlib import Path

from glosslink.errors import GlosslinkError
from glosslink.formats import archives, wndb
from glosslink.formats.dictionaries import (
    cldf,
    dmlex,
    elexis,
    kaikki,
    lift,
    nvh,
    ontolex,
    tables,
    tei,
    wikidata,
    wordnet,
)
from glosslink.formats.dictionaries.entries import Collector, Wishes
from glosslink.formats.source import PathLike, Source
from glosslink.formats.syntax import json, rdf, xml
from glosslink.lexicon import Lexicon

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
    "wikidata": [{"mainsnak", "lexicalCategory", "sitelinks", "entities", "descriptions"}, {"id"}],
    "wn-json": [{"synsetRef", "writtenForm"}, {"@graph"}],
    "elexis-json": [{"senses", "sourceLanguage"}, {"canonicalForm", "meta"}],
    "kaikki": [{"senses"}, {"glosses", "lang_code"}],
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


class Reader:
    """The dictionary that a path means: a file, one in an archive or folder, or a named part."""

    def __init__(self, path: PathLike, wishes: Wishes) -> None:
        self.name, self.part = archives.split_part(path)
        files = archives.contents(self.name)
        if self.part in files:
            files, self.part = {"": files[self.part]}, None
        tabular = [file for name, file in files.items() if name.lower().endswith(".csv")]
        self.halves = {half: file for file in tabular if (half := cldf.half(file))}
        if wndb.FILES[0] in files and Path(self.name).is_dir():
            self.source, self.format = files[wndb.FILES[0]], "wndb"
            return
        if len(self.halves) == 2:
            self.source = self.halves["senses"]
        else:
            self.source = archives.choose(self.name, files, lambda file: recognise(file, wishes))
        if self.source.is_empty:
            raise GlosslinkError(f"{self.source.name}: the file is empty")
        if not (format := recognise(self.source, wishes)):
            raise GlosslinkError(
                f"{self.source.name}: unknown format: expected OntoLex, TEI, WN-LMF, DMLex, "
                "LIFT, NVH, the JSON of Kaikki, Wikidata or ELEXIS, or a table whose "
                f"header names a headword and a definition{tables.COLUMNS.hint}"
            )
        self.format = format

    def read(self, wishes: Wishes) -> Lexicon:
        try:
            lexicon = self._read(wishes)
        except UnicodeEncodeError as error:
            raise GlosslinkError(f"{self.source.name}: damaged text: {error.reason}") from error
        return lexicon if self.part is None else lexicon.part(self.part)

    def _read(self, wishes: Wishes) -> Lexicon:
        source, format = self.source, self.format
        if format == "wndb":
            return wndb.read(self.name)
        if format == "cldf":
            return cldf.read(self.name, **self.halves or {str(cldf.half(source)): source})
        if format in rdf.FORMATS:
            return ontolex.read(source, format, wishes.keep)
        if format not in NESTED:
            return tables.read(source, format, wishes)
        out = Collector(wishes)
        try:
            NESTED[format](source, out)
        except (AttributeError, TypeError, LookupError, RecursionError) as error:
            # JSON can hold any value anywhere.
            raise GlosslinkError(
                f"{source.name}, {out.place}: not shaped as {format} is"
            ) from error
        return out.lexicon(source.name, format)
