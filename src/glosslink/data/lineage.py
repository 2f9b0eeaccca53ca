"""Which meaning of an earlier inventory each meaning of a later one is.

An inventory is a table here, with a row for each sense: its `meaning`, `dictionary`, `id`,
`headword`, `pos` and `definition`. Content decides, since a dictionary may have been renumbered.
"""

from hashlib import blake2b

import polars as pl
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

from glosslink.data.normalising import tidy

# How alike two definitions under one headword must be to count as a rewording: with different ids,
# and with the same id.
REWORDED, REWORDED_IN_PLACE = 0.75, 0.5
MAX_REWORDED = 100  # senses left over under one headword, which are all compared with each other
_TEXTS = ("meaning", "dictionary", "id", "headword", "pos", "definition")
_CONTENT = ["dictionary", "headword", "pos", "definition"]


def carry(
    previous: pl.DataFrame, senses: pl.DataFrame, edition: int
) -> tuple[pl.Series, pl.DataFrame]:
    """The lasting id of each sense's meaning, and the retired ids.

    The `meaning` of the `senses` only says which belong together. A retired `meaning` has the
    `successor` that took most of its senses, if any is left, and a `headword` and `definition`.
    New ids are made with the number of the `edition`. Raise it each time, and no id comes back.
    """
    heirs = successors(previous, senses, same_senses(previous, senses))
    kept = heirs.filter("inherits")
    new = senses["meaning"].filter(~senses["meaning"].is_in(kept["new"].implode())).unique()
    earlier = previous["meaning"].unique().sort().str.join(" ").item()
    salt = blake2b(f"{edition} {earlier}".encode(), digest_size=16).digest()
    made = [f"m{blake2b(name.encode(), digest_size=8, salt=salt).hexdigest()}" for name in new]
    names = (
        pl.concat([kept["new"], new]),
        pl.concat([kept["old"], pl.Series(made, dtype=pl.String)]),
    )
    retired = (
        previous.join(kept, left_on="meaning", right_on="old", how="anti")
        .sort(pl.col("definition") == "", *_CONTENT)
        .unique("meaning", keep="first")
        .join(heirs, left_on="meaning", right_on="old", how="left")
        .select(
            "meaning", pl.col("new").replace(*names).alias("successor"), "headword", "definition"
        )
    )
    return senses["meaning"].replace(*names), retired.sort("headword", "meaning")


def successors(old: pl.DataFrame, new: pl.DataFrame, same: pl.DataFrame) -> pl.DataFrame:
    """For each `old` meaning, the `new` one that has most of its senses, and whether that
    `inherits` its id. Where several went into one, the id is that of the largest part."""
    shared = (
        same.select(
            old=pl.lit(old["meaning"]).gather("old"),
            new=pl.lit(new["meaning"]).gather("new"),
            size=pl.lit(new.select(pl.len().over("meaning")).to_series()).gather("new"),
            text=pl.lit(new.select(pl.concat_str(_CONTENT)).to_series()).gather("new"),
        )
        .group_by("old", "new")
        .agg(pl.len(), pl.col("size", "text").min())
        # Of equal parts, prefer the one with fewer other senses: a fuller one may have its own id.
        .sort("len", "size", "text", "old", "new", descending=[True, *[False] * 4])
        .unique("old", keep="first", maintain_order=True)
    )
    return shared.select("old", "new", inherits=pl.col("new").is_first_distinct())


def same_senses(old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """Pair the numbers of `old` and `new` rows, one to one. The surest evidence is used first."""
    old, new = (side.select(tidy(pl.col(_TEXTS))).with_row_index("row") for side in (old, new))
    old = old.with_columns(pl.col("dictionary").replace(_renamed(old, new)))
    # Twins agree in every word. Their `company`, the content of their meanings, tells them apart.
    # Where whole meanings are twins, the order of the meanings keeps each one's senses together.
    company = pl.struct(_CONTENT).hash().sum().over("meaning")
    old, new = (side.with_columns(company=company).sort("meaning", "id") for side in (old, new))
    found = []

    def take(pairs: pl.DataFrame) -> None:
        nonlocal old, new
        found.append(pairs := pairs.select(old="row", new="row_right"))
        old = old.filter(~pl.col("row").is_in(pairs["old"].implode()))
        new = new.filter(~pl.col("row").is_in(pairs["new"].implode()))

    def equal(*columns: str) -> pl.DataFrame:
        one, other = (
            side.select("row", content=pl.struct(columns).hash()).with_columns(
                turn=pl.int_range(pl.len()).over("content")
            )
            for side in (old, new)
        )
        return one.join(other, ["content", "turn"])

    for more in (["company", "id"], ["company"], ["id"], []):
        take(equal(*_CONTENT, *more))
    plain = pl.col("headword", "definition").str.to_lowercase().str.replace_all(r"[\p{P}\s]", "")
    old, new = (side.with_columns(plain) for side in (old, new))
    take(equal(*_CONTENT))
    take(equal("dictionary", "headword", "definition"))
    take(_reworded(old, new))
    old, new = (side.filter(pl.col("definition") != "") for side in (old, new))
    take(equal("dictionary", "definition", "id"))  # the headword was corrected
    return pl.concat(found)


def _renamed(old: pl.DataFrame, new: pl.DataFrame) -> dict[str, str]:
    """The new names of dictionaries: a name that has gone, for the new one with most of its senses,
    if that has half of them or more."""
    gone, come = old.join(new, "dictionary", "anti"), new.join(old, "dictionary", "anti")
    gone, come = (side.unique(_CONTENT) for side in (gone, come))
    names = ["dictionary", "dictionary_right"]
    shared = (
        gone.with_columns(size=pl.len().over("dictionary"))
        .join(come, _CONTENT[1:])
        .group_by(*names, "size")
        .len()
        .filter(2 * pl.col("len") >= pl.col("size"))
        .sort("len", *names, descending=True)
    )
    found: dict[str, str] = {}
    for was, now in shared[names].rows():
        if was not in found and now not in found.values():
            found[was] = now
    return found


def _reworded(old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """The senses of one headword whose definitions are each other's nearest, and near enough. A
    sense that keeps its id may also gain or lose its definition."""
    entry = ["dictionary", "headword", "pos"]
    old, new = (side.filter(pl.len().over(entry) <= MAX_REWORDED) for side in (old, new))
    pairs = old.join(new, entry)
    texts = pairs["definition"], pairs["definition_right"]
    alike = pl.Series(cpdist(*texts, scorer=Indel.normalized_similarity))
    undefined = (texts[0] == "") | (texts[1] == "")
    in_place = pairs["id"] == pairs["id_right"]
    return (
        pairs.with_columns(alike=alike)
        .filter((alike >= REWORDED) | (in_place & (undefined | (alike >= REWORDED_IN_PLACE))))
        .sort(-pl.col("alike"), "id", "id_right")
        .filter(pl.col("row").is_first_distinct(), pl.col("row_right").is_first_distinct())
    )
