"""The report on an inventory: how its dictionaries overlap, and a sample of its entries."""

import math
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import polars as pl

from glosslink.learning.report import plots
from glosslink.learning.report.page import document, figure, figures
from glosslink.learning.report.plots import tag

COMBINATIONS = 8
ENTRIES = 60
HEADS = {
    "dictionary": "Dictionary",
    "headword": "Headword",
    "pos": "Part of speech",
    "definition": "Definition",
}


def render(name: str, senses: pl.DataFrame) -> str:
    """`senses` is an inventory's table."""
    held = senses.select("meaning", "dictionary").unique()
    holders = held.group_by("meaning").agg(pl.col("dictionary").sort(), count=pl.len())
    names = held["dictionary"].unique().sort().to_list()
    counts = {
        "dictionaries": len(names),
        "senses": len(senses),
        "meanings": len(holders),
        "in several dictionaries": (holders["count"] > 1).sum(),
    }
    return document(
        name,
        tag("h1", name),
        tag("p.soft", f"The meanings of {', '.join(names)}"),
        figures({label: f"{count:,}" for label, count in counts.items()}),
        tag("h2", "Overlap"),
        tag("div.plots", *_overlap(held, holders, names)),
        tag("h2", "A sample of entries"),
        tag("p.soft", "Headwords from across the alphabet, with a line between meanings."),
        *_sample(senses),
    )


def _overlap(held: pl.DataFrame, holders: pl.DataFrame, names: list[str]) -> Iterator[Element]:
    both = held.join(held, "meaning").group_by("dictionary", "dictionary_right").len()
    shared = {(one, other): count for one, other, count in both.iter_rows()}
    table = {one: {other: shared.get((one, other), 0) for other in names} for one in names}
    title, note = "Shared meanings", "Shaded by their share of the row's own meanings"
    yield figure(title, note, plots.matrix(title, table, max))

    sets = holders.group_by(pl.col("dictionary").list.join(" + "), "count").len()
    sets = sets.sort("len", "dictionary", descending=[True, False])
    rows = [
        (label, size, "first") if count > 1 else (f"Only {label}", size, "faint")
        for label, count, size in sets.head(COMBINATIONS).iter_rows()
    ]
    if rest := int(sets["len"][COMBINATIONS:].sum()):
        rows.append(("Other combinations", rest, "none"))
    title = "Which dictionaries have a meaning"
    yield figure(title, "Meanings, by combination", plots.bars(title, rows))


def _sample(senses: pl.DataFrame) -> Iterator[Element]:
    """Evenly spaced headwords, taken from those that several dictionaries have, if any do."""
    senses = senses.with_columns(word=pl.col("headword").str.to_lowercase())
    words = senses.group_by("word").agg(several=pl.col("dictionary").n_unique() > 1)
    words = words.filter(pl.col("several") == pl.col("several").max()).sort("word")
    chosen = words.gather_every(math.ceil(len(words) / ENTRIES))
    meanings = senses.join(chosen, "word", "semi").select("meaning", entry="word").unique()
    rows = (
        senses.join(meanings, "meaning")
        .group_by("entry", "meaning", "dictionary", "pos", "definition")
        .agg(pl.col("headword").sort().str.join(", "))
        .sort("entry", -pl.len().over("entry", "meaning").cast(int), pl.all())
    )
    for (word,), entry in rows.group_by("entry", maintain_order=True):
        bodies = [
            tag(
                "tbody",
                *(tag("tr", *(tag("td", cell, dir="auto") for cell in row)) for row in own.rows()),
            )
            for own in (meaning.select(*HEADS) for meaning in entry.partition_by("meaning"))
        ]
        count = tag("span.soft", f" {len(bodies)} meanings" if len(bodies) > 1 else " 1 meaning")
        head = tag("thead", tag("tr", *(tag("th", name) for name in HEADS.values())))
        table = tag("table.entry", head, *bodies)
        yield tag("details", tag("summary", tag("b", word), count), table, open="")
