"""Calibrating logits, which class weights and overfitting both distort, and the threshold."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from glosslink.base.arrays import Array

NEVER = -50.0  # the bias of a label that training never saw
LOWEST_THRESHOLD = 0.2  # or a weak network gets its best F by linking nearly every pair


@dataclass(frozen=True)
class Calibration:
    scale: float
    bias: list[float]

    def __call__(self, logits: Array) -> Array:
        return self.scale * logits.astype(float) + self.bias

    @classmethod
    def undoing(cls, weights: Array) -> Self:
        """The calibration that reverses the effect of these class weights on a network's logits."""
        bias = -np.log(weights, where=weights > 0, out=np.full(len(weights), -NEVER))
        return cls(1.0, bias.tolist())

    def refitted(self, logits: Array, labels: Array) -> "Calibration":
        """Fit a calibration to held-out pairs, under a unit normal prior around this one."""
        seen = np.array(self.bias)[labels] > NEVER

        def moved(change: Array) -> Calibration:
            return Calibration(
                self.scale * float(np.exp(change[0])), (change[1:] + self.bias).tolist()
            )

        def loss(change: Array) -> float:
            likelihood = log_softmax(moved(change)(logits), axis=1)[seen, labels[seen]]
            return change @ change / 2 - likelihood.sum()

        return moved(minimize(loss, np.zeros(1 + len(self.bias))).x)


def best_threshold(confidence: Array, linked: Array) -> float:
    """The threshold, in hundredths, with the best F of links. Of those that tie, the middle one."""
    thresholds = np.arange(round(100 * LOWEST_THRESHOLD), 100) / 100
    found = confidence >= thresholds[:, None]
    f = 2 * (found & linked).sum(axis=1) / (found.sum(axis=1) + linked.sum())
    best = thresholds[f == f.max()]
    return float(best[len(best) // 2])
