"""Files in and out. A dictionary's format is recognised from its content."""

import logging
import os
from typing import Any, Protocol

import polars as pl

from glosslink.errors import GlosslinkError
from glosslink.formats import ontolex, rdf, tables
from glosslink.formats.files import PathLike, read_text
from glosslink.lexicon import Lexicon
from glosslink.normalising import language_code
from glosslink.parallel import each

log = logging.getLogger(__name__)


class Frame(Protocol):
    """A data frame from Polars, pandas or Arrow."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Dictionary = PathLike | Lexicon | pl.DataFrame | Frame


def read(source: Dictionary, *, lang: str | None = None, name: str = "data frame") -> Lexicon:
    """Read a file, or a data frame that messages call `name`. `lang` keeps one language."""
    if lang is not None and not language_code(lang):
        raise GlosslinkError(f"'{lang}' is not a language code, such as en, deu or pt-BR")
    if isinstance(source, Lexicon):
        lexicon = source
    elif isinstance(source, str | os.PathLike):
        text, name = read_text(source), os.fspath(source)
        syntax = rdf.recognise(text)
        lexicon = ontolex.read(text, name, syntax) if syntax else tables.read(text, name)
    else:
        lexicon = tables.from_frame(source, name)
    return lexicon.only(language_code(lang)) if lang else lexicon


def read_both(left: Dictionary, right: Dictionary, lang: str | None) -> tuple[Lexicon, Lexicon]:
    log.info("Reading the dictionaries")
    sides = [(left, "the left data frame"), (right, "the right data frame")]
    first, second = each(lambda side: read(side[0], lang=lang, name=side[1]), sides)
    stated = {*first.languages, *second.languages}
    if len(stated) == 1 and not lang:  # a file that states no language is in the other's
        return first.only(*stated), second.only(*stated)
    return first, second
