"""How far a judge is to be trusted, and its answers joined with the scorer's probabilities."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import expit, logit

from glosslink.base.arrays import Array
from glosslink.data.labels import EXACT, NONE, RELATED, label_codes
from glosslink.data.scores import Scores
from glosslink.pipeline.judge.questions import SURE_LINK, SURE_NONE
from glosslink.scoring.adapting import DECIMALS, adapt

PRIOR = 2  # checks of each kind that a judge is taken to have passed
FAILING, STRONG = 0.35, 0.15  # sums of the two rates of error
ENOUGH = 12  # sure links, for a verdict before all answers are in
# The log-odds of a link, from a strong judge's answer, and the weight that the scorer's then keep.
SAID, SCORER = np.array([3.0, 2.0, 2.0, 0.5, -2.5]), 0.45
NAMING = 0.7  # the weight of a strong judge's relation
EDGE = 0.005


@dataclass(frozen=True)
class Trust:
    """How the judge answered on pairs that a person decided, or that the scorer is sure of."""

    links: int
    missed: int
    others: int
    invented: int
    misses: float  # as a rate, less what is the scorer's own fault
    inventions: float

    @classmethod
    def of(cls, chance: Array, opinions: pl.Series) -> "Trust":
        answered, linked = opinions.is_not_null().to_numpy(), label_codes(opinions) != NONE
        links, others = answered & (chance >= SURE_LINK), answered & (chance <= SURE_NONE)
        missed, invented = int((links & ~linked).sum()), int((others & linked).sum())
        misses = max(missed - (1 - chance[links]).sum(), 0) / (links.sum() + PRIOR)
        inventions = max(invented - chance[others].sum(), 0) / (others.sum() + PRIOR)
        return cls(int(links.sum()), missed, int(others.sum()), invented, misses, inventions)

    @property
    def failed(self) -> bool:
        return bool(self.misses + self.inventions >= FAILING)

    @property
    def strength(self) -> float:
        """From 0 for a judge that barely passes, to 1."""
        errors = self.misses + 2 * self.inventions  # most pairs are no links
        return float(np.interp(errors, [STRONG, FAILING], [1, 0]))


def weigh(pairs: pl.DataFrame, scores: Scores, opinions: pl.Series, trust: Trust) -> Scores:
    """A strong judge teaches the scorer, and all but overrules it. A weaker one only moves the odds
    by Bayes' rule, with rates of error twice those that it had on the easy pairs."""
    answered, said = opinions.is_not_null().to_numpy(), label_codes(opinions)
    linked, strength = said != NONE, trust.strength
    taught = adapt(pairs.with_columns(known=opinions), scores) if strength else scores
    own = scores.confidence + strength * (taught.confidence - scores.confidence)
    relations = scores.relations + strength * (taught.relations - scores.relations)

    odds = logit(own.clip(EDGE, 1 - EDGE))
    misses, inventions = (min(2 * rate + 0.05, 0.45) for rate in (trust.misses, trust.inventions))
    ratio = np.where(linked, (1 - misses) / inventions, misses / (1 - inventions))
    joint = strength * (SCORER * odds + SAID[said]) + (1 - strength) * (odds + np.log(ratio))
    named = np.eye(NONE + 1)[said, EXACT : RELATED + 1]
    relations += NAMING * strength * linked[:, None] * (named - relations)
    return Scores(np.where(answered, expit(joint), own).round(DECIMALS), relations.round(DECIMALS))
