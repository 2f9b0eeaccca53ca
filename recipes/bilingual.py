"""Train the scorer of definitions in different languages: bilingual.py SHARED DICTIONARIES

It takes the labelled pairs of labelled.py as the encoder alone sees them, which is alike across
languages.
"""

import json
import sys
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.special import expit

import glosslink
from glosslink.base.arrays import Array
from glosslink.data.candidates import Candidates
from glosslink.data.lexicon import Lexicon
from glosslink.features import bilingual
from glosslink.features.encoder import Encoded
from glosslink.scoring.bilingual import WEIGHTS

HERE = Path(__file__).parent
PENALTY = 0.5  # it spreads the weight over like features


def measured(left: Lexicon, right: Lexicon, labels: pl.DataFrame) -> pl.DataFrame:
    own, other = Candidates(labels, left, right).column("definition")
    pairs = labels.with_columns(left_definition=own, right_definition=other, entry=0).drop_nulls()
    return pl.DataFrame(bilingual.features(pairs, Encoded().encode)).hstack(pairs[["relation"]])


def logistic(values: Array, truth: Array, weight: Array) -> Array:
    """The bias, and then the weights. More likeness is never worse."""
    terms = np.column_stack([np.ones(len(values)), values])

    def loss(slopes: Array) -> tuple[float, Array]:
        odds, shrunk = terms @ slopes, np.append(0, slopes[1:])
        error = weight @ (np.logaddexp(0, odds) - truth * odds) + PENALTY * shrunk @ shrunk
        return error, terms.T @ (weight * (expit(odds) - truth)) + 2 * PENALTY * shrunk

    bounds = [(None, None), *[(0, None)] * values.shape[1]]
    return minimize(loss, np.zeros(terms.shape[1]), jac=True, bounds=bounds).x


def fit(table: pl.DataFrame) -> dict:
    """A larger pair of dictionaries counts more, by the root of its size."""
    features, relation = table.drop("relation", "pair"), table["relation"].to_numpy()
    weight = table.select((5_000 / pl.len().over("pair")) ** 0.5).to_series().to_numpy()
    values, linked = features.to_numpy().astype(float), relation != "none"
    slopes = logistic(values, linked, weight)
    usual = values[abs(slopes[0] + values @ slopes[1:]) < 1].mean(axis=0)
    link = np.append(slopes[0] + usual @ slopes[1:], slopes[1:])
    exact = logistic(values[linked] - usual, relation[linked] == "exact", weight[linked])
    rows = np.column_stack([usual, link[1:], exact[1:]]).round(3).tolist()
    inexact = weight * linked * (relation != "exact")
    return {
        "bias": [round(link[0], 3), round(exact[0], 3)],
        "related": round(np.average(relation == "related", weights=inexact), 3),
        "features": dict(zip(features.columns, rows, strict=True)),
    }


def main(shared: Path, dictionaries: Path) -> None:
    files = [*(shared / "whole/labels").glob("*.csv"), *HERE.glob("labels/*.csv")]
    sources = {f.stem: f for f in (*dictionaries.glob("*.csv"), *HERE.glob("dictionaries/*.csv"))}
    read, tables = cache(lambda name: glosslink.read(sources[name])), []
    for name in sorted({file.stem for file in files}):
        labels = pl.concat(pl.read_csv(file) for file in files if file.stem == name)
        tables.append(measured(*map(read, name.split("-")), labels).with_columns(pair=pl.lit(name)))
    WEIGHTS.write_text(json.dumps(fit(pl.concat(tables)), indent=1) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
