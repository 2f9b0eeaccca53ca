"""The dictionary that a path means: a file, a part of one, or a folder of pieces."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from glosslink.base.parallel import each
from glosslink.data.lexicon import Lexicon
from glosslink.errors import GlosslinkError
from glosslink.formats import archives
from glosslink.formats.dictionaries import (
    BY_CONCEPT,
    NESTED,
    cldf,
    dmlex_rdf,
    oewn,
    ontolex,
    pyglossary,
    recognise,
    tables,
    thesauri,
    wndb,
)
from glosslink.formats.dictionaries.entries import Collector
from glosslink.formats.dictionaries.records import ReadOptions, Records
from glosslink.formats.source import PathLike, Source
from glosslink.formats.syntax import json, rdf, xml
from glosslink.formats.syntax.graph import Graph

_PARTITION = re.compile(r"\.(?:parquet|(?:jsonl?|ndjson)(?:\.gz|\.bz2|\.xz)?)$")
_DIVISIBLE = ("parquet", "jsonl", "kaikki", "wikidata")  # whose records stand alone


class Reader:
    """Finds a dictionary's files and its `format` when it is made, and then reads it on request."""

    def __init__(self, path: PathLike, options: ReadOptions) -> None:
        self.name, self.part = archives.split_part(path)
        files = archives.contents(self.name)
        if self.part in files:
            files, self.part = {"": files[self.part]}, None
        tabular = [file for name, file in files.items() if name.lower().endswith(".csv")]
        self.halves = {half: file for file in tabular if (half := cldf.half(file))}
        self.yaml = oewn.among(files)
        self.sources = list(files.values())
        if wndb.FILES[0] in files and Path(self.name).is_dir():
            self.sources, self.format = [files[wndb.FILES[0]]], "wndb"
        elif self.yaml:
            self.sources, self.format = [*self.yaml.values()][:1], "oewn-yaml"
        elif len(self.halves) == 2:
            self.sources, self.format = [self.halves["senses"]], "cldf"
        elif format := _of_partitions(files, options):
            self.format = format
        else:
            source = archives.choose(self.name, files, lambda file: recognise(file, options))
            self.sources, self.name, self.format = [source], source.name, _format(source, options)

    @property
    def sifts(self) -> bool:
        """Whether a sieve can drop senses as they are read. It cannot in a format that states a
        sense's headword apart from the sense."""
        return self.format not in (*rdf.FORMATS, *BY_CONCEPT, "cldf", "wndb", "oewn-yaml")

    def size(self) -> int:
        return sum(source.size() for source in self.sources)

    def pieces(self, size: int) -> list[Source]:
        """The parts that can be read independently. JSON Lines is cut at about `size` bytes."""
        if self.format not in _DIVISIBLE:
            return self.sources
        return [piece for source in self.sources for piece in json.pieces(source, size)]

    def read(self, options: ReadOptions) -> Lexicon:
        found = each(lambda source: (source.name, self.records(source, options)), self.sources)
        return self.lexicon(dict(found), options)

    def lexicon(self, pieces: Mapping[str, Records], options: ReadOptions) -> Lexicon:
        """Join the records of the pieces into one dictionary."""
        lexicon = Records.joined(pieces).lexicon(self.name, self.format, options)
        first = self.sources[0]
        encoding = xml.declared_encoding(first) or first.encoding or ""
        lexicon = replace(lexicon, encoding=encoding.lower())
        return lexicon if self.part is None else lexicon.part(self.part)

    def records(self, source: Source, options: ReadOptions) -> Records:
        """Read one file or piece with its format's reader."""
        try:
            if self.format == "wndb":
                return wndb.read(self.name, options.columns.get("id", ()))
            if self.format == "cldf":
                return cldf.read(**self.halves or {str(cldf.half(source)): source})
            if self.format in rdf.FORMATS:
                return _read_rdf(source, self.format, options)
            if self.format in pyglossary.FORMATS:
                return pyglossary.read(source, self.format, options)
            if self.format in BY_CONCEPT:
                return BY_CONCEPT[self.format](source, options)
            if self.yaml or self.format in NESTED:
                return self._nested(source, options)
            return tables.read(source, self.format, options)
        except UnicodeEncodeError as error:
            raise GlosslinkError(f"{source.name}: damaged text: {error.reason}") from error

    def _nested(self, source: Source, options: ReadOptions) -> Records:
        out = Collector(options)
        try:
            if self.yaml:
                oewn.read(self.yaml, out)
            else:
                NESTED[self.format](source, out)
        except (AttributeError, TypeError, LookupError, RecursionError) as error:
            # The readers do not check the type of each JSON value, so a wrong one ends up here.
            place = f"{self.name if self.yaml else source.name}, {out.place}"
            raise GlosslinkError(f"{place}: not shaped as {self.format} is") from error
        return out.records()


def _read_rdf(source: Source, format: str, options: ReadOptions) -> Records:
    """Read a dictionary in RDF, in whichever vocabulary its statements use."""
    predicates = {*ontolex.PREDICATES, *dmlex_rdf.PREDICATES, *thesauri.PREDICATES}
    graph = Graph(source, format, predicates, options.keep)
    if graph.has("headword") and not graph.has("writtenRep"):
        return dmlex_rdf.records(graph)
    if found := ontolex.records(graph, options.variety) or thesauri.records(graph, options):
        return found
    raise GlosslinkError(
        f"{source.name}: this RDF has no OntoLex or DMLex entries, SKOS concepts or OWL classes"
    )


def _format(source: Source, options: ReadOptions) -> str:
    if source.encoding and not source.head.strip():
        raise GlosslinkError(f"{source.name}: the file is empty")
    if not (format := recognise(source, options)):
        raise GlosslinkError(
            f"{source.name}: unknown format: expected OntoLex, TEI, WN-LMF, DMLex, LIFT, NVH, "
            "SKOS, OWL, OBO, TBX, Toolbox, a wordnet's .tab, the JSON of Kaikki, Wikidata or "
            "ELEXIS, or a table (delimited text, Excel, Markdown, a list in JSON or YAML) that "
            f"names a headword and a definition{tables.COLUMNS.hint}"
        )
    return format


def _of_partitions(files: Mapping[str, Source], options: ReadOptions) -> str | None:
    """The format of files that are the numbered pieces of one dictionary."""
    patterns = {re.sub(r"[0-9a-f-]{36}|\d+", "", name) for name in files}
    if len(files) < 2 or len(patterns) > 1 or not _PARTITION.search(patterns.pop()):
        return None
    format = recognise(next(iter(files.values())), options)
    return format if format in _DIVISIBLE else None
