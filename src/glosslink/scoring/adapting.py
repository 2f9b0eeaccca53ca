"""Recalibrating a model's scores on what editors have decided.

Dictionary pairs differ in how freely their editors link, and in the relations that they use. A few
parameters learn that, and a strong prior keeps them near "the model is right".
"""

import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, logit, softmax

from glosslink.candidates import IDS
from glosslink.relations import NONE, Array, Scores, known_labels

LINK_PRIOR, RELATION_PRIOR = 5.0, 4.0  # precisions of normal priors
HALF_TRUST = 20  # the number of entries whose lesson is applied at half strength
KNOTS = np.array([-4, -2, 0, 2])  # log-odds, each with a correction of its own
STRAY_LINKS = 0.1  # the share of links in half-decided entries that shows a list of links only
EDGE = 1e-4
DECIMALS = 4


def adapt(pairs: pl.DataFrame, scores: Scores) -> Scores:
    """The scores, corrected by the pairs' `known` labels, if those teach anything."""
    known, labels = known_labels(pairs)
    entry, confidence = pairs["entry"].rank("dense").to_numpy(), scores.confidence
    taught = _fair_sample(entry, known, labels != NONE) & (confidence > 0)
    linked = taught & (labels != NONE)
    if (linked == taught).all() or _echoes(scores, labels, taught, linked):
        return scores
    entries = len(np.unique(entry[taught]))
    trust = entries / (entries + HALF_TRUST)

    odds = logit(confidence.clip(EDGE, 1 - EDGE))
    terms = _terms(pairs, confidence, odds)
    # An entry's doubtful pairs tend to go the same way, so they do not count as independent.
    weight = 1 / (1 + np.bincount(entry, confidence * (1 - confidence))[entry])
    odds += trust * terms @ _fit_links(*(part[taught] for part in (odds, terms, weight, linked)))
    relations = np.log(scores.relations.clip(EDGE))
    relations += trust * _fit_relations(relations[linked], labels[linked])
    return Scores(
        (expit(odds) * (confidence > 0)).round(DECIMALS), softmax(relations, axis=1).round(DECIMALS)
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


def _terms(pairs: pl.DataFrame, confidence: Array, odds: Array) -> Array:
    """What a correction may depend on. Review starts with crowded, doubtful entries, and what it
    finds there must not spread to clear pairs, or to those with no rival."""
    own, table = pl.col("own"), pairs.select(*IDS, own=confidence)
    sizes = table.select((pl.len().over(side).log() / 2).alias(side) for side in IDS).to_numpy()
    rivals = table.select((own.sum().over(side) - own).alias(side) for side in IDS).to_numpy()
    sole, contested = sizes.sum(axis=1) == 0, rivals.sum(axis=1).clip(max=1)
    kinds = (sole, contested, ~sole * (1 - contested))
    near = (1 - np.abs(odds.clip(KNOTS[0], KNOTS[-1])[:, None] - KNOTS) / 2).clip(0)
    return np.hstack([*(near * kind[:, None] for kind in kinds), sizes, rivals.clip(max=1)])


def _fit_links(odds: Array, terms: Array, weight: Array, linked: Array) -> Array:
    def loss(change: Array) -> tuple[float, Array]:
        new = odds + terms @ change
        fit = weight @ (np.logaddexp(0, new) - linked * new)
        slope = (weight * (expit(new) - linked)) @ terms
        return fit + LINK_PRIOR * change @ change / 2, slope + LINK_PRIOR * change

    return minimize(loss, np.zeros(terms.shape[1]), jac=True).x


def _fit_relations(relations: Array, labels: Array) -> Array:
    chosen = np.eye(NONE)[labels]

    def loss(bias: Array) -> tuple[float, Array]:
        new = log_softmax(relations + bias, axis=1)
        fit, slope = -(chosen * new).sum(), (np.exp(new) - chosen).sum(axis=0)
        return fit + RELATION_PRIOR * bias @ bias / 2, slope + RELATION_PRIOR * bias

    return minimize(loss, np.zeros(NONE), jac=True).x
