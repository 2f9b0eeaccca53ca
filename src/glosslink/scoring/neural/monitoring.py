"""How a network does on the validation pairs, and which epoch did best."""

import warnings

import numpy as np
from scipy.special import log_softmax
from sklearn.metrics import balanced_accuracy_score, f1_score, matthews_corrcoef

from glosslink.base.arrays import Array

History = list[dict[str, float]]


def measure(logits: Array, labels: Array, weights: Array) -> dict[str, float]:
    losses = -log_softmax(logits, axis=1)[np.arange(len(labels)), labels]
    found = logits.argmax(axis=1)
    with warnings.catch_warnings(action="ignore"):  # few pairs seldom have every label
        return {
            "loss": float(np.mean(losses * weights[labels])),
            "matthews": float(matthews_corrcoef(labels, found)),
            "f1": float(f1_score(labels, found, average="weighted")),
            "balanced_accuracy": float(balanced_accuracy_score(labels, found)),
        }


def epochs_since_best(history: History, monitor: str) -> int:
    """Of epochs that tie, the latest is the best."""
    sign = 1 if monitor == "loss" else -1
    return int(np.argmin([sign * figures[monitor] for figures in reversed(history)]))
