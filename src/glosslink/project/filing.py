"""Filing senses and pairs under entries, and under the spellings that search finds them by."""

from collections.abc import Sequence

import polars as pl

from glosslink.data.candidates import Marks
from glosslink.data.spellings import of as other_spellings
from glosslink.formats.projects import derived

NAME = ["key", "pos"]
ENTRY = {"n": pl.Int64, "senses": pl.Int64} | dict.fromkeys((*NAME, "headword"), pl.String)
ENDS = ["left_sense", "right_sense"]
_SPELLING = pl.col("headword").map_elements(derived.spelling, pl.String)


def numbered(pairs: pl.DataFrame, left: pl.DataFrame, right: pl.DataFrame) -> pl.DataFrame:
    """Two dictionaries' pairs, each once, with its `ENDS`, the `NAME` of its entry, and its `row`
    among the pairs that are not just context."""
    pairs = pairs["entry", *NAME, "headword", "left_id", "right_id"].filter(~Marks(pairs).context)
    pairs = pairs.with_row_index("row")
    for side, senses in (("left", left), ("right", right)):
        ids = senses.select(pl.col("n").alias(f"{side}_sense"), "id")
        pairs = pairs.join(ids, left_on=f"{side}_id", right_on="id")
    pairs = pairs.sort(*ENDS, "entry").unique(ENDS, keep="first", maintain_order=True)
    pos = pl.when(pl.col("pos").n_unique() == 1).then(pl.col("pos").first()).otherwise(pl.lit(""))
    names = pairs.group_by("entry").agg(pl.col("key").min(), pos=pos)
    return pairs["row", *ENDS, "entry", "headword"].join(names, "entry", maintain_order="left")


def entries(
    senses: pl.DataFrame, runs: Sequence[pl.DataFrame], known: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame, list[pl.DataFrame]]:
    """The entries; the senses that are members of each; and the `runs`, which are the `numbered`
    pairs of each two dictionaries, with their `entry`.

    A sense without any pair gets an entry too, so that search finds it. An entry that is `known`
    from an earlier edition keeps its number.
    """
    paired = pl.concat(
        pl.concat(run.select("entry", *NAME, "headword", sense=end) for end in ENDS).unique(
            ["entry", "sense"], keep="first"
        )
        for run in runs
    )
    names = paired[NAME].unique().with_columns(filed="pos")
    if len(runs) > 1:  # where one dictionary states no part of speech, the others' come together
        mixed = paired.filter(pl.col("pos").n_unique().over("key", "sense") > 1)[NAME].unique()
        names = names.update(mixed.with_columns(filed=pl.lit("")), NAME)
        paired = paired.join(names, NAME, maintain_order="left").with_columns(pos="filed")
    others = senses.select(*NAME, "headword", sense="n")
    others = others.filter(pl.col("key") != "").join(paired, "sense", "anti")
    found = (
        pl.concat([paired[others.columns], others])
        .sort("sense")
        .group_by(NAME)
        .agg(pl.col("headword").first(), pl.col("sense").unique())
        .join(known["n", *NAME], NAME, "left")
        .sort(NAME)
    )
    number, last = pl.col("n"), known["n"].max() or 0
    found = found.with_columns(
        number.fill_null(number.is_null().cum_sum() + pl.lit(last, pl.Int64)),
        senses=pl.col("sense").list.len().cast(pl.Int64),
    )
    emptied = known.join(found, "n", "anti").with_columns(senses=pl.lit(0, pl.Int64))
    numbers = names.join(found.select("n", "key", filed="pos"), ["key", "filed"])[*NAME, "n"]
    return (
        pl.concat([found[[*ENTRY]], emptied]).with_columns(spelling=_SPELLING),
        found.select("sense", entry="n").explode("sense")["entry", "sense"],
        [
            it.join(numbers, NAME, maintain_order="left").select("row", *ENDS, entry="n")
            for it in runs
        ],
    )


def spellings(senses: pl.DataFrame) -> pl.DataFrame:
    """For each sense, its headword, the spellings that this holds, and its variants, as search
    compares them."""
    varied = senses.filter(pl.col("variants").list.len() > 0)
    variants = varied.select("side", "n", headword="variants").explode("headword")
    sides = senses.select("side", "n", "pos", "language", name="headword").partition_by("side")
    held = (other_spellings(side).select("side", "n", headword="name") for side in sides)
    written = pl.concat([senses["side", "n", "headword"], *held, variants])
    return written.select("side", spelling=_SPELLING, sense="n").unique()


def synonyms(senses: pl.DataFrame) -> pl.DataFrame:
    """Each `sense` that shares its concept with others, and the `first` of them."""
    members = senses.filter(pl.col("concept") != "", pl.len().over("side", "concept") > 1)
    return members.select(sense="n", first=pl.col("n").min().over("side", "concept"))


def aliases(spellings: pl.DataFrame, members: pl.DataFrame, entries: pl.DataFrame) -> pl.DataFrame:
    """For each entry, the spellings of its senses that differ from its own."""
    named = members.join(entries.select(entry="n", own="spelling"), "entry").join(
        spellings, "sense"
    )
    return named.filter(pl.col("spelling") != pl.col("own"))["spelling", "entry"].unique()
