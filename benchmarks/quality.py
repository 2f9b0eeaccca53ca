"""The tables of the model card: quality.py CACHE

CACHE comes from held_out.py. An interval holds 95% of 1,000 resamplings of the headwords.
"""

import sys
from dataclasses import astuple
from pathlib import Path

import numpy as np
import polars as pl
from held_out import MODELS, SCHEMES, cached

from glosslink.base.arrays import Array
from glosslink.data.labels import LABELS, RELATIONS
from glosslink.data.scores import Scores
from glosslink.learning.evaluation.metrics import measure
from glosslink.models.config import Config
from glosslink.pipeline.run import decide
from glosslink.scoring.adapting import adapt

RESAMPLINGS, DRAWS, TAUGHT = 1000, 20, 20
MATCHER = Config().matcher


def outcomes(pairs: pl.DataFrame, scores: Scores) -> pl.DataFrame:
    likeliest = pl.Series(LABELS).gather(scores.likeliest())
    return decide(pairs, scores, MATCHER).pairs.with_columns(likeliest=likeliest, candidate=True)


def resampled(table: pl.DataFrame) -> Array:
    """Accuracy and F of the table as it is, then of each resampling."""
    gold, found = pl.col("label") != "none", pl.col("relation") != "none"
    counts = table.group_by("key").agg(
        right=(pl.col("label") == pl.col("relation")).sum(),
        hits=2 * (gold & found).sum(),
        pairs=pl.len(),
        links=gold.sum() + found.sum(),
    )
    size = len(counts)
    draws = np.random.default_rng(size).multinomial(size, np.ones(size) / size, RESAMPLINGS)
    totals = np.vstack([np.ones(size), draws]) @ counts.sort("key").drop("key").to_numpy()
    return totals[:, :2] / totals[:, 2:]


def cells(figures: Array) -> str:
    half = np.diff(np.quantile(figures[1:], [0.025, 0.975], axis=0), axis=0)[0] / 2
    return " | ".join(f"{a:.3f} ± {b:.3f}" for a, b in zip(figures[0], half, strict=True))


def after_teaching(pairs: pl.DataFrame, scores: Scores) -> Array:
    """Accuracy and F on the other entries, once gold has decided some at random."""
    found = []
    for seed in range(DRAWS):
        chosen = pairs["entry"].unique().sort().sample(TAUGHT, seed=seed)
        taught = pairs["entry"].is_in(chosen.implode())
        adapted = adapt(pairs.with_columns(known=pl.when(taught).then("label")), scores)
        metrics = measure(outcomes(pairs, adapted).filter(~taught))
        found.append([metrics.accuracy, metrics.f])
    return np.mean(found, axis=0)


def main(cache: Path) -> None:
    for model in MODELS:
        print(f"\n## {model}\n")
        sets = [list(cached(cache / scheme / model)) for scheme in SCHEMES]
        tables = [{name: outcomes(*scored) for name, *scored in one} for one in sets if one]
        figures = [{name: resampled(table) for name, table in one.items()} for one in tables]
        for name in figures[0]:
            print(f"| {name.title()} | {' | '.join(cells(one[name]) for one in figures)} |")
        means = (np.mean(list(one.values()), axis=0) for one in figures)
        print(f"| **Macro** | {' | '.join(map(cells, means))} |\n")
        for scheme, one in zip(SCHEMES, tables, strict=False):
            metrics = measure(pl.concat(one.values()))
            classes = ", ".join(f"{name} {metrics.labels[name].f:.2f}" for name in RELATIONS)
            print(f"{scheme}: F of {classes}")
            error, sure, right, _ = astuple(metrics.calibration)
            print(f"  calibration error {error:.3f}")
            print(f"  {sure:,} links at 0.8 or more, of which {right:.1%} are in gold")
        if sets[1]:
            accuracy, f = np.mean([after_teaching(*scored) for _, *scored in sets[1]], axis=0)
            print(f"left-out, after {TAUGHT} entries: accuracy {accuracy:.3f}, F {f:.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
