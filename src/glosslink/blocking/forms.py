"""A form is all the senses of one dictionary with the same written headword, part of speech and
language. Blocking matches forms, and every match pairs all their senses."""

import logging
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from glosslink.blocking import homographs
from glosslink.data import headwords
from glosslink.data.candidates import IDS, SIDES
from glosslink.data.lexicon import Lexicon
from glosslink.data.normalising import MEMBERS, PARTS_OF_SPEECH, kindred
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


@dataclass(frozen=True)
class Forms:
    """`senses` has each sense's `form`: its row in `table`."""

    table: pl.DataFrame  # form, written, key, loose, folded, pos, language, senses
    senses: pl.DataFrame

    @classmethod
    def both(cls, left: Lexicon, right: Lexicon, undefined: bool) -> list["Forms"]:
        return [cls._of(side, undefined) for side in homographs.told(left.senses, right.senses)]

    @classmethod
    def _of(cls, senses: pl.DataFrame, undefined: bool) -> "Forms":
        pos = pl.col("pos")
        senses = senses.filter(
            (pl.col("definition") != "") | undefined, pl.col("key") != "", see=""
        ).select(
            *("id", "key", "headword", "pos", "definition", "language", "variants", "concept"),
            "written",
        )
        grouped = (
            senses.with_row_index("row")
            .group_by(
                "written",
                pos=pl.when(pos.is_in(PARTS_OF_SPEECH)).then(pos).otherwise(pl.lit("")),
                language="language",
            )
            .agg(pl.col("key").first(), "row", senses=pl.len())
            .with_row_index("form")
        )
        form = np.empty(len(senses), np.uint32)
        form[grouped["row"].explode().drop_nulls().to_numpy()] = (
            grouped["form"].to_numpy().repeat(grouped["senses"].to_numpy())
        )
        # A key lacks even a number that belongs to the word.
        numbered = grouped.filter(pl.col("written").str.contains(homographs.NUMBER))
        whole = numbered.select(headwords.key(pl.col("written"), pl.col("language"))).to_series()
        table = spelled(
            grouped.drop("row"), pl.lit(grouped["key"].scatter(numbered["form"], whole))
        )
        return cls(table, senses.with_columns(form=form))


def spelled(forms: pl.DataFrame, key: pl.Expr) -> pl.DataFrame:
    """With the `loose` and the `folded` spelling of this key."""
    forms = forms.with_columns(loose=key).with_columns(loose=headwords.loose(pl.col("loose")))
    return forms.with_columns(folded=headwords.folded(pl.col("loose"), pl.col("language")))


def compatible(matches: pl.DataFrame, *traits: str) -> pl.DataFrame:
    """The matches whose forms agree in these traits, where both state them."""
    for trait in traits:
        own, other = pl.col(trait), pl.col(f"{trait}_right")
        agree = (own == "") | (other == "") | (own == other)
        if trait == "language":
            agree |= pl.concat_str(own, other, separator=" ").is_in(_KINDRED)
        matches = matches.filter(agree)
    return matches


def sense_pairs(matches: pl.DataFrame, left: Forms, right: Forms) -> pl.DataFrame:
    """Matches have the two `ENDS`, and the `spelling` under which they meet. Those under one
    spelling that share a form make an entry. Further columns are passed on."""
    matches = matches.with_columns(entry=_entries(matches, left.table, right.table))
    own, other = (
        pl.lit(side.table["senses"].cast(pl.Int64)).gather(end)
        for side, end in zip((left, right), ENDS, strict=True)
    )
    sized = matches.with_columns(pairs=own * other, senses=pl.max_horizontal(own, other))
    large = sized.select(_large(pl.col("pairs").sum(), pl.col("senses").max())).to_series()
    if large.any():
        halves = (matches.filter(large).with_columns(pl.lit(None).alias(end)) for end in ENDS)
        halves = (half.cast(matches.schema).unique() for half in halves)
        matches = pl.concat([matches.filter(~large), *halves])
    columns = ["form", "id", "key", "headword", "pos", "definition"]
    return (
        matches.join(left.senses.select(columns), "form", "left")
        .join(right.senses.select(columns), how="left", left_on="form_right", right_on="form")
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
    large = pl.any_horizontal(pl.col(IDS).is_null())
    rows = pairs.filter(large).with_columns(pl.col("headword").min().over("entry"))
    if len(rows):
        names = ", ".join(f"'{name}'" for name in rows["headword"].unique().sort())
        if len(rows) == len(pairs):
            raise GlosslinkError(f"every shared entry is too large: {names}; {LIMITS}")
        log.warning("Left out as too large: %s; %s", names, LIMITS)
        pairs = pairs.filter(~large)
    sides = (rows.select("headword", side=pl.lit(side), id=f"{side}_id") for side in SIDES)
    return pairs, pl.concat(sides).drop_nulls().unique().sort(pl.all())


def check_pairs(pairs: pl.DataFrame) -> None:
    """Refuse ready-made pairs with an entry that is too large, as each needs its answer."""
    large = pairs.filter(_large(pl.len(), pl.max_horizontal(pl.col(IDS).n_unique())))
    if len(large):
        raise GlosslinkError(f"the entry '{large['headword'][0]}' is too large; {LIMITS}")


def _large(pairs: pl.Expr, senses: pl.Expr) -> pl.Expr:
    return ((pairs > MAX_PAIRS) | (senses > MAX_SENSES)).over("entry")


def _entries(matches: pl.DataFrame, *tables: pl.DataFrame) -> pl.Series:
    """Numbered by content, so that neither the order of rows nor the side matters."""
    spelling = matches["spelling"].rank("dense")
    nodes = np.stack(
        [
            spelling.to_numpy().astype(np.int64) << 32 | matches[end].to_numpy() * 2 + side
            for side, end in enumerate(ENDS)
        ]
    )
    distinct, ends = np.unique(nodes, return_inverse=True)
    graph = sparse.coo_array((np.ones(len(matches)), ends.reshape(2, -1)), (len(distinct),) * 2)
    component = connected_components(graph)[1][ends.reshape(2, -1)[0]]
    name = pl.concat_str("pos", "language", "written", separator="\t")
    names = {
        end: table[matches[end]].select(name).to_series()
        for end, table in zip(ENDS, tables, strict=True)
    }
    ordered = pl.DataFrame({"spelling": spelling, "component": component, **names})
    ordered = ordered.with_columns(name=pl.min_horizontal(ENDS).rank("dense"))
    first = pl.col("name").min().over("component")
    return ordered.select(pl.struct("spelling", first=first).rank("dense")).to_series()
