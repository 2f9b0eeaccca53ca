"""Train the shipped models: labelled.py SHARED DICTIONARIES

DICTIONARIES is the folder that SHARED/whole/make.py writes. The labels of the whole pairs, there
and in labels/, are model-labelled. The dictionaries in dictionaries/ and the near misses are
model-written.
"""

import logging
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import near_misses
import polars as pl

from glosslink import Model
from glosslink.learning import datasets
from glosslink.learning.datasets import Dataset
from glosslink.models.config import Config
from glosslink.models.model import SHIPPED
from glosslink.scoring import Scorer

HERE = Path(__file__).parent
# Weights in training: of real dictionaries against model-written ones, and of kinds that we have
# few of. Selective ones are made from all the data, but coarse ones cannot be.
REAL, RARE = 2, 1.5
SWAP = 4  # a swapped word is the only thing that teaches opposites in short definitions
COARSE = ("propbank", "inventory", "pocket", "learner", "tascabile")


def mwsa(shared: Path) -> list[Dataset]:
    """Bulgarian's entries with one sense on each side were never annotated."""
    crowded = pl.when(pl.len().over("entry") > 1).then("label")
    return [
        replace(data, pairs=data.pairs.with_columns(label=crowded))
        if data.language == "bulgarian"
        else data
        for data in datasets.load(shared / "mwsa/train")
    ]


def whole(shared: Path, dictionaries: Path) -> list[Dataset]:
    """Each pair is named LEFT-RIGHT. Only the pairs of senses that were read have a label."""
    files = [*(shared / "whole/labels").glob("*.csv"), *HERE.glob("labels/*.csv")]
    sources = {f.stem: f for f in (*dictionaries.glob("*.csv"), *HERE.glob("dictionaries/*.csv"))}
    found = []
    for name in sorted({file.stem for file in files}):
        labels = pl.concat(pl.read_csv(file) for file in files if file.stem == name)
        with TemporaryDirectory() as folder:
            labels.write_csv(gold := Path(folder, "gold.csv"))
            (data,) = datasets.load([*(sources[side] for side in name.split("-")), gold])
        read = data.pairs.drop("label").join(
            labels.rename({"relation": "label"}),
            ["left_id", "right_id"],
            "left",
            maintain_order="left",
        )
        found.append(replace(data, name=name, pairs=read))
    return found


def gathered(shared: Path, dictionaries: Path) -> list[Dataset]:
    """All the training data, each pair with its `weight`."""
    written = {file.stem for file in HERE.glob("dictionaries/*.csv")}

    def weighted(data: Dataset, weight: float | pl.Series) -> Dataset:
        return replace(data, pairs=data.pairs.with_columns(weight=pl.lit(weight).cast(float)))

    found = [weighted(data, REAL) for data in mwsa(shared)]
    for data in whole(shared, dictionaries):
        left = data.name.partition("-")[0]
        weight = (1 if left in written else REAL) * (RARE if left in COARSE else 1)
        found.append(weighted(data, weight))
    alike = (near_misses.written(), RARE), (near_misses.swapped(dictionaries / "wordnet.csv"), SWAP)
    for sets, weight in alike:
        found += [weighted(data, weight * near_misses.plausibility(data)) for data in sets]
    return found


def shipped(best: Scorer) -> dict[str, Model]:
    """One training serves both models, since `best` holds the forests of `standard`."""
    configs = {name: Config().updated(name) for name in ("standard", "best")}
    return {name: Model(one, one.scorer.load(best.files())) for name, one in configs.items()}


def main(shared: Path, dictionaries: Path) -> None:
    best = Config().updated("best").scorer.fit(gathered(shared, dictionaries))
    for name, model in shipped(best).items():
        model.save(SHIPPED / name)


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    main(*map(Path, sys.argv[1:]))
