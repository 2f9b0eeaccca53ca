"""The threshold for a run in which the user sets none."""

import numpy as np

from glosslink.data.scores import Scores

F_WEIGHT = 1 / 3


def choose(scores: Scores, lowest: float, highest: float) -> float:
    """The threshold at which the probabilities expected the best accuracy + F / 3.

    No labels are needed. It comes out low where links are rare and hard to find, and high where
    most pairs are plain.
    """
    thresholds = np.arange(round(100 * lowest), round(100 * highest) + 1) / 100
    likely = np.flatnonzero(scores.confidence >= thresholds[0])
    ranked = scores[likely[np.argsort(-scores.confidence[likely])]]
    confidence = ranked.confidence
    named = confidence * ranked.nameable().max(axis=1)
    links = np.searchsorted(-confidence, -thresholds, "right")
    found, gained = (
        np.append(0, v.cumsum())[links] for v in (confidence, named - (1 - confidence))
    )
    f = 2 * found / (links + scores.confidence.sum() + 1e-9)
    expected = (gained / len(scores.confidence) + F_WEIGHT * f).round(9)
    best = thresholds[expected == expected.max()]
    return float(best[len(best) // 2])
