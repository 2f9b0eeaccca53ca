"""Files in and out. A dictionary's format is recognised from its content."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

import polars as pl

from glosslink.base.parallel import MANY_ROWS, each
from glosslink.data.lexicon import GRAPH_ENTRIES, Lexicon
from glosslink.data.normalising import language_code
from glosslink.errors import GlosslinkError, OtherLanguage
from glosslink.formats import frames
from glosslink.formats.dictionaries import NESTED, tables
from glosslink.formats.dictionaries.reader import Reader
from glosslink.formats.dictionaries.records import ReadOptions
from glosslink.formats.dictionaries.sieve import Sieve
from glosslink.formats.frames import Frame
from glosslink.formats.source import PathLike

# Sifting takes time. It pays for a file with this many more bytes than the other, or a huge one.
LARGE = 128 * 2**20
HUGE = 2 * 2**30

Dictionary = PathLike | Lexicon | Frame
ColumnNames = Mapping[str, str | Sequence[str]]
ReadFile = Callable[[Reader, ReadOptions], Lexicon]  # `Reader.read`, or a cluster's method


def read(
    source: Dictionary,
    *,
    lang: str | None = None,
    columns: ColumnNames | None = None,
    keep: Collection[str] = (),
    split_senses: bool = False,
) -> Lexicon:
    """Read a file or a data frame. `lang` keeps one language, `columns` names a table's column for
    a field, and `keep` names further columns or RDF properties to read. `split_senses` divides a
    definition that lists numbered senses."""
    options = read_options(lang, columns, keep, split_senses)
    return _Input("data frame", source, options, Reader.read).read(options)


def read_options(
    lang: str | None = None,
    columns: ColumnNames | None = None,
    keep: Collection[str] = (),
    split_senses: bool = False,
) -> ReadOptions:
    """The arguments of `read`, checked."""
    if lang is not None and not language_code(lang):
        raise GlosslinkError(f"'{lang}' is not a language code, such as en, deu or pt-BR")
    if unknown := [field for field in columns or {} if field not in tables.NAMES]:
        raise GlosslinkError(f"'{unknown[0]}' is not a field; they are {', '.join(tables.NAMES)}")
    names = {f: [n] if isinstance(n, str) else list(n) for f, n in (columns or {}).items()}
    language = language_code(lang or "")
    return ReadOptions(language, names, sorted(keep), None, split_senses, lang or "")


def read_all(
    sources: Mapping[str, Dictionary],
    options: ReadOptions,
    *,
    sift: bool = False,
    keep_all: bool = False,
    read_file: ReadFile = Reader.read,
) -> list[Lexicon]:
    """Read dictionaries that are to be linked. A data frame is named by its key. One that states no
    language, or holds several, is read in the language of the others.

    With `sift`, which is for two dictionaries, a large file is read last. Unless it is to
    `keep_all`, it then keeps only the senses that can pair with the other's by headword.
    """
    inputs = [_Input(name, source, options, read_file) for name, source in sources.items()]
    large = _worth_sifting(inputs) if sift else None
    # Wikidata has every language, so it waits for the others'. Those cannot also wait for it.
    wikidata = [one for one in inputs if one.format == "wikidata"]
    if wikidata and not options.language and large not in wikidata:
        large = None
    later = [large] if large else wikidata

    def read_now(some: Sequence[_Input]) -> dict[_Input, Lexicon]:
        found = each(lambda one: one.read(options), some, sum(one.rows for one in inputs))
        return dict(zip(some, found, strict=True))

    found = read_now([one for one in inputs if one not in later])
    if not options.language:
        # Only reading a thesaurus tells that it has several languages. The large file chooses.
        if large and not wikidata and any(one.other_languages for one in found.values()):
            found |= read_now([large])
            large, later = None, []
        _reread_multilingual(found, options)
    given, options = options.language, replace(options, language=_agree(found) or options.language)
    if not large:
        found |= read_now(later)
    else:
        (other,) = found.values()
        try:
            found[large] = large.read_beside(other, options, keep_all)
        except OtherLanguage:
            if given or large in wikidata:
                raise
            found[large] = large.read_beside(other, replace(options, language=""), keep_all)
        if not options.language:
            _agree(found)
    return [found[one] for one in inputs]


def require_all(lexicon: Lexicon) -> Lexicon:
    """The dictionary, unless it has lost senses by sifting."""
    if lexicon.sifted:
        raise GlosslinkError(
            f"{lexicon.name} is large, so only the senses that could pair were kept; "
            "link with whole=True to keep them all"
        )
    return lexicon


class _Input:
    """A file, a data frame or a `Lexicon`. It can be read more than once."""

    def __init__(
        self, name: str, source: Dictionary, options: ReadOptions, read_file: ReadFile
    ) -> None:
        self.name, self.source, self.read_file = name, source, read_file
        self.reader = Reader(source, options) if isinstance(source, str | os.PathLike) else None
        self.format = self.reader.format if self.reader else ""
        self.bytes = self.reader.size() if self.reader else 0

    @property
    def rows(self) -> int:
        """About how many rows there are to read."""
        if self.reader or isinstance(self.source, Lexicon):
            return self.bytes // 100
        return getattr(self.source, "shape", [MANY_ROWS])[0]

    def read(self, options: ReadOptions) -> Lexicon:
        if self.reader:
            lexicon = self.read_file(self.reader, options)
        elif isinstance(self.source, Lexicon):
            lexicon = require_all(self.source)
        else:
            frame = frames.table(self.source, self.name).frame
            lexicon = tables.from_frame(frame, self.name, options)
        if absent := [name for name in options.keep if name not in lexicon.senses.columns]:
            empty = (pl.lit("").alias(name) for name in absent)
            lexicon = replace(lexicon, senses=lexicon.senses.with_columns(empty))
        lexicon = lexicon.only(options.language) if options.language else lexicon
        return options.sieve.settle(lexicon) if options.sieve else lexicon

    def read_beside(self, other: Lexicon, options: ReadOptions, keep_all: bool) -> Lexicon:
        """Sift it by the other's headwords. Read it again if the kept senses need others: their
        synonyms and parents, or all of them where both dictionaries' relations are evidence."""
        graphs = other.has_graph and self.format in NESTED
        if keep_all or (graphs and self.bytes <= HUGE):
            return self.read(options)
        sieve = Sieve.of(other)
        kept = self.read(replace(options, sieve=sieve))
        graphs = graphs and kept.entries <= GRAPH_ENTRIES
        if not graphs and not (wider := sieve.widened(kept)):
            return kept
        del kept
        return self.read(replace(options, sieve=None if graphs else wider))


