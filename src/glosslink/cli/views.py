"""Links, explanations and evaluations, as tables for a terminal."""

import sys
from dataclasses import astuple
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from glosslink.learning.evaluation import Report

SHOWN_LINKS = 200
MARKS = {"exact": "=", "broader": ">", "narrower": "<", "related": "~", "none": " "}
HEADLINE = ("accuracy", "precision", "recall", "F")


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
    _say_the_rest(len(found))
    say()


def changes(found: pl.DataFrame) -> None:
    if not sys.stdout.isatty():
        sys.stdout.write(tables.delimited(found))
    elif len(found):
        if "dictionary" in found.columns:
            columns = {
                "dictionary": pl.col("dictionary"),
                "definition": pl.coalesce("new_definition", "old_definition"),
                "was with": pl.col("was_with"),
                "is with": pl.col("is_with"),
            }
        else:
            columns = {side: pl.coalesce(f"{side}_definition", f"{side}_id") for side in SIDES}
            columns |= {"was": pl.col("old_relation"), "is": pl.col("new_relation")}
        shown = found.head(SHOWN_LINKS).select("change", "headword", **columns).fill_null("")
        table(shown.columns, shown.rows())
        _say_the_rest(len(found))


def _say_the_rest(rows: int) -> None:
    if rows > SHOWN_LINKS:
        say(f"... and {rows - SHOWN_LINKS:,} more: use -o FILE to get them all")


def explanation(found: Explanation, details: bool) -> None:
    for entry in found.pairs.partition_by("entry"):
        headword, pos = entry["headword"][0], ", ".join(sorted({*entry["pos"]} - {""}))
        say(f"{headword} ({pos})" if pos else headword, "bold")
        entry = entry.with_columns(
            pl.format(side[0].upper() + "{}", pl.col(f"{side}_id").rank("dense")).alias(side)
            for side in ("left", "right")
        )
        texts = {side: pl.col(f"{side}_definition") for side in SIDES}
        if (entry["right_headword"] != headword).any() or "" in entry["left_definition"]:
            for side, name in zip(SIDES, ("headword", "right_headword"), strict=True):
                texts[side] = pl.format("{}: {}", name, texts[side]).str.strip_suffix(": ")
        senses = pl.concat(
            entry.select(sense=side, id=f"{side}_id", definition=texts[side]).unique().sort("id")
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


def evaluation(report: "Report") -> None:
    pooled = report.pooled
    rows = [
        (Path(name).stem, found.pairs, *astuple(found)[:4]) for name, found in report.sets.items()
    ]
    if len(rows) > 1:
        rows += [
            ("macro", "", *astuple(report.macro)),
            ("pooled", pooled.pairs, *astuple(pooled)[:4]),
        ]
    table(["set", "pairs", *HEADLINE], rows)
    say()
    say(
        f"Matthews correlation {pooled.matthews:.3f}, "
        f"balanced accuracy {pooled.balanced_accuracy:.3f}"
    )
    if pooled.never_candidates is None:
        say("Give LEFT RIGHT LINKS to see how many of the misses were never candidates")
    else:
        say(
            f"Gold links that were never candidates, counted as misses: {pooled.never_candidates:,}"
        )

    _heading("Each label")
    table(
        ["label", "gold", *HEADLINE[1:]], ((name, *astuple(s)) for name, s in pooled.labels.items())
    )
    _heading("Confusion (rows: gold; columns: predicted)")
    table(["", *LABELS], ((name, *row.values()) for name, row in pooled.confusion.items()))
    if calibration := pooled.calibration:
        _heading(f"Calibration (expected error {calibration.expected_error:.3f})")
        table(
            ["confidence", "pairs", "mean", "links in gold"],
            (
                (f"{b.low:.1f} to {b.high:.1f}", b.pairs, b.confidence, b.linked)
                for b in calibration.bins
            ),
        )
        if calibration.confident_links:
            say(
                f"Of {calibration.confident_links:,} pairs with confidence {DOUBTFUL} or more, "
                f"{calibration.confident_precision:.1%} are links in gold"
            )
    if pooled.thresholds:
        _heading("Thresholds")
        table(
            ["threshold", "links", *HEADLINE],
            ((f"{c.threshold:.1f}", c.links, *astuple(c)[:4]) for c in pooled.thresholds),
        )


def _heading(text: str) -> None:
    say()
    say(text, "bold")
