"""Dictionaries as tables: one sense a row."""

from dataclasses import replace
from functools import partial

import polars as pl

from glosslink.data import markup
from glosslink.data.ids import FILED
from glosslink.data.lexicon import Lexicon, Problem
from glosslink.errors import GlosslinkError
from glosslink.formats.dictionaries.records import Records, Wishes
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
COLUMNS = Columns(
    NAMES,
    required=("headword", "definition"),
    hint="; name the columns, as in --column headword=NAME --column definition=NAME",
)


def recognise(source: Source, wishes: Wishes) -> str | None:
    return "anki" if anki.recognise(source) else tables.notation(source, _columns(wishes))


def is_named(source: Source, wishes: Wishes) -> bool:
    """Whether the user or a header says which columns are a table's headword and definition."""
    columns = _columns(wishes)
    if (pairs := json.flat(source)) is not None:
        return columns.fit(list(pairs))[0]
    header = delimited.find_header(source, columns)
    stated = columns.numbers or anki.recognise(source)
    return bool(stated or (header and columns.fit(header.cells)[0]))


def read(source: Source, format: str, wishes: Wishes) -> Records:
    problems: list[Problem] = []
    columns = replace(_columns(wishes), report=problems.extend)
    records = (anki if format == "anki" else tables).read(source, columns, "definition")
    if "rejoined" in records.columns:
        message = "the surplus fields are read as part of the definition"
        problems += [
            Problem(p, "unquoted separator", message) for p in records.filter("rejoined")["place"]
        ]
    return _records(records.rename({"sheet": "lexicon"}, strict=False), wishes, problems)


def from_frame(frame: pl.DataFrame, name: str, wishes: Wishes) -> Lexicon:
    try:
        records = _columns(wishes).of_frame(frame, name)
    except pl.exceptions.PolarsError as error:
        raise GlosslinkError(f"{name}: cannot be read as a table of text: {error}") from error
    return _records(records, wishes, []).lexicon(name, "data frame", wishes)


def _records(records: pl.DataFrame, wishes: Wishes, problems: list[Problem]) -> Records:
    if absent := [field for field in wishes.columns if field not in records.columns]:
        problems.append(Problem("the header", "missing column", f"none for {', '.join(absent)}"))
    return Records(records, problems=problems)


def _finished(rows: pl.DataFrame, wishes: Wishes) -> pl.DataFrame:
    if "variants" in rows.columns:  # a character reference ends in a semicolon
        rows = rows.with_columns(markup.as_text(rows["variants"]).str.extract_all(r"[^;,|]+"))
    return wishes.sifted(rows)


def _columns(wishes: Wishes) -> Columns:
    """A column that the user names is not taken for another field as well."""
    taken = {plain(name) for names in wishes.columns.values() for name in names}
    names = {
        field: [name for name in wishes.columns.get(field, ()) if not name.isdecimal()]
        + [name for name in usual if plain(name) not in taken]
        for field, usual in NAMES.items()
    }
    return Columns(
        names | {name: [name] for name in wishes.keep if name not in names},
        COLUMNS.required,
        COLUMNS.hint,
        partial(_finished, wishes=wishes),
        filed=FILED,
        numbers=_numbers(wishes),
        bare=not wishes.columns,
    )


def _numbers(wishes: Wishes) -> dict[str, list[int]]:
    """Once the user gives a number, the headword and the definition are 1 and 2 by default."""
    given = {
        field: [int(name) for name in names if name.isdecimal()]
        for field, names in wishes.columns.items()
    }
    return {"headword": [1], "definition": [2]} | given if any(given.values()) else {}
