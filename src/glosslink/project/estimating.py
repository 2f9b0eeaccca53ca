"""From a random sample of entries to the quality of the rest. All arrays have a row for each entry,
in the project's random order.

Each figure is a share: hits among hits and misses. The model's confidences say how many of both to
expect in the unread entries, and the sample says how far off such expectations are. This is
prediction-powered inference: wrong confidences widen the interval, and do not move it.

People also read entries of their own choice. So each draw stands for the pool that it was drawn
from, and what has since been read of that pool is subtracted, as in Des Raj's estimator. If nothing
else was read, that comes to the sample's mean.
"""

import heapq
import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from glosslink.base.arrays import Array

FEWEST = 10  # entries; a smaller sample cannot tell how much entries differ
AHEAD = 10  # so many entries count as drawn at a time, since reviewers finish them in any order
# A small sample often lacks the rare entry in which much goes wrong together. Its spread is
# therefore averaged with the spread that this correlation within entries would give, as if that had
# been seen in so many entries.
CORRELATION, PRIOR_ENTRIES = 0.1, 20
# Standard errors, for 95%. The normal distribution's 1.96 gave 94% in benchmarks/audit.py: errors
# are skewed, and learning from the sample adds noise that the sample does not show.
Z = 2.1


@dataclass(frozen=True)
class Estimate:
    """A share, and an interval that holds the true one 95 times in 100."""

    estimate: float
    low: float
    high: float


@dataclass(frozen=True)
class Sample:
    drawn: Array  # the rows of its entries
    weight: Array  # for every entry, what a surprise in it says about the total of the unread ones
    variance: float  # of that total, if an entry's surprise has a variance of 1
    rest: int  # the entries that could still be drawn


@dataclass(frozen=True)
class Tally:
    """Each entry's hits and misses, in the shape (entries, 2)."""

    expected: Array  # in its unread part
    found: Array  # in its decided part
    surprise: Array  # those found, less those that were expected there
    least: Array  # the bounds of `expected`, whatever the undecided part turns out to be
    most: Array


def draws(times: Iterable[float]) -> tuple[list[int], list[float]]:
    """The rows that form the sample, and when each was drawn.

    `times` says when each entry was read, up to the first that is still waiting. One that was read
    before its turn came is no draw. An infinite time always counts, as for a skipped entry.
    """
    rows, drawn_at, latest = [], [], [0.0] * AHEAD
    for row, time in enumerate(times):
        if time >= latest[0]:
            rows.append(row)
            drawn_at.append(latest[0])
            if time < math.inf:
                heapq.heapreplace(latest, time)
    return rows, drawn_at


def sample(times: Array, waiting: Array) -> Sample:
    """The sample, given the `times` of `draws` and a mask of the entries that are still `waiting`.
    Those have an infinite time."""
    rows, drawn_at = draws(times[: np.append(waiting, True).argmax()].tolist())
    drawn = np.array(rows, int)
    if not rows:
        return Sample(drawn, np.zeros(len(times)), math.inf, int(waiting.sum()))
    in_pools = np.searchsorted(drawn_at, times, "right")  # of how many draws
    in_pools[drawn] = np.arange(len(drawn)) + 1
    pool = np.bincount(in_pools)[::-1].cumsum()[::-1][1:]
    precision = 1 / np.maximum(pool * (pool - 1.0), 1e-9)  # a pool of one leaves no doubt
    say = precision / precision.sum()
    weight = -np.append(0, say.cumsum())[in_pools]
    weight[drawn] += say * pool
    return Sample(drawn, weight, 1 / precision.sum(), int(waiting.sum()))


def totals(found: Sample, tally: Tally) -> Array:
    """The hits and the misses of all that is unread."""
    each = np.ones(len(found.weight))  # a product sums two long columns much faster than `sum`
    total = each @ tally.expected
    if len(found.drawn) >= FEWEST:
        total = total + found.weight @ tally.surprise
    return total.clip(each @ tally.least, each @ tally.most)


