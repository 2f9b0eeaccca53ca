"""Between probabilities and log-odds. SciPy's functions for this are slow to import."""

import numpy as np

from glosslink.base.arrays import Array


def expit(odds: Array) -> Array:
    return 1 / (1 + np.exp(-np.maximum(odds, -700, dtype=float)))


def logit(probability: Array | float, edge: float = 1e-15) -> Array:
    """What is within `edge` of certain counts as that far from it."""
    inside = np.clip(probability, edge, 1 - edge, dtype=float)
    return np.log(inside / (1 - inside))


def lowest_before(probability: float, factor: float) -> float:
    """The lowest probability that reaches this one once its odds are multiplied by `factor`."""
    return probability / (probability + factor * (1 - probability))


def softmax(scores: Array, axis: int) -> Array:
    odds = np.exp(scores - scores.max(axis, keepdims=True))
    return odds / odds.sum(axis, keepdims=True)
