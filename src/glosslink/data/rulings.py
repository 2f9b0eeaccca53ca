"""From people's decisions to the labels of pairs.

A decision is about one pair or, if one of its ids is null, about all pairs of the other sense.
"""

from typing import Literal

import polars as pl

from glosslink.data.candidates import IDS

Cover = Literal["pairs", "entries", "all"]


def ruled(pairs: pl.DataFrame, decisions: pl.DataFrame, **summaries: pl.Expr) -> pl.DataFrame:
    """Add columns to the pairs, by aggregating the decisions about each with `summaries`. In each
    group, decisions on the pair itself come before those on one of its senses."""
    pairs, about = pairs.with_row_index("pair"), []
    for ids in (IDS, IDS[:1], IDS[1:]):
        rows = decisions.filter(pl.col(side).is_not_null() == (side in ids) for side in IDS)
        about.append(rows.join(pairs["pair", *ids], ids, maintain_order="left"))
    said = pl.concat(about).group_by("pair").agg(**summaries)
    return pairs.join(said, "pair", "left", maintain_order="left").drop("pair")


def labelled(pairs: pl.DataFrame, gold: pl.DataFrame, covers: Cover) -> pl.DataFrame:
    """Add each pair's `label` from the gold decisions.

    `covers` says which pairs count as `none` if the gold does not list them: none of them
    (`pairs`), those in entries with a labelled pair (`entries`), or `all`. A gold row whose
    `relation` is null leaves its pair unlabelled, and with `entries` the unlisted pairs of its
    entry too.
    """
    relation, label, open = pl.col("relation"), pl.col("label"), pl.col("open").fill_null(False)
    pairs = ruled(pairs, gold, label=relation.drop_nulls().first(), open=relation.has_nulls())
    covered = {
        "pairs": pl.lit(False),
        "entries": (label.is_not_null().any() & ~open.any()).over("entry"),
        "all": ~open,
    }
    unlisted = pl.when(covered[covers]).then(pl.lit("none"))
    return pairs.with_columns(label.fill_null(unlisted)).drop("open")
