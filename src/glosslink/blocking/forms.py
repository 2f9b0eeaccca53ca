"""A form is all the senses of one dictionary with the same written headword, part of speech and
language. Blocking matches forms, and every match pairs all their senses."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.parallel import both
from glosslink.blocking import homographs
from glosslink.data import headwords
from glosslink.data.candidates import IDS, OVERSIZED, SIDES
from glosslink.data.lexicon import Lexicon
from glosslink.data.normalising import MEMBERS, PARTS_OF_SPEECH, kindred, macrolanguage, where
from glosslink.errors import GlosslinkError

log = logging.getLogger(__name__)

MAX_PAIRS = 100_000  # in one entry
MAX_SENSES = 2_000  # on one side of an entry
LIMITS = f"an entry may have {MAX_PAIRS:,} pairs, and {MAX_SENSES:,} senses on one side"
ENDS = ["form", "form_right"]
_KINDRED = [
    pair
    for one in MEMBERS
    for other in kindred(one)
    for pair in (f"{one} {other}", f"{other} {one}")
]
_COLUMNS = (
    "id",
    "key",
    "headword",
    "pos",
    "definition",
    "language",
    "variants",
    "concept",
    "written",
)
_POS = pl.when(pl.col("pos").is_in(PARTS_OF_SPEECH)).then("pos").otherwise(pl.lit(""))
_TRAITS = "pos", "language", "written"
_NAMES = (pl.concat_str((f"{trait}{side}" for trait in _TRAITS), separator="\t") for side in (0, 1))
_RANKS = pl.col("spelling").rank("dense"), pl.min_horizontal(_NAMES).rank("dense")
_KEY_WITH_NUMBER = headwords.key(pl.col("written"), pl.col("language"))


@dataclass(frozen=True)
class Forms:
    """`senses` has each sense's `form`: its row in `table`."""

    table: pl.DataFrame  # form, written, key, loose, folded, pos, language, senses
    senses: pl.DataFrame

    @classmethod
    def both(cls, left: Lexicon, right: Lexicon, undefined: bool) -> list["Forms"]:
        sides = homographs.without_numbers(left.senses, right.senses)
        return both(partial(cls._of, undefined=undefined), sides, rows=sum(map(len, sides)))

    @classmethod
    def _of(cls, senses: pl.DataFrame, undefined: bool) -> "Forms":
        usable = (pl.col("key") != "") & (pl.col("see") == "")
        usable = usable if undefined else usable & (pl.col("definition") != "")
        rows, pos = senses.select(usable, _POS)
        senses = senses[_COLUMNS]
        table = senses["written", "language", "key"].hstack([pos])
        if not rows.all():
            senses, table = senses.filter(rows), table.filter(rows)
        table = table.with_row_index("form")
        first = table.select(pl.col("form").first().over("written", "pos", "language"))["form"]
        heads = first == table["form"]
        form = (heads.to_numpy().cumsum(dtype=np.uint32) - 1)[first.to_numpy()]
        table = table["written", "pos", "language", "key"].filter(heads).with_row_index("form")
        table = table.hstack([pl.Series("senses", np.bincount(form))])
        # A key lacks even a number that belongs to the word.
        numbered = table["written"].str.contains(homographs.NUMBER)
        table = headwords.with_loose_and_folded(
            table, where(numbered, table, _KEY_WITH_NUMBER, table["key"])
        )
        return cls(table, senses.hstack([pl.Series("form", form)]))

    def by_macrolanguage(self) -> "Forms":
        codes = {code: macrolanguage(code) for code in self.table["language"].unique()}
        return Forms(self.table.with_columns(pl.col("language").replace(codes)), self.senses)


def with_spellings(forms: pl.DataFrame, name: str) -> pl.DataFrame:
    """With the `loose` and the `folded` spelling of the names in this column."""
    keys = forms.select(headwords.key(pl.col(name), pl.col("language"))).to_series()
    return headwords.with_loose_and_folded(forms, keys)


def compatible(matches: pl.DataFrame, traits: Sequence[str] = ("pos", "language")) -> pl.DataFrame:
    """The matches whose forms agree in these traits, where both state them."""
    for trait in traits:
        own, other = matches[trait], matches[f"{trait}_right"]
        if (differ := (own != other) & (own != "") & (other != "")).any():
            if trait == "language":
                differ &= ~(own + " " + other).is_in(_KINDRED)
            matches = matches.filter(~differ)
    return matches


