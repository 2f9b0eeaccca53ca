"""Linking concepts, such as synsets and Wikidata items, rather than their senses.

Two concepts are compared under each lemma that they share, among that lemma's other concepts.
The best of these scores is the pair's, and the constraint applies to whole concepts.
"""

from dataclasses import replace

import polars as pl

from glosslink.blocking import BlockingStage
from glosslink.data import nodes
from glosslink.data.candidates import IDS, Candidates
from glosslink.data.headwords import sense_keys
from glosslink.data.lexicon import Lexicon
from glosslink.data.scores import Scores
from glosslink.errors import GlosslinkError


def candidates(left: Lexicon, right: Lexicon, blocking: BlockingStage) -> Candidates:
    """A pair for each lemma that two concepts share. The dictionaries come back with a sense for
    each concept, whose variants are its other lemmas. A sense without a concept stands for one."""
    if all((lexicon.senses["concept"] == "").all() for lexicon in (left, right)):
        raise GlosslinkError(
            f"neither {left.name} nor {right.name} has concepts, such as synsets or Wikidata "
            "items; link their senses instead"
        )
    merged = _merged(left), _merged(right)
    found = blocking.candidates(*map(_by_lemma, merged, (left, right)))
    oversized = found.oversized.with_columns(pl.col("id").str.replace("\t.*", ""))
    pairs = found.pairs.with_columns(pl.col(IDS).str.replace("\t.*", ""))
    once = ["entry", *IDS]  # two spellings of a lemma may be in one entry
    pairs = pairs.sort(*once, "headword").unique(once, keep="first", maintain_order=True)
    return Candidates(pairs, *merged, level="concept", oversized=oversized)


def best_rows(pairs: pl.DataFrame, scores: Scores) -> tuple[pl.DataFrame, Scores]:
    """Each pair of concepts once, under its best lemma."""
    rows = pairs.with_columns(confidence=scores.confidence).with_row_index("row")
    best = rows.sort(-pl.col("confidence"), "key", "headword", "entry").unique(IDS, keep="first")
    row = best["row"].sort().to_numpy()
    return pairs[row], scores[row]


def _merged(lexicon: Lexicon) -> Lexicon:
    """Of a concept's defined senses, the first by headword speaks for it."""
    senses = lexicon.senses.with_columns(node=nodes.NODE)
    listed = pl.col("example", "labels")
    merged = (
        senses.sort(pl.col("definition") == "", pl.col("see") != "", "key", "headword", "id")
        .group_by("node", maintain_order=True)
        .agg(pl.exclude("example", "labels").first(), listed.unique(maintain_order=True))
        .with_columns(listed.list.filter(pl.element() != "").list.join("; "))
    )
    names = nodes.lemmas(lexicon).group_by("node").agg(variants=pl.col("lemma").unique().sort())
    merged = merged.update(names, on="node").with_columns(
        id="node", concept="node", parent=pl.lit("")
    )
    senses, edges = merged[lexicon.senses.columns], nodes.edges(lexicon)
    return replace(lexicon, senses=senses, relations=edges, of_synsets=not lexicon.is_vocabulary)


def _by_lemma(concepts: Lexicon, lexicon: Lexicon) -> Lexicon:
    """A sense for each lemma. One has the concept's id; the others add a tab and a number."""
    names = pl.concat_list("headword", "variants")  # with their numbers, for blocking to judge
    lemmas = lexicon.senses.select("language", id=nodes.NODE, headword=names).explode("headword")
    lemmas = sense_keys(lemmas).drop("language").filter(pl.col("key") != "").unique()
    senses = concepts.senses.drop("key", "headword").join(lemmas, "id").sort("id", "headword")
    turn = pl.int_range(pl.len()).over("id")
    own = pl.when(turn == 0).then("id").otherwise(pl.format("{}\t{}", "id", turn))
    senses = senses.with_columns(pl.col("variants").list.head(0), id=own, concept=own)
    return replace(concepts, senses=senses)
