"""What a dictionary says of a sense besides its definition."""

import numpy as np
import polars as pl
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import cpdist

from glosslink.base.arrays import normalise, sorted_unique
from glosslink.base.parallel import both
from glosslink.blocking.exact import CAPITALISED, caseless
from glosslink.data.candidates import SIDES, Candidates
from glosslink.data.lexicon import Lexicon
from glosslink.features.block import Features
from glosslink.features.constants import MAX_SYNONYMS, STOCK_MEANINGS, STOCK_SHARE
from glosslink.features.grid import Grid
from glosslink.features.meaning import english_vectors
from glosslink.features.tokens import Words

ALL_CAPITALS = r"^\P{Ll}*\p{Lu}{2}\P{Ll}*$"
# Brackets that end a headword and hold a word, as in "hepatitis (viral)" but not in "bank (2)".
QUALIFIER = r"[(\[（]([^()\[\]（）]*(?:\p{Ll}{2}|\p{Lu}{4}|\p{Lo})[^()\[\]（）]*)[)\]）]$"


def of_senses(candidates: Candidates) -> pl.DataFrame:
    """A row for each left and then each right sense, with these columns:

    - `example` and `pos`.
    - `synonyms`: its concept's headwords, and the word that "See X" points to.
    - `heading`: its labels, and its parent's definition.
    - `case`: 0 for a headword in lower case, 1 for a capital, and 2 for all capitals. It is NaN in
      a dictionary that prints all its headwords alike.
    """
    pairs, lexicons = candidates.pairs, (candidates.left, candidates.right)
    targets = (pairs.get_column(f"{side}_target", default=None) for side in SIDES)
    return pl.concat(both(_of_side, lexicons, candidates.rows, targets, rows=len(pairs)))


def qualifiers(candidates: Candidates) -> pl.Series:
    """For each left and then each right sense: its headword's `qualifier`, or null."""
    headwords = pl.concat(side.senses["headword"] for side in (candidates.left, candidates.right))
    return headwords.str.extract(QUALIFIER).str.to_lowercase().alias("qualifier")


def stock_phrases(candidates: Candidates) -> pl.Series:
    """For each left and then each right sense: whether its definition is a `stock` phrase, such as
    "a kind of fish". That is a text that some candidate pair has on both sides, and by which one
    dictionary defines many headwords or concepts."""
    pairs, lexicons = candidates.pairs, (candidates.left, candidates.right)
    texts = pairs["left_definition"]
    in_both = texts.filter(texts == pairs["right_definition"]).unique().implode()
    many = np.clip(pairs["entry"].n_unique() * STOCK_SHARE, *STOCK_MEANINGS)
    meaning = pl.when(pl.col("concept") != "").then("concept").otherwise("key")
    phrases = []
    for lexicon, rows in zip(lexicons, candidates.rows, strict=True):
        senses = lexicon.senses["definition", "concept", "key"][sorted_unique(rows.to_numpy())]
        senses = senses.filter(pl.col("definition").is_in(in_both))
        counts = senses.group_by("definition").agg(meanings=meaning.n_unique())
        phrases.append(counts.filter(pl.col("meanings") >= many)["definition"])
    definitions = pl.concat(lexicon.senses["definition"] for lexicon in lexicons)
    return definitions.is_in(pl.concat(phrases).implode()).alias("stock")


def headword_features(grid: Grid) -> Features:
    key, pos, case = grid.glosses["key", "pos", "case"]
    cases = case.to_numpy()[grid.ends]
    found = {
        "case": np.fmax(*cases),
        "case_differs": np.abs(cases[0] - cases[1]),
        "headword_length": key.str.len_chars().to_numpy()[grid.ends[0]],
        "headword_spaced": key.str.contains(" ", literal=True).to_numpy()[grid.ends[0]],
    }
    for name in ("noun", "verb", "adjective"):
        found[f"is_{name}"] = (pos == name).to_numpy()[grid.ends].any(axis=0)
    return found


def compare_qualifiers(grid: Grid, english: bool) -> Features:
    """How unlike a pair's two qualifiers are, in spelling and in meaning; 0 unless it has two."""
    texts = grid.glosses["qualifier"]
    spelling, meaning = np.zeros((2, grid.pairs))
    if len(both := np.flatnonzero(texts.is_not_null().to_numpy()[grid.ends].all(axis=0))):
        left, right = (texts.gather(end[both]) for end in grid.ends)
        spelling[both] = meaning[both] = cpdist(left, right, scorer=JaroWinkler.distance)
        if english:
            words = Words.of(pl.concat([left, right]))
            rows = normalise(words.bags() @ english_vectors.load().of(words.vocabulary))
            meaning[both] = 1 - (rows[: len(both)] * rows[len(both) :]).sum(axis=1)
    return {"qualifiers_differ": spelling.round(4), "qualifiers_apart": meaning.round(4)}


def _of_side(lexicon: Lexicon, rows: pl.Series, target: pl.Series | None) -> pl.DataFrame:
    """`rows` has the sense of each pair, and `target` the word that it points to, if any does."""
    senses = lexicon.senses
    synonyms, heading = _synonyms(lexicon), senses["labels"]
    if target is not None:
        pointing = target.is_not_null()
        words = senses["id"].clear(len(senses))
        words = words.scatter(rows.filter(pointing), target.filter(pointing))
        synonyms = _joined(words, synonyms)
    if (senses["parent"] != "").any():
        parents = senses.select(parent="id", above="definition")
        above = senses[["parent"]].join(parents, "parent", "left", maintain_order="left")
        heading = _joined(heading, above["above"])
    headword = senses["headword"]
    case = headword.str.contains(CAPITALISED).to_numpy().astype(np.float32)
    if len(names := np.flatnonzero(case)):
        case[names] += headword[names].str.contains(ALL_CAPITALS).to_numpy()
    if caseless(headword[sorted_unique(rows.to_numpy())].unique()):
        case[:] = np.nan
    columns = {"example": senses["example"], "synonyms": synonyms, "heading": heading}
    return pl.DataFrame(columns | {"pos": senses["pos"], "case": case})


def _synonyms(lexicon: Lexicon) -> pl.Series:
    """For each sense, the headwords of its concept as one text."""
    headword = pl.col("headword")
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
    found = lexicon.senses[["concept"]].lazy().join(names, "concept", "left", maintain_order="left")
    return found.collect()["headword"].fill_null("")


def _joined(*texts: pl.Series) -> pl.Series:
    return pl.select(pl.concat_str(*texts, separator=" ", ignore_nulls=True)).to_series()
