"""The run from two dictionaries to decisions.

    prepare:  read -> pair
    run:      measure -> score -> judge -> match

Between the two, a caller may look at the candidates or change them.
"""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, get_args

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.parallel import Blocks, Distribute, together
from glosslink.blocking import concepts
from glosslink.blocking.exact import no_common_language
from glosslink.data.candidates import Candidates, Level, Marks
from glosslink.data.labels import LABELS, NONE, known_labels
from glosslink.data.lexicon import Lexicon, in_different_languages
from glosslink.data.scores import Scores
from glosslink.data.vectors import WordVectors
from glosslink.errors import GlosslinkError
from glosslink.features.meaning.null_sample import languages_differ
from glosslink.formats import Dictionary, ReadFile, read_all, read_options
from glosslink.formats.dictionaries.reader import Reader
from glosslink.formats.frames import Input, named
from glosslink.matching import MatcherStage
from glosslink.models.config import Config
from glosslink.models.model import Model
from glosslink.pipeline import known as earlier
from glosslink.scoring import InOneStep, StepwiseScorer
from glosslink.scoring.constants import DECIMALS, GUESSED_HEADWORD_ODDS

if TYPE_CHECKING:
    from glosslink.data.meanings import Meanings
    from glosslink.pipeline.judge.settings import Judge

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Workers:
    """Where a run's heavy work is done: in this process, or on a cluster."""

    read: ReadFile
    distribute: Distribute


LOCAL = Workers(Reader.read, Blocks)


@dataclass(frozen=True)
class Decisions:
    """What a run decided for every candidate pair. People's decisions are called `known`."""

    pairs: pl.DataFrame  # with `relation` (or none), `confidence` and `relation_confidence`
    scores: Scores
    threshold: float
    unmet: list[str]  # headwords with a sense that has fewer links than the constraint asks for


def prepare(
    left: Dictionary,
    right: Dictionary,
    config: Config,
    *,
    lang: str | None = None,
    known: Input | None = None,
    level: Level = "sense",
    keep_all: bool = True,
    workers: Workers = LOCAL,
) -> Candidates:
    """Read the dictionaries, pair their senses, and mark the pairs that are `known`. Without
    `keep_all`, a large file's senses that cannot pair may be dropped to save memory."""
    if level not in get_args(Level):
        raise GlosslinkError(f"'{level}' is not a level: expected sense or concept")
    sources = {"the left data frame": left, "the right data frame": right}
    sift = known is None and level == "sense" and config.blocking.sifts and config.scorer.sifts()
    lexicons = read(sources, config, lang, sift=sift, keep_all=keep_all, workers=workers)
    if any(one.sifted for one in lexicons) and not config.blocking.chosen(*lexicons)[0].sifts:
        lexicons = read(sources, config, lang, workers=workers)
    candidates = pair(lexicons[0], lexicons[1], config, level)
    if known is not None:
        candidates = earlier.attach(candidates, named(known, "the known links"))
    return candidates


def run(
    candidates: Candidates,
    model: Model,
    judge: "Judge | None" = None,
    *,
    all_relations: bool = False,
    explained: Array | None = None,
    workers: Workers = LOCAL,
) -> Decisions:
    """Decide each candidate pair. `all_relations` also works out the likeliest relation of pairs
    that cannot become links. `explained` is a mask of the pairs whose attributions are wanted, as
    further columns. Both take more time."""
    pairs, matcher = candidates.pairs, model.config.matcher
    judged = judge is not None or "judge" in pairs.columns
    # The scorer skips the relations of pairs whose confidence is under the `floor`, as they cannot
    # become links. With known links or a judge, any pair can.
    floor = 0.0 if all_relations or judged or "known" in pairs.columns else matcher.floor()
    scorer = _scorer(candidates, model)

    features = scorer.measure(candidates, workers.distribute)
    scores, attributions = scorer.predict(features, floor, explained)
    del features  # matching needs their memory
    pairs = pairs.hstack(attributions.get_columns())
    scores = earlier.learn(pairs, scores)
    if judged:
        from glosslink.pipeline.judge.consulting import consult

        matcher = with_fixed_threshold(matcher, pairs, scores, candidates.level)
        opinions, scores = consult(judge, candidates, scores, matcher.floor())
        pairs = pairs.with_columns(opinions)
    return match(pairs, scores, matcher, candidates.level)


