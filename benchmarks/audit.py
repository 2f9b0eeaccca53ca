"""A simulated random check, as Markdown tables and a plot: audit.py CACHE PLOT.svg [RUNS]

CACHE is a model's folder from held_out.py, with `whole` and `mwsa` in it. The labels play the
editor. Each set's labelled entries are repeated, to stand for a pair of dictionaries of at least
`ENTRIES` entries. The editor reads some, the project learns from them, and the estimate is compared
with the truth about the unread rest. That is done RUNS times for each set and size of sample, with
the scores as they are and made overconfident, and each run has a seed of its own.
"""

import sys
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import plotting
import polars as pl
from held_out import cached

from glosslink.base.odds import logit
from glosslink.data.candidates import IDS
from glosslink.data.labels import NONE, label_codes
from glosslink.data.scores import Scores
from glosslink.learning.report import plots
from glosslink.models.config import Config
from glosslink.project import estimating
from glosslink.project.estimating import Tally
from glosslink.project.tallying import Proposals
from glosslink.scoring.adapting import adapt
from glosslink.scoring.constants import CERTAIN, DECIMALS

ENTRIES, SIZES, PROMISES = 3000, (30, 100, 300), (0.8, 0.9, 0.95)
FIGURES = {"precision": "links", "recall": "found", "relations": "relations", "gaps": "gaps"}
MATCHER, OWN = Config().matcher, "As they are"


def overconfident(scores: Scores) -> Scores:
    """The same ranking, with 0.2 raised to 0.6, and 0.5 to 0.95."""
    odds = np.exp(2 * logit(scores.confidence, CERTAIN) + 3)
    return replace(scores, confidence=(odds / (1 + odds)).round(DECIMALS))


def f_of(found: np.ndarray, linked: np.ndarray) -> float:
    return 2 * (found & linked).sum() / (found.sum() + linked.sum())


def best_f(confidence: np.ndarray, linked: np.ndarray) -> float:
    """The F of the threshold that hindsight would choose."""
    order = np.argsort(-confidence)
    f = 2 * linked[order].cumsum() / (np.arange(len(order)) + 1 + linked.sum())
    return f[np.append(np.diff(confidence[order]) < 0, True)].max()


def numbered(pairs: pl.DataFrame) -> pl.DataFrame:
    """With entries and senses counted from 0."""
    entry, left, right = (
        pl.struct("key", "pos", name).rank("dense").cast(pl.Int64) - 1 for name in ("entry", *IDS)
    )
    return pairs.select("label", entry=entry, left_id=left, right_id=right + pl.len())


