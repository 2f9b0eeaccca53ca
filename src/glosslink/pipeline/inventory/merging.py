"""The run from several dictionaries to their inventory."""

import logging
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Any

import polars as pl

from glosslink.data.candidates import SIDES
from glosslink.data.lexicon import Lexicon
from glosslink.errors import GlosslinkError
from glosslink.formats import Dictionary, read_all, read_options
from glosslink.formats.dictionaries.records import ReadOptions
from glosslink.formats.files import located
from glosslink.formats.frames import Input
from glosslink.formats.links.terms import dictionary_name
from glosslink.models.config import Config
from glosslink.models.model import Model
from glosslink.pipeline.inventory import Inventory, decisions, grouping, pairwise, relating
from glosslink.pipeline.inventory.grouping import ENDS
from glosslink.pipeline.judge.settings import Judge

log = logging.getLogger(__name__)

KEPT = ("translation",)  # what a merged dictionary has, and linking does not read
_TEXTS = (
    *("id", "headword", "pos", "definition", "key", "language", "see", "variants"),
    *("concept", "example", "labels", *KEPT),
)


def by_name(given: Sequence[Any], least: int = 2, first: str = "") -> dict[str, Dictionary]:
    """Each dictionary by its name. `given` may hold dictionaries, lists of them, and mappings.
    A data frame needs a mapping, unless it is the `first` and that has a name."""
    found: list[tuple[str, Dictionary]] = []
    for one in given:
        if isinstance(one, Mapping):
            found += one.items()
            continue
        for source in one if isinstance(one, list | tuple) else [one]:
            file = source.name if isinstance(source, Lexicon) else source
            if isinstance(file, str | os.PathLike):
                found.append((dictionary_name(os.path.abspath(file)), source))  # noqa: PTH100
            elif first and not found:
                found.append((first, source))
            else:
                raise GlosslinkError('a data frame needs a name: give {"name": frame}')
    if len(found) < least:
        raise GlosslinkError("give two or more dictionaries")
    for name, count in Counter(name for name, _ in found).items():
        if count > 1:
            raise GlosslinkError(
                f"{count} dictionaries go by the name '{name}'; name them as NAME=FILE, "
                "or in Python by a mapping"
            )
    return dict(found)


def reading(config: Config, lang: str | None) -> ReadOptions:
    kept = {*config.scorer.columns(), *KEPT}
    return read_options(lang, config.input.columns, kept, config.input.split_senses)


def read(sources: Mapping[str, Dictionary], options: ReadOptions) -> dict[str, Lexicon]:
    """The dictionaries, in the order of their names."""
    log.info("Reading the dictionaries")
    ordered = dict(sorted(sources.items()))
    return dict(zip(ordered, read_all(ordered, options), strict=True))


def merge(
    lexicons: Mapping[str, Lexicon],
    model: Model,
    known: Sequence[Input],
    inputs: Sequence[object],
    judge: Judge | None = None,
) -> Inventory:
    senses = _senses(lexicons)
    binding, disputed = decisions.settled(decisions.read(known, lexicons))
    pairs, obstacles = pairwise.scored(lexicons, senses, model, binding, judge)
    used = [*known, judge, *inputs]
    return _grouped(lexicons, senses, pairs, obstacles, binding, disputed, model.name, used)


def of_links(
    lexicons: Mapping[str, Lexicon],
    links: pl.DataFrame,
    obstacles: pl.DataFrame,
    model: str,
    inputs: Sequence[object],
) -> Inventory:
    """The inventory of pairs that are scored already. `links` has their dictionaries as `left` and
    `right`, their ids, and a `relation` that may be `none`, a `confidence` and a `status`."""
    senses, nothing = _senses(lexicons), decisions.SCHEMA.to_frame()
    status, exact = pl.col("status"), pl.col("relation") == "exact"
    standing = status.replace_strict(pairwise.STATUSES, range(3), default=0, return_dtype=pl.Int8)
    pairs = pairwise.numbered(links, senses).select(
        *ENDS,
        "relation",
        "confidence",
        source=pl.lit(None, pl.String),
        exact=pl.col("confidence") * exact,
        standing=standing,
        barred=(standing > 0) & ~exact,
        judge=pl.when(status == "judged").then(pl.lit("")),
    )
    pairs = pairs.sort(ENDS).with_row_index("pair")
    return _grouped(lexicons, senses, pairs, obstacles, nothing, nothing, model, inputs)