def read(
    sources: Mapping[str, Dictionary],
    config: Config,
    lang: str | None,
    *,
    sift: bool = False,
    keep_all: bool = True,
    workers: Workers = LOCAL,
) -> list[Lexicon]:
    """The dictionaries, with any further columns that the scorer uses. Keys name data frames."""
    log.info("Reading the dictionaries")
    settings = config.input
    options = read_options(lang, settings.columns, config.scorer.columns(), settings.split_senses)
    return read_all(sources, options, sift=sift, keep_all=keep_all, read_file=workers.read)


def pair(
    left: Lexicon,
    right: Lexicon,
    config: Config,
    level: Level = "sense",
    vectors: Mapping[str, WordVectors | None] | None = None,
) -> Candidates:
    """The candidate pairs, with the scorer's word `vectors`, which are learned unless given."""

    def learn(*lexicons: Lexicon) -> Mapping[str, WordVectors | None]:
        return vectors or config.scorer.learn_vectors([one.corpus() for one in lexicons])

    def describe() -> "Meanings":
        from glosslink.features.terms.profiles import Profiles

        encode = config.scorer.sentence_encoder()
        if not encode and in_different_languages(left, right):
            raise no_common_language(left, right)
        words = next(filter(None, learned.values()), None)
        return Profiles.of(found.left, found.right, words, encode)

    blocking, choice = config.blocking.chosen(left, right)
    if level == "concept":
        found = concepts.candidates(left, right, blocking)
        learned = learn(found.left, found.right)
    else:  # neither needs the other, and each leaves a core partly idle
        jobs = partial(blocking.candidates, left, right), partial(learn, left, right)
        found, learned = together(*jobs, rows=len(left.senses) + len(right.senses))
    return blocking.completed(replace(found, vectors=learned, choice=choice), describe)


def match(
    pairs: pl.DataFrame, scores: Scores, matcher: MatcherStage, level: Level = "sense"
) -> Decisions:
    """Apply the pairs' marks to their scores, and let the matcher choose the links."""
    log.info("Matching")
    marks = Marks(pairs)
    if marks.guessed.any():
        odds = np.where(marks.guessed, GUESSED_HEADWORD_ODDS, 1) * scores.confidence
        scores = Scores((odds / (odds + 1 - scores.confidence)).round(DECIMALS), scores.relations)
    if "known" in pairs.columns:
        scores = earlier.obey(pairs, scores)
    if marks.context.any():
        wanted = ~marks.context.to_numpy() | known_labels(pairs)[0]
        pairs, scores = pairs.filter(wanted), scores[wanted]
    if level == "concept":
        pairs, scores = concepts.best_rows(pairs, scores)
    found = matcher.match(pairs, scores)
    relation = np.where(found.labels == NONE, scores.likeliest(), found.labels)
    decided = pairs.with_columns(
        relation=pl.Series(LABELS)[found.labels],
        confidence=pl.Series(scores.confidence),
        relation_confidence=pl.Series(
            scores.relations[np.arange(len(pairs)), relation], nan_to_null=True
        ),
    )
    return Decisions(decided, scores, found.threshold, found.unmet)


def with_fixed_threshold(
    matcher: MatcherStage, pairs: pl.DataFrame, scores: Scores, level: Level = "sense"
) -> MatcherStage:
    """The matcher, held to the threshold that it chooses for these scores. A judge's answers then
    cannot move that, and with it the links of entries that the judge did not read."""
    if dict(matcher).get("threshold", 0) is not None:  # it is set, or this matcher has none
        return matcher
    return matcher.model_copy(update={"threshold": match(pairs, scores, matcher, level).threshold})


def _scorer(candidates: Candidates, model: Model) -> StepwiseScorer:
    """The scorer for the evidence that the candidates have."""
    if candidates.meanings is None:
        return _of_senses(candidates.pairs, model)
    from glosslink.scoring import terms

    shared = candidates.pairs.filter(terms.of_senses(candidates))
    return terms.TermScorer(_of_senses(shared, model) if len(shared) else None)


def _of_senses(pairs: pl.DataFrame, model: Model) -> StepwiseScorer:
    """The scorer for the definitions under shared headwords."""
    if languages_differ(pairs):
        if encode := model.config.scorer.sentence_encoder():
            from glosslink.scoring.bilingual import BilingualScorer

            log.warning(
                "The definitions are in different languages: the encoder alone compares them"
            )
            return BilingualScorer(encode)
        log.warning(
            "The definitions seem to be in different languages, so few links will be found. "
            "To compare them, give --model best"
        )
    return model.scorer if isinstance(model.scorer, StepwiseScorer) else InOneStep(model.scorer)
