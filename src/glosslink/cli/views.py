"""Links and explanations, for people."""

import sys
from itertools import islice

import polars as pl
from rich.table import Column
from rich.text import Text

from glosslink.cli.terminal import console, say, table
from glosslink.data.candidates import SIDES
from glosslink.data.labels import LABELS
from glosslink.formats.links import tables
from glosslink.pipeline.explaining.explanation import MEANINGS, Explanation
from glosslink.pipeline.links import Links
from glosslink.pipeline.outcome import DOUBTFUL

SHOWN_LINKS = 200
MARKS = {"exact": "=", "broader": ">", "narrower": "<", "related": "~", "none": " "}


def links(found: Links) -> None:
    rows = (
        (
            " / ".join(dict.fromkeys([link.headword, link.right_headword])),
            link.left_definition,
            link.relation,
            link.right_definition,
            Text(f"{link.confidence:.2f}", "yellow" if link.confidence < DOUBTFUL else ""),
        )
        for link in islice(found, SHOWN_LINKS)
    )
    table(
        [
            "headword",
            "left",
            Column("relation", no_wrap=True),
            "right",
            Column("conf.", no_wrap=True),
        ],
        rows,
    )
    if len(found) > SHOWN_LINKS:
        say(f"... and {len(found) - SHOWN_LINKS:,} more: use -o FILE to get them all")
    say()


def changes(found: pl.DataFrame) -> None:
    if not sys.stdout.isatty():
        sys.stdout.write(tables.delimited(found))
    elif len(found):
        shown = found.head(SHOWN_LINKS).select(pl.exclude(pl.Float64)).fill_null("")
        table(["change", "left", "right", "was", "is"], shown.rows())
        if len(found) > SHOWN_LINKS:
            say(f"... and {len(found) - SHOWN_LINKS:,} more: use -o FILE to get them all")


def explanation(found: Explanation, details: bool) -> None:
    for entry in found.pairs.partition_by("entry"):
        headword, pos = entry["headword"][0], ", ".join(sorted({*entry["pos"]} - {""}))
        say(f"{headword} ({pos})" if pos else headword, "bold")
        entry = entry.with_columns(
            pl.format(side[0].upper() + "{}", pl.col(f"{side}_id").rank("dense")).alias(side)
            for side in ("left", "right")
        )
        senses = pl.concat(
            entry.select(sense=side, id=f"{side}_id", definition=f"{side}_definition")
            .unique()
            .sort("id")
            for side in ("left", "right")
        )
        table([Column("", no_wrap=True), "id", "definition"], senses.rows())
        say()
        say(f"Probability of a link (threshold {found.threshold:g})", "bold")
        _grid(entry, senses["sense"].to_list())
        say("= exact   > left is wider   < right is wider   ~ related")
        # The links, and the likeliest pair of each sense that has none.
        linked, confidence = pl.col("relation") != "none", pl.col("confidence")
        nearest = (~linked.any().over(s) & (confidence == confidence.max().over(s)) for s in SIDES)
        shown = entry.filter(pl.any_horizontal(linked, *nearest)).sort(~linked, maintain_order=True)
        for pair in shown.iter_rows(named=True):
            say()
            relation, left, right = pair["relation"], pair["left"], pair["right"]
            if relation == "none":
                say(f"{left} and {right}: not linked", "bold")
            else:
                say(f"{left} {MARKS[relation]} {right}: {relation} ({MEANINGS[relation]})", "bold")
            say("  " + ", ".join(f"{label} {pair[label]:.2f}" for label in LABELS))
            for fact in pair["evidence"] + (pair["details"] if details else []):
                say(f"  {fact}")
        say()


def _grid(entry: pl.DataFrame, senses: list[str]) -> None:
    cells = {
        (left, right): Text(
            f"{confidence:.2f}{MARKS[relation]}", "dim" if relation == "none" else "bold"
        )
        for left, right, confidence, relation in entry[
            "left", "right", "confidence", "relation"
        ].rows()
    }
    rows, columns = ([name for name in senses if name[0] == side] for side in "LR")
    fit = max((console().width - 6) // 8, 1)
    for start in range(0, len(columns), fit):
        part = columns[start : start + fit]
        table(
            ["", *part],
            ([left, *(cells.get((left, right), "") for right in part)] for left in rows),
        )
        say()
