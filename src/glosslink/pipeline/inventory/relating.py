"""The links that are left between meanings: as their relations, and as conflicts."""

import numpy as np
import polars as pl
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from glosslink.pipeline.inventory.grouping import ENDS, SAME, between, entries


def relations(pairs: pl.DataFrame, group: pl.Series) -> pl.DataFrame:
    """For two groups, the relation that people decided, or else that of their surest link.
    `one` is `broader` than the `other`, or `related` to it, as is an `exact` link that was cut.
    A relation may be `cyclic`, and is then the weakest of its cycle."""
    relation, decided = pl.col("relation"), pl.col("standing") > 0
    found = (
        between(pairs.filter((relation != "none") | decided), group)
        .sort("standing", relation != "none", "confidence", "pair", descending=True)
        .unique(ENDS, keep="first", maintain_order=True)
        .filter(relation != "none")
    )
    turned = relation == "narrower"
    found = found.select(
        "pair",
        "confidence",
        "standing",
        one=pl.when(turned).then("other").otherwise("one"),
        other=pl.when(turned).then("one").otherwise("other"),
        relation=relation.replace({"narrower": "broader", "exact": "related"}),
    )
    cut = _cycle_breakers(found.filter(relation="broader"), len(group))
    return found.with_columns(cyclic=pl.col("pair").is_in(cut))


def _cycle_breakers(wider: pl.DataFrame, size: int) -> list[int]:
    """The pairs to cut so that `broader` has no cycles. `wider` is sorted from the strongest link.
    Each round cuts the weakest of each strongly connected component."""
    cut: list[int] = []
    while len(wider):
        one, other = wider.select(ENDS).to_numpy().T
        graph = sparse.csr_array((np.ones(len(wider)), (one, other)), (size, size))
        _, part = connected_components(graph, connection="strong")
        wider = wider.with_columns(part=part[one]).filter(part[one] == part[other])
        weakest = pl.col("part").is_last_distinct()
        cut += wider.filter(weakest)["pair"].to_list()
        wider = wider.filter(~weakest)
    return cut


def conflicts(pairs: pl.DataFrame, senses: pl.DataFrame, related: pl.DataFrame) -> pl.DataFrame:
    """The pairs whose links the inventory could not keep, each with the `reason`."""
    relation, decided = pl.col("relation"), pl.col("standing") > 0
    group = senses["group"]
    apart = pl.lit(group.gather(pairs["one"]) != group.gather(pairs["other"]))
    cut = apart & (relation == "exact") & (pl.col("exact") >= SAME)
    across = between(pairs.with_columns(cut=cut).filter(pl.col("cut") | pl.col("barred")), group)
    words = entries(senses, "group")
    crowded = across.filter("cut").join(words.rename({"group": "one"}), "one")
    crowded = crowded.join(words.rename({"group": "other"}), ["other", "entry"], "semi")
    barred = across.join(across.filter("barred"), ENDS, "semi")
    stated = between(pairs.filter(decided, relation != "none", relation != "exact"), group)
    disputed = stated.filter(relation.n_unique().over(ENDS) > 1)

    def among(rows: pl.DataFrame) -> pl.Expr:
        return pl.col("pair").is_in(rows["pair"].implode())

    reason = pl.coalesce(
        pl.when(cut, among(crowded)).then(pl.lit("kept apart by a dictionary")),
        pl.when(cut, decided | among(barred)).then(pl.lit("kept apart by a decision")),
        pl.when(cut).then(pl.lit("outweighed")),
        pl.when(among(disputed)).then(pl.lit("decisions disagree")),
        pl.when(among(related.filter("cyclic"))).then(pl.lit("cycle")),
    )
    return pairs.with_columns(reason=reason).drop_nulls("reason")
