"""Candidate pairs: the senses of two dictionaries that share a headword and a part of speech.

A table of pairs has a numbered `entry`, the headword's `key`, `headword`, `pos`, and each side's
`id` and `definition`. All pairs of a sense lie in one entry.
"""

import polars as pl
from pydantic import Field

from glosslink.blocking import BlockingStage
from glosslink.errors import GlosslinkError
from glosslink.lexicon import Lexicon
from glosslink.normalising import PARTS_OF_SPEECH

MAX_PAIRS = 100_000  # in one entry
MAX_SENSES = 2_000  # on one side of an entry
TRAITS = ("pos", "language")  # senses must agree in these, where both state them


class Exact(BlockingStage):
    """Senses that share a headword and a part of speech."""

    name: str = "exact"
    undefined: bool = Field(default=False, description="Pair senses without a definition too")

    def pairs(self, left: Lexicon, right: Lexicon) -> pl.DataFrame:
        return _pairs(left, right, self.undefined)


def _pairs(left: Lexicon, right: Lexicon, undefined: bool) -> pl.DataFrame:
    sides = [_linkable(left, undefined), _linkable(right, undefined)]
    groups = _groups(*sides)
    if groups.is_empty():
        raise GlosslinkError(f"{left.name} and {right.name} {_why_nothing(left, right)}")
    sizes = groups.group_by("entry").agg(
        headword=pl.col("key").first(),
        pairs=(pl.col("senses").cast(pl.Int64) * pl.col("senses_right")).sum(),
        senses=pl.max_horizontal("senses", "senses_right").max(),
    )
    _check_sizes(sizes)
    own = ["key", *(f"known_{trait}" for trait in TRAITS)]
    other = ["key", *(f"known_{trait}_right" for trait in TRAITS)]
    return (
        groups.join(sides[0], on=own)
        .join(sides[1], left_on=other, right_on=own)
        .select(
            "entry",
            "key",
            "headword",
            pos=pl.when(pl.col("pos") != "").then("pos").otherwise("pos_right"),
            left_id="id",
            right_id="id_right",
            left_definition="definition",
            right_definition="definition_right",
        )
    )


def check_pairs(pairs: pl.DataFrame) -> None:
    """Hold pairs that come ready-made to the same limits."""
    senses = pl.max_horizontal(pl.col("left_id", "right_id").n_unique())
    _check_sizes(
        pairs.group_by("entry").agg(pl.col("headword").first(), pairs=pl.len(), senses=senses)
    )


def _check_sizes(entries: pl.DataFrame) -> None:
    """Refuse an entry with too many `pairs` or `senses`, by its `headword`."""
    large = entries.filter((pl.col("pairs") > MAX_PAIRS) | (pl.col("senses") > MAX_SENSES))
    if len(large):
        headword, pairs, senses = large.sort("headword")["headword", "pairs", "senses"].row(0)
        raise GlosslinkError(
            f"the entry '{headword}' is too large: {pairs:,} pairs, and {senses:,} senses on one "
            f"side; the limits are {MAX_PAIRS:,} and {MAX_SENSES:,}"
        )


def _linkable(lexicon: Lexicon, undefined: bool) -> pl.DataFrame:
    pos = pl.col("pos")
    return lexicon.senses.filter((pl.col("definition") != "") | undefined).select(
        *("id", "key", "headword", "pos", "definition"),
        known_pos=pl.when(pos.is_in(PARTS_OF_SPEECH)).then(pos).otherwise(pl.lit("")),
        known_language="language",
    )


def _groups(left: pl.DataFrame, right: pl.DataFrame) -> pl.DataFrame:
    """The groups of like senses that pair up, and the entry that each pairing is in."""
    known = [f"known_{trait}" for trait in TRAITS]
    left, right = (side.group_by("key", *known).agg(senses=pl.len()) for side in (left, right))
    groups, parts = left.join(right, on="key"), {}
    for trait in known:
        own, other = pl.col(trait), pl.col(f"{trait}_right")
        unstated = (own == "") | (other == "")
        groups = groups.filter(unstated | (own == other))
        # A sense that pairs with any part of speech ties all of its headword into one entry.
        parts[trait] = pl.when(unstated.any().over("key")).then(pl.lit("")).otherwise(own)
    entries = groups.select("key", **parts).select(pl.struct(pl.all()).rank("dense")).to_series()
    return groups.with_columns(entry=entries)


def _why_nothing(left: Lexicon, right: Lexicon) -> str:
    for lexicon in (left, right):
        if not lexicon.senses_with_definition:
            return f"have nothing to compare: no sense in {lexicon.name} has a definition"
    if left.languages and right.languages and not {*left.languages} & {*right.languages}:
        stated = " and ".join(", ".join(lexicon.languages) for lexicon in (left, right))
        return f"are in different languages: {stated}"
    samples = "; ".join(
        ", ".join(lexicon.senses["headword"].unique().sort().head(3)) for lexicon in (left, right)
    )
    return f"have no shared headwords with the same part of speech (they start: {samples})"