def share(found: Sample, tally: Tally) -> Estimate | None:
    """The share of hits, or None if there is nothing to count. For the interval's ends, the
    sample's skipped entries are taken at their worst and at their best."""
    total = totals(found, tally)
    if not total.any():
        return None
    estimate = _rate(total)
    if len(found.drawn) < FEWEST:
        return Estimate(estimate, 0.0, 1.0)
    rows = found.drawn
    down, up = (bound[rows] - tally.expected[rows] for bound in (tally.least, tally.most))
    variances, ends = _variances(found, tally), []
    for side, (hits, misses) in ((-1, (down, up)), (1, (up, down))):
        change = np.column_stack([hits[:, 0], misses[:, 1]])
        rate = _rate((total + (found.weight[rows] + 1) @ change).clip(0))
        ends.append(_end(rate, *variances, side))
    # What the sample never met may not exist.
    any_hit, any_miss = (it.any() for it in tally.found[rows].T)
    low, high = min(ends[0], estimate), max(ends[1], estimate)
    return Estimate(estimate, low if any_hit else 0.0, high if any_miss else 1.0)


def to_halve(found: Sample) -> int:
    """How many more entries would halve the intervals, or all the rest if no fewer would. The
    variance of a share goes with 1 / drawn + 1 / rest."""
    entries = len(found.drawn) + found.rest
    room = entries**2 - 16 * len(found.drawn) * found.rest
    if room < 0 or len(found.drawn) > found.rest:
        return found.rest
    return round((entries - math.sqrt(room)) / 2) - len(found.drawn)


def lowest_cut(
    found: Sample, cuts: Iterable[tuple[float, Tally]], wanted: float
) -> tuple[float | None, int | None]:
    """The first of the `cuts` whose share the sample shows to be at least `wanted`. If there is
    none, how many more entries might show it, if any number would."""
    needed = []
    for cut, tally in cuts:
        if (shown := share(found, tally)) and shown.low >= wanted:
            return cut, None
        needed.append(_to_show(found, tally, wanted))
    return None, min(filter(None, needed), default=None)


def _to_show(found: Sample, tally: Tally, wanted: float) -> int | None:
    """About how many more entries it takes to show that the share is at least `wanted`, if they are
    like those so far. None if no number of them would."""
    total, entries = totals(found, tally), len(found.drawn)
    rate = _rate(total)
    if rate <= wanted or found.rest <= FEWEST:
        return None
    if entries < FEWEST:
        variance = wanted * (1 - wanted) * found.rest / total.sum()
    else:
        seen, unseen = _variances(found, tally)
        spread = rate * (1 - rate)
        variance = entries * (spread * seen + (wanted * (1 - wanted) - spread) * unseen)
    more = max(math.ceil(variance * (Z / (rate - wanted)) ** 2) - entries, FEWEST)
    return more if more < found.rest else None


def _rate(total: Array) -> float:
    return float(total[0] / max(total.sum(), 1e-9))


def _variances(found: Sample, tally: Tally) -> tuple[float, float]:
    """The variance of a share p, per p(1 - p). The first is for hits and misses like the sample's.
    The second is for further ones that it lacks, and that the confidences may not foresee."""
    total, entries = totals(found, tally), len(found.drawn)
    sizes = tally.expected @ np.ones(2)
    per_entry = total.sum() / max(found.rest, np.count_nonzero(sizes), 1)
    # Half a hit and half a miss are added, so that a faultless sample has a rate below 1.
    rate = (_rate(total) * per_entry * entries + 0.5) / (per_entry * entries + 1)
    spread = np.var(tally.surprise[found.drawn] @ [1 - rate, -rate], ddof=1)
    seen = spread / (rate * (1 - rate) * per_entry)
    assumed = 1 + CORRELATION * max(float(sizes @ sizes) / max(sizes.sum(), 1e-9) - 1, 0)
    design_effect = (entries * seen + PRIOR_ENTRIES * assumed) / (entries + PRIOR_ENTRIES)
    independent = found.variance * per_entry / total.sum() ** 2
    # A sample that happens to hold few hits and misses rules out less.
    thin = max(per_entry * entries / (tally.found[found.drawn].sum() + 0.5), 1)
    unseen = max(float(design_effect), float(assumed * thin))
    return float(independent * design_effect), float(independent * unseen)


def _end(rate: float, seen: float, unseen: float, side: int) -> float:
    """The low (-1) or high (1) end of the interval: the share that is Z of its own standard errors
    away. If the two variances are equal, this is Wilson's interval."""
    inward = side * (1 - 2 * rate)  # above 0 if that end has more of the rarer outcome
    pull = Z**2 * (unseen if inward > 0 else seen)
    root = math.sqrt((pull * inward) ** 2 + 4 * (1 + pull) * Z**2 * seen * rate * (1 - rate))
    return min(max(rate + side * (pull * inward + root) / (2 * (1 + pull)), 0.0), 1.0)
