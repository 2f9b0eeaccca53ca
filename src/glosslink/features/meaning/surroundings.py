"""What a dictionary says of a sense besides its definition."""

import numpy as np
import polars as pl

from glosslink.base.parallel import both
from glosslink.blocking.exact import CAPITALISED, caseless
from glosslink.data.candidates import SIDES, Candidates
from glosslink.data.lexicon import Lexicon
from glosslink.features.grid import Grid, ordered
from glosslink.features.table import Features

MAX_SYNONYMS = 12
# The meanings that make a phrase stock: this share of the entries, within these bounds.
STOCK_SHARE, STOCK_MEANINGS = 0.02, (4, 30)
PARTS_OF_SPEECH = ("noun", "verb", "adjective")
CAPITALS = r"^\P{Ll}*\p{Lu}{2}\P{Ll}*$"


def surroundings(candidates: Candidates) -> pl.DataFrame:
    """For each left and each right sense: its `example`, `synonyms`, `pos` and `case`, and as its
    `heading` its labels and its parent's definition. The word that a reference points to is a
    synonym. `case` is null in a dictionary that prints all headwords alike."""
    pairs, lexicons = candidates.pairs, (candidates.left, candidates.right)
    targets = (pairs.get_column(f"{side}_target", default=None) for side in SIDES)
    return pl.concat(both(_around, lexicons, candidates.rows, targets, rows=len(pairs)))


def _around(lexicon: Lexicon, rows: pl.Series, target: pl.Series | None) -> pl.DataFrame:
    senses = lexicon.senses
    synonyms, heading = _synonyms(lexicon), senses["labels"]
    if target is not None:
        pointing = target.is_not_null()
        words = senses["id"].clear(len(senses))
        words = words.scatter(rows.filter(pointing), target.filter(pointing))
        synonyms = _joined(words, synonyms)
    if senses["parent"].str.len_bytes().sum():
        parents = senses.select(parent="id", above="definition")
        above = senses[["parent"]].join(parents, "parent", "left", maintain_order="left")
        heading = _joined(heading, above["above"])
    headword = senses["headword"]
    case = headword.str.contains(CAPITALISED).to_numpy().astype(np.float32)
    if len(names := np.flatnonzero(case)):
        case[names] += headword[names].str.contains(CAPITALS).to_numpy()
    if caseless(headword[ordered(rows.to_numpy())].unique()):
        case[:] = np.nan
    columns = {"example": senses["example"], "synonyms": synonyms, "heading": heading}
    return pl.DataFrame(columns | {"pos": senses["pos"], "case": case})


def _synonyms(lexicon: Lexicon) -> pl.Series:
    concepts, headword = lexicon.senses["concept"], pl.col("headword")
    if not concepts.str.len_bytes().sum():
        return concepts
    names = (
        lexicon.senses.lazy()
        .filter(pl.col("concept") != "")
        .select("concept", headword=pl.concat_list(headword, "variants"))
        .explode("headword")
        .unique()
        .sort("headword")
        .group_by("concept")
        .agg(headword.head(MAX_SYNONYMS))
        .with_columns(headword.list.join(" "))
    )
    found = concepts.to_frame().lazy().join(names, "concept", "left", maintain_order="left")
    return found.collect()["headword"].fill_null("")


def _joined(*texts: pl.Series) -> pl.Series:
    return pl.select(pl.concat_str(*texts, separator=" ", ignore_nulls=True)).to_series()


def stock(candidates: Candidates) -> pl.Series:
    """For each left and each right sense: whether its definition is a `stock` phrase. That is one
    which both dictionaries give to one headword, and either of them to many meanings."""
    pairs, lexicons = candidates.pairs, (candidates.left, candidates.right)
    texts = pairs["left_definition"]
    copied = texts.filter(texts == pairs["right_definition"]).unique().implode()
    many = np.clip(pairs["entry"].n_unique() * STOCK_SHARE, *STOCK_MEANINGS)
    meaning = pl.when(pl.col("concept") != "").then("concept").otherwise("key")
    phrases = []
    for lexicon, rows in zip(lexicons, candidates.rows, strict=True):
        senses = lexicon.senses["definition", "concept", "key"][ordered(rows.to_numpy())]
        senses = senses.filter(pl.col("definition").is_in(copied))
        counts = senses.group_by("definition").agg(meanings=meaning.n_unique())
        phrases.append(counts.filter(pl.col("meanings") >= many)["definition"])
    definitions = pl.concat(lexicon.senses["definition"] for lexicon in lexicons)
    return definitions.is_in(pl.concat(phrases).implode()).alias("stock")


def traits(grid: Grid) -> Features:
    """Of each pair's headwords and part of speech."""
    key, pos, case = grid.glosses["key", "pos", "case"]
    cases = case.to_numpy()[grid.ends]
    return {
        "case": np.fmax(*cases),
        "case_differs": np.abs(cases[0] - cases[1]),
        "headword_length": key.str.len_chars().to_numpy()[grid.ends[0]],
        "headword_spaced": key.str.contains(" ", literal=True).to_numpy()[grid.ends[0]],
        **{f"is_{one}": (pos == one).to_numpy()[grid.ends].any(axis=0) for one in PARTS_OF_SPEECH},
    }
