"""Cells and articles that list numbered senses."""

import html
import re

import polars as pl

from glosslink.data import markup
from glosslink.data.ids import FILED
from glosslink.data.lexicon import Problem

NUMBERED = "numbered senses"
MANY = 0.05  # of the definitions
SAMPLE = 2000  # definitions
LEAD = 3  # words before the first number on its line; after more, it is a list in a sentence

_SERIES = (
    [str(n) for n in range(1, 100)],
    re.findall(r"\w+", "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX XX"),
    list("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
)
# Ways to number, the likeliest first: 1. and 1), (1), I., ①, and a bare 1 that starts a line.
_STYLES = (
    (re.compile(r"(?<![^\s;。；])(\d\d?)[.)．）](?!\d)"), _SERIES[0]),
    (re.compile(r"[(（](\d\d?)[)）]"), _SERIES[0]),
    (re.compile(r"(?<![^\s;])([IVX]+)\.\s"), _SERIES[1]),
    (re.compile("([①-⑳])"), _SERIES[2]),
    (re.compile(r"(?m)^ *(\d\d?):?\s"), _SERIES[0]),
)
_MAY_LIST = r"(?s)(?:^|[^0-9])1[.)．）:<\s].*[^0-9]2[.)．）:<\s]|I\..*II\.|①|<(?i:ol)"


def split(records: pl.DataFrame) -> pl.DataFrame:
    """A record for each numbered sense, with an id from its content, and what comes before the
    first number among its labels."""
    texts = records["definition"].cast(pl.String)
    rows = texts.str.contains(_MAY_LIST).arg_true()
    found = {row: cut for row in rows if (cut := _parts(texts[row]))}
    if not found:
        return records
    absent = {"id", "ref", "entry", "labels"} - set(records.columns)
    records = records.with_columns(pl.lit("").alias(name) for name in sorted(absent))
    parts = pl.DataFrame(
        [(row, lead, part) for row, (lead, *rest) in found.items() for part in rest],
        {"index": pl.UInt32, "lead": pl.String, "part": pl.String},
        orient="row",
    )
    records = records.with_row_index().join(parts, "index", "left", maintain_order="left_right")

    def stated(name: str) -> pl.Expr:
        return pl.col(name).replace("", None)

    changes = {
        "definition": pl.col("part"),
        "id": pl.lit(""),
        "ref": pl.coalesce(stated("ref"), "id"),
        "entry": pl.coalesce(stated("id"), "entry"),
        "labels": pl.concat_str(
            *map(stated, ("labels", "lead")), separator="; ", ignore_nulls=True
        ),
        FILED["definition"]: pl.col("part"),
    }
    whole = pl.col("part").is_null()
    return records.with_columns(
        pl.when(whole).then(name).otherwise(change).alias(name)
        for name, change in changes.items()
        if name in records.columns
    ).drop(parts.columns)


def unsplit(records: pl.DataFrame) -> list[Problem]:
    """Says so if many definitions list numbered senses."""
    texts = records["definition"].cast(pl.String).drop_nulls()
    texts = texts.gather_every(len(texts) // SAMPLE + 1) if len(texts) >= SAMPLE else texts
    listing = sum(map(bool, map(_parts, texts.filter(texts.str.contains(_MAY_LIST)).to_list())))
    if not listing or listing < MANY * len(texts):
        return []
    share = f"{listing / len(texts):.0%}"
    advice = f"about {share} of the definitions list numbered senses; --split-senses divides them"
    return [Problem("all senses", NUMBERED, advice)]


def _parts(article: str) -> list[str]:
    """What comes before the first number, and then each sense; nothing unless there are two."""
    text = markup.lines(article)
    parts = text.split(markup.ITEM)
    if len(parts) < 3:
        styles = (_cut(text, *style) for style in _STYLES)
        parts = min(filter(None, styles), key=lambda parts: len(parts[0]), default=[""])
    # They are read for markup again, with the other definitions.
    lead, *senses = (html.escape(part.strip().strip(";,；").strip(), False) for part in parts)
    senses = list(filter(None, senses))
    return [lead, *senses] if len(senses) > 1 else []


def _cut(text: str, style: re.Pattern[str], series: list[str]) -> list[str]:
    """At the numbers that count up. They may start again, as for another part of speech."""
    marks, cuts, due = list(style.finditer(text)), [0], 0
    for mark, following in zip(marks, [*marks[1:], None], strict=False):
        starts = mark[1] == series[0] and following is not None and following[1] == series[1]
        if starts and not due:
            starts = len(text[: mark.start()].rpartition("\n")[2].split()) <= LEAD
        if starts or (due and series[due : due + 1] == [mark[1]]):
            due = 1 if starts else due + 1
            cuts += mark.span()
    spans = zip(cuts[::2], [*cuts[1::2], len(text)], strict=True)
    return [text[start:end] for start, end in spans] if due else []
