"""Candidate pairs to decisions: the scorer, then the matcher."""

import logging
from dataclasses import dataclass

import numpy as np
import polars as pl

from glosslink.candidates import Candidates
from glosslink.matching import MatcherStage
from glosslink.model import Model
from glosslink.relations import LABELS, NONE, Scores

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Decisions:
    pairs: pl.DataFrame  # with `relation` (or none), `confidence` and `relation_confidence`
    scores: Scores
    threshold: float
    unmet: list[str]


def run(candidates: Candidates, model: Model, *, all_relations: bool = False) -> Decisions:
    """Unless `all_relations`, no time goes on the relations of pairs that cannot be linked."""
    floor = 0.0 if all_relations else model.config.matcher.floor()
    return decide(candidates.pairs, model.scorer.score(candidates, floor), model.config.matcher)


def decide(pairs: pl.DataFrame, scores: Scores, matcher: MatcherStage) -> Decisions:
    log.info("Matching")
    found = matcher.match(pairs, scores)
    named = np.where(found.labels == NONE, scores.likeliest(), found.labels)
    decided = pairs.with_columns(
        relation=pl.Series(LABELS).gather(found.labels),
        confidence=scores.confidence,
        relation_confidence=scores.relations[np.arange(len(pairs)), named],
    )
    return Decisions(decided, scores, found.threshold, found.unmet)
