"""Dictionaries to decisions: blocking, the scorer, any judge, then the matcher."""

import logging
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np
import polars as pl

from glosslink.blocking import concepts
from glosslink.data.candidates import Candidates, steering
from glosslink.data.labels import LABELS, NONE, known_labels
from glosslink.data.lexicon import Lexicon
from glosslink.data.scores import Scores
from glosslink.errors import GlosslinkError
from glosslink.features.meaning import languages
from glosslink.formats import Dictionary, read_both
from glosslink.formats.frames import Input, named
from glosslink.matching import MatcherStage
from glosslink.models.config import Config
from glosslink.models.model import Model
from glosslink.pipeline import known as earlier
from glosslink.scoring import Explaining

if TYPE_CHECKING:
    from glosslink.pipeline.judge.settings import Judge

log = logging.getLogger(__name__)

Level = Literal["sense", "concept"]
GUESS = 1 / 2  # multiplies the odds of a link between headwords that are only spelled alike


@dataclass(frozen=True)
class Decisions:
    pairs: pl.DataFrame  # with `relation` (or none), `confidence` and `relation_confidence`
    scores: Scores
    threshold: float
    unmet: list[str]


def on(cluster: Any) -> AbstractContextManager[None]:
    if cluster is None:
        return nullcontext()
    from glosslink.pipeline.cluster import connect

    return connect(cluster)


def prepare(
    left: Dictionary,
    right: Dictionary,
    config: Config,
    *,
    lang: str | None = None,
    known: Input | None = None,
    level: Level = "sense",
    whole: bool = True,
) -> Candidates:
    """Read two dictionaries, and pair their senses as the settings say."""
    if level not in get_args(Level):
        raise GlosslinkError(f"'{level}' is not a level: expected sense or concept")
    by_headword = known is None and level == "sense" and config.blocking.name == "exact"
    lexicons = read_both(
        left,
        right,
        lang,
        config.input.columns,
        config.scorer.columns(),
        sift=by_headword and config.scorer.sifts(),
        whole=whole,
        split_senses=config.input.split_senses,
    )
    if level == "sense":
        config.scorer.anticipate(*lexicons)
    found = paired(*lexicons, config, level)
    return found if known is None else earlier.attach(found, named(known, "the known links"))


def paired(left: Lexicon, right: Lexicon, config: Config, level: Level = "sense") -> Candidates:
    if level == "concept":
        found = concepts.candidates(left, right, config.blocking)
    else:
        found = config.blocking.candidates(left, right)
    if config.blocking.name == "meaning":
        from glosslink.pipeline import nearest

        return nearest.added(found, config)
    return found


def run(
    candidates: Candidates,
    model: Model,
    detail: Literal["links", "relations", "grounds"] = "links",
    judge: "Judge | None" = None,
) -> Decisions:
    """Score, then decide. Each further `detail` takes time: the `relations` of pairs that are not
    linked, and then the `grounds` of each score, if the scorer can tell them."""
    pairs, matcher = candidates.pairs, model.config.matcher

    judged = judge is not None or "judge" in pairs.columns
    sparing = "known" not in pairs.columns and not judged
    floor = matcher.floor() if sparing else 0.0

    def score(candidates: Candidates) -> tuple[Scores, pl.DataFrame]:
        if detail == "links":
            return model.scorer.score(candidates, floor), pl.DataFrame()
        if detail == "grounds" and isinstance(model.scorer, Explaining):
            return model.scorer.explain(candidates, floor)
        return model.scorer.score(candidates), pl.DataFrame()

    if "nearest" in pairs.columns or languages.differ(pairs):
        from glosslink.pipeline import nearest

        scores, grounds = nearest.score(candidates, model.config.scorer, score)
        pairs = pairs.with_columns(pl.col("^nearest$").is_not_null())
    else:
        scores, grounds = score(candidates)
    pairs = pairs.hstack(grounds.get_columns())
    scores = earlier.learn(pairs, scores)
    if judged:
        from glosslink.pipeline.judge.consulting import consult

        matcher = settled(matcher, pairs, scores)
        opinions, scores = consult(judge, candidates, scores)
        pairs = pairs.with_columns(opinions)
    return decide(pairs, scores, matcher)


def settled(matcher: MatcherStage, pairs: pl.DataFrame, scores: Scores) -> MatcherStage:
    """With the threshold that it chooses for these scores, so that a judge's answers cannot move
    it, and with it the links of entries that the judge did not read."""
    if dict(matcher).get("threshold", 0) is not None:
        return matcher
    return matcher.model_copy(update={"threshold": decide(pairs, scores, matcher).threshold})


def decide(pairs: pl.DataFrame, scores: Scores, matcher: MatcherStage) -> Decisions:
    log.info("Matching")
    if (guessed := steering(pairs, "guessed")).any():
        odds = np.where(guessed, GUESS, 1) * scores.confidence
        scores = Scores((odds / (odds + 1 - scores.confidence)).round(4), scores.relations)
    if "known" in pairs.columns:
        scores = earlier.obey(pairs, scores)
    if (context := steering(pairs, "context")).any():
        wanted = ~context.to_numpy() | known_labels(pairs)[0]
        pairs, scores = pairs.filter(wanted), scores[wanted]
    pairs, scores = concepts.best_rows(pairs, scores)
    found = matcher.match(pairs, scores)
    named = np.where(found.labels == NONE, scores.likeliest(), found.labels)
    decided = pairs.with_columns(
        relation=pl.Series(LABELS)[found.labels],
        confidence=pl.Series(scores.confidence),
        relation_confidence=pl.Series(
            scores.relations[np.arange(len(pairs)), named], nan_to_null=True
        ),
    )
    return Decisions(decided, scores, found.threshold, found.unmet)
