"""Files in and out. A dictionary's format is recognised from its content."""

import logging
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol

import polars as pl

from glosslink.errors import GlosslinkError
from glosslink.formats.dictionaries import Reader, tables
from glosslink.formats.dictionaries.entries import Wishes
from glosslink.formats.source import PathLike
from glosslink.lexicon import Lexicon
from glosslink.normalising import language_code
from glosslink.parallel import each

log = logging.getLogger(__name__)


class Frame(Protocol):
    """A data frame from Polars, pandas or Arrow."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Dictionary = PathLike | Lexicon | pl.DataFrame | Frame
ColumnNames = Mapping[str, str | Sequence[str]]


def read(
    source: Dictionary,
    *,
    lang: str | None = None,
    columns: ColumnNames | None = None,
    keep: Collection[str] = (),
) -> Lexicon:
    """Read a file or a data frame. `lang` keeps one language, `columns` names a table's column for
    a field, and `keep` names further columns or RDF properties to read."""
    wishes = _wishes(lang, columns, keep)
    return _read(_open(source, wishes), wishes, "data frame")


def read_both(
    left: Dictionary,
    right: Dictionary,
    lang: str | None = None,
    columns: ColumnNames | None = None,
    keep: Collection[str] = (),
) -> tuple[Lexicon, Lexicon]:
    """A file that states no language, or holds all of them, is read in the other's."""
    log.info("Reading the dictionaries")
    wishes = _wishes(lang, columns, keep)
    sources = {side: _open(source, wishes) for side, source in (("left", left), ("right", right))}

    def read_side(side: str) -> tuple[str, Lexicon]:
        return side, _read(sources[side], wishes, f"the {side} data frame")

    later = [
        side for side, s in sources.items() if isinstance(s, Reader) and s.format == "wikidata"
    ]
    found = dict(each(read_side, [side for side in sources if side not in later]))
    if len(stated := {language for one in found.values() for language in one.languages}) == 1:
        wishes = replace(wishes, language=stated.pop())
        found = {side: lexicon.only(wishes.language) for side, lexicon in found.items()}
    found |= each(read_side, later)
    return found["left"], found["right"]


def _wishes(lang: str | None, columns: ColumnNames | None, keep: Collection[str]) -> Wishes:
    if lang is not None and not language_code(lang):
        raise GlosslinkError(f"'{lang}' is not a language code, such as en, deu or pt-BR")
    if unknown := [field for field in columns or {} if field not in tables.NAMES]:
        raise GlosslinkError(f"'{unknown[0]}' is not a field; they are {', '.join(tables.NAMES)}")
    names = {f: [n] if isinstance(n, str) else list(n) for f, n in (columns or {}).items()}
    return Wishes(language_code(lang or ""), names, sorted(keep))


def _open(source: Dictionary, wishes: Wishes) -> Any:
    return Reader(source, wishes) if isinstance(source, str | os.PathLike) else source


def _read(source: Any, wishes: Wishes, name: str) -> Lexicon:
    if isinstance(source, Reader):
        source = source.read(wishes)
    lexicon = source if isinstance(source, Lexicon) else tables.from_frame(source, name, wishes)
    absent = {name: pl.lit("") for name in wishes.keep if name not in lexicon.senses.columns}
    lexicon = replace(lexicon, senses=lexicon.senses.with_columns(**absent))
    return lexicon.only(wishes.language) if wishes.language else lexicon
