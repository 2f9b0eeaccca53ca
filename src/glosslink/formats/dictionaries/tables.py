"""Dictionaries as tables: one sense a row."""

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any

import polars as pl

from glosslink.data import markup
from glosslink.data.ids import FILED
from glosslink.data.lexicon import Lexicon, Problem
from glosslink.errors import GlosslinkError
from glosslink.formats.dictionaries.records import Records, Wishes
from glosslink.formats.source import Source
from glosslink.formats.syntax import delimited, json, tables
from glosslink.formats.syntax.columns import Columns, plain
from glosslink.formats.syntax.delimited import Header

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
    notation = tables.notation(source, _columns(wishes))
    bare = None if notation in ("xlsx", "parquet", "jsonl") else _numbered(source, wishes)
    return notation if bare is None else "tsv" if bare.separator == "\t" else "csv"


def is_named(source: Source, wishes: Wishes) -> bool:
    """Whether the user or a header says which columns are a table's headword and definition."""
    columns = _columns(wishes)
    if (pairs := json.flat(source)) is not None:
        return columns.fit(list(pairs))[0]
    header = delimited.find_header(source, columns)
    return _by_number(wishes) or bool(header and columns.fit(header.cells)[0])


def read(source: Source, format: str, wishes: Wishes) -> Records:
    problems = []
    if format in ("csv", "tsv") and (header := _numbered(source, wishes)):
        named = {"headword": ["1"], "definition": ["2"]} | dict(wishes.columns)
        numbered = replace(_columns(wishes), names=named)
        records = delimited.read_table(source, numbered, header, "definition")
        if not wishes.columns:
            problems.append(Problem("line 1", "no header", "read as headword, then definition"))
    else:
        records = tables.read(source, _columns(wishes), open_ended="definition")
    if "rejoined" in records.columns:
        message = "the surplus fields are read as part of the definition"
        problems += [
            Problem(p, "unquoted separator", message) for p in records.filter("rejoined")["place"]
        ]
    return _records(records.rename({"sheet": "lexicon"}, strict=False), wishes, problems)


def from_frame(frame: Any, name: str, wishes: Wishes) -> Lexicon:
    """A dictionary from anything that Polars takes as a data frame."""
    try:
        if type(frame).__module__.partition(".")[0] == "pandas":  # Polars would want PyArrow
            frame = frame.convert_dtypes().astype("string").rename(columns=str).to_dict("list")
        records = _columns(wishes).of_frame(pl.DataFrame(frame), name)
    except (TypeError, ValueError, ImportError, pl.exceptions.PolarsError) as error:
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
        field: [name for name in wishes.columns.get(field, ()) if not name.isdigit()]
        + [name for name in usual if plain(name) not in taken]
        for field, usual in NAMES.items()
    }
    return Columns(
        names | {name: [name] for name in wishes.keep if name not in names},
        COLUMNS.required,
        COLUMNS.hint,
        partial(_finished, wishes=wishes),
        unmerged=FILED,
    )


def _by_number(wishes: Wishes) -> bool:
    return any(name.isdigit() for names in wishes.columns.values() for name in names)


def _numbered(source: Source, wishes: Wishes) -> Header | None:
    """Numbers as the header of a table that has none: if the user gives columns by number, or it
    has just a short column and a long one."""
    if json.recognise(source) or source.head.lstrip().startswith("<"):
        return None
    columns = _columns(wishes)
    by_number = _by_number(wishes)
    header = delimited.find_header(source, columns)
    if header and (columns.fit(header.cells)[0] or (header.line == 1 and not by_number)):
        return None
    for separator in delimited.SEPARATORS:
        rows = [row for row in delimited.first_rows(source, separator) if any(row)]
        widths = Counter(map(len, rows))
        if len(rows) < 2 or min(widths) < 2:
            continue
        width = widths.most_common(1)[0][0]
        short, long = (sum(len(row[i]) for row in rows) for i in (0, 1))
        if by_number or (width == 2 and long > 2 * short and not wishes.columns):
            return Header(0, separator, [str(number + 1) for number in range(width)])
    return None
