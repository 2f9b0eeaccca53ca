"""What a dictionary lacks, how sure that is, and what could not be compared with it.

A `subject` is what the dictionary may lack: another one's sense, or a meaning of several senses.
"""

import polars as pl

from glosslink.blocking.forms import compatible
from glosslink.data import headwords, spellings
from glosslink.data.candidates import SIDES, Marks
from glosslink.data.normalising import PARTS_OF_SPEECH
from glosslink.features.meaning.null_sample import languages_differ

STATES = ("absent", "could not be compared", "linked")
SURE = 0.8  # the confidence from which a gap is listed ahead of the doubtful ones
# The power to which a gap's confidence is raised: 1 takes the scorer's probabilities as they are,
# and more makes gaps less sure. From 1.2, nine in ten sure gaps are true: see benchmarks/gaps.py.
POWER = 1.2
OTHER_LANGUAGE = "other language"
_BARE = pl.col("definition") == ""
_FAULT = (
    pl.when(key="")
    .then(pl.lit("no headword"))
    .when(definition="")
    .then(pl.lit("no definition"))
    .when(pl.col("see") != "")
    .then(pl.lit("cross-reference"))
)


def obstacles(pairs: pl.DataFrame, oversized: pl.DataFrame) -> pl.DataFrame:
    """The `side` and `id` of each sense that a run could not compare, and the `obstacle`."""
    found = [oversized.select("side", "id", obstacle=pl.lit("entry too large"))]
    if len(pairs) and languages_differ(pairs):
        unread = pairs.filter(Marks(pairs).known.is_null() & Marks(pairs).judge.is_null())
        found += [
            unread.select(side=pl.lit(side), id=f"{side}_id", obstacle=pl.lit(OTHER_LANGUAGE))
            for side in SIDES
        ]
    return pl.concat(found).unique(["side", "id"], keep="first")


def confidence(pairs: pl.DataFrame, power: float = POWER) -> pl.DataFrame:
    """For each `subject`, the probability that none of its pairs is a link. A pair has the `rival`
    that the subject was compared with, and their `confidence`. Pairs with one rival, such as those
    of two synsets' synonyms, are one piece of evidence, and only the likeliest counts."""
    rivals = pairs.group_by("subject", "rival").agg(pl.col("confidence").cast(float).max())
    none = (1 - pl.col("confidence").sort()).product()
    return rivals.group_by("subject").agg(gap_confidence=none.pow(power).round(4))


def assessed(senses: pl.DataFrame, own: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    """A row for each `subject` of the `senses`, on whether the dictionary `own` has it.

    Both tables are as a `Lexicon` has them. The `senses` also have a `subject`, a unique `sense`
    and any `obstacle`. `pairs` are those that were compared: a `sense`, the `nearest_id` in `own`,
    their `confidence`, and whether they are `linked`.

    A row has the `state`, its `reason` and `has_headword`. An absent subject has a
    `gap_confidence`. One with pairs has the likeliest as `nearest_id`, `nearest_definition` and
    `confidence`.
    """
    rivals = own.select(
        nearest_id="id",
        nearest_definition="definition",
        rival=pl.coalesce(pl.col("concept").replace("", None), "id"),
    )
    pairs = pairs.join(senses.select("sense", "subject"), "sense").join(rivals, "nearest_id")
    paired = pl.col("sense").is_in(pairs["sense"].implode())
    senses = senses.with_columns(
        compared=paired & pl.col("obstacle").is_null(),
        fault=pl.when(~paired).then(_FAULT),
        bare=_BARE,
    )
    own = own.with_columns(
        fault=pl.when(~pl.col("id").is_in(pairs["nearest_id"].implode())).then(_FAULT), bare=_BARE
    )
    met = _spellings(senses, "subject", "compared", "obstacle", "fault", "bare").join(
        _spellings(own, "fault", "bare").unique(), "folded"
    )
    nearest = (
        pairs.sort("linked", "confidence", "nearest_id", descending=[True, True, False])
        .unique("subject", keep="first")
        .select("subject", "linked", "nearest_id", "nearest_definition", "confidence")
    )
    fault = pl.col("fault")
    found = senses.group_by("subject").agg(
        pl.col("compared").any(),
        obstacle=pl.col("obstacle").min(),
        fault=pl.when(fault.is_not_null().all()).then(fault.min()),
    )
    for table in (_hindrances(compatible(met)), nearest, confidence(pairs)):
        found = found.join(table, "subject", "left")
    hindrance = pl.coalesce(
        "hindrance",
        pl.when(~pl.col("compared")).then("obstacle"),
        pl.when(fault == "no headword").then(fault),
    )
    state = pl.when("linked").then(2).when(hindrance.is_not_null()).then(1).otherwise(0)
    return found.select(
        "subject",
        "nearest_id",
        "nearest_definition",
        "confidence",
        has_headword=pl.col("subject").is_in(met["subject"].implode()),
        state=pl.lit(pl.Series(STATES)).gather(state),
        reason=pl.coalesce(
            pl.when("linked").then(pl.lit("another meaning")),
            fault,
            hindrance,
            pl.when("compared").then(pl.lit("no counterpart")),
            pl.lit("no shared entry"),
        ),
        gap_confidence=pl.when(state == 0).then(pl.col("gap_confidence").fill_null(1)),
    )


def _hindrances(met: pl.DataFrame) -> pl.DataFrame:
    """The subjects that may be hidden under a headword that the dictionary has: they were not
    compared there, or a sense there has no definition."""
    unseen = pl.coalesce(
        *(pl.col(name).min() for name in ("obstacle", "fault")),
        pl.when(pl.col("fault_right").is_not_null().all()).then(pl.col("fault_right").min()),
        pl.lit("no shared entry"),
    )
    undefined = pl.when((pl.col("bare") | pl.col("bare_right")).any())
    words = met.group_by("subject", "folded").agg(
        hindrance=pl.when(pl.col("compared").any())
        .then(undefined.then(pl.lit("no definition")))
        .otherwise(unseen)
    )
    return words.group_by("subject").agg(pl.col("hindrance").min())


def _spellings(senses: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """These columns of each sense, with each `folded` spelling under which it can be paired."""
    pos = pl.when(pl.col("pos").is_in(PARTS_OF_SPEECH)).then("pos").otherwise(pl.lit(""))
    names = senses.select(pos, "language", name=pl.concat_list("headword", "variants"))
    names = names.with_row_index().explode("name").filter(pl.col("name") != "")
    names = pl.concat([names, names.with_columns(name=headwords.as_written(names["name"]))])
    names = spellings.folded(names.unique())
    return names["folded", "pos", "language"].hstack(senses.select(columns)[names["index"]])
