"""Linking each two of the dictionaries, which are read and learned from once."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations

import numpy as np
import polars as pl

from glosslink import formats
from glosslink.data import sampling
from glosslink.data.candidates import IDS, SIDES, steering
from glosslink.data.labels import EXACT
from glosslink.data.lexicon import Lexicon
from glosslink.errors import NothingShared
from glosslink.features.meaning import lessons
from glosslink.formats import Dictionary
from glosslink.models.config import Config
from glosslink.models.model import Model
from glosslink.pipeline import known, run
from glosslink.pipeline.inventory.grouping import ENDS
from glosslink.pipeline.judge.settings import Judge, answering
from glosslink.pipeline.outcome import with_status

log = logging.getLogger(__name__)

STATUSES = ("proposed", "bulk", "reviewed")  # by a pair's `standing`


def read(sources: Mapping[str, Dictionary], config: Config, lang: str | None) -> dict[str, Lexicon]:
    """In order of name. A file that states no language, or holds several, is read in that of the
    others."""
    log.info("Reading the dictionaries")

    def one(name: str, lang: str | None) -> Lexicon:
        lexicon = formats.read(
            sources[name],
            lang=lang,
            columns=config.input.columns,
            keep=config.scorer.columns(),
            split_senses=config.input.split_senses,
        )
        return replace(lexicon, name=name) if lexicon.name == "data frame" else lexicon

    found = {name: one(name, lang) for name in sorted(sources)}
    several = {name for name, it in found.items() if it.other_languages or it.format == "wikidata"}
    stated = {code for name in {*found} - several or found for code in found[name].languages}
    if len(stated) != 1:
        return found
    language = stated.pop()
    return {
        name: one(name, language)
        if name in several and it.languages != [language]
        else it.only(language)
        for name, it in found.items()
    }


def scored(
    lexicons: Mapping[str, Lexicon],
    senses: pl.DataFrame,
    model: Model,
    decisions: pl.DataFrame,
    judge: Judge | None,
) -> pl.DataFrame:
    """Each `pair` that was compared or decided: its `ENDS`, `relation` and `confidence`, the
    probability that it is `exact`, its `standing`, and whether people have `barred` that.
    What a `judge` agreed to has its name."""
    corpora = [lexicon.corpus() for lexicon in lexicons.values()]
    if len(lexicons) > 2:
        headwords = pl.concat(corpus["headword"] for corpus in corpora)
        chosen = pl.col("headword").is_in(headwords.filter(sampling.chosen(headwords)).implode())
        corpora = [corpus.filter(chosen) for corpus in corpora]
    runs, failures = [], []
    with lessons.shared(corpora), answering(judge):
        for left, right in combinations(lexicons, 2):
            log.info("%s and %s", left, right, extra={"heading": True})
            own = decisions.filter(left=left, right=right)
            try:
                pairs = _compared(lexicons[left], lexicons[right], model, own, judge)
            except NothingShared as error:
                failures.append(str(error))
                continue
            pairs = numbered(pairs.with_columns(left=pl.lit(left), right=pl.lit(right)), senses)
            runs.append(pairs.drop(*SIDES, *IDS))
    if not runs and decisions.is_empty():
        raise NothingShared("\n".join(failures))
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
    return (
        pl.concat([stated, *runs, bars], how="diagonal_relaxed")
        .sort(*ENDS, "standing", "confidence", "relation", descending=[False] * 2 + [True] * 3)
        .unique(ENDS, keep="first", maintain_order=True)
        .with_row_index("pair")
    )


def numbered(pairs: pl.DataFrame, senses: pl.DataFrame) -> pl.DataFrame:
    """With the numbers of the senses that they name by dictionary and id, as `ENDS`."""
    for side, end in zip(SIDES, ENDS, strict=True):
        numbers = senses.select(**{side: "dictionary", f"{side}_id": "id", end: "sense"})
        pairs = pairs.join(numbers, [side, f"{side}_id"], "left", maintain_order="left")
    return pairs


def _compared(
    left: Lexicon, right: Lexicon, model: Model, decisions: pl.DataFrame, judge: Judge | None
) -> pl.DataFrame:
    found = run.paired(left, right, model.config)
    decided = run.run(
        known.bound(found, decisions) if len(decisions) else found, model, judge=judge
    )
    pairs, share = with_status(decided.pairs), decided.scores.relations[:, EXACT]
    # Relations are not worked out for the pairs that are too unlikely to be linked.
    share = np.where(np.isnan(share), np.where(pairs["relation"] == "exact", 1, 0.5), share)
    stated = steering(pairs, "known").cast(pl.String)
    return pairs.select(
        *IDS,
        "relation",
        "^judge$",
        pl.col("confidence").cast(float),
        exact=pl.col("confidence").cast(float) * share,
        standing=pl.lit(0, pl.Int8),
        barred=(stated != "exact").fill_null(False) | (steering(pairs, "denied") % 2 == 1),
    )
