"""A simulated random check, as Markdown tables and a plot: audit.py CACHE PLOT.svg [SEEDS]

CACHE is a model's folder from held_out.py, with `whole` and `mwsa` in it. The labels play the
editor. Each set's labelled entries are repeated, to stand for a pair of dictionaries of at least
`ENTRIES` entries. The editor reads some, the project learns from them, and the estimate is compared
with the truth about the unread rest.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import tostring

import numpy as np
import polars as pl
from held_out import cached

from glosslink.data.candidates import IDS
from glosslink.data.labels import NONE, label_codes
from glosslink.data.scores import Scores
from glosslink.learning.report import page, plots
from glosslink.learning.report.plots import tag
from glosslink.models.config import Config
from glosslink.project import estimating
from glosslink.project.estimating import Tally
from glosslink.project.tallying import Proposals, lowest_cut
from glosslink.scoring.adapting import adapt

ENTRIES, SIZES, PROMISES = 3000, (30, 100, 300), (0.8, 0.9, 0.95)
FIGURES = {"precision": "links", "recall": "found", "relations": "relations", "gaps": "gaps"}
MATCHER = Config().matcher


class Repeated(Proposals):
    """Proposals whose entries are listed once, and stand for the entries in `rows`."""

    rows: np.ndarray

    def cuts(self) -> Iterator[tuple[float, Tally]]:
        return ((cut, self.spread(tally)) for cut, tally in super().cuts())

    def spread(self, tally: Tally) -> Tally:
        return Tally(*(part.take(self.rows, axis=0) for part in vars(tally).values()))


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
    order = np.random.default_rng([seed, size]).permutation(-(-ENTRIES // count) * count) % count
    # The entries that are read are added as copies, with senses of their own.
    copies = [np.flatnonzero(entry == n) for n in order[:size]]
    place, rows = np.repeat(np.arange(size), [*map(len, copies)]), np.concatenate(copies)
    read = pairs[rows].with_columns(
        *(pl.struct(side, place=pl.lit(place)).rank("dense").cast(pl.Int64).alias(side) for side in IDS),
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
    proposals = Repeated(
        *(count + size, both["entry"].to_numpy(), both[IDS].to_numpy(), proposed),
        *(learned.confidence, learned.relations.max(axis=1), np.zeros(len(both), bool)),
        *(decided, label, decided),
    )
    proposals.rows = np.append(np.arange(size) + count, order[size:])
    truth = replace(proposals, decided=np.ones(len(both), bool))

    def true(tally: Tally) -> float:
        hits, misses = proposals.spread(tally).expected.sum(axis=0)
        return hits / (hits + misses)

    waiting = np.arange(len(order)) >= size
    sample = estimating.sample(np.where(waiting, np.inf, np.arange(len(order))), waiting)
    found: dict[str, float] = {"size": size}
    for name, tally in FIGURES.items():
        share = estimating.share(sample, proposals.spread(getattr(proposals, tally)()))
        if share is not None:
            real = true(getattr(truth, tally)())
            found |= {name: real, f"{name} estimate": share.estimate}
            found[f"{name} held"] = share.low - 1e-9 <= real <= share.high + 1e-9
            found[f"{name} width"] = share.high - share.low
    wanted = found["promise"] = PROMISES[seed % len(PROMISES)]
    if (cut := lowest_cut(sample, proposals, wanted)[0]) is not None:
        found["kept"] = true(truth.links(learned.confidence >= cut)) >= wanted
    unseen = ~np.isin(entry, order[:size])
    if size == SIZES[0]:
        linked = (label != NONE)[: len(pairs)][unseen]
        found["F before"] = f_of(MATCHER.match(pairs, scores).labels[unseen] != NONE, linked)
        found["F"] = f_of(proposed[: len(pairs)][unseen] != NONE, linked)
        found["F best"] = best_f(scores.confidence[unseen], linked)
    return found


def simulate(cache: Path, seeds: int) -> pl.DataFrame:
    runs = []
    for kind in ("whole", "mwsa"):
        for name, pairs, scores in cached(cache / kind):
            pairs = numbered(pairs)
            for size in SIZES:
                own = {"set": name if kind == "whole" else f"MWSA, {name.title()}"}
                runs += [own | check(pairs, scores, size, seed) for seed in range(seeds)]
    return pl.DataFrame(runs, infer_schema_length=None)


def table(rows: pl.DataFrame) -> None:
    print(f"| {' | '.join(rows.columns)} |\n|---|{'--:|' * (rows.width - 1)}")
    for row in rows.rows():
        print(f"| {' | '.join(f'{it:.3f}' if isinstance(it, float) else str(it) for it in row)} |")
    print()


def main(cache: Path, plot: Path, seeds: int) -> None:
    runs = simulate(cache, seeds)
    means = [pl.col(f"{name} {what}").mean() for name in FIGURES for what in ("held", "width")]
    table(runs.group_by("size", maintain_order=True).agg(*means, runs=pl.len()))
    kept = pl.col("kept")
    table(
        runs.group_by("promise", "size")
        .agg(runs=pl.len(), offered=kept.count(), broken=(~kept).sum())
        .sort("promise", "size")
    )
    both = (pl.col("precision held").mean() + pl.col("recall held").mean()) / 2
    width = pl.col("precision width").filter(size=100).mean()
    table(
        runs.group_by("set", maintain_order=True).agg(
            pl.col("F before", "F", "F best").mean(), held=both, width=width
        )
    )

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
    svg.attrib |= {
        "xmlns": "http://www.w3.org/2000/svg",
        "width": "620",
        "style": "background: var(--panel)",
    }
    svg.insert(0, tag("style", page.style()))
    plot.write_text(tostring(svg, "unicode") + "\n", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 60)
