"""Files in and out. A dictionary's format is recognised from its content."""

import logging
import os
from collections.abc import Callable, Collection, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import replace
from itertools import permutations
from typing import Any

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

log = logging.getLogger(__name__)

LARGE = 128 * 2**20  # bytes
HUGE = 2 * 2**30  # a file that is worth sifting beside any other


Dictionary = PathLike | Lexicon | Frame
ColumnNames = Mapping[str, str | Sequence[str]]
# Reads a file. Connecting to a cluster sets it.
LOAD: ContextVar[Callable[[Reader, ReadOptions], Lexicon]] = ContextVar("load", default=Reader.read)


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
    options = _options(lang, columns, keep, split_senses)
    return _read(_open(source, options), options, "data frame")


def read_both(
    left: Dictionary,
    right: Dictionary,
    lang: str | None = None,
    columns: ColumnNames | None = None,
    keep: Collection[str] = (),
    *,
    sift: bool = False,
    whole: bool = False,
    split_senses: bool = False,
) -> tuple[Lexicon, Lexicon]:
    """A file that states no language, or holds all of them, is read in the other's.

    With `sift`, a large file gives only the senses that can pair with the other's by headword,
    and those that they are read with, unless it is wanted `whole`. Either way it is read in the
    other's language, if it has that.
    """
    log.info("Reading the dictionaries")
    options = _options(lang, columns, keep, split_senses)
    sources = {side: _open(source, options) for side, source in (("left", left), ("right", right))}
    readers = {side: source for side, source in sources.items() if isinstance(source, Reader)}
    sizes = {side: reader.size() for side, reader in readers.items()}
    # Sifting takes time, and saves little beside another file of that size.
    large = [
        side
        for side, size in sizes.items()
        if sift
        and readers[side].sifts
        and size == max(sizes.values())
        and (size > HUGE or size - (sum(sizes.values()) - size) >= LARGE)
    ][-1:]
    # Wikidata has every language, so it waits for the other side's. A sieve needs the other whole.
    items = [side for side, reader in readers.items() if reader.format == "wikidata"]
    if items and not options.language and not {*large} & {*items}:
        large = []
    later = large or items

    def read_side(side: str) -> tuple[str, Lexicon]:
        return side, _read(sources[side], options, f"the {side} data frame")

    rows = sum(map(_rows, sources.values()))
    found = dict(each(read_side, [side for side in sources if side not in later], rows))
    # Only reading a thesaurus tells whether it has the other's language too.
    if not (options.language or items) and any(one.other_languages for one in found.values()):
        found |= each(read_side, large)
        large = later = []
    for side, other in permutations(found, 2) if not options.language else ():
        if side in readers and found[side].other_languages:
            usual = str(found[other].senses["language"].mode().min())
            if usual in found[side].other_languages:
                found[side] = _read(sources[side], replace(options, language=usual), side)
    options = replace(options, language=_agree(found) or options.language)
    if not large:
        found |= each(read_side, later)
    for side in large:
        (first,) = found.values()
        try:
            found[side] = _large(readers[side], first, options, whole)
        except OtherLanguage:
            if lang or side in items:
                raise
            found[side] = _large(readers[side], first, replace(options, language=""), whole)
        if not options.language:
            _agree(found)
    return found["left"], found["right"]


def _agree(found: dict[str, Lexicon]) -> str:
    """If they state just one language, put them all in it."""
    if len(stated := {language for one in found.values() for language in one.languages}) != 1:
        return ""
    language = stated.pop()
    found |= {side: lexicon.only(language) for side, lexicon in found.items()}
    return language


def _large(reader: Reader, other: Lexicon, options: ReadOptions, whole: bool) -> Lexicon:
    """Relations are evidence only as a whole graph, so a file is kept whole where they count."""

    def read(sieve: Sieve | None) -> Lexicon:
        return _read(reader, replace(options, sieve=sieve), reader.name)

    graphs = other.has_graph and reader.format in NESTED
    if whole or (graphs and reader.size() <= HUGE):
        return read(None)
    kept = read(sieve := Sieve.of(other))
    graphs = graphs and kept.entries <= GRAPH_ENTRIES
    if not graphs and not (wider := sieve.widened(kept)):
        return kept
    del kept
    return read(None if graphs else wider)


def whole(lexicon: Lexicon) -> Lexicon:
    if lexicon.sifted:
        raise GlosslinkError(
            f"{lexicon.name} is large, so only the senses that could pair were kept; "
            "link with whole=True to keep them all"
        )
    return lexicon


def _options(
    lang: str | None, columns: ColumnNames | None, keep: Collection[str], split_senses: bool
) -> ReadOptions:
    if lang is not None and not language_code(lang):
        raise GlosslinkError(f"'{lang}' is not a language code, such as en, deu or pt-BR")
    if unknown := [field for field in columns or {} if field not in tables.NAMES]:
        raise GlosslinkError(f"'{unknown[0]}' is not a field; they are {', '.join(tables.NAMES)}")
    names = {f: [n] if isinstance(n, str) else list(n) for f, n in (columns or {}).items()}
    return ReadOptions(
        language_code(lang or ""), names, sorted(keep), None, split_senses, lang or ""
    )


def _open(source: Dictionary, options: ReadOptions) -> Any:
    return Reader(source, options) if isinstance(source, str | os.PathLike) else source


def _rows(source: Any) -> int:
    """About how many rows there are to read."""
    if isinstance(source, Reader):
        return source.size() // 100
    return 0 if isinstance(source, Lexicon) else getattr(source, "shape", [MANY_ROWS])[0]


def _read(source: Any, options: ReadOptions, name: str) -> Lexicon:
    if isinstance(source, Reader):
        lexicon = LOAD.get()(source, options)
    elif isinstance(source, Lexicon):
        lexicon = whole(source)
    else:
        lexicon = tables.from_frame(frames.table(source, name).frame, name, options)
    if absent := [name for name in options.keep if name not in lexicon.senses.columns]:
        lexicon = replace(
            lexicon, senses=lexicon.senses.with_columns(pl.lit("").alias(n) for n in absent)
        )
    lexicon = lexicon.only(options.language) if options.language else lexicon
    return options.sieve.settle(lexicon) if options.sieve else lexicon
