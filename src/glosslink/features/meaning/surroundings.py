"""What a dictionary says of a sense besides its definition."""

import numpy as np
import polars as pl

from glosslink.blocking.exact import caseless
from glosslink.data.candidates import SIDES, Candidates
from glosslink.data.lexicon import Lexicon
from glosslink.features.grid import Grid
from glosslink.features.table import Features

CHARACTERS = 200  # of each text
MAX_SYNONYMS = 12


def surroundings(candidates: Candidates) -> dict[str, pl.Series]:
    """For each side of each pair: its `example`, `synonyms`, `pos` and `case`, and as its `heading`
    its labels and its parent's definition. The word that a reference points to is a synonym."""
    found: dict[str, pl.Series] = {}
    for side, lexicon in zip(SIDES, (candidates.left, candidates.right), strict=True):
        target = pl.col(f"^{side}_target$")
        ends = candidates.pairs.select(target, id=f"{side}_id")
        ends = ends.join(_texts(lexicon, ends["id"]), "id", "left", maintain_order="left")
        ends = ends.with_columns(synonyms=_joined(target, pl.col("synonyms")))
        found |= {
            f"{side}_{name}": ends[name]
            for name in ("example", "synonyms", "heading", "pos", "case")
        }
    return found


def _texts(lexicon: Lexicon, wanted: pl.Series) -> pl.DataFrame:
    senses, headword = lexicon.senses, pl.col("headword")
    own = senses.filter(pl.col("id").is_in(wanted.implode()))
    names = (
        senses.filter(
            pl.col("concept").is_in(own["concept"].unique().implode()), pl.col("concept") != ""
        )
        .select("concept", headword=pl.concat_list(headword, "variants"))
        .explode("headword")
        .unique()
        .sort("concept", "headword")
        .group_by("concept")
        .agg(synonyms=headword.head(MAX_SYNONYMS))
        .with_columns(pl.col("synonyms").list.join(" "))
    )
    parents = senses.select(parent="id", above="definition")
    parents = parents.filter(pl.col("parent").is_in(own["parent"].unique().implode()))
    # Small letters, a name, or all capitals; null in a dictionary that prints all headwords alike.
    case = pl.sum_horizontal(
        headword.str.contains(p) for p in (r"^\P{L}*\p{Lu}", r"^\P{Ll}*\p{Lu}{2}\P{Ll}*$")
    )
    return (
        own.join(names, "concept", "left")
        .join(parents, "parent", "left")
        .select(
            *("id", "synonyms", "pos"),
            pl.col("example").str.head(CHARACTERS),
            heading=_joined(pl.col("labels"), pl.col("above")).str.head(CHARACTERS),
            case=pl.when(not caseless(own["headword"].unique())).then(case).cast(pl.UInt8),
        )
    )


def _joined(*texts: pl.Expr) -> pl.Expr:
    return pl.concat_str(texts, separator=" ", ignore_nulls=True)


_KEY, _POS = pl.col("key"), pl.col("pos")
_TRAITS = {
    "case": pl.col("case").cast(pl.Float32),
    "headword_length": _KEY.str.len_chars(),
    "headword_spaced": _KEY.str.contains(" ", literal=True),
    **{f"is_{pos}": _POS == pos for pos in ("noun", "verb", "adjective")},
}


def traits(grid: Grid) -> tuple[Features, Features]:
    """Each pair's headword and part of speech; and whether each gloss reads like that of a name."""
    columns = grid.glosses.select(**_TRAITS)
    ends = {column.name: column.to_numpy()[grid.ends] for column in columns}
    pairs = {name: np.fmax(*both) for name, both in ends.items()}
    names = grid.cleaned["text"].str.count_matches(r" \p{Lu}\p{Ll}| 1\d{3}").to_numpy()
    from glosslink.data.pointers import targets
    return pairs | {"case_differs": np.abs(np.subtract(*ends["case"]))}, {"names": names, "points": targets(grid.cleaned["text"]).is_not_null().to_numpy()}
