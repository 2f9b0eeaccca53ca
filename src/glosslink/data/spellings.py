"""The other spellings that a headword holds: `divit (se)` stands for `divit se` and `divit`."""

import polars as pl
from rapidfuzz.distance import Indel, LCSseq
from rapidfuzz.process import cpdist

from glosslink.data import headwords
from glosslink.data.normalising import tidy

# Infinitives' markers and reflexive pronouns. The verb stands in the place of the tilde.
_MARKERS = {
    "en": "to ~, ~ oneself",
    "de": "sich ~, ~ sich, zu ~",
    "nl": "zich ~, ~ zich, te ~",
    "af": "om te ~, te ~",
    "da": "at ~, ~ sig",
    "sv": "att ~, ~ sig",
    "no nb nn": "å ~, ~ seg",
    "is fo": "að ~, at ~, ~ sig, ~ sér, ~ seg",
    "fr": "se ~, s'~, ~ se, ~ s'",
    "ca": "~-se, ~'s",
    "pt gl": "~-se",
    "ro": "a ~, se ~, a se ~, a-și ~, a-şi ~",
    "cs": "~ se, ~ si",
    "sk": "~ sa, ~ si",
    "pl": "~ się, ~ sobie",
    "sl hr bs sr sh": "~ se, ~ si, ~ се",
    "bg mk": "да ~, ~ се, ~ си, се ~",
}
_COMMON_WORDS = ("a ~", "at ~", "te ~", "zu ~", "~'s")  # markers only in a known verb or language
_PATTERNS = pl.DataFrame(
    [
        (language, *marker.replace("'", apostrophe).split("~"), marker in _COMMON_WORDS)
        for languages, markers in _MARKERS.items()
        for language in languages.split()
        for marker in markers.split(", ")
        for apostrophe in "'’"
    ],
    ["marker_language", "before", "after", "common"],
    orient="row",
).unique()
_BEFORE, _AFTER = (
    "|".join(sorted(set(_PATTERNS[end]) - {""}, reverse=True)) for end in ("before", "after")
)
_MARKED = rf"(?i)^(?<before>{_BEFORE})?(?<verb>.+?),?(?<after>{_AFTER})?$"
_COMPOUND = rf"(?i)[(\[（,;/|]|^(?:{_BEFORE})|(?:{_AFTER})$"

_BRACKET = r"[(\[（]([^()\[\]（）]*)[)\]）]"
# What brackets hold in iron(III) oxide, diabetes (type 1) and (R)-limonene is part of the name.
_ESSENTIAL = r"[(\[（](?:[IVX]+|[^)\]）]*\d[^)\]）]*)[)\]）]|^\(.\)-"
ALIKE = 0.6  # the least similarity of two spellings in a list: colour/color, but not AC/DC


def compound(names: pl.Series) -> pl.Series:
    """Whether each name may hold other spellings."""
    return names.str.contains(_COMPOUND)


def of(names: pl.DataFrame) -> pl.DataFrame:
    """The other spellings that `names` hold, as copies of their rows with another `name`.

    `names` has the columns `name`, `pos` and `language`. The new column `marked` is true where a
    verb's marker, such as `to`, was removed.
    """
    names = names.filter(compound(names["name"]))
    if names.is_empty():
        return names.with_columns(marked=False)
    found = names
    for step in (_listed, _bracketed):
        found = pl.concat([found, step(found)]).with_columns(tidy(pl.col("name")))
    found = pl.concat([found.with_columns(marked=False), _unmarked(found)])
    found = found.join(names, names.columns, "anti")
    return found.filter(pl.col("name").str.contains(r"\w")).unique()


def hashes(names: pl.Series) -> pl.DataFrame:
    """The `hash` of every spelling that each name can have in any language, with the name's
    `index`. Two names can pair up only if they share a hash."""
    own = names.to_frame("name").with_row_index().with_columns(tidy(pl.col("name")))
    others = of(own.with_columns(pos=pl.lit("verb"), language=pl.lit("")))
    both = pl.concat([own, others.select("index", tidy(pl.col("name")))])
    return both.select("index", hash=headwords.spelling_hash(pl.col("name")))


def _listed(names: pl.DataFrame) -> pl.DataFrame:
    """Split the names that are lists. `sofa; couch` always is one. With a comma or a bare slash,
    the parts must be spelled alike, as in `colour/color`."""
    name = pl.col("name")
    parts = names.filter(name.str.contains("[,;/|]")).with_columns(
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


def _bracketed(names: pl.DataFrame) -> pl.DataFrame:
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


def _unmarked(names: pl.DataFrame) -> pl.DataFrame:
    """The verbs without their markers. If no language is stated, those of all count."""
    pos, language = pl.col("pos"), pl.col("language")
    verbs = names.filter(pos.is_in(["verb", ""]))
    parts = verbs.with_columns(pl.col("name").str.extract_groups(_MARKED).struct.unnest())
    own = (language == pl.col("marker_language")) | (language == "") & (
        (pos == "verb") | ~pl.col("common")
    )
    found = [
        parts.with_columns(pl.col(end).str.to_lowercase()).join(_PATTERNS, end).filter(own)
        for end in ("before", "after")
    ]
    bare = (part.with_columns(name="verb", pos=pl.lit("verb"))[names.columns] for part in found)
    return pl.concat(bare).with_columns(marked=True)
