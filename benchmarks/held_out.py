"""Score labelled pairs with models that never saw those labels:
held_out.py SHARED DICTIONARIES CACHE [SEED...]

The other benchmarks of quality read the scores from the folders CACHE/SEED/MODEL/KIND, where KIND
is `whole`, `mwsa`, `near`, `swaps`, `copied`, `shuffled` or `planted`. It imports
recipes/labelled.py, so put that folder on PYTHONPATH.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import labelled
import numpy as np
import polars as pl

from glosslink.data.candidates import IDS, Candidates
from glosslink.data.labels import RELATIONS
from glosslink.data.normalising import headword_folds
from glosslink.data.scores import Scores
from glosslink.models.config import Config
from glosslink.scoring.trees import augmentation, training, transforms
from glosslink.scoring.trees.scorer import TreeScorer

MODELS = ("standard", "best")
# The pairs of dictionaries that are left out in each turn, by the start of their names. Of all
# other data, each turn leaves out a share of the headwords.
GROUPS = (
    ("fr_littre", "italwordnet-it", "inventory", "trades", "learner"),
    ("foldoc", "jargon", "pocket", "nl_odwn", "zh_full"),
    ("propbank", "wiki", "de_klexikon", "slang"),
    ("italwordnet-multi", "tascabile", "pt_aberto", "encyclopedia", "glossary"),
)
UNSCORED = "english_kd"
LONE_PAIRS = 150  # that a dataset needs, for copies and strangers to be tried on them
PLANTED = 0.1


def cached(folder: Path) -> Iterator[tuple[str, pl.DataFrame, Scores]]:
    """Each set, its labelled pairs and their scores."""
    for path in sorted(folder.glob("*.parquet")):
        pairs = pl.read_parquet(path).drop_nulls("label")
        scores = Scores(pairs["confidence"].to_numpy(), pairs[RELATIONS].to_numpy())
        yield path.stem, pairs.drop("confidence", *RELATIONS), scores


def hidden(turn: int, name: str, keys: pl.Series) -> np.ndarray:
    if any(name.startswith(group) for group in GROUPS):
        return np.full(len(keys), name.startswith(GROUPS[turn]))
    return headword_folds(keys, len(GROUPS)) == turn


def first_senses(data: Candidates, side: int) -> Candidates:
    """A selective copy: of the words with three senses or more on this side, only the first."""
    place, pairs = pl.col("place"), data.pairs.with_columns(place=data.rows[side])
    common = pl.col(IDS[side]).n_unique().over("entry") >= 3
    first = pairs.filter(common, place == place.min().over("entry"))
    return replace(data, pairs=first.drop("place"))


def alone(data: Candidates, rows: np.ndarray) -> Candidates:
    """These pairs, and dictionaries with nothing but their senses."""
    pairs = data.pairs.filter(rows)
    sides = (
        replace(side, senses=side.senses.filter(pl.col("id").is_in(pairs[end].implode())))
        for side, end in zip((data.left, data.right), IDS, strict=True)
    )
    return Candidates(pairs, *sides)


def inputs(data, name: str) -> Iterator[tuple[str, Candidates]]:
    """What is scored of a dataset, each with the place of its scores. Whole dictionaries are read
    whole. MWSA is scored in eighths, each about the size of its test split."""
    decided = pl.col("label").is_not_null().any().over("entry")
    read = Candidates(data.pairs.filter(decided), data.left, data.right)
    if name.startswith(("near_misses", "swaps")):
        yield f"{name.partition('_')[0]}/{name}", read
        return
    if data.by_id:
        yield f"whole/{name}", read
    elif name != UNSCORED:
        part = headword_folds(read.pairs["key"], 2 * len(GROUPS))
        yield from ((f"mwsa/{data.language}", alone(read, part == n)) for n in np.unique(part))
    if name == "wordnet-gcide":
        yield "whole/wordnet-first_of_gcide", first_senses(read, 1)
        yield "whole/first_of_wordnet-gcide", first_senses(read, 0)
    links = read.pairs.filter(pl.len().over("entry") == 1, pl.col("label") != "none")
    if len(links) >= LONE_PAIRS:
        lone, random = replace(read, pairs=links), np.random.default_rng(0)
        yield f"copied/{name}", transforms.copied(lone, random)
        yield f"shuffled/{name}", transforms.with_unrelated(lone, random, rate=1)
        yield f"planted/{name}", transforms.with_unrelated(lone, random, rate=PLANTED)


def score(sets: list, variants: list, seed: int, cache: Path) -> None:
    settings = Config().updated("best").scorer.model_copy(update={"seed": seed})
    names = [Path(data.name).stem for data in sets]
    wanted = [
        (name, *one) for name, data in zip(names, sets, strict=True) for one in inputs(data, name)
    ]
    found = defaultdict(list)
    for turn in range(len(GROUPS)):
        seen = [
            replace(one, known=one.known & ~hidden(turn, names[one.dataset], one.keys))
            for one in variants
        ]
        forests = training.forests([one for one in seen if one.known.any()], settings)
        models = labelled.shipped(TreeScorer(forests, settings, settings.checksum()))
        for name, place, data in wanted:
            rows = hidden(turn, name, data.pairs["key"])
            for model in MODELS if rows.any() else ():
                scores = models[model].scorer.score(data)
                table = np.column_stack([scores.confidence, scores.relations])
                columns = pl.DataFrame(table, ["confidence", *RELATIONS], orient="row")
                found[f"{model}/{place}"].append(data.pairs.hstack(columns).filter(rows))
    for place, parts in found.items():
        (path := cache / str(seed) / f"{place}.parquet").parent.mkdir(parents=True, exist_ok=True)
        pl.concat(parts).write_parquet(path)


if __name__ == "__main__":
    shared, dictionaries, cache = map(Path, sys.argv[1:4])
    sets = labelled.gathered(shared, dictionaries)
    variants = augmentation.variants(sets, Config().updated("best").scorer)
    for seed in sys.argv[4:] or [0]:
        score(sets, variants, int(seed), cache)
