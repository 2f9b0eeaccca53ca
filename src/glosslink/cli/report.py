"""An evaluation, for people."""

from dataclasses import astuple
from pathlib import Path

from glosslink.cli.terminal import say, table
from glosslink.data.labels import LABELS
from glosslink.learning.evaluation import Report
from glosslink.pipeline.links import DOUBTFUL

HEADLINE = ("accuracy", "precision", "recall", "F")


def show(report: Report) -> None:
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
