"""Recalibrating a model's scores on what editors have decided.

Dictionary pairs differ in how freely their editors link, and in the relations that they use. A few
parameters learn that. Their prior says "the model is right", and gives way as fast as the labels
show that it is not.

For example, editors link 8 of 10 lone pairs (entries with one sense a side) that the model put at
0.3. The term for lone pairs then gets a positive weight, say 1.5, and ten entries give it a
strength of 10 / 15: the log-odds of the other lone pairs rise by 1, so a confidence of 0.3 becomes
0.54. Pairs in crowded entries lack that term, and hardly move.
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
from glosslink.scoring import constants
from glosslink.scoring.constants import CERTAIN, DECIMALS, KNOTS


def adapt(pairs: pl.DataFrame, scores: Scores) -> Scores:
    """The scores, corrected by the pairs' `known` labels, unless those only confirm them."""
    known, labels = known_labels(pairs)
    entry, confidence = pairs["entry"].rank("dense").to_numpy(), scores.confidence
    sample = _fair_sample(entry, known, labels != NONE) & (confidence > 0)
    linked = sample & (labels != NONE)
    if (linked == sample).all() or _repeat_the_model(scores, labels, sample, linked):
        return scores
    entries = len(np.unique(entry[sample]))
    link_strength = entries / (entries + constants.HALF_STRENGTH_LINKS)
    relation_strength = entries / (entries + constants.HALF_STRENGTH_RELATIONS)

    odds = logit(confidence, CERTAIN)
    links = np.column_stack([np.zeros(len(odds)), odds])
    relations = np.log(scores.relations.clip(CERTAIN))
    # An entry's doubtful pairs tend to go the same way, so they do not count as independent.
    weight = (1 + np.bincount(entry, confidence * (1 - confidence))[entry]) ** -0.5
    of_link, of_relation = _terms(pairs, confidence, odds)
    for_links = _fitted(links[sample], of_link[sample], weight[sample], linked[sample].astype(int))
    for_relations = _fitted(
        relations[linked], of_relation[linked], np.ones(linked.sum()), labels[linked]
    )
    links += link_strength * of_link @ for_links
    relations += relation_strength * of_relation @ for_relations
    return Scores(
        (softmax(links, axis=1)[:, 1] * (confidence > 0)).round(DECIMALS),
        softmax(relations, axis=1).round(DECIMALS),
    )


def _fair_sample(entry: Array, known: Array, linked: Array) -> Array:
    """A mask of the pairs to learn from: those of fully decided entries. In a half-decided entry,
    the decided pairs are a biased sample, such as only the obvious links.

    A file that lists only links also happens to decide some small entries fully. If the labels look
    like such a file, the entries without a rejection are left out too.
    """
    size = np.bincount(entry)[entry]
    decided = np.bincount(entry, known)[entry] == size
    if (linked & ~decided).sum() > constants.LINKS_ONLY_SHARE * linked.sum():
        return decided & (size > 1) & (np.bincount(entry, linked)[entry] < size)
    return decided


def _repeat_the_model(scores: Scores, labels: Array, sample: Array, linked: Array) -> bool:
    """Whether the labels only repeat what the model proposed, at some usual threshold."""
    lowest = scores.confidence[linked].min(initial=1)
    highest = scores.confidence[sample & ~linked].max()
    same_names = (scores.likeliest()[linked] == labels[linked]).all()
    return bool(same_names and max(highest, 0.3) <= min(lowest, 0.6))


def _terms(pairs: pl.DataFrame, confidence: Array, odds: Array) -> tuple[Array, Array]:
    """The inputs of the two regressions, for links and for relations, with a row for each pair.
    Each is multiplied by the usual size of its parameter, so that one prior serves all."""
    own, table = pl.col("own"), pairs.select(*IDS, own=confidence)
    sizes = table.select((pl.len().over(side).log() / 2).alias(side) for side in IDS).to_numpy()
    rivals = table.select((own.sum().over(side) - own).alias(side) for side in IDS).to_numpy()
    lone, contested = (sizes.sum(1) == 0)[:, None], rivals.sum(1).clip(max=1)[:, None]
    odds, rivals, every = odds[:, None], rivals.clip(max=1), np.ones_like(contested)
    # A piecewise linear correction for each kind of pair. Review starts with crowded, doubtful
    # entries, and what it finds there must not spread to clear pairs, or to those with no rival.
    near = (1 - np.abs(odds.clip(KNOTS[0], KNOTS[-1]) - KNOTS) / 2).clip(0)
    local = [near * kind for kind in (lone, contested, ~lone * (1 - contested))]
    return (
        0.2 * np.hstack([every, 5 * lone, *local, sizes, rivals]),
        0.5 * np.hstack([every, odds.clip(-2, 3) / 3, rivals - 0.3]),
    )


def _fitted(logits: Array, terms: Array, weight: Array, labels: Array) -> Array:
    """What each term adds to each label's logit. A logistic regression is fitted under each prior,
    and the fits are averaged by their marginal likelihood, in Laplace's approximation."""
    shape = (terms.shape[1], logits.shape[1])
    # Transposed for speed: NumPy is quickest along a long last axis.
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

    changes, evidence = zip(*map(fit, constants.PRIOR_SPREADS), strict=True)
    return np.average(changes, axis=0, weights=softmax(evidence))
