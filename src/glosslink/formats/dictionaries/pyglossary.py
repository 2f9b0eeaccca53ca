"""PyGlossary's tabfile and JSON, and any other JSON object from words to their definitions."""

import os
import re
import shlex
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import polars as pl

from glosslink.data.ids import FILED
from glosslink.data.lexicon import Problem
from glosslink.errors import GlosslinkError
from glosslink.formats.dictionaries import tables
from glosslink.formats.dictionaries.records import ReadOptions, Records
from glosslink.formats.source import Source, Unsupported
from glosslink.formats.syntax import delimited, json, xml
from glosslink.formats.syntax.objects import BATCH

FORMATS = ("tabfile", "json-map")
INSTALL = "pip install pyglossary==5.2.1 lxml"  # 5.3 and 5.4 do not start on Python 3.11
_METADATA = re.compile(r"(?:[^\t\n]*\n){0,30}##\w+\t")
_ESCAPES = {"\\\\": "\\", "\\n": "\n", "\\t": "\t", "\\|": "|"}
_XDXF_HEADING = r'<div class="k">.*?</div>'
_FIRST_LINE = r"^(.*?)(?:<br ?/?>|\n)"
_SCHEMA = dict.fromkeys(("place", "term", "article"), pl.String)
# Formats that PyGlossary converts: the suffix of the file that it opens, and how a file starts.
_CONVERTED = {
    "StarDict": (".ifo", r"StarDict's \w+ ifo file"),
    "dictd": (".index", r"(?:[^\t\n]*(?:\t[A-Za-z0-9+/]{1,6}){2}\n)*00-?database"),
    "DSL": (".dsl", r'\s*#(?:NAME|INDEX_LANGUAGE|CONTENTS_LANGUAGE)\s+"'),
    "XDXF": (".xdxf", r"(?s)(?=\s*<).{0,2000}<xdxf[\s>]"),
}
_COMPANION = re.compile(r"\.(?:ifo|idx|syn|index|dict)(?:\.[dg]z)?$")


def recognise(source: Source, options: ReadOptions) -> str | None:
    _refuse_unconverted(source)
    if (pairs := json.flat(source)) is not None:
        named = options.columns and tables.is_named(source, options)
        return "json-map" if _is_map(pairs) and not named else None
    if not _is_tabfile(source.head) or xml.root(source) or json.recognise(source):
        return None
    return None if tables.is_named(source, options) else "tabfile"


def read(source: Source, format: str, options: ReadOptions) -> Records:
    def records(rows: pl.DataFrame) -> pl.DataFrame:
        term, article = pl.col("term"), pl.col("article")
        if format == "tabfile":
            article = article.str.replace_many(_ESCAPES)
        else:  # its writer numbers a repeated key
            term = term.str.replace(r" \(\d+\)$", "")
        terms = term.str.extract_all(r"(?:\\.?|[^\\|])+")
        terms = terms.list.eval(pl.element().str.replace_many(_ESCAPES))
        found = rows.select(
            "place",
            pl.col("term").alias(FILED["headword"]),
            pl.col("article").alias(FILED["definition"]),
            pl.lit("").alias(FILED["language"]),
            headword=terms.list.first(),
            variants=terms.list.slice(1),
            definition=article,
        )
        return pl.concat([found.filter(aside), options.sifted(found.filter(~aside))])

    term, article = pl.col(FILED["headword"]), pl.col(FILED["definition"])
    metadata = term.str.contains(r"^\s*##\w|^00-?database")
    aside = metadata | article.is_null()
    if format == "tabfile":
        table = delimited.read_rows(source, "\t", pick=lambda rows: records(_lines(rows)))
    else:
        table = pl.concat(map(records, _members(source)))
    language = table.filter(term.str.strip_chars() == "##sourceLang").select(article.first()).item()
    skipped = table.filter(~metadata, article.is_null())["place"]
    problems = [Problem(place, "no entry", "skipped, as it has no tab") for place in skipped]
    senses = table.filter(~aside).with_columns(language=pl.lit(language, pl.String))
    return Records(_without_headings(senses), problems=problems)


