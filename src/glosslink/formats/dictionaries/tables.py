"""Dictionaries as tables: one sense a row."""

from dataclasses import replace
from functools import partial

import polars as pl

from glosslink.data import markup
from glosslink.data.ids import FILED
from glosslink.data.lexicon import Lexicon, Problem
from glosslink.formats.dictionaries.records import ReadOptions, Records
from glosslink.formats.source import Source
from glosslink.formats.syntax import anki, delimited, json, tables
from glosslink.formats.syntax.columns import Columns, plain

_NAMES = {
    "id": "id, sense id",
    "headword": "headword, lemma, term, word, lexeme, entry, stichwort, begriff, wort, mot, terme, "
    "término, palabra, termo, termine, слово, термин, terms, words, acronym, abbreviation, "
    "variable, concept, name, title, pref label, label",
    "pos": "pos, part of speech, word class, wortart",
    "definition": "definition, meaning, explanation, description, gloss, def, definitions, "
    "meanings, glosses, bedeutung, erklärung, beschreibung, définition, definición, definição, "
    "definizione, significado, значение, определение",
    "example": "example, examples, beispiel",
    "labels": "labels, label, usage, domain, semantic domain, register",
    "variants": "variants, variant, aliases, alternative spellings",
    "parent": "parent, parent id",
    "concept": "concept id, synset, synset id",
    "language": "language, lang, lang code, language code",
}
NAMES = {field: names.split(", ") for field, names in _NAMES.items()}
_KEPT = {"translation": ["translation", "translations"]}  # read only on request
COLUMNS = Columns(
    NAMES,
    required=("headword", "definition"),
    hint="; name the columns, as in --column headword=NAME --column definition=NAME",
)


def recognise(source: Source, options: ReadOptions) -> str | None:
    return "anki" if anki.recognise(source) else tables.notation(source, wanted_columns(options))


def is_named(source: Source, options: ReadOptions) -> bool:
    """Whether the user or a header says which columns are a table's headword and definition."""
    columns = wanted_columns(options)
    if (pairs := json.flat(source)) is not None:
        return columns.has_required(list(pairs))
    header = delimited.find_header(source, columns)
    stated = columns.numbers or anki.recognise(source)
    return bool(stated or (header and columns.has_required(header.cells)))


def read(source: Source, format: str, options: ReadOptions) -> Records:
    problems: list[Problem] = []
    columns = replace(wanted_columns(options), report=problems.extend)
    records = (anki if format == "anki" else tables).read(source, columns, "definition")
    if "rejoined" in records.columns:
        message = "the surplus fields are read as part of the definition"
        problems += [
            Problem(p, "unquoted separator", message) for p in records.filter("rejoined")["place"]
        ]
    return _records(records.rename({"sheet": "lexicon"}, strict=False), options, problems)


def from_frame(frame: pl.DataFrame, name: str, options: ReadOptions) -> Lexicon:
    records = wanted_columns(options).of_frame(frame, name)
    return _records(records, options, []).lexicon(name, "data frame", options)


def _records(records: pl.DataFrame, options: ReadOptions, problems: list[Problem]) -> Records:
    if absent := [field for field in options.columns if field not in records.columns]:
        problems.append(Problem("the header", "missing column", f"none for {', '.join(absent)}"))
    return Records(records, problems=problems)


def _finished(rows: pl.DataFrame, options: ReadOptions) -> pl.DataFrame:
    """Split the variants in a batch of rows into lists, and sift the batch."""
    if "variants" in rows.columns:  # a character reference ends in a semicolon
        rows = rows.with_columns(markup.as_text(rows["variants"]).str.extract_all(r"[^;,|]+"))
    return options.sifted(rows)


def wanted_columns(options: ReadOptions) -> Columns:
    """The columns to look for, with the user's names first. A name that the user gives to one field
    is not taken for another."""
    taken = {plain(name) for names in options.columns.values() for name in names}
    names = {
        field: [name for name in options.columns.get(field, ()) if not name.isdecimal()]
        + [name for name in usual if plain(name) not in taken]
        for field, usual in NAMES.items()
    }
    return Columns(
        names | {name: _KEPT.get(name, [name]) for name in options.keep if name not in names},
        COLUMNS.required,
        COLUMNS.hint,
        partial(_finished, options=options),
        others=options.others,
        filed=FILED,
        numbers=_numbers(options),
        bare=not options.columns,
        dispensable=() if "definition" in options.columns else ("definition",),
    )


def _numbers(options: ReadOptions) -> dict[str, list[int]]:
    """The columns that the user gives by number. If there are any, the headword and the definition
    are columns 1 and 2 by default."""
    given = {
        field: [int(name) for name in names if name.isdecimal()]
        for field, names in options.columns.items()
    }
    return {"headword": [1], "definition": [2]} | given if any(given.values()) else {}
