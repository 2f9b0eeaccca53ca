"""Linking each two of the dictionaries, with word vectors that are learned from them all."""

import logging
from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np
import polars as pl
import polars.selectors as cs

from glosslink.data import sampling
from glosslink.data.candidates import IDS, SIDES, Candidates, Marks
from glosslink.data.labels import EXACT
from glosslink.data.lexicon import Lexicon
from glosslink.errors import GlosslinkError, NothingDefined, NothingShared
from glosslink.features.constants import MIN_DEFINITIONS
from glosslink.models.model import Model
from glosslink.pipeline import gaps, known, run
from glosslink.pipeline.inventory.grouping import ENDS
from glosslink.pipeline.judge.settings import Judge, answering
from glosslink.pipeline.outcome import with_status

log = logging.getLogger(__name__)

STATUSES = ("proposed", "bulk", "reviewed")  # by a pair's `standing`
OBSTACLES = dict.fromkeys(("dictionary", "id", "other", "obstacle"), pl.String)
BILINGUAL = (
    "%s and %s define their headwords in different languages: their senses without a link are "
    "listed as 'could not be compared', and not as absent"
)


def paired(
    lexicons: Mapping[str, Lexicon], model: Model, failures: list[GlosslinkError]
) -> Iterator[tuple[str, str, Candidates]]:
    """Each two dictionaries' names and candidates. Those with none add to the `failures`."""
    corpora = [lexicon.corpus() for lexicon in lexicons.values()]
    if len(lexicons) > 2:  # take one sample of headwords for all
        headwords = pl.concat(corpus["headword"] for corpus in corpora)
        chosen = pl.col("headword").is_in(headwords.filter(sampling.chosen(headwords)).implode())
        corpora = [corpus.filter(chosen) for corpus in corpora]
    vectors = model.config.scorer.learn_vectors(corpora)
    for left, right in combinations(lexicons, 2):
        log.info("%s and %s", left, right, extra={"heading": True})
        both = lexicons[left], lexicons[right]
        # Two tiny dictionaries are linked as `link` would link them: without any vectors.
        tiny = sum(len(one.senses) for one in both) < MIN_DEFINITIONS
        try:
            yield left, right, run.pair(*both, model.config, vectors=None if tiny else vectors)
        except (NothingShared, NothingDefined) as error:
            failures.append(error)


def scored(
    lexicons: Mapping[str, Lexicon],
    senses: pl.DataFrame,
    model: Model,
    decisions: pl.DataFrame,
    judge: Judge | None,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A row for each `pair` of senses that was compared or decided, and the `named_obstacles`.

    A pair has the senses' numbers as `ENDS`, its `relation` and `confidence`, the probability that
    it is `exact`, and whether people have `barred` it from being so. `standing` is an index of
    `STATUSES`. `judge` has the name of a language model that agreed.
    """
    runs, failures = [], list[GlosslinkError]()
    obstacles = [pl.DataFrame(schema=OBSTACLES)]
    with answering(judge):
        for left, right, found in paired(lexicons, model, failures):
            if len(own := decisions.filter(left=left, right=right)):
                found = known.with_decisions(found, own)
            outcome = run.run(found, model, judge)
            unseen = gaps.obstacles(outcome.pairs, found.oversized)
            if gaps.OTHER_LANGUAGE in unseen["obstacle"]:
                log.warning(BILINGUAL, left, right)
            obstacles.append(named_obstacles(unseen, left, right))
            pairs = _compared(outcome)
            pairs = numbered(pairs.with_columns(left=pl.lit(left), right=pl.lit(right)), senses)
            runs.append(pairs.drop(*SIDES, *IDS))
    # A dictionary without definitions still tells which headwords the others lack.
    undefined = any(isinstance(failure, NothingDefined) for failure in failures)
    if not runs and decisions.is_empty() and not undefined:
        raise NothingShared("\n".join(map(str, failures)))
    for failure in failures:
        log.warning(failure)
    log.info("Grouping", extra={"heading": True})
    decided = numbered(decisions, senses).drop_nulls(ENDS)
    exact, denied = pl.col("relation") == "exact", pl.col("denied")
    stated = decided.filter(~denied).select(
        *ENDS,
        "relation",
        "source",
        confidence=(pl.col("relation") != "none").cast(float),
        exact=exact.cast(float),
        standing=2 - pl.col("bulk").cast(pl.Int8),
        barred=~exact,
    )
    bars = decided.filter(denied, exact).select(
        *ENDS, relation=pl.lit("none"), confidence=0.0, exact=0.0, standing=0, barred=True
    )
    pairs = (
        pl.concat([stated, *runs, bars], how="diagonal_relaxed")
        .sort(*ENDS, "standing", "confidence", "relation", descending=[False] * 2 + [True] * 3)
        .unique(ENDS, keep="first", maintain_order=True)
        .with_row_index("pair")
    )
    return pairs, pl.concat(obstacles)


def named_obstacles(obstacles: pl.DataFrame, left: str, right: str) -> pl.DataFrame:
    """Each sense's `dictionary` and `id`, and the `obstacle` to comparing it with the `other`."""
    side = pl.col("side")
    return obstacles.select(
        side.replace({"left": left, "right": right}).alias("dictionary"),
        "id",
        side.replace({"left": right, "right": left}).alias("other"),
        "obstacle",
    )


def numbered(pairs: pl.DataFrame, senses: pl.DataFrame) -> pl.DataFrame:
    """With the numbers of the senses that they name by dictionary and id, as `ENDS`."""
    for side, end in zip(SIDES, ENDS, strict=True):
        numbers = senses.select(**{side: "dictionary", f"{side}_id": "id", end: "sense"})
        pairs = pairs.join(numbers, [side, f"{side}_id"], "left", maintain_order="left")
    return pairs


def _compared(decided: run.Decisions) -> pl.DataFrame:
    """The columns that `scored` describes, for two dictionaries."""
    pairs, share = with_status(decided.pairs), decided.scores.relations[:, EXACT]
    # Relations are not worked out for the pairs that are too unlikely to be linked.
    share = np.where(np.isnan(share), np.where(pairs["relation"] == "exact", 1, 0.5), share)
    stated, denied_exact = Marks(pairs).known.cast(pl.String), Marks(pairs).denied & (1 << EXACT)
    return pairs.select(
        *IDS,
        "relation",
        cs.by_name("judge", require_all=False),
        pl.col("confidence").cast(float),
        exact=pl.col("confidence").cast(float) * share,
        standing=pl.lit(0, pl.Int8),
        barred=(stated != "exact").fill_null(False) | (denied_exact > 0),
    )
