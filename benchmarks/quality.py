"""The figures of quality: quality.py CACHE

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

RESAMPLINGS, DRAWS, TAUGHT = 1000, 4, (3, 10, 30)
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
    """The change in F on the other entries, once gold has decided a few at random."""
    found, before = [], outcomes(pairs, scores)
    for seed, count in enumerate(TAUGHT * DRAWS):
        taught = pairs["entry"].is_in(
            pairs["entry"].unique().sort().sample(count, seed=seed).implode()
        )
        adapted = adapt(pairs.with_columns(known=pl.when(taught).then("label")), scores)
        old, new = (measure(one.filter(~taught)).f for one in (before, outcomes(pairs, adapted)))
        found.append(new - old)
    return np.array(found)


def covering(table: pl.DataFrame) -> float:
    """F of `broader`, where that means a left sense which gold links to several."""
    linked, named = pl.col("label") != "none", pl.col("relation") == "broader"
    gold = linked & (linked.sum().over("left_id") > 1)
    return table.select(2 * (gold & named).sum() / (gold.sum() + named.sum())).item()


def report(folder: Path) -> None:
    print("| Pair | F | F of `broader` | True links at 0.8 | Precision at 0.8 |")
    whole = list(cached(folder / "whole"))
    for name, pairs, scores in whole:
        table = outcomes(pairs, scores)
        sure, true = table["confidence"] >= 0.8, table["label"] != "none"
        shares = covering(table), sure.filter(true).mean(), true.filter(sure).mean()
        print(f"| {name} | {cells(resampled(table)[:, 1:])} |", *(f"{s:.2f} |" for s in shares))
    changes = np.array([after_teaching(*scored) for _, *scored in whole])
    print(
        f"After {TAUGHT} entries, F changes by {changes.mean():+.3f}, at worst {changes.min():+.3f}"
    )
    tables = {name: outcomes(*scored) for name, *scored in cached(folder / "mwsa")}
    figures = {name: resampled(table) for name, table in tables.items()}
    for name, one in (figures | {"macro": np.mean([*figures.values()], axis=0)}).items():
        print(f"| {name.title()} | {cells(one)} |")
    metrics = measure(pl.concat(tables.values()))
    print("F of", ", ".join(f"{name} {metrics.labels[name].f:.2f}" for name in RELATIONS))
    print(
        "Calibration error {:.3f}; {:,} at 0.8, {:.1%} right".format(*astuple(metrics.calibration))
    )


if __name__ == "__main__":
    for scheme in SCHEMES:
        for model in MODELS:
            print(f"\n## {model}, {scheme}\n")
            report(Path(sys.argv[1], scheme, model))
