"""Score MWSA with models that never saw those labels: held_out.py MWSA CACHE [folds] [left-out]

The other benchmarks of quality read the scores from the folders CACHE/SCHEME/MODEL. One training
serves for all the models, since `best` without its encoder is `standard`.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from glosslink import Model
from glosslink.data.labels import RELATIONS
from glosslink.data.scores import Scores
from glosslink.learning import datasets
from glosslink.learning.evaluation import outcomes
from glosslink.models.config import Config

SCHEMES = {"folds": 5, "left-out": None}
MODELS = {
    "standard": {"encode_all": 0, "encode_share": 0},
    "best": {},
    "best-large": {"encode_all": 0},  # as it treats a large input
}
UNSCORED = "english_kd"


def cached(folder: Path) -> Iterator[tuple[str, pl.DataFrame, Scores]]:
    """Each language, its labelled pairs and their scores."""
    for path in sorted(folder.glob("*.parquet")):
        pairs = pl.read_parquet(path).drop_nulls("label")
        scores = Scores(pairs["confidence"].to_numpy(), pairs[RELATIONS].to_numpy())
        yield path.stem, pairs.drop("confidence", *RELATIONS), scores


def main(mwsa: Path, cache: Path, scheme: str) -> None:
    sets, config = datasets.load(mwsa), Config().updated("best")
    found = {name: [np.zeros((len(data.pairs), 5)) for data in sets] for name in MODELS}
    for scorer, held in outcomes.trainings(sets, outcomes.folds_of(sets, SCHEMES[scheme]), config):
        for name, settings in MODELS.items():
            model = Model(config, scorer).configured({"scorer": settings})
            for data, rows, kept in zip(sets, held, found[name], strict=True):
                if rows.any():
                    scores = model.scorer.score(data)
                    kept[rows] = np.column_stack([scores.confidence, scores.relations])[rows]
    for name, tables in found.items():
        (folder := cache / scheme / name).mkdir(parents=True, exist_ok=True)
        for data, table in zip(sets, tables, strict=True):
            if Path(data.name).stem != UNSCORED:
                scored = data.pairs.hstack(pl.DataFrame(table, ["confidence", *RELATIONS]))
                scored.write_parquet(folder / f"{data.language}.parquet")


if __name__ == "__main__":
    for scheme in sys.argv[3:] or SCHEMES:
        main(Path(sys.argv[1]), Path(sys.argv[2]), scheme)
