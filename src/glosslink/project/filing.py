"""Filing senses and pairs under entries, and under the spellings that search finds them by."""

import polars as pl

from glosslink.data.candidates import Marks
from glosslink.data.spellings import of as other_spellings
from glosslink.formats.projects import derived

NAME = ["key", "pos"]
ENTRY = {"n": pl.Int64, "senses": pl.Int64} | dict.fromkeys((*NAME, "headword"), pl.String)
ENDS = ["left_sense", "right_sense"]
_SPELLING = pl.col("headword").map_elements(derived.spelling, pl.String)


def entries(
    left: pl.DataFrame, right: pl.DataFrame, pairs: pl.DataFrame, known: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """Three tables: the entries; the senses that are members of each; and each pair once, with its
    `row` among the pairs that are not just context.

    A sense without any pair gets an entry too, so that search finds it. An entry that is `known`
    from an earlier edition keeps its number.
    """
    pairs = pairs["entry", *NAME, "headword", "left_id", "right_id"].filter(~Marks(pairs).context)
    pairs = pairs.with_row_index("row")
    for side, senses in (("left", left), ("right", right)):
        ids = senses.select(pl.col("n").alias(f"{side}_sense"), "id")
        pairs = pairs.join(ids, left_on=f"{side}_id", right_on="id")
    pairs = pairs.sort(*ENDS, "entry").unique(ENDS, keep="first", maintain_order=True)

    pos = pl.when(pl.col("pos").n_unique() == 1).then(pl.col("pos").first()).otherwise(pl.lit(""))
    names = pairs.group_by("entry").agg(pl.col("key").min(), pos=pos)
    paired = pl.concat(pairs.select("entry", "headword", sense=end) for end in ENDS)
    paired = paired.unique(["entry", "sense"], keep="first").join(names, "entry")
    others = pl.concat([left, right]).select(*NAME, "headword", sense="n")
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
    numbers = names.join(found["n", *NAME], NAME).select("entry", "n")
    return (
        pl.concat([found[[*ENTRY]], emptied]).with_columns(spelling=_SPELLING),
        found.select("sense", entry="n").explode("sense")["entry", "sense"],
        pairs.join(numbers, "entry", maintain_order="left").select("row", *ENDS, entry="n"),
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


def aliases(spellings: pl.DataFrame, members: pl.DataFrame, entries: pl.DataFrame) -> pl.DataFrame:
    """For each entry, the spellings of its senses that differ from its own."""
    named = members.join(entries.select(entry="n", own="spelling"), "entry").join(
        spellings, "sense"
    )
    return named.filter(pl.col("spelling") != pl.col("own"))["spelling", "entry"].unique()
