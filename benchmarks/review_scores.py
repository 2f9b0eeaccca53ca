"""Score the MWSA training split with each language left out of training: MWSA CACHE

The other review benchmarks read the scores from the folder CACHE. Languages are left out in three
groups, so that three trainings serve for all. A group that is in the cache is not scored again.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from glosslink import datasets
from glosslink.config import Config
from glosslink.relations import RELATIONS, Scores

GROUPS = (
    ("basque", "dutch", "italian", "russian"),
    ("bulgarian", "danish", "irish", "portuguese"),
    ("english", "estonian", "german", "hungarian", "serbian", "slovene", "spanish"),
)
UNSCORED = "english_kd"


def cached(cache: Path) -> Iterator[tuple[str, pl.DataFrame, Scores]]:
    """Each language, its labelled pairs and their scores."""
    for path in sorted(cache.glob("*.parquet")):
        pairs = pl.read_parquet(path).drop_nulls("label")
        scores = Scores(pairs["confidence"].to_numpy(), pairs[RELATIONS].to_numpy())
        yield path.stem, pairs.drop("confidence", *RELATIONS), scores


def main(mwsa: Path, cache: Path) -> None:
    cache.mkdir(exist_ok=True)
    sets = datasets.load(mwsa)
    for group in GROUPS:
        if all((cache / f"{language}.parquet").exists() for language in group):
            continue
        scorer = Config().scorer.fit([data for data in sets if data.language not in group])
        for data in sets:
            if data.language in group and Path(data.name).stem != UNSCORED:
                scores = scorer.score(data)
                relations = dict(zip(RELATIONS, scores.relations.T, strict=True))
                scored = data.pairs.with_columns(confidence=scores.confidence, **relations)
                scored.write_parquet(cache / f"{data.language}.parquet")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