def check(pairs: pl.DataFrame, scores: Scores, size: int, seed: int) -> dict[str, float]:
    """One editor's check of `size` entries."""
    entry = pairs["entry"].to_numpy()
    count = entry.max() + 1
    order = np.random.default_rng(seed).permutation(-(-ENTRIES // count) * count) % count
    # The entries that are read are added as copies, with senses of their own.
    copies = [np.flatnonzero(entry == n) for n in order[:size]]
    place, rows = np.repeat(np.arange(size), [*map(len, copies)]), np.concatenate(copies)
    read = pairs[rows].with_columns(
        *(
            pl.struct(side, place=pl.lit(place)).rank("dense").cast(pl.Int64).alias(side)
            for side in IDS
        ),
        entry=place + count,
        known="label",
    )
    read = read.with_columns(
        pl.col("left_id") + 2 * len(pairs), pl.col("right_id") + 2 * len(pairs) + len(read)
    )
    both = pl.concat([pairs, read], how="diagonal")
    learned = adapt(both, scores[np.append(np.arange(len(pairs)), rows)], held_out=True)

    proposed, label = MATCHER.match(both.drop("known"), learned).labels, label_codes(both["label"])
    decided = both["known"].is_not_null().to_numpy()
    proposals = Proposals(
        *(count + size, both["entry"].to_numpy(), both[IDS].to_numpy(), proposed),
        *(learned.confidence, learned.relations.max(axis=1), np.zeros(len(both), bool)),
        *(decided, label, decided),
    )
    listed = np.append(np.arange(size) + count, order[size:])
    truth = replace(proposals, decided=np.ones(len(both), bool))

    def spread(tally: Tally) -> Tally:
        """From a row for each distinct entry, to one for each place in the random order."""
        return Tally(*(part.take(listed, axis=0) for part in vars(tally).values()))

    def true(tally: Tally) -> float:
        hits, misses = spread(tally).expected.sum(axis=0)
        return hits / (hits + misses)

    waiting = np.arange(len(order)) >= size
    sample = estimating.sample(np.where(waiting, np.inf, np.arange(len(order))), waiting)
    found: dict[str, float] = {"size": size}
    for name, tally in FIGURES.items():
        share = estimating.share(sample, spread(getattr(proposals, tally)()))
        if share is not None:
            real = true(getattr(truth, tally)())
            found |= {name: real, f"{name} estimate": share.estimate}
            found[f"{name} held"] = share.low - 1e-9 <= real <= share.high + 1e-9
            found[f"{name} width"] = share.high - share.low
    wanted = found["promise"] = PROMISES[seed % len(PROMISES)]
    cuts = ((cut, spread(tally)) for cut, tally in proposals.cuts())
    if (cut := estimating.lowest_cut(sample, cuts, wanted)[0]) is not None:
        found["kept"] = true(truth.links(learned.confidence >= cut)) >= wanted
    unseen = ~np.isin(entry, order[:size])
    if size == SIZES[0]:
        linked = (label != NONE)[: len(pairs)][unseen]
        found["F before"] = f_of(MATCHER.match(pairs, scores).labels[unseen] != NONE, linked)
        found["F"] = f_of(proposed[: len(pairs)][unseen] != NONE, linked)
        found["F best"] = best_f(scores.confidence[unseen], linked)
    return found


def simulate(cache: Path, repeats: int) -> pl.DataFrame:
    runs = []
    for kind in ("whole", "mwsa"):
        for name, pairs, scores in cached(cache / kind):
            pairs, models = numbered(pairs), {OWN: scores, "Overconfident": overconfident(scores)}
            own = {"set": name if kind == "whole" else f"MWSA, {name.title()}"}
            for model, size, _ in product(models, SIZES, range(repeats)):
                runs.append(own | {"model": model} | check(pairs, models[model], size, len(runs)))
    return pl.DataFrame(runs, infer_schema_length=None)


def table(rows: pl.DataFrame) -> None:
    print(f"| {' | '.join(rows.columns)} |\n|---|{'--:|' * (rows.width - 1)}")
    for row in rows.sort(rows.columns[:2]).rows():
        print(f"| {' | '.join(f'{it:.3f}' if isinstance(it, float) else str(it) for it in row)} |")
    print()


def main(cache: Path, plot: Path, repeats: int) -> None:
    runs = simulate(cache, repeats)
    held = {f"{name.title()} held": pl.col(f"{name} held").mean() for name in FIGURES}
    widths = {f"Width, {name}": pl.col(f"{name} width").mean() for name in ("precision", "recall")}
    table(runs.group_by(Scores="model", Entries="size").agg(Runs=pl.len(), **held, **widths))
    kept = pl.col("kept")
    by_promise = runs.group_by(
        Promise=pl.format("{}%", (pl.col("promise") * 100).round().cast(int)), Entries="size"
    )
    table(by_promise.agg(Runs=pl.len(), Offered=kept.count(), Broken=(~kept).sum()))
    f = {name: pl.col(name).filter(model=OWN).mean() for name in ("F before", "F", "F best")}
    f["F, overconfident"] = pl.col("F").filter(pl.col("model") != OWN).mean()
    both = (pl.col("precision held").mean() + pl.col("recall held").mean()) / 2
    width = pl.mean_horizontal("precision width", "recall width").filter(size=100).mean()
    table(runs.group_by(Set="set").agg(**f, Held=both, Width=width))

    def band(runs: pl.DataFrame, quantile: float) -> list[tuple[float, float]]:
        tenths = runs.group_by((pl.col("precision") * 10).round()).agg(
            true=pl.col("precision").mean(),
            given=pl.col("precision estimate").quantile(quantile),
            runs=pl.len(),
        )
        return tenths.filter(pl.col("runs") >= 20).sort("true")["true", "given"].rows()

    series = {}
    for size in (SIZES[0], SIZES[-1]):
        low, high = (band(runs.filter(size=size), quantile) for quantile in (0.025, 0.975))
        series[f"{size} entries"] = [*low, *high[::-1], low[0]]
    title = "Where 95% of the estimates of precision lie"
    svg = plots.lines(title, series, "True precision", "Estimate", dots=False, diagonal=True)
    plotting.save(svg, plot)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 20)
