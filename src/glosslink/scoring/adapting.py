"""Recalibrating a model's scores on what editors have decided.

Dictionary pairs differ in how freely their editors link, and in the relations that they use. A few
parameters learn that, and a strong prior keeps them near "the model is right".
"""

import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, logit, softmax

from glosslink.relations import NONE, Array, Scores, known_labels

SHIFT_PRIOR, SLOPE_PRIOR, RELATION_PRIOR = 4.0, 25.0, 4.0  # precisions of normal priors
STRAY_LINKS = 0.1  # the share of links in half-decided entries that shows a list of links only
EDGE = 1e-4
DECIMALS = 4


def adapt(pairs: pl.DataFrame, scores: Scores) -> Scores:
    """The scores, corrected by the pairs' `known` labels, if those teach anything."""
    known, labels = known_labels(pairs)
    taught = _fair_sample(pairs["entry"].rank("dense").to_numpy(), known, labels != NONE)
    taught &= scores.confidence > 0
    linked = taught & (labels != NONE)
    if (linked == taught).all() or _echoes(scores, labels, taught, linked):
        return scores
    odds = logit(scores.confidence.clip(EDGE, 1 - EDGE))
    shift, slope = _fit_links(odds[taught], linked[taught])
    relations = np.log(scores.relations.clip(EDGE))
    relations += _fit_relations(relations[linked], labels[linked])
    return Scores(
        (expit(odds * slope + shift) * (scores.confidence > 0)).round(DECIMALS),
        softmax(relations, axis=1).round(DECIMALS),
    )


def _fair_sample(entry: Array, known: Array, linked: Array) -> Array:
    """The pairs of wholly decided entries: elsewhere, a pair was picked for its answer.

    A list of links only also fills some small entries. Where there is one, those must go too.
    """
    size = np.bincount(entry)[entry]
    whole = np.bincount(entry, known)[entry] == size
    if (linked & ~whole).sum() > STRAY_LINKS * linked.sum():
        return whole & (size > 1) & (np.bincount(entry, linked)[entry] < size)
    return whole


def _echoes(scores: Scores, labels: Array, taught: Array, linked: Array) -> bool:
    """Whether the labels only repeat what the model proposed, at some usual threshold."""
    lowest = scores.confidence[linked].min(initial=1)
    highest = scores.confidence[taught & ~linked].max()
    same_names = (scores.likeliest()[linked] == labels[linked]).all()
    return bool(same_names and max(highest, 0.3) <= min(lowest, 0.6))


def _fit_links(odds: Array, linked: Array) -> Array:
    terms = np.stack([np.ones(len(odds)), odds], axis=1)
    prior = np.array([SHIFT_PRIOR, SLOPE_PRIOR])

    def loss(change: Array) -> tuple[float, Array]:
        new = odds + terms @ change
        fit = (np.logaddexp(0, new) - linked * new).sum()
        return fit + prior @ change**2 / 2, (expit(new) - linked) @ terms + prior * change

    # The slope stays positive: the model's order of pairs is never turned round.
    bounds = [(None, None), (-0.9, None)]
    return minimize(loss, np.zeros(2), jac=True, bounds=bounds).x + np.array([0, 1])


def _fit_relations(relations: Array, labels: Array) -> Array:
    chosen = np.eye(NONE)[labels]

    def loss(bias: Array) -> tuple[float, Array]:
        new = log_softmax(relations + bias, axis=1)
        fit, slope = -(chosen * new).sum(), (np.exp(new) - chosen).sum(axis=0)
        return fit + RELATION_PRIOR * bias @ bias / 2, slope + RELATION_PRIOR * bias

    return minimize(loss, np.zeros(NONE), jac=True).x
