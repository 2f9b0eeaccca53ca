"""How far each matcher falls from the exact optimum, as a Markdown table: matchers.py LEFT RIGHT"""

import sys
import time

import numpy as np

import glosslink
from glosslink.data.labels import NONE
from glosslink.matching import MatcherStage
from glosslink.pipeline.run import prepare

RULES = {
    "one-to-one": {"constraint": "one-to-one"},
    "bijection": {"constraint": "bijection"},
    "b-matching": {"constraint": "b-matching"},
    "b-matching, left 1 to 2": {"constraint": "b-matching", "left_bounds": (1, 2)},
    "taxonomic": {"constraint": "taxonomic"},
}


def gains(matcher, found, scores):
    """What each pair adds to the objective. A bijection's is counted from that of confidence 0."""
    gain = scores.confidence - found.threshold
    if matcher.constraint == "bijection":
        gain = np.log(scores.confidence + matcher.smoothing) - np.log(matcher.smoothing)
    if matcher.constraint == "taxonomic":
        gain *= scores.nameable()[np.arange(len(gain)), found.labels % NONE]
    return gain * (found.labels != NONE)


def main(left, right):
    model = glosslink.Model.load()
    candidates = prepare(left, right, model.config)
    pairs, scores = candidates.pairs, model.scorer.score(candidates)
    entry = pairs["entry"].to_numpy()
    print(f"{len(pairs):,} pairs in {pairs['entry'].n_unique():,} entries\n")
    print(
        "| Constraint | Matcher | Links | Objective | Under the optimum | Entries off it |", end=""
    )
    print(" Unmet bounds | Seconds | CPU seconds |\n|---|---|--:|--:|--:|--:|--:|--:|--:|")
    for rule, settings in RULES.items():
        for name in MatcherStage.built_in:
            matcher = MatcherStage.model_validate({"name": name, **settings})
            wall, cpu = time.perf_counter(), time.process_time()
            found = matcher.match(pairs, scores)
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            reached = np.bincount(entry, gains(matcher, found, scores))
            if name == "exact":
                best = reached
            gap, missed = abs(1 - reached.sum() / best.sum()), abs(best - reached) > 5e-5
            print(
                f"| {rule} | `{name}` | {(found.labels != NONE).sum():,} | {reached.sum():,.1f} "
                f"| {gap:.3%} | {missed.sum():,} "
                f"| {len(found.unmet):,} | {wall:.1f} | {cpu:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
