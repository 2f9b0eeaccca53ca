"""What a few decisions teach, as a Markdown table: review_learning.py CACHE

CACHE comes from held_out.py. Gold decides some entries, and the others are scored before and
after adapting. Each figure is the mean change over the languages and the draws.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from held_out import cached

from glosslink.base.arrays import Array
from glosslink.data.labels import NONE, label_codes
from glosslink.data.scores import Scores
from glosslink.models.config import Config
from glosslink.pipeline.run import match
from glosslink.project.learning import proposals
from glosslink.scoring.adapting import adapt

SIZES, DRAWS = (1, 3, 10, 30, 100), 12
MATCHER = Config().matcher


def quality(pairs: pl.DataFrame, scores: Scores, tested: Array) -> Array:
    """Accuracy and F in points, and the log loss of the confidence."""
    gold = label_codes(pairs["label"])[tested]
    given = MATCHER.match(pairs, scores).labels[tested]
    linked, found, p = gold != NONE, given != NONE, scores.confidence[tested].clip(1e-4, 1 - 1e-4)
    f = 2 * (linked & found).sum() / max(linked.sum() + found.sum(), 1)
    return np.array(
        [100 * (gold == given).mean(), 100 * f, -np.log(np.where(linked, p, 1 - p)).mean()]
    )


def cases(pairs: pl.DataFrame, scores: Scores) -> Iterator[tuple[str, pl.Expr, pl.Expr]]:
    """A name, the entries that are decided, and their labels."""
    pairs = pairs.with_columns(*proposals(match(pairs, scores, MATCHER)))
    senses = pl.col("left_id").n_unique() + pl.col("right_id").n_unique()
    entries = pairs.group_by("entry").agg(worth=pl.col("error").sum() / senses)
    queue = entries.sort("worth", "entry", descending=True)["entry"]
    label, proposed = pl.col("label"), pl.lit(pairs["proposed"])

    def among(chosen: pl.Series) -> pl.Expr:
        return pl.col("entry").is_in(chosen.implode())

    for size in SIZES:
        yield f"The queue's first {size}", among(queue.head(size)), label
    for size in SIZES:
        for seed in range(DRAWS):
            yield f"{size} at random", among(queue.sample(size, seed=seed)), label
    for seed in range(DRAWS):
        some, few = among(queue.sample(100, seed=seed)), among(queue.sample(5, seed=seed + DRAWS))
        links = pl.when(label != "none").then(label)
        yield "Only the links of 100", some, links
        yield "The same, and 5 whole entries", some | few, pl.when(few).then(label).otherwise(links)
        yield "100 accepted unread", some, proposed


def main(cache: Path) -> None:
    changes = defaultdict(list)
    for _, pairs, scores in cached(cache):
        own = defaultdict(list)
        for name, chosen, label in cases(pairs, scores):
            adapted = adapt(pairs.with_columns(known=pl.when(chosen).then(label)), scores)
            tested = ~pairs.select(chosen).to_series().to_numpy()
            own[name].append(quality(pairs, adapted, tested) - quality(pairs, scores, tested))
        for name, draws in own.items():
            changes[name].append(np.mean(draws, axis=0))
    print("| Entries decided | Accuracy | F | Log loss | Accuracy, worst language |")
    print("|---|--:|--:|--:|--:|")
    for name, languages in changes.items():
        accuracy, f, loss = np.mean(languages, axis=0)
        worst = np.min(languages, axis=0)[0]
        print(f"| {name} | {accuracy:+.2f} | {f:+.2f} | {loss:+.4f} | {worst:+.2f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
