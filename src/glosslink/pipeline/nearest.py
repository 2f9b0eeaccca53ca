"""`--blocking meaning`: the nearest senses join the candidates, with scores of their own."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.odds import expit, logit
from glosslink.base.parallel import Distribute
from glosslink.blocking.meaning import Meaning
from glosslink.data.candidates import IDS, SIDES, Candidates, Marks
from glosslink.data.labels import EXACT, RELATIONS
from glosslink.data.scores import Scores
from glosslink.errors import NothingShared
from glosslink.features import nearness
from glosslink.features.encoder import Encoded, EncodedV1
from glosslink.features.meaning import Meaning as MeaningFeatures
from glosslink.features.meaning.null_sample import languages_differ
from glosslink.features.nearness import bilingual
from glosslink.features.nearness.views import Encode, Views
from glosslink.models.config import Config
from glosslink.scoring import ScorerStage, StepwiseScorer
from glosslink.scoring.nearest import relations, scored

log = logging.getLogger(__name__)

SCORES = "nearest_scores"  # a column that is null for the pairs that headwords give
HOPELESS = 0.05  # under this, a pair is kept only if it is the likeliest of both its meanings
# Among more meanings than training had on a side, more are near by chance: the odds fall by this
# power of their number.
TRAINED, CHANCE = 7_000, 0.3
SETTLED = 0.4  # the probability from which an exact link under a headword is a rival
BILINGUAL = (
    "The definitions seem to be in different languages, so few links will be found. "
    "To compare them, give --model best"
)

Scored = tuple[Scores, pl.DataFrame]  # with the attributions, if any


def added(found: Candidates, config: Config) -> Candidates:
    """With the nearest senses, each in an entry for its left headword."""
    log.info("Finding the nearest senses")
    both = found.left, found.right
    nothing = NothingShared(
        f"{found.left.name} and {found.right.name} have no senses with the same part of speech"
    )
    if any(side.senses.filter(pl.col("key") != "", see="").is_empty() for side in both):
        raise nothing
    views = Views.of(*both, MeaningFeatures().vectors(found), _encoder(config.scorer))
    ends, shared = compared(views, found.pairs, cast(Meaning, config.blocking))
    if not len(shared):
        raise nothing
    table = scored(nearness.features(views, ends))
    excess = np.log(np.bincount(views.meanings["side"]) / TRAINED).mean().clip(0)
    table = table.with_columns(pl.col("odds", "by_nearest") - CHANCE * excess)
    own = expit(table["odds"].to_numpy()).round(4)
    # Of several near meanings, the likeliest leaves the others only what it doubts.
    ahead = nearness.rivals(ends, own).max(axis=0)
    confidence = own * np.where(ahead > own, 1 - ahead, 1)
    kept = ~shared & ((confidence >= HOPELESS) | (own >= ahead))
    table = table.with_columns(confidence=confidence)
    pairs = pl.DataFrame(
        {name: views.meanings["ids"].gather(end[kept]) for name, end in zip(IDS, ends, strict=True)}
    ).with_columns(table.filter(kept).to_struct(SCORES), nearest=True)
    pairs = pl.concat([found.pairs, _entries(pairs, found)], how="diagonal")
    return replace(found, pairs=pairs)


def _encoder(scorer: ScorerStage) -> Encode | None:
    return next(
        (
            s.encode
            for s in getattr(scorer, "features", ())
            if isinstance(s, Encoded) and not isinstance(s, EncodedV1)
        ),
        None,
    )


def compared(views: Views, given: pl.DataFrame, blocking: Meaning) -> tuple[Array, Array]:
    """The pairs of meanings that are near or `given`, as rows of the views; and which are given."""
    meanings = views.meanings.with_row_index("row")
    for number, side in enumerate(SIDES):
        rows = meanings.filter(side=number).select(pl.col("row").alias(side), "ids").explode("ids")
        given = given.join(rows, left_on=f"{side}_id", right_on="ids")
    near = blocking.nearest(views.searchable(), *(meanings[c].to_numpy() for c in ("side", "pos")))
    pairs = pl.concat(
        [
            given.select(*SIDES, shared=True),
            pl.DataFrame(dict(zip(SIDES, near, strict=True))).with_columns(shared=False),
        ],
        how="vertical_relaxed",
    )
    pairs = pairs.group_by(SIDES).agg(pl.col("shared").any()).sort(SIDES)
    return pairs[SIDES].to_numpy().T, pairs["shared"].to_numpy()


def _entries(pairs: pl.DataFrame, found: Candidates) -> pl.DataFrame:
    """Pairs of meanings as pairs of their senses, with the columns of the other candidates."""
    pairs = pairs.explode("left_id").explode("right_id")
    ends = Candidates(pairs, found.left, found.right)
    pos, other = ends.column("pos")
    pairs = pairs.with_columns(
        *(ends.column(name)[0] for name in ("key", "headword")),
        *ends.definitions(),
        pos=pos.zip_with(pos != "", other),
    )
    last = found.pairs.select(pl.col("entry").max().fill_null(0)).item()
    return pairs.with_columns(entry=pl.struct("key", "pos").rank("dense") + last)


def filed_under(found: Candidates, key: str, rows: pl.Series) -> Candidates:
    """With the added pairs among these rows under another headword, such as their right one."""
    if SCORES not in found.pairs.columns:
        return found
    moved = pl.when(rows & found.pairs[SCORES].is_not_null()).then(pl.lit(key))
    return replace(found, pairs=found.pairs.with_columns(key=moved.otherwise("key")))


@dataclass(frozen=True)
class NearestScorer:
    """Gives the `usual` scorer the pairs that headwords brought together."""

    usual: StepwiseScorer
    stage: ScorerStage

    def measure(
        self, candidates: Candidates, distribute: Distribute
    ) -> tuple[Candidates, Distribute]:
        return candidates, distribute

    def predict(
        self, features: tuple[Candidates, Distribute], floor: float, explained: Array | None
    ) -> Scored:
        candidates, distribute = features
        if explained is not None:
            explained = explained[~Marks(candidates.pairs).nearest.to_numpy()]

        def usual(shared: Candidates) -> Scored:
            return self.usual.predict(self.usual.measure(shared, distribute), floor, explained)

        return _score(candidates, self.stage, usual)


def _score(
    candidates: Candidates, scorer: ScorerStage, usual: Callable[[Candidates], Scored]
) -> Scored:
    """All scores, and their attributions if the `usual` way gives some. An added pair gives way to
    an exact link that either of its senses has under its own headword."""
    pairs = candidates.pairs
    if SCORES not in pairs.columns:
        return _across_languages(pairs, _encoder(scorer)) or usual(candidates)
    new = pairs[SCORES].is_not_null().to_numpy()
    scores = Scores(np.zeros(len(pairs)), np.zeros((len(pairs), len(RELATIONS))))
    attributions = pl.DataFrame()
    if not new.all():
        shared = replace(candidates, pairs=pairs.filter(~new).drop(SCORES))
        old, attributions = _across_languages(shared.pairs, _encoder(scorer)) or usual(shared)
        scores.confidence[~new], scores.relations[~new] = old.confidence, old.relations
    exact = np.nan_to_num(scores.relations[:, EXACT]) * scores.confidence
    taken = pairs.select(*IDS, exact=exact * (exact >= SETTLED)).select(
        pl.max_horizontal(pl.col("exact").max().over(end) for end in IDS)
    )
    own = pairs[SCORES].filter(new).struct.unnest()
    confidence = (own["confidence"] * (1 - taken.to_series().filter(new))).to_numpy().round(4)
    scores.confidence[new] = confidence
    scores.relations[new] = relations(own)
    lost = logit(confidence, 1e-4) - own["odds"].clip(-9, 9).to_numpy()
    own_attributions = own.with_columns(pl.col("by_nearest") + lost).select("^by_.*$")
    rows = pl.concat([attributions, own_attributions], how="diagonal_relaxed")
    if len(rows) < len(pairs):
        return scores, pl.DataFrame()
    return scores, rows[np.argsort(np.argsort(new, stable=True))]


def _across_languages(pairs: pl.DataFrame, encode: Encode | None) -> Scored | None:
    """Between languages the trees miss the shared wording, and only an encoder sees anything."""
    if not languages_differ(pairs):
        return None
    if not encode:
        log.warning(BILINGUAL)
        return None
    log.warning("The definitions are in different languages: the encoder alone compares them")
    table = scored(bilingual.features(pairs, encode))
    confidence = expit(table["odds"].to_numpy()).round(4)
    return Scores(confidence, relations(table)), table.select("^by_.*$")
