"""The tab-separated files of the Open Multilingual Wordnet."""

import re

import polars as pl

from glosslink.data.lexicon import Problem
from glosslink.errors import GlosslinkError
from glosslink.formats.dictionaries.entries import Rows, wordless
from glosslink.formats.dictionaries.records import ReadOptions, Records
from glosslink.formats.source import Source

GAPS = ("GAP!", "PSEUDOGAP!")  # the language has no word for the synset
TEXTS = {"def": "definition", "exe": "example"}
_SIGN = re.compile(r'^[ "]*\d{8}-[a-z][ "]*\t[ "]*(?:[\w-]+:)?(?:lemma|def|exe)[ "]*\t', re.M)
_QUOTED = re.compile(r'(?<![^\t])"((?:[^"\t]|"")*+)"(?![^\t])')  # a field, by a spreadsheet
_ROW = r"^(?<offset>\d{8})-(?<pos>[a-z]) *\t *(?<type>[\w:-]+) *(?:\t(?<value>.*))?$"
_KIND = r"^(?:(?<language>[\w-]+):)?(?<kind>lemma|def|exe)$"  # a longer type is no headword


def recognise(source: Source) -> bool:
    return bool(_SIGN.search(source.head, 0, 2**16))


def read(source: Source, options: ReadOptions) -> Records:
    """A sense's id is its synset and its lemma, as in `02084071-n-qen`."""
    rows, value = _rows(source), pl.col("value")
    lemmas = rows.filter(kind="lemma").with_columns(
        headword=value.str.replace(r"\t.*", "").str.replace_all("_", " ").str.strip_chars()
    )
    gap = pl.col("headword").is_in(GAPS)
    problems = [Problem(place, "lexical gap", "skipped") for place in lemmas.filter(gap)["place"]]
    senses = lemmas.filter(~gap).unique(
        ["concept", "headword", "language"], keep="first", maintain_order=True
    )
    for kind, column in TEXTS.items():
        text = value.str.replace(r"^ *\d+ *(\t|$)", "").str.strip_chars().replace("", None)
        texts = rows.filter(kind=kind).group_by("concept", "language")
        senses = senses.join(
            texts.agg(text.drop_nulls().unique(maintain_order=True).str.join("; ").alias(column)),
            ["concept", "language"],
            "left",
            maintain_order="left",
        )
    problems += wordless(rows.filter(kind="def"), lemmas)
    own = pl.format("{}-{}", "concept", pl.col("headword").str.replace_all(" ", "_"))
    return Records(senses.with_columns(id=own), senses.n_unique(["headword", "pos"]), problems)


def _rows(source: Source) -> pl.DataFrame:
    found, language = Rows("place", "text"), ""
    for number, line in source.lines():
        if '"' in line:
            line = _QUOTED.sub(lambda field: field[1].replace('""', '"'), line).strip()
        if line and not line.startswith("#"):
            found.add(f"line {number}", line)
        elif not language:  # the header has the wordnet's name, language, address and licence
            language = [*line.split("\t"), ""][1].strip()
    rows = found.table().select("place", pl.col("text").str.extract_groups(_ROW).struct.unnest())
    if len(faulty := rows.filter(pl.col("offset").is_null())):
        raise GlosslinkError(
            f"{source.name}, {faulty['place'][0]}: expected a synset such as 02084071-n, a type "
            "such as eng:lemma, and a value, between tabs"
        )
    pos = pl.col("pos").replace("s", "a")
    return rows.with_columns(
        pl.col("type").str.extract_groups(_KIND).struct.unnest(),
        pos=pos,
        concept=pl.format("{}-{}", "offset", pos),
    ).with_columns(pl.col("language").fill_null(pl.lit(language)), pl.col("value").fill_null(""))
