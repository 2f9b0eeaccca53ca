"""The results of a comparison, as Markdown."""

from collections.abc import Sequence
from dataclasses import astuple
from itertools import groupby

import numpy as np

from glosslink.learning.evaluation.comparison import PLANS, Plan, Result

COLUMNS = (
    *("Language", "System", "Accuracy", "Precision", "Recall", "F"),
    *("Paper: accuracy / precision / recall / F", "Training, CPU s", "Pairs a CPU second", "Notes"),
)


def markdown(results: Sequence[Result]) -> str:
    """Each system's mean, then each language's systems. Warnings become numbered notes."""
    notes: dict[str, int] = {}
    systems = [list(group) for _, group in groupby(results, lambda result: result.system)]
    rows = [COLUMNS, ("---", "---", *["---:"] * 7, "---")]
    rows += [(*_cells(own), "") for own in systems if len(own) > 1]
    for result in sorted(results, key=lambda result: result.language):
        warnings = [*result.training.warnings, *result.linking.warnings]
        marks = sorted({notes.setdefault(text, len(notes) + 1) for text in warnings})
        rows.append((*_cells([result]), ", ".join(map(str, marks))))
    lines = [f"| {' | '.join(row)} |" for row in rows]
    if notes:
        lines += ["", *(f"{number}. {text}" for text, number in notes.items())]
    return "\n".join(lines) + "\n"


def _cells(results: Sequence[Result]) -> list[str]:
    first = results[0]
    plan = PLANS.get(first.system, Plan())
    published = [plan.paper[r.language] for r in results if r.language in plan.paper]
    paper = np.mean(published, axis=0) if len(published) == len(results) else ()
    training = [result.training.cpu_seconds for result in results]
    speed = sum(r.pairs for r in results) / max(sum(r.linking.cpu_seconds for r in results), 1e-3)
    return [
        first.language.capitalize() if len(results) == 1 else f"Mean of {len(results)}",
        f"`{first.system}`",
        *(f"{score:.3f}" for score in np.mean([astuple(r.scores) for r in results], axis=0)),
        " / ".join(f"{score:.3f}" for score in paper),
        f"{np.mean(training):,.1f}",
        f"{speed:,.0f}",
    ]
