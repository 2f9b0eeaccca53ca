"""The threshold for a run in which the user sets none."""

import numpy as np

from glosslink.data.scores import Scores

# Accuracy alone would link nothing where links are rare, and F alone links too freely.
F_WEIGHT = 1 / 3


def choose(scores: Scores, lowest: float, highest: float) -> float:
    """The threshold with the best expected accuracy + F / 3, if the probabilities are true.

    No labels are needed. It comes out low where links are rare and hard to find, and high where
    most pairs are plain. Of thresholds that tie, it is the middle one.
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
    expected = (gained / max(len(scores.confidence), 1) + F_WEIGHT * f).round(9)
    best = thresholds[expected == expected.max()]
    return float(best[len(best) // 2])
