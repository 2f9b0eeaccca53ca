"""How far a judge is to be trusted, and its answers joined with the scorer's probabilities."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from glosslink.base.odds import expit, logit
from glosslink.data.labels import NONE, label_codes
from glosslink.data.scores import Scores
from glosslink.pipeline.judge.questions import SURE_LINK, SURE_NONE
from glosslink.scoring.adapting import DECIMALS, adapt

PRIOR = 3  # links that a judge is taken to have got right
ENOUGH = 12  # sure links, for a verdict before all answers are in
# For missed, invented and tangled links: the rate that editors reach, and one that alone fails.
USUAL, FAILING = np.array([0.08, 0.05, 0.04]), np.array([0.35, 0.35, 0.25])
# The log-odds of a link for each label that a judge gives, and the weight that the scorer's keep.
SAID, SCORER = np.array([3.0, 2.2, 2.2, 1.0, -2.5]), 0.45
NAMING = 0.7  # the weight of the judge's relation
EDGE = 0.005


@dataclass(frozen=True)
class Trust:
    """How the judge did on pairs that a person decided, or that the scorer is sure of.

    A judge that only matches words passes many of those. It shows by its `tangled` links, of which
    both senses have other links too: a wider sense may have several parts, but not on both sides.
    """

    sure: int
    missed: int  # of the sure links
    links: int  # that it made
    invented: int  # of those, between senses that surely have none
    tangled: int
    weight: float  # from 0, for a judge that has failed, to 1

    @classmethod
    def of(cls, places: pl.DataFrame, opinions: pl.Series) -> "Trust":
        chance, linked = pl.col("chance"), pl.col("linked")
        sure, none = chance >= SURE_LINK, chance <= SURE_NONE
        several = (
            (pl.col(far).filter(linked).n_unique() > 1).over("key", own)
            for own, far in ("ab", "ba")
        )
        answered = places.with_columns(linked=opinions != "none").drop_nulls("linked")
        counts = answered.select(
            sure=sure.sum(),
            missed=(sure & ~linked).sum(),
            links=linked.sum(),
            invented=(none & linked).sum(),
            tangled=pl.all_horizontal(linked, *several).sum(),
        )
        own_faults = answered.select(
            sure=(1 - chance).filter(sure).sum(), none=chance.filter(none).sum(), tangled=0
        )
        faults = np.subtract(counts["missed", "invented", "tangled"].row(0), own_faults.row(0))
        rates = faults / np.add(counts["sure", "links"].row(0), PRIOR)[[0, 1, 1]]
        doubt = ((rates - USUAL) / (FAILING - USUAL)).clip(0).sum()
        return cls(**counts.row(0, named=True), weight=float(max(1 - doubt, 0) ** 2))


def weigh(pairs: pl.DataFrame, scores: Scores, opinions: pl.Series, weight: float) -> Scores:
    """At full weight the answers teach the scorer, and overrule it unless it is all but certain."""
    answered, said = opinions.is_not_null().to_numpy(), label_codes(opinions)
    taught = adapt(pairs.with_columns(known=opinions), scores)
    own = scores.confidence + weight * (taught.confidence - scores.confidence)
    odds = logit(own, EDGE)
    odds += weight * (SCORER * odds + SAID[said] - odds)

    relations = scores.relations + weight * (taught.relations - scores.relations)
    named = np.eye(NONE + 1)[said, :NONE]
    relations += NAMING * weight * (said != NONE)[:, None] * (named - relations)
    return Scores(np.where(answered, expit(odds), own).round(DECIMALS), relations.round(DECIMALS))