def _worth_sifting(inputs: Sequence[_Input]) -> _Input | None:
    *others, largest = sorted(inputs, key=lambda one: one.bytes)
    pays = largest.bytes > HUGE or largest.bytes - sum(one.bytes for one in others) >= LARGE
    return largest if pays and largest.reader and largest.reader.sifts else None


def _reread_multilingual(found: dict[_Input, Lexicon], options: ReadOptions) -> None:
    """Read a multilingual file again, if it left out the others' commonest language."""
    for one in found:
        others = [lexicon.senses["language"] for other, lexicon in found.items() if other != one]
        if one.reader and found[one].other_languages and others:
            stated = pl.concat(others).replace("", None).drop_nulls()
            if (usual := str(stated.mode().min())) in found[one].other_languages:
                wanted = replace(options, language=usual)
                if all(lexicon.is_vocabulary for lexicon in found.values()):
                    wanted = replace(options, usual=usual)  # terms pair in any of their languages
                found[one] = one.read(wanted)


def _agree(found: dict[_Input, Lexicon]) -> str:
    """If the dictionaries state just one language, put them all in it, and return it."""
    if len(stated := {language for one in found.values() for language in one.languages}) != 1:
        return ""
    language = stated.pop()
    found |= {one: lexicon.only(language) for one, lexicon in found.items()}
    return language
