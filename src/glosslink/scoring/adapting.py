"""Recalibrating a model's scores on what editors have decided.

Dictionary pairs differ in how freely their editors link, and in the relations that they use. A few
parameters learn that. Their prior says "the model is right", and gives way as fast as the labels
show that it is not.

For example, editors link 8 of 10 lone pairs that the model put at 0.3. The term for lone pairs then
gets a positive weight, say 1.5, and ten entries earn a trust of 10 / 15: the log-odds of the other
lone pairs rise by 1, from 0.3 to 0.54. Pairs in crowded entries lack that term, and hardly move.
"""

from itertools import combinations_with_replacement

import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from glosslink.base.arrays import Array
from glosslink.base.odds import logit
from glosslink.data.candidates import IDS
from glosslink.data.labels import NONE, known_labels
from glosslink.data.scores import Scores

SPREADS = (0.3, 0.9, 2.7)  # of the normal priors: for a usual pair of dictionaries, to an odd one
# The entries whose lesson is applied at half strength: on links, and on relations, most of which
# are too rare for a few entries to show.
HALF_TRUST = np.array([5, 80])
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

    odds = logit(confidence, EDGE)
    links = np.column_stack([np.zeros(len(odds)), odds])
    relations = np.log(scores.relations.clip(EDGE))
    # An entry's doubtful pairs tend to go the same way, so they do not count as independent.
    weight = (1 + np.bincount(entry, confidence * (1 - confidence))[entry]) ** -0.5
    of_link, of_relation = _terms(pairs, confidence, odds)
    decided = _lesson(links[taught], of_link[taught], weight[taught], linked[taught].astype(int))
    named = _lesson(relations[linked], of_relation[linked], np.ones(linked.sum()), labels[linked])
    links += trust[0] * of_link @ decided
    relations += trust[1] * of_relation @ named
    return Scores(
        (softmax(links, axis=1)[:, 1] * (confidence > 0)).round(DECIMALS),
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


def _terms(pairs: pl.DataFrame, confidence: Array, odds: Array) -> tuple[Array, Array]:
    """What a correction of the link may depend on, and one of the relation. Each term is multiplied
    by the usual size of its parameter."""
    own, table = pl.col("own"), pairs.select(*IDS, own=confidence)
    sizes = table.select((pl.len().over(side).log() / 2).alias(side) for side in IDS).to_numpy()
    rivals = table.select((own.sum().over(side) - own).alias(side) for side in IDS).to_numpy()
    sole, contested = (sizes.sum(1) == 0)[:, None], rivals.sum(1).clip(max=1)[:, None]
    odds, rivals, every = odds[:, None], rivals.clip(max=1), np.ones_like(contested)
    # Review starts with crowded, doubtful entries. These keep what it finds there from spreading
    # to clear pairs, or to those with no rival.
    near = (1 - np.abs(odds.clip(KNOTS[0], KNOTS[-1]) - KNOTS) / 2).clip(0)
    local = [near * kind for kind in (sole, contested, ~sole * (1 - contested))]
    return (
        0.2 * np.hstack([every, 5 * sole, *local, sizes, rivals]),
        0.5 * np.hstack([every, odds.clip(-2, 3) / 3, rivals - 0.3]),
    )


def _lesson(logits: Array, terms: Array, weight: Array, labels: Array) -> Array:
    """What each term adds to each label's logit: the mean of the fits under all `SPREADS`, by how
    well each explains the labels (Laplace's approximation)."""
    shape = (terms.shape[1], logits.shape[1])
    # With a column for each pair, NumPy's inner loops are long ones.
    logits, terms = logits.T.copy(), terms.T.copy()
    chosen = np.eye(shape[1]).take(labels, axis=1) * weight

    def fit(spread: float) -> tuple[Array, float]:
        def logs(change: Array) -> Array:
            return log_softmax(logits + spread * change.reshape(shape).T @ terms, axis=0)

        def loss(change: Array) -> tuple[float, Array]:
            new = logs(change)
            slope = spread * (terms @ (weight * np.exp(new) - chosen).T)
            return change @ change / 2 - (chosen * new).sum(), change + slope.ravel()

        def curvature(change: Array) -> Array:
            shares, by_term = np.exp(logs(change)), np.empty(shape * 2)
            for (i, p), (j, q) in combinations_with_replacement(enumerate(shares), 2):
                block = (terms * (weight * p * ((i == j) - q))) @ terms.T
                by_term[:, i, :, j] = by_term[:, j, :, i] = block
            return np.eye(len(change)) + spread**2 * by_term.reshape(len(change), -1)

        best = minimize(
            loss, np.zeros(shape).ravel(), jac=True, hess=curvature, method="trust-exact"
        )
        return spread * best.x.reshape(shape), -best.fun - np.linalg.slogdet(best.hess)[1] / 2

    changes, evidence = zip(*map(fit, SPREADS), strict=True)
    return np.average(changes, axis=0, weights=softmax(evidence))
