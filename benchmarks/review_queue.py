"""A simulated review, as a Markdown table and a plot: review_queue.py CACHE PLOT.svg

CACHE comes from held_out.py. Gold is the editor: it reads every sense of an entry, and puts
all its pairs right. An error is a pair whose proposed label, of the five, is not the gold one.
"""

import sys
from pathlib import Path

import numpy as np
import plotting
import polars as pl
from held_out import cached

from glosslink.base.arrays import Array
from glosslink.data.candidates import IDS
from glosslink.data.scores import Scores
from glosslink.learning.report import plots
from glosslink.models.config import Config
from glosslink.pipeline.run import match
from glosslink.project.learning import proposals
from glosslink.scoring.adapting import adapt
from glosslink.servers.review.learner import FEWEST, GROWTH

READ = np.linspace(0, 1, 201)  # shares of the senses


def entries(pairs: pl.DataFrame, scores: Scores, done: pl.Series) -> pl.DataFrame:
    """The entries not yet `done`, with their true and expected errors after learning from those."""
    reviewed = pl.col("entry").is_in(done.implode())
    pairs = pairs.with_columns(known=pl.when(reviewed).then("label"))
    proposed = proposals(match(pairs, adapt(pairs, scores), Config().matcher))
    return (
        pairs.with_columns(*proposed)
        .filter(~reviewed)
        .group_by("entry")
        .agg(
            pl.col("key", "pos").first(),
            errors=(pl.col("proposed") != pl.col("label")).sum(),
            expected=pl.col("error").sum(),
            senses=pl.sum_horizontal(pl.col(IDS).n_unique()),
        )
        .sort("key", "pos", "entry")
    )


def ranked(table: pl.DataFrame, by: str) -> pl.DataFrame:
    return table.sort(pl.col(by) / pl.col("senses"), descending=True, maintain_order=True)


def steps(table: pl.DataFrame) -> Array:
    """The senses read, and the errors left, before and after each entry."""
    read, removed = (np.append(0, table[name].cum_sum()) for name in ("senses", "errors"))
    return np.stack([read, removed[-1] - removed])


def learning(pairs: pl.DataFrame, scores: Scores) -> Array:
    """The same for the queue, with a round of learning whenever the page would start one."""
    done, parts, read = pairs["entry"].clear(), [], 0
    while len(left := ranked(entries(pairs, scores, done), "expected")):
        batch = max(FEWEST, int(np.ceil(GROWTH * len(done))))
        parts.append(steps(left)[:, : batch + 1] + [[read], [0]])
        done, read = pl.concat([done, left["entry"].head(batch)]), parts[-1][0, -1]
    return np.hstack(parts)


def halfway(read: Array, left: Array) -> float:
    """The share of the senses read when half the errors are gone."""
    return read[np.argmax(left <= left[0] / 2)] / read[-1]


def main(cache: Path, plot: Path) -> None:
    runs = {}
    for language, pairs, scores in cached(cache):
        table = entries(pairs, scores, pairs["entry"].clear())
        runs[language] = {
            "Queue": learning(pairs, scores),
            "A to Z": steps(table),
            "No learning": steps(ranked(table, "expected")),
            "Hindsight": steps(ranked(table, "errors")),
        }
    orders = list(next(iter(runs.values())))
    halves = {name: [halfway(*run[order]) for order in orders] for name, run in runs.items()}
    halves["**Mean**"] = np.mean(list(halves.values()), axis=0)
    print(f"| Language | {' | '.join(orders)} | Queue / A to Z |\n|---|{'--:|' * 5}")
    for name, shares in halves.items():
        cells = " | ".join(f"{share:.0%}" for share in shares)
        print(f"| {name.title()} | {cells} | {shares[0] / shares[1]:.2f} |")

    def curve(order: str) -> list[tuple[float, float]]:
        walks = (run[order] for run in runs.values())
        left = [np.interp(READ, read / read[-1], left / left[0]) for read, left in walks]
        return list(zip(READ, np.mean(left, axis=0), strict=True))

    series = {order: curve(order) for order in orders}
    title = "Errors left against senses read"
    svg = plots.lines(title, series, "Senses read", "Errors left", dots=False)
    plotting.save(svg, plot)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
