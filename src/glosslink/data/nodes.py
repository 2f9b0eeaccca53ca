"""A dictionary as a graph. Each concept is a node, and so is each sense without a concept."""

import polars as pl

from glosslink.data import headwords
from glosslink.data.lexicon import Lexicon
from glosslink.data.normalising import PARTS_OF_SPEECH

NODE = pl.when(pl.col("concept") != "").then("concept").otherwise("id")


def lemmas(lexicon: Lexicon) -> pl.DataFrame:
    """A row for each headword and variant of each `node`: its `lemma`, `key`, `language`, and `pos`
    if that is a known one."""
    pos = pl.col("pos")
    senses = lexicon.senses.with_columns(
        node=NODE,
        lemma=headwords.written(pl.col("headword")),
        pos=pl.when(pos.is_in(PARTS_OF_SPEECH)).then(pos).otherwise(pl.lit("")),
    )
    variants = (
        senses.explode("variants")
        .drop_nulls("variants")
        .with_columns(lemma="variants", key=headwords.key(pl.col("variants"), pl.col("language")))
    )
    columns = "node", "lemma", "key", "pos", "language"
    return pl.concat([senses[columns], variants[columns]]).filter(pl.col("key") != "").unique()


def edges(lexicon: Lexicon) -> pl.DataFrame:
    """The relations between nodes, with a relation `parent` for each sub-sense. A target outside
    the dictionary is kept as it is."""
    senses = lexicon.senses.with_columns(node=NODE)
    nested = senses.filter(pl.col("parent") != "").select(
        source="id", relation=pl.lit("parent"), target="parent"
    )
    ends = pl.col("source", "target").replace(senses["id"], senses["node"])
    return pl.concat([lexicon.relations, nested]).with_columns(ends)
