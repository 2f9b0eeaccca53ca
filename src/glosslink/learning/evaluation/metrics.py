"""The shared task's scores, and those that show where the errors lie."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.data.labels import LABELS, NONE, label_codes
from glosslink.pipeline.outcome import DOUBTFUL

BINS = 10
THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


@dataclass(frozen=True)
class Headline:
    """Accuracy over the five labels; precision, recall and F of links of any relation."""

    accuracy: float
    precision: float
    recall: float
    f: float


@dataclass(frozen=True)
class LabelScore:
    gold: int
    precision: float
    recall: float
    f: float


@dataclass(frozen=True)
class Bin:
    low: float
    high: float
    pairs: int
    confidence: float
    linked: float  # the share that are links in gold


@dataclass(frozen=True)
class Calibration:
    expected_error: float
    confident_links: int  # with a confidence of 0.8 or more
    confident_precision: float
    bins: list[Bin]


@dataclass(frozen=True)
class Cut(Headline):
    threshold: float
    links: int


@dataclass(frozen=True)
class Metrics(Headline):
    pairs: int
    never_candidates: int | None  # gold links that could not be found; None if unknown
    matthews: float
    balanced_accuracy: float
    labels: dict[str, LabelScore]
    confusion: dict[str, dict[str, int]]  # gold, then predicted
    calibration: Calibration | None  # None for predictions without confidences
    thresholds: list[Cut]


def measure(outcomes: pl.DataFrame, with_unlinked: bool = True) -> Metrics:
    """Score a table with each pair's gold `label`, its predicted `relation` and `confidence`, its
    `likeliest` relation, and whether it was a `candidate`.

    Thresholds below the least confident link are scored only `with_unlinked`, which says that the
    table has the confidence and likeliest relation of unlinked pairs too.
    """
    gold, predicted, likeliest = (
        label_codes(outcomes[name]) for name in ("label", "relation", "likeliest")
    )
    confidence = outcomes["confidence"].to_numpy()
    scored = ~np.isnan(confidence)
    lowest = 0 if with_unlinked else confidence[scored & (predicted != NONE)].min(initial=1)
    table = _confusion(gold, predicted)
    actual, named, right, total = table.sum(axis=1), table.sum(axis=0), table.diagonal(), len(gold)
    spread = np.sqrt(float(total**2 - named @ named) * float(total**2 - actual @ actual))
    cuts = []
    for threshold in THRESHOLDS:
        if scored.any() and threshold >= lowest:
            labels = np.where(confidence >= threshold, likeliest, NONE)
            cut = _confusion(gold, np.where(scored, labels, predicted))
            cuts.append(Cut(*_headline(cut), threshold, int(cut[:, :NONE].sum())))
    candidate = outcomes["candidate"]
    missed = None if candidate.has_nulls() else int((~candidate.to_numpy() & (gold != NONE)).sum())
    calibration = _calibration(confidence[scored], gold[scored] != NONE) if scored.any() else None
    return Metrics(
        *_headline(table),
        pairs=total,
        never_candidates=missed,
        matthews=_share(right.sum() * total - actual @ named, spread),
        balanced_accuracy=float((right[actual > 0] / actual[actual > 0]).mean()),
        labels={
            label: LabelScore(int(actual[i]), *_retrieval(right[i], named[i], actual[i]))
            for i, label in enumerate(LABELS)
        },
        confusion={
            label: dict(zip(LABELS, row, strict=True))
            for label, row in zip(LABELS, table.tolist(), strict=True)
        },
        calibration=calibration,
        thresholds=cuts,
    )


def _confusion(gold: Array, predicted: Array) -> Array:
    size = len(LABELS)
    return np.bincount(gold * size + predicted, minlength=size**2).reshape(size, size)


def _headline(table: Array) -> tuple[float, float, float, float]:
    links = _retrieval(table[:NONE, :NONE].sum(), table[:, :NONE].sum(), table[:NONE].sum())
    return _share(table.trace(), table.sum()), *links


def _retrieval(right: float, named: float, actual: float) -> tuple[float, float, float]:
    """Precision, recall and F, from the counts of right, predicted and gold items."""
    return _share(right, named), _share(right, actual), _share(2 * right, named + actual)


def _calibration(confidence: Array, linked: Array) -> Calibration:
    place = np.minimum((confidence * BINS).astype(int), BINS - 1)
    pairs, promised, found = (np.bincount(place, w, BINS) for w in (None, confidence, linked))
    confident = linked[confidence >= DOUBTFUL]
    return Calibration(
        expected_error=_share(np.abs(promised - found).sum(), len(linked)),
        confident_links=len(confident),
        confident_precision=_share(confident.sum(), len(confident)),
        bins=[
            Bin(
                i / BINS,
                (i + 1) / BINS,
                int(pairs[i]),
                _share(promised[i], pairs[i]),
                _share(found[i], pairs[i]),
            )
            for i in np.flatnonzero(pairs).tolist()
        ],
    )


def _share(part: float, total: float) -> float:
    return float(part / total) if total else 0.0
