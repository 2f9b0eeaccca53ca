"""Recalibrating a model's scores on what editors have decided.

Dictionary pairs differ in how freely their editors link, and in the relations that they use. A few
parameters learn that. Their prior says "the model is right", and gives way as fast as the labels
show that it is not.

For example, editors link 8 of 10 lone pairs (entries with one sense a side) that the model put at
0.3. The term for lone pairs then gets a positive weight, say 1.5, and ten entries give it a
strength of 10 / 15: the log-odds of the other lone pairs rise by 1, so a confidence of 0.3 becomes
0.54. Pairs in crowded entries lack that term, and hardly move.
"""

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.odds import logit, softmax
from glosslink.data.candidates import IDS
from glosslink.data.labels import NONE, known_labels
from glosslink.data.scores import Scores
from glosslink.scoring import constants
from glosslink.scoring.constants import CERTAIN, DECIMALS, KNOTS

FOLDS = 5
STEPS, TOLERANCE = 100, 1e-8  # of Newton's method, which takes about five


def adapt(pairs: pl.DataFrame, scores: Scores, *, held_out: bool = False) -> Scores:
    """The scores, corrected by the pairs' `known` labels, unless those only confirm them.

    With `held_out`, the entries that it learns from are corrected without their own labels, a fold
    at a time. They then show how good the other entries' scores are.
    """
    known, labels = known_labels(pairs)
    entry, confidence = pairs["entry"].rank("dense").to_numpy(), scores.confidence
    sample = _fair_sample(entry, known, labels != NONE) & (confidence > 0)
    if not sample.any():
        return scores

    odds = logit(confidence, CERTAIN)
    links = np.column_stack([np.zeros(len(odds)), odds])
    relations = np.log(scores.relations.clip(CERTAIN))
    # An entry's doubtful pairs tend to go the same way, so they do not count as independent.
    weight = (1 + np.bincount(entry, confidence * (1 - confidence))[entry]) ** -0.5
    of_link, of_relation = _terms(pairs, confidence, odds)

    def corrected(rows: Array | slice, by: Array) -> Scores | None:
        """The scores of the `rows` after learning from the pairs `by`, if those teach anything."""
        linked = by & (labels != NONE)
        if (linked == by).all() or _repeat_the_model(scores, labels, by, linked):
            return None
        entries = len(np.unique(entry[by]))
        for_links = _fitted(links[by], of_link[by], weight[by], linked[by].astype(int))
        for_links *= entries / (entries + constants.HALF_STRENGTH_LINKS)
        for_relations = _fitted(
            relations[linked], of_relation[linked], np.ones(linked.sum()), labels[linked]
        )
        for_relations *= entries / (entries + constants.HALF_STRENGTH_RELATIONS)
        chance = softmax(links[rows] + of_link[rows] @ for_links, axis=1)[:, 1]
        return Scores(
            (chance * (confidence[rows] > 0)).round(DECIMALS),
            softmax(relations[rows] + of_relation[rows] @ for_relations, axis=1).round(DECIMALS),
        )

    if (adapted := corrected(slice(None), sample)) is None:
        return scores
    for fold in range(FOLDS) if held_out else ():
        rows = np.isin(entry, np.unique(entry[sample])[fold::FOLDS])
        part = corrected(rows, sample & ~rows) or scores[rows]
        adapted.confidence[rows], adapted.relations[rows] = part.confidence, part.relations
    return adapted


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

    def loss(change: Array, spread: float) -> tuple[float, Array]:
        """It comes with each label's probability."""
        shares = softmax(logits + change.T @ terms, axis=0)
        likelihood = (chosen * np.log(shares + 1e-300)).sum()
        return (change**2).sum() / (2 * spread**2) - likelihood, shares

    def curvature(shares: Array, spread: float) -> Array:
        both = (terms[:, None] * shares).reshape(shape[0] * shape[1], -1)
        weighted = both * weight
        alike = (weighted @ terms.T).reshape(*shape, -1, 1) * np.eye(shape[1])[:, None]
        return np.eye(len(both)) / spread**2 + alike.reshape(len(both), -1) - weighted @ both.T

    change, changes, evidence = np.zeros(shape), [], []
    for spread in constants.PRIOR_SPREADS:  # Newton's method, from the last prior's fit
        value, shares = loss(change, spread)
        for _ in range(STEPS):
            slope = change / spread**2 + terms @ (weight * shares - chosen).T
            hessian = curvature(shares, spread)
            step = np.linalg.solve(hessian, slope.ravel()).reshape(shape)
            if (step * slope).sum() < TOLERANCE:
                break
            while (tried := loss(change - step, spread))[0] > value:
                step /= 2
            change, (value, shares) = change - step, tried
        changes.append(change)
        evidence.append(-value - np.linalg.slogdet(spread**2 * hessian)[1] / 2)
    return np.average(changes, axis=0, weights=softmax(np.array(evidence), axis=0))
