"""Dictionaries to decisions: blocking, the scorer, then the matcher."""

import logging
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
import polars as pl

from glosslink.blocking import concepts
from glosslink.data.candidates import Candidates
from glosslink.data.labels import LABELS, NONE, known_labels
from glosslink.data.scores import Scores
from glosslink.errors import GlosslinkError
from glosslink.formats import Dictionary, read_both
from glosslink.formats.source import PathLike
from glosslink.matching import MatcherStage
from glosslink.models.config import Config
from glosslink.models.model import Model
from glosslink.pipeline import known as earlier
from glosslink.scoring import Explaining

log = logging.getLogger(__name__)

Level = Literal["sense", "concept"]
GUESS = 1 / 2  # multiplies the odds of a link between headwords that are only spelled alike


@dataclass(frozen=True)
class Decisions:
    pairs: pl.DataFrame  # with `relation` (or none), `confidence` and `relation_confidence`
    scores: Scores
    threshold: float
    unmet: list[str]


def prepare(
    left: Dictionary,
    right: Dictionary,
    config: Config,
    *,
    lang: str | None = None,
    known: PathLike | None = None,
    level: Level = "sense",
    **reading: Any,
) -> Candidates:
    """Read two dictionaries, and pair their senses as the settings say."""
    if level not in get_args(Level):
        raise GlosslinkError(f"'{level}' is not a level: expected sense or concept")
    lexicons = read_both(
        left, right, lang, config.input.columns, config.scorer.columns(), **reading
    )
    if level == "concept":
        found = concepts.candidates(*lexicons, config.blocking)
    else:
        found = config.blocking.candidates(*lexicons)
    return found if known is None else earlier.attach(found, known)


def run(candidates: Candidates, model: Model, *, all_relations: bool = False) -> Decisions:
    return decide(candidates.pairs, score(candidates, model, all_relations), model.config.matcher)


def explained(candidates: Candidates, model: Model) -> Decisions:
    """With every pair's relations, and with what moved its score if the scorer can tell."""
    if not isinstance(model.scorer, Explaining):
        return run(candidates, model, all_relations=True)
    scores, grounds = model.scorer.explain(candidates)
    if "known" in candidates.pairs.columns:
        scores = earlier.learn(candidates.pairs, scores)
    return decide(candidates.pairs.hstack(grounds), scores, model.config.matcher)


def score(candidates: Candidates, model: Model, all_relations: bool = False) -> Scores:
    """Unless `all_relations`, no time goes on the relations of pairs that cannot be linked."""
    if "known" in candidates.pairs.columns:
        return earlier.learn(candidates.pairs, model.scorer.score(candidates))
    return model.scorer.score(candidates, 0.0 if all_relations else model.config.matcher.floor())


def decide(pairs: pl.DataFrame, scores: Scores, matcher: MatcherStage) -> Decisions:
    log.info("Matching")
    if "guessed" in pairs.columns:
        odds = np.where(pairs["guessed"].fill_null(False), GUESS, 1) * scores.confidence
        scores = Scores((odds / (odds + 1 - scores.confidence)).round(4), scores.relations)
    if "known" in pairs.columns:
        scores = earlier.obey(pairs, scores)
    if "context" in pairs.columns:
        wanted = ~pairs["context"].fill_null(False).to_numpy() | known_labels(pairs)[0]
        pairs, scores = pairs.filter(wanted), scores[wanted]
    pairs, scores = concepts.best_rows(pairs, scores)
    found = matcher.match(pairs, scores)
    named = np.where(found.labels == NONE, scores.likeliest(), found.labels)
    decided = pairs.with_columns(
        relation=pl.Series(LABELS).gather(found.labels),
        confidence=scores.confidence,
        relation_confidence=pl.Series(scores.relations[np.arange(len(pairs)), named]).fill_nan(
            None
        ),
    )
    return Decisions(decided, scores, found.threshold, found.unmet)