def sense_pairs(matches: pl.DataFrame, left: Forms, right: Forms) -> pl.DataFrame:
    """Matches have the two `ENDS`, and the `spelling` under which they meet. Those under one
    spelling that share a form make an entry. Further columns are passed on."""
    entry = _entries(matches, left.table, right.table)
    matches = matches.hstack([pl.Series("entry", entry + 1, pl.UInt32)])
    own, other = (
        side.table["senses"].to_numpy()[matches[end].to_numpy()]
        for side, end in zip((left, right), ENDS, strict=True)
    )
    large = np.bincount(entry, own * other) > MAX_PAIRS
    large[entry[np.maximum(own, other) > MAX_SENSES]] = True
    if (large := large[entry]).any():
        halves = (matches.filter(large).with_columns(pl.lit(None).alias(end)) for end in ENDS)
        halves = (half.cast(matches.schema).unique() for half in halves)
        matches = pl.concat([matches.filter(~large), *halves])
    columns = ["form", "id", "key", "headword", "pos", "definition"]
    return (
        matches.join(left.senses[columns], "form", "left")
        .join(right.senses[columns], how="left", left_on="form_right", right_on="form")
        .select(
            "entry",
            pl.min_horizontal("key", "key_right").min().over("entry").alias("key"),
            pl.coalesce("headword", "headword_right"),
            pl.when(pl.col("pos") != "").then("pos").otherwise("pos_right"),
            *(column for column in matches.columns if column not in (*ENDS, "spelling", "entry")),
            left_id="id",
            right_id="id_right",
            left_definition="definition",
            right_definition="definition_right",
        )
    )


def without_oversized(pairs: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The pairs of the other entries, and the senses of those that are too large to compare."""
    if not any(pairs[side].has_nulls() for side in IDS):
        return pairs, pl.DataFrame(schema=OVERSIZED)
    large = pl.any_horizontal(pl.col(IDS).is_null())
    rows = pairs.filter(large).with_columns(pl.col("headword").min().over("entry"))
    names = ", ".join(f"'{name}'" for name in rows["headword"].unique().sort())
    if len(rows) == len(pairs):
        raise GlosslinkError(f"every shared entry is too large: {names}; {LIMITS}")
    log.warning("Left out as too large: %s; %s", names, LIMITS)
    sides = (rows.select("headword", side=pl.lit(side), id=f"{side}_id") for side in SIDES)
    return pairs.filter(~large), pl.concat(sides).drop_nulls().unique().sort(pl.all())


def check_pairs(pairs: pl.DataFrame) -> None:
    """Refuse ready-made pairs with an entry that is too large, as each needs its answer."""
    senses = pl.max_horizontal(pl.col(IDS).n_unique())
    large = pairs.filter(((pl.len() > MAX_PAIRS) | (senses > MAX_SENSES)).over("entry"))
    if len(large):
        raise GlosslinkError(f"the entry '{large['headword'][0]}' is too large; {LIMITS}")


def _entries(matches: pl.DataFrame, *tables: pl.DataFrame) -> Array:
    """The number of each match's entry: its connected component, among the matches of one spelling.
    Entries are numbered by content, so that neither the order of rows nor the side matters."""
    names = {
        f"{trait}{side}": table[trait][matches[end]]
        for side, (end, table) in enumerate(zip(ENDS, tables, strict=True))
        for trait in _TRAITS
    }
    ranks = matches["spelling",].hstack(pl.DataFrame(names)).select(_RANKS)
    spelling, first = (rank.to_numpy().astype(np.int64) for rank in ranks)
    nodes = [spelling << 32 | matches[end].to_numpy() * 2 + side for side, end in enumerate(ENDS)]
    ends = np.unique(nodes, return_inverse=True)[1].reshape(2, -1)
    # The first name spreads through the forms that matches share. An entry has few of them.
    least = np.full(ends.size, len(matches))
    while True:
        for end in ends:
            np.minimum.at(least, end, first)
        if ((spread := least[ends].min(axis=0)) == first).all():
            return np.unique(spelling << 32 | first, return_inverse=True)[1]
        first = spread
