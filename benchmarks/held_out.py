"""Score labelled pairs with models that never saw those labels:
held_out.py SHARED DICTIONARIES CACHE

The other benchmarks of quality read the scores from the folders CACHE/SCHEME/MODEL/KIND, where KIND
is `mwsa` or `whole`. It imports recipes/labelled.py, so put that folder on PYTHONPATH.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import labelled
import numpy as np
import polars as pl

from glosslink.data.labels import RELATIONS
from glosslink.data.normalising import headword_folds
from glosslink.data.scores import Scores
from glosslink.models.config import Config
from glosslink.scoring.trees import augmentation, training
from glosslink.scoring.trees.scorer import TreeScorer

SCHEMES, MODELS, FOLDS = ("left-out", "folds"), ("standard", "best"), 5
UNSCORED = "english_kd"
# What is left out together, by the start of its name. MWSA's English has WordNet and Webster too.
GROUPS = (
    ("wordnet-gcide", "english", "basque", "russian"),
    ("foldoc", "jargon", "pocket", "bulgarian", "dutch", "irish"),
    ("propbank", "wiki", "danish", "portuguese", "serbian"),
    ("italwordnet", "tascabile", "italian", "trades", "estonian", "german"),
    ("inventory", "learner", "encyclopedia", "hungarian", "slovene", "spanish"),
)


def cached(folder: Path) -> Iterator[tuple[str, pl.DataFrame, Scores]]:
    """Each set, its labelled pairs and their scores."""
    for path in sorted(folder.glob("*.parquet")):
        pairs = pl.read_parquet(path).drop_nulls("label")
        scores = Scores(pairs["confidence"].to_numpy(), pairs[RELATIONS].to_numpy())
        yield path.stem, pairs.drop("confidence", *RELATIONS), scores


def hidden(scheme: str, turn: int, name: str, keys: pl.Series) -> np.ndarray:
    if scheme == "folds":
        return headword_folds(keys, FOLDS) == turn
    return np.full(len(keys), name.startswith(GROUPS[turn]))


def score(sets: list, variants: list, scheme: str, cache: Path) -> None:
    """The dictionaries are read whole, but only the entries with labels are scored."""
    settings, names = Config().updated("best").scorer, [Path(data.name).stem for data in sets]
    decided = pl.col("label").is_not_null().any().over("entry")
    found: dict[tuple[str, str], list[pl.DataFrame]] = {}
    for turn in range(FOLDS):
        seen = [
            replace(one, known=one.known & ~hidden(scheme, turn, names[one.dataset], one.keys))
            for one in variants
        ]
        forests = training.forests([one for one in seen if one.known.any()], settings)
        models = labelled.shipped(TreeScorer(forests, settings, settings.checksum()))
        for name, whole in zip(names, sets, strict=True):
            data = replace(whole, pairs=whole.pairs.filter(decided)) if whole.by_id else whole
            rows = hidden(scheme, turn, name, data.pairs["key"])
            for model in MODELS if rows.any() and name != UNSCORED else ():
                scores = models[model].scorer.score(data)
                table = np.column_stack([scores.confidence, scores.relations])
                scored = data.pairs.hstack(
                    pl.DataFrame(table, ["confidence", *RELATIONS], orient="row")
                )
                place = f"whole/{name}" if data.by_id else f"mwsa/{data.language}"
                found.setdefault((model, place), []).append(scored.filter(rows))
    for (model, place), parts in found.items():
        (path := cache / scheme / model / f"{place}.parquet").parent.mkdir(
            parents=True, exist_ok=True
        )
        pl.concat(parts).write_parquet(path)


if __name__ == "__main__":
    shared, dictionaries, cache = map(Path, sys.argv[1:])
    sets = labelled.mwsa(shared) + labelled.whole(shared, dictionaries)
    variants = augmentation.variants(sets, Config().updated("best").scorer)
    for scheme in SCHEMES:
        score(sets, variants, scheme, cache)