def _without_headings(senses: pl.DataFrame) -> pl.DataFrame:
    """Drop the headword that starts each article from XDXF and dictd.

    XDXF marks it. In dictd it is a plain first line, so most articles must have one: elsewhere it
    can be a translation that is spelled like the headword.
    """
    article = pl.col("definition").str.replace_all(_XDXF_HEADING, "")
    first = article.str.extract(_FIRST_LINE).str.strip_chars().str.to_lowercase()
    headed = first.eq_missing(pl.col("headword").str.to_lowercase())
    rest = pl.when(headed & (headed.mean() > 0.5)).then(article.str.replace(_FIRST_LINE, ""))
    return senses.with_columns(definition=rest.otherwise(article))


def _is_tabfile(head: str) -> bool:
    """Whether a text is a tabfile. Without metadata, only alternates (`a|b`) and escapes tell it
    from a plain table."""
    if _METADATA.match(head):
        return True
    rows = [line.split("\t") for line in head.split("\n", 1000)[:1000] if line.strip()]
    pairs = [row for row in rows if len(row) == 2]
    if len(pairs) <= len(rows) / 2 or any(len(row) > 2 for row in rows):
        return False
    return any("|" in term or "\\n" in article for term, article in pairs)


def _lines(rows: pl.DataFrame) -> pl.DataFrame:
    cells = pl.col("cells")
    article = pl.when(cells.list.len() > 1).then(cells.list.slice(1).list.join(" "))
    return rows.select(place=pl.format("line {}", "line"), term=cells.list.first(), article=article)


def _members(source: Source) -> Iterator[pl.DataFrame]:
    def rows() -> Iterator[tuple[str, str, str]]:
        for _, path, value in json.records(source, "*"):
            if not path or not (path[0] or value):
                continue
            for article in json.many(value) or [""]:
                if isinstance(article, dict | list):
                    raise GlosslinkError(f"{source.name}, key '{path[0]}': expected a definition")
                yield f"key '{path[0]}'", str(path[0]), json.text(article)

    yield pl.DataFrame(schema=_SCHEMA)
    found = rows()
    while batch := list(islice(found, BATCH)):
        yield pl.DataFrame(batch, _SCHEMA, orient="row")


def _is_map(pairs: dict[str, str]) -> bool:
    """Whether a flat JSON object maps words to definitions, and is not one record of a table.

    Any word can be a key, even `headword`. So it is a record only if many of its keys name columns,
    and its headword is too short to be a definition.
    """
    keys = list(pairs)
    if not any(pairs.values()) or {"@context", "@id", "@graph"} & {*keys}:
        return False
    columns = tables.COLUMNS.find(keys)
    if "headword" not in columns or keys[0].startswith("##") or len(keys) > 10 * len(columns):
        return True
    if len(columns) == 1 and len(keys) > 2 and "headword" not in pairs:
        return True
    return len(columns) < len(keys) and len(pairs[keys[columns["headword"]]].split()) > 2


def _refuse_unconverted(source: Source) -> None:
    """If PyGlossary must convert the file first, raise an error with the command that does so."""
    stem, companion = _COMPANION.subn("", source.name)
    for name, (suffix, start) in _CONVERTED.items():
        beside = companion and suffix in (".ifo", ".index") and Path(stem + suffix).is_file()
        if beside or re.match(start, source.head):
            file = stem + suffix if companion else source.name
            file = file.removesuffix(".dz") if source.member is None else file.rpartition("#")[2]
            packed = source.member is not None or source.name.endswith("l.dz")
            first = "unpack it, and " if packed else ""
            command = f"pyglossary {_quoted(file)} {_quoted(Path(file).stem + '.txt')}"
            raise Unsupported(
                f"{source.name}: {name} is not read directly; {first}convert it with PyGlossary "
                f"({INSTALL}): {command} --write-format=Tabfile"
            )


def _quoted(name: str) -> str:
    """Quote a file's name for a shell, if possible in double quotes, which `cmd` needs."""
    if os.name != "nt" and re.search(r'["$`!]|\\(?!\w)', name):
        return shlex.quote(name)
    return name if re.fullmatch(r"[\w./-]+", name) else f'"{name}"'
