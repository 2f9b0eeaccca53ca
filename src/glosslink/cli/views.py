"""Links and explanations, for people."""

import sys
from collections import Counter
from itertools import islice

import polars as pl
from rich.table import Column
from rich.text import Text

from glosslink.cli.terminal import console, note, say, table
from glosslink.data.candidates import SIDES
from glosslink.data.labels import LABELS
from glosslink.formats.dictionaries.articles import NUMBERED
from glosslink.formats.links import tables
from glosslink.models.model import DEFAULT
from glosslink.pipeline.explaining.explanation import MEANINGS, Explanation
from glosslink.pipeline.links import DOUBTFUL, Links

SHOWN_LINKS = 200
MARKS = {"exact": "=", "broader": ">", "narrower": "<", "related": "~", "none": " "}


def links(found: Links) -> None:
    rows = (
        (
            link.headword,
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


def summary(found: Links) -> None:
    facts = found.summary
    relations = ", ".join(f"{count:,} {name}" for name, count in facts.relations.items())
    alone = (
        f"those only on the {side} not kept" if count is None else f"{count:,} only on the {side}"
        for side, count in (("left", facts.left_only_entries), ("right", facts.right_only_entries))
    )
    note(f"Entries:  {facts.shared_entries:,} shared, {', '.join(alone)}")
    note(
        f"Pairs:    {facts.candidate_pairs:,} compared, linked from confidence {facts.threshold:g}"
    )
    note(f"Links:    {len(found):,} ({relations})")
    note(f"Doubtful: {facts.doubtful:,} with confidence under {DOUBTFUL}")
    if found.model == DEFAULT:
        note("Model:    standard; --model best finds more paraphrases, and takes longer")
    if unmet := facts.unmet_bounds:
        names = ", ".join(unmet[:20]) + (", ..." if len(unmet) > 20 else "")
        note(f"Unmet:    lower bounds cannot be met for {len(unmet):,} headword(s): {names}")
    for lexicon in (found.left, found.right):
        if kinds := Counter(problem.kind for problem in lexicon.problems):
            counts = ", ".join(f"{kind} ({count:,})" for kind, count in kinds.items())
            note(f"Problems: {lexicon.name}: {counts}; `glosslink inspect` lists them")
        for problem in lexicon.problems:
            if problem.kind == NUMBERED:
                note(f"Numbered: {lexicon.name}: {problem.message}")


def explanation(found: Explanation) -> None:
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
            for fact in pair["evidence"]:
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
