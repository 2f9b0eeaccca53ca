"""The alternatives that a headword gives in a list or with brackets. Each function takes and
returns names as `spellings.of` does."""

import polars as pl
from rapidfuzz.distance import Indel, LCSseq
from rapidfuzz.process import cpdist

from glosslink.data.spellings.grammar import printed

LIST, BRACKET = "[,;/|]", r"[(\[（]"
_BRACKET = r"[(\[（]([^()\[\]（）]*)[)\]）]"
# What brackets hold in iron(III) oxide, diabetes (type 1) and (R)-limonene is part of the name.
_ESSENTIAL = r"[(\[（](?:[IVX]+|[^)\]）]*\d[^)\]）]*)[)\]）]|^\(.\)-"
ALIKE = 0.6  # the least similarity of two spellings in a list: colour/color, but not AC/DC


def listed(names: pl.DataFrame) -> pl.DataFrame:
    """Split the names that are lists. `sofa; couch` always is one. With a comma or a bare slash,
    the parts must be spelled alike, as in `colour/color`."""
    name = pl.col("name")
    parts = names.filter(~printed(names["name"])).with_columns(
        name=name.str.extract_all(rf"(?:{_BRACKET}|[^,;/|])+"), sure=name.str.contains("; | [/|] ")
    )
    parts = parts.filter(name.list.len() > 1).with_row_index("list").explode("name")
    parts = parts.with_columns(name.str.strip_chars()).with_columns(first=name.first().over("list"))
    alike = pl.lit(cpdist(parts["name"], parts["first"], scorer=Indel.normalized_similarity))
    starts = name.str.to_lowercase().str.head(1) == pl.col("first").str.to_lowercase().str.head(1)
    code = name.str.contains(r"\d|^.$|^\p{Lu}{2,4}$")
    parts = parts.with_columns(alike=(alike >= ALIKE) & starts & ~code)
    several = pl.col("alike") & (pl.col("alike").sum().over("list") > 1)
    return parts.filter(pl.col("sure") | several)[names.columns]


def bracketed(names: pl.DataFrame) -> pl.DataFrame:
    """The readings of names with brackets: with what the brackets hold, and without it. A term with
    its abbreviation in brackets gives each of the two alone."""
    name = pl.col("name")
    held = names.filter(name.str.contains(_BRACKET)).with_columns(
        outside=name.str.replace_all(_BRACKET, ""), inside=name.str.extract(_BRACKET)
    )
    held = held.filter(pl.col("outside").str.contains(r"\w"))
    short = _abbreviates(held["inside"], held["outside"]) | _abbreviates(
        held["outside"], held["inside"]
    )
    readings = (
        held.with_columns(name.str.replace_all(_BRACKET, "$1")),
        held.filter(short | ~name.str.contains(_ESSENTIAL)).with_columns(name="outside"),
        held.filter(short).with_columns(name="inside"),
    )
    return pl.concat(readings)[names.columns]


def _abbreviates(short: pl.Series, long: pl.Series) -> pl.Series:
    """Whether each `short` is an abbreviation of its `long`. It must have capitals, and its letters
    must occur in the long form in order, from the first (or the x of `extensible`)."""
    own, other = (s.str.to_lowercase().str.replace_all(r"\P{L}", "") for s in (short, long))
    within = pl.Series(cpdist(own, other, scorer=LCSseq.similarity)) == own.str.len_chars()
    first = own.str.head(1)
    starts = (other.str.head(1) == first) | (other.str.head(2) == "e" + first)
    capitals = short.str.contains(r"^\s*\S*\p{Lu}\S*[\p{Lu}\d]\S*\s*$")
    return within & starts & capitals & (2 * own.str.len_chars() <= other.str.len_chars())
