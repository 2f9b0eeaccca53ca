"""Training pairs that are worded alike, and may or may not mean the same."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from glosslink.base.arrays import normalise
from glosslink.features.meaning import Meaning, english_vectors
from glosslink.learning import datasets
from glosslink.learning.datasets import Dataset

SIDES = ("left", "right")
SET = 100  # pairs, at most
SWAPS = 500  # with an antonym, and as many with a synonym
UNSEEN = 0.1  # see `plausibility`


def written() -> list[Dataset]:
    """The model-written pairs. Some links come again with one qualifier on both headwords, or on
    the left one alone, so that a qualifier is no sign of a near miss."""
    rows = pl.read_csv(Path(__file__).with_name("near-misses.csv"))
    bracket = pl.col("left_headword").str.extract(r"( \(.*\))$")
    any_bracket = bracket.forward_fill().backward_fill().over("language")
    again = rows.with_columns(own=bracket, bracket=any_bracket).drop_nulls("bracket")
    again = again.filter(pl.col("own").is_null(), relation="exact").gather_every(4)
    on_right = pl.when(pl.int_range(pl.len()) % 3 > 0).then("bracket").otherwise(pl.lit(""))
    again = again.with_columns(
        pl.col("left_headword") + pl.col("bracket"), pl.col("right_headword") + on_right
    )
    return _sets("near_misses", pl.concat([rows, again[rows.columns]]))


def swapped(wordnet: Path) -> list[Dataset]:
    """WordNet's short definitions against themselves, with one word replaced: by an antonym, which
    makes them no link, or by a synonym."""
    senses = pl.read_csv(wordnet, infer_schema=False)
    lemmas = senses.filter(pl.col("headword").str.contains("^[a-z]{4,}$"))["headword", "concept_id"]
    usual = lemmas.unique("headword", keep="first", maintain_order=True)
    synonyms = usual.join(usual, "concept_id").select(word="headword", other="headword_right")
    antonyms = _antonyms()
    uses = senses.select("headword", "definition", word=pl.col("definition").str.split(" "))
    uses = uses.filter(pl.col("word").list.len().is_between(2, 8)).explode("word")
    found = []
    for relation, pairs in (("none", antonyms), ("exact", synonyms)):
        rows = uses.join(pairs.filter(pl.col("word") != pl.col("other")), "word")
        rows = rows.filter(pl.col("other").is_in(uses["word"].implode()))
        rows = rows.sort(pl.all()).sample(fraction=1, shuffle=True, seed=0)
        rows = rows.filter(pl.int_range(pl.len()).over("word") < 2).head(SWAPS)
        found += [
            (headword, headword, text, f" {text} ".replace(f" {word} ", f" {other} "), relation)
            for headword, text, word, other in rows.iter_rows()
        ]
    names = [f"{side}_{field}" for field in ("headword", "definition") for side in SIDES]
    rows = pl.DataFrame(found, [*names, "relation"], orient="row")
    return _sets("swaps", rows.with_columns(language=pl.lit("en")))


def plausibility(data: Dataset) -> pl.Series:
    """A weight for each pair. Many near misses differ only by two unrelated words, as "the killing
    of a brother" and "of a father" do. No feature tells those from paraphrases, which are far
    commoner in real dictionaries. At full weight they would teach that like wording says little."""
    features = Meaning().extract(data)
    signs = ("negated", "one_negates", "opposition", "numbers_differ", "qualifiers_differ")
    unseen = np.max([features[name] for name in signs], axis=0) < 0.1
    return pl.Series(np.where(unseen & (data.pairs["label"] == "none").to_numpy(), UNSEEN, 1))


def _antonyms() -> pl.DataFrame:
    """Pairs of a `word` and an `other`. The classifier of opposites was trained on these, and is
    surer of them than of new ones. So three in four of those that it is sure of are left out."""
    pairs = english_vectors.words().select("word", other="opposites").explode("other").drop_nulls()
    vectors = english_vectors.load()
    rows = (vectors.rows[vectors.words.search_sorted(end)].astype(float) for end in pairs)
    doubtful = english_vectors.opposition(*map(normalise, rows)) < 0.7
    return pairs.filter(doubtful | (np.random.default_rng(0).random(len(pairs)) < 0.25))


def _sets(name: str, rows: pl.DataFrame) -> list[Dataset]:
    """Rows of two headwords and two definitions, as small dictionaries of one language."""
    parts = pl.len().over("language") // SET + 1
    rows = rows.with_row_index("id").with_columns(pl.col("id").cast(str), part=pl.col("id") % parts)
    found = []
    for (language, part), some in rows.group_by("language", "part", maintain_order=True):
        sides = [
            some.select("id", headword=f"{side}_headword", definition=f"{side}_definition")
            for side in SIDES
        ]
        (data,) = datasets.load([*sides, some.select("relation", left_id="id", right_id="id")])
        own = data.pairs.filter(pl.col("left_id") == pl.col("right_id"))
        found.append(replace(data, name=f"{name}_{language}{part}", pairs=own))
    return found
