"""How far a judge is to be trusted, and its answers joined with the scorer's probabilities."""

from typing import NamedTuple

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.odds import expit, logit
from glosslink.data.labels import BROADER, EXACT, NARROWER, NONE, label_codes
from glosslink.data.scores import Scores
from glosslink.pipeline.judge.questions import SURE_LINK, SURE_NONE
from glosslink.scoring.constants import DECIMALS

# The constants here were set by judgement, and not fitted.
PRIOR_COUNT = 3  # right answers assumed in advance, so that a single fault does not fail a judge
LITTLE = 0.5  # a lower weight gets a warning
ENOUGH = 12  # the sure links that it takes to stop a failing judge early
# For missed, invented and many-to-many links: the rate that costs no trust, as editors reach it
# too, and the rate that alone takes all trust away.
USUAL, FAILING = np.array([0.08, 0.05, 0.04]), np.array([0.35, 0.35, 0.25])
# The log-odds of a link that each of the five labels adds, and the factor on the scorer's own.
LABEL_LOG_ODDS, SCORER_WEIGHT = np.array([3.0, 2.2, 2.2, 1.0, -2.5]), 0.45
ANY_LINK = 2.2  # the log-odds where the judge's relations are not trusted
RELATION_WEIGHT = 0.7  # the weight of the judge's relation
# As `USUAL` and `FAILING`, for links with the wrong relation, and with the wrong direction.
USUAL_NAMES, FAILING_NAMES = np.array([0.2, 0.25]), np.array([0.5, 0.6])
# From these probabilities, the scorer's `exact` and its direction serve as checks.
SURE_EXACT, SURE_DIRECTION = 0.7, 0.8
EDGE = 0.005  # confidences stay this far from 0 and 1, so that log-odds are finite


class Trust(NamedTuple):
    weight: float  # from 0, for a judge that has failed, to 1
    sure: int  # the sure links that it was checked on
    faults: str  # in words, for a warning


def trust_in_links(places: pl.DataFrame, opinions: pl.Series) -> Trust:
    """How the judge did on pairs that a person decided, or that the scorer is sure of.

    A judge that only matches words gets many of those right. Its many-to-many links give it away:
    both of their senses have other links too. A wider sense may have several parts, but that cannot
    hold on both sides.
    """
    chance, linked = pl.col("chance"), pl.col("linked")
    is_sure, is_none = chance >= SURE_LINK, chance <= SURE_NONE
    several = (
        (pl.col(far).filter(linked).n_unique() > 1).over("key", own) for own, far in ("ab", "ba")
    )
    answered = places.with_columns(linked=opinions != "none").drop_nulls("linked")
    sure, missed, links, invented, many_to_many = answered.select(
        sure=is_sure.sum(),
        missed=(is_sure & ~linked).sum(),
        links=linked.sum(),
        invented=(is_none & linked).sum(),
        many_to_many=pl.all_horizontal(linked, *several).sum(),
    ).row(0)
    scorers_faults = answered.select(  # to be expected, and not held against the judge
        sure=(1 - chance).filter(is_sure).sum(), none=chance.filter(is_none).sum(), many_to_many=0
    ).row(0)
    faults = np.subtract([missed, invented, many_to_many], scorers_faults)
    weight = _weight(faults / np.add([sure, links, links], PRIOR_COUNT), USUAL, FAILING)
    told = (
        f"it missed {missed:,} of {sure:,} sure links. Of its own {links:,}, {invented:,} are "
        f"surely wrong, and {many_to_many:,} join two senses that both have other links"
    )
    return Trust(weight, sure, told)


def trust_in_relations(expected: Scores, opinions: pl.Series) -> Trust:
    """How well the judge names relations, on links whose relation is sure. `expected` has the
    scorer's probabilities, and 1 for what a person decided.

    Of the scorer's relations, only `exact` and the choice between `broader` and `narrower` count as
    sure. It often says `broader` where a dictionary merely lists fewer senses.
    """
    said = label_codes(opinions)
    expected, said = expected[said != NONE], said[said != NONE]
    relations = np.nan_to_num(expected.relations)
    best = relations.max(axis=1)
    sure = (expected.confidence >= SURE_LINK) & ((relations[:, EXACT] >= SURE_EXACT) | (best == 1))
    misnamed = sure & (said != relations.argmax(axis=1))

    wider = (relations[:, BROADER] + 1e-9) / (relations[:, [BROADER, NARROWER]] + 1e-9).sum(1)
    clear = np.maximum(wider, 1 - wider)
    directed = np.isin(said, [BROADER, NARROWER]) & (expected.confidence >= 0.5)
    directed &= clear >= SURE_DIRECTION
    inverted = directed & ((said == BROADER) != (wider > 0.5))

    scorers_faults = (1 - best[sure]).sum(), (1 - clear[directed]).sum()
    faults = np.subtract([misnamed.sum(), inverted.sum()], scorers_faults)
    rates = faults / np.add([sure.sum(), directed.sum()], PRIOR_COUNT)
    told = (
        f"it misnamed {misnamed.sum():,} of {sure.sum():,} sure ones, and took the wrong sense for "
        f"the wider in {inverted.sum():,} of {directed.sum():,}"
    )
    return Trust(_weight(rates, USUAL_NAMES, FAILING_NAMES), int(sure.sum()), told)


def _weight(rates: Array, usual: Array, failing: Array) -> float:
    """1 if no rate of faults is above the usual, falling to 0 as they approach the failing
    rates."""
    doubt = ((rates - usual) / (failing - usual)).clip(0).sum()
    return float(max(1 - doubt, 0) ** 2)


def weigh(scores: Scores, opinions: pl.Series, trust: Trust, naming: Trust) -> Scores:
    """Combine the scores with a judge's opinions, by the `trust` in its links and in its `naming`
    of relations. At full weight, an opinion overrules the scorer unless that is all but certain.
    Pairs without an opinion keep their scores."""
    answered, said = opinions.is_not_null().to_numpy(), label_codes(opinions)
    linked, odds = said != NONE, logit(scores.confidence, EDGE)
    named_odds = np.where(
        linked, ANY_LINK + naming.weight * (LABEL_LOG_ODDS[said] - ANY_LINK), LABEL_LOG_ODDS[NONE]
    )
    odds += trust.weight * (SCORER_WEIGHT * odds + named_odds - odds)

    named, share = np.eye(NONE + 1)[said, :NONE], RELATION_WEIGHT * trust.weight * naming.weight
    relations = (scores.relations + share * (named - scores.relations)).round(DECIMALS)
    return Scores(
        np.where(answered, expit(odds).round(DECIMALS), scores.confidence),
        np.where(linked[:, None] & (share > 0), relations, scores.relations),
    )