def _grouped(
    lexicons: Mapping[str, Lexicon],
    senses: pl.DataFrame,
    pairs: pl.DataFrame,
    obstacles: pl.DataFrame,
    binding: pl.DataFrame,
    disputed: pl.DataFrame,
    model: str,
    inputs: Sequence[object],
) -> Inventory:
    marks = pairwise.numbered(binding.filter(~pl.col("denied")), senses)
    alone = pl.concat(
        marks.filter(pl.col(far).is_null()).select(sense=own, dictionary=side)
        for own, far, side in ((*ENDS, "right"), (*ENDS[::-1], "left"))
    )
    senses = senses.with_columns(group := grouping.groups(senses, pairs, alone))
    senses = senses.with_columns(meaning=_meanings(senses), confidence=_confidence(senses, pairs))
    related = relating.relations(pairs, group)
    status = pl.lit(pl.Series(pairwise.STATUSES)).gather("standing").alias("status")
    by: list[pl.Expr] = []
    if "judge" in pairs.columns:
        by = [pl.lit(pairs["judge"]).gather("pair").alias("judge")]
        status = pl.when(by[0].is_null()).then(status).otherwise(pl.lit("judged"))
    disputed = pairwise.numbered(disputed, senses).with_columns(
        reason=pl.lit("decisions disagree"),
        relation=pl.when("denied").then("not " + pl.col("relation")).otherwise("relation"),
        standing=2 - pl.col("bulk").cast(pl.Int8),
    )
    cut = relating.conflicts(pairs, senses, related)
    cut = cut.sort("standing", "confidence", descending=True, maintain_order=True)
    conflicts = pl.concat([disputed, cut], how="diagonal_relaxed")
    relations = related.filter(~pl.col("cyclic")).select(
        pl.lit(senses["meaning"]).gather("one").alias("left_meaning"),
        pl.lit(senses["meaning"]).gather("other").alias("right_meaning"),
        "relation",
        "confidence",
        status,
        *by,
    )
    first = [pl.col("key").min().over("group"), "group", "sense"]
    files = [one.name for one in lexicons.values() if one.format != "data frame"]
    return Inventory(
        senses.sort(first).select("meaning", "dictionary", *_TEXTS, "confidence", "sense"),
        relations.sort("left_meaning", "right_meaning"),
        _described(conflicts.with_columns(status), senses),
        pairs.select(*ENDS, "relation", "confidence", status),
        obstacles,
        tuple(lexicons),
        model,
        located([*files, *inputs]),
    )


def _senses(lexicons: Mapping[str, Lexicon]) -> pl.DataFrame:
    """All senses, numbered as `sense` whatever the order of the files' rows. `unit` is the number
    of the first sense in its concept, and `anchor` the concept's id, or the sense's if it has none.
    """
    concept = pl.col("concept")
    senses = pl.concat(
        lexicon.senses.select(
            *_TEXTS,
            dictionary=pl.lit(name),
            anchor=pl.coalesce(concept.replace("", None), "id"),
            conceptual=concept != "",
            aliases=pl.when(concept == pl.col("id")).then("variants"),
        ).sort("anchor", "conceptual", "id")
        for name, lexicon in lexicons.items()
    ).with_row_index("sense")
    return senses.with_columns(
        unit=pl.col("sense").min().over("dictionary", "anchor", "conceptual")
    )


def _meanings(senses: pl.DataFrame) -> pl.Series:
    """Each sense's meaning id: a hash of the group's first concept, or else of its first sense."""
    firsts = senses.select("group", "dictionary", "anchor", "conceptual")
    firsts = firsts.sort(~pl.col("conceptual"), maintain_order=True).unique("group", keep="first")
    names = firsts.select(pl.concat_str("dictionary", "anchor", "conceptual", separator="\t"))
    ids = [f"m{blake2b(name.encode(), digest_size=8).hexdigest()}" for name in names.to_series()]
    return senses["group"].replace_strict(firsts["group"], ids, return_dtype=pl.String)


def _both_ways(senses: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    turned = pairs.select("confidence", one="other", other="one")
    both = pl.concat([pairs.select(turned.columns), turned])
    group = senses["group"]
    return both.with_columns(within=group.gather(both["one"]) == group.gather(both["other"]))


def _confidence(senses: pl.DataFrame, pairs: pl.DataFrame) -> pl.Series:
    """The mean over the pairs that a sense, or its concept, has within its meaning."""
    inside = _both_ways(senses, pairs).filter("within")
    means = inside.group_by(unit=senses["unit"].gather(inside["one"])).agg(
        pl.col("confidence").mean().round(8).round(4)
    )
    return senses.select("unit").join(means, "unit", "left", maintain_order="left")["confidence"]


def _described(conflicts: pl.DataFrame, senses: pl.DataFrame) -> pl.DataFrame:
    def of(name: str, end: str) -> pl.Expr:
        return pl.lit(senses[name].gather(conflicts[end]))

    sides = list(zip(SIDES, ENDS, strict=True))
    return conflicts.select(
        "reason",
        "status",
        "source",
        *(
            pl.coalesce(side, of("dictionary", end)).alias(f"{side}_dictionary")
            for side, end in sides
        ),
        *(of("id", end).alias(f"{side}_id") for side, end in sides),
        "relation",
        "confidence",
        pl.coalesce(of("headword", end) for end in ENDS).alias("headword"),
        *(of("definition", end).alias(f"{side}_definition") for side, end in sides),
    )
