"""Score eight MWSA languages with models that never saw them: review_scores.py MWSA CACHE

The other review benchmarks read the scores from the folder CACHE. The languages are left out four
at a time, so that two trainings serve for all.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from glosslink import datasets
from glosslink.config import Config
from glosslink.relations import RELATIONS, Scores

GROUPS = (("basque", "dutch", "italian", "russian"), ("bulgarian", "danish", "irish", "portuguese"))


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
        scorer = Config().scorer.fit([data for data in sets if data.language not in group])
        for data in sets:
            if data.language in group:
                scores = scorer.score(data)
                relations = dict(zip(RELATIONS, scores.relations.T, strict=True))
                scored = data.pairs.with_columns(confidence=scores.confidence, **relations)
                scored.write_parquet(cache / f"{data.language}.parquet")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
