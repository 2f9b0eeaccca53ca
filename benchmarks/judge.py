"""F against the share of the text that a judge reads:
judge.py SCORES RESULTS DATA...

SCORES is a file that held_out.py wrote for DATA. RESULTS has a batch's answers to the requests of
`glosslink evaluate DATA --judge-model NAME --judge-share 1 --judge-requests FILE`, or to some of
them. Only the answered entries are scored.
"""

import os
import sys
from dataclasses import replace
from tempfile import TemporaryDirectory

import polars as pl

from glosslink import Judge, Model, Scores
from glosslink.data.candidates import IDS
from glosslink.data.labels import RELATIONS
from glosslink.learning import datasets
from glosslink.pipeline.judge.consulting import consult
from glosslink.pipeline.run import decide

SHARES = (0.1, 0.25, 0.5, 0.75, 1)


def held_out(data: datasets.Dataset, path: str) -> tuple[datasets.Dataset, Scores]:
    scored = pl.read_parquet(path).drop_nulls("label").unique(IDS)[*IDS, "confidence", *RELATIONS]
    pairs = data.pairs.drop_nulls("label").join(scored, IDS, maintain_order="left")
    scores = Scores(pairs["confidence"].to_numpy(), pairs[RELATIONS].to_numpy())
    return replace(data, pairs=pairs.drop("confidence", *RELATIONS)), scores


def figures(pairs: pl.DataFrame) -> str:
    def f(*labels: str) -> float:
        gold, found = (pairs[name].is_in(labels) for name in ("label", "relation"))
        return 2 * (gold & found).sum() / max(gold.sum() + found.sum(), 1)

    wider = pairs.filter(
        pl.col("label") == pl.col("relation"), pl.col("label").is_in(RELATIONS[1:3])
    )
    stated = sum(pairs[name].is_in(RELATIONS[1:3]).sum() for name in ("label", "relation"))
    brier = (((pairs["label"] != "none") - pairs["confidence"]) ** 2).mean()
    return (
        f"F {f(*RELATIONS):.3f}  broader/narrower {2 * len(wider) / stated:.2f}  Brier {brier:.4f}"
    )


def curve(data: datasets.Dataset, scores: Scores, results: str) -> None:
    matcher = Model.load().config.matcher
    opinions, _ = consult(Judge(model="judge", answers=results), data, scores)  # fills the cache
    answered = opinions["opinion"].is_not_null()
    data, scores = replace(data, pairs=data.pairs.filter(answered)), scores[answered.to_numpy()]
    print("scorer", figures(decide(data.pairs, scores, matcher).pairs))
    for share in SHARES:
        _, judged = consult(Judge(model="judge", share=share), data, scores)
        print(f"{share:6.0%}", figures(decide(data.pairs, judged, matcher).pairs))
    said = opinions["opinion"].drop_nulls()
    print(
        "judge ", figures(data.pairs.with_columns(relation=said, confidence=(said != "none") * 1.0))
    )


if __name__ == "__main__":
    path, results, *files = sys.argv[1:]
    with TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        curve(*held_out(datasets.load(files)[0], path), results)
