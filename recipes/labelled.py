"""The data that the shipped models learn from: labelled.py SHARED DICTIONARIES [MODEL ...]

With the names of models, it trains them. DICTIONARIES is the folder that SHARED/whole/make.py
writes. The labels of the whole pairs are model-labelled.
"""

import logging
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from glosslink import Model
from glosslink.learning import datasets
from glosslink.learning.datasets import Dataset
from glosslink.models.config import Config
from glosslink.models.model import SHIPPED

HERE = Path(__file__).parent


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


def main(shared: Path, dictionaries: Path, models: list[str]) -> None:
    sets = mwsa(shared) + whole(shared, dictionaries)
    for name in models:
        config = Config().updated(name)
        Model(config, config.scorer.fit(sets)).save(SHIPPED / name)


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(relativeCreated)7d ms %(message)s")
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
