"""F against the share of the text that a judge reads, as figures and a plot:
judge.py PLOT.svg NAME=SCORES,RESULTS,DATA...

DATA is a file of pairs, or LEFT,RIGHT,LINKS. SCORES is the file that held_out.py wrote for it.
RESULTS has a batch's answers to the requests of
`glosslink evaluate DATA --judge-model NAME --judge-share 1 --judge-requests FILE`, or to some of
them. Only the answered entries are scored.
"""

import os
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import plotting
import polars as pl

from glosslink import Judge, Model, Scores
from glosslink.data.candidates import IDS
from glosslink.data.labels import RELATIONS
from glosslink.learning import datasets
from glosslink.learning.report import plots
from glosslink.pipeline.judge.consulting import consult
from glosslink.pipeline.run import match, with_fixed_threshold

SHARES = (0.1, 0.25, 0.5, 0.75, 1)


def held_out(data: datasets.Dataset, path: str) -> tuple[datasets.Dataset, Scores]:
    scored = pl.read_parquet(path).drop_nulls("label").unique(IDS)[*IDS, "confidence", *RELATIONS]
    pairs = data.pairs.drop_nulls("label").join(scored, IDS, maintain_order="left")
    scores = Scores(pairs["confidence"].to_numpy(), pairs[RELATIONS].to_numpy())
    return replace(data, pairs=pairs.drop("confidence", *RELATIONS)), scores


def shown(name: str, pairs: pl.DataFrame) -> float:
    """Print the figures, and return the F of links."""
    gold, found = pairs["label"], pairs["relation"]
    f = (
        2
        * ((gold != "none") & (found != "none")).sum()
        / ((gold != "none").sum() + (found != "none").sum())
    )
    wider = [labels.is_in(["broader", "narrower"]) for labels in (gold, found)]
    of_wider = 2 * (wider[0] & (gold == found)).sum() / sum(side.sum() for side in wider)
    brier = (((gold != "none") - pairs["confidence"]) ** 2).mean()
    print(f"{name:6}  F {f:.3f}  broader and narrower {of_wider:.2f}  Brier {brier:.3f}")
    return f


def curve(data: datasets.Dataset, scores: Scores, results: str) -> list[tuple[float, float]]:
    matcher = Model.load().config.matcher
    opinions, _ = consult(
        Judge(model="judge", answers=results), data, scores, 0.5
    )  # fills the cache
    answered = opinions["opinion"].is_not_null()
    data, scores = replace(data, pairs=data.pairs.filter(answered)), scores[answered.to_numpy()]
    matcher = with_fixed_threshold(matcher, data.pairs, scores)
    points = [(0.0, shown("scorer", match(data.pairs, scores, matcher).pairs))]
    for share in SHARES:
        _, judged = consult(Judge(model="judge", share=share), data, scores, matcher.floor())
        points.append((share, shown(f"{share:.0%}", match(data.pairs, judged, matcher).pairs)))
    said = opinions["opinion"].drop_nulls()
    shown("judge", data.pairs.with_columns(relation=said, confidence=(said != "none") * 1.0))
    return points


if __name__ == "__main__":
    series = {}
    for name, _, files in (argument.partition("=") for argument in sys.argv[2:]):
        scores, results, *data = files.split(",")
        with TemporaryDirectory() as cache:
            os.environ["XDG_CACHE_HOME"] = cache
            print(name)
            series[name] = curve(*held_out(datasets.load(data)[0], scores), results)
    svg = plots.lines("F against the share judged", series, "Text judged", "F of links")
    plotting.save(svg, Path(sys.argv[1]))
