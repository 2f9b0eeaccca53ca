"""Senses to meanings: average-linkage clustering of the probabilities, under constraints."""

import numpy as np
import polars as pl

from glosslink.data import headwords
from glosslink.data.labels import INVERSE_NAMES

# Two groups are joined if the root mean square of their pairs' probabilities of `exact` reaches
# this. Unlike the plain mean, it lets one sure link outweigh the doubtful pairs that a coarse
# dictionary brings.
SAME = 0.5
ENDS = ["one", "other"]


def groups(senses: pl.DataFrame, pairs: pl.DataFrame, alone: pl.DataFrame) -> pl.Series:
    """For each sense, the number of the first sense of its group.

    Synonyms that share a concept start as one group, their `unit`. In each round, groups that are
    each other's best choice are joined. The `pairs` have their senses' numbers as `ENDS`. `alone`
    lists each `sense` that was marked as having no counterpart in a `dictionary`.
    """
    group = senses["unit"].to_numpy().copy()
    held, excluded = _claims(senses, alone)
    pairs = pairs.select(*ENDS, "exact", "relation", "standing", "barred")
    while len(pairs := between(pairs, pl.Series(group))):
        choices = _choices(pairs, held, excluded)
        both = pl.concat([choices.select(own=end, choice="choice") for end in ENDS])
        firsts = both.group_by("own").agg(pl.col("choice").min())["choice"]
        joined = choices.filter(
            pl.col("choice").is_in(firsts.filter(firsts.is_duplicated()).implode())
        )
        renumbered = np.arange(len(group), dtype=group.dtype)
        renumbered[joined["other"].to_numpy()] = joined["one"].to_numpy()
        group = renumbered[group]
        # Drop the groups that can join no other now. They never will: a group's mean with two
        # joined groups is no higher than with the better of them.
        active = both["own"].unique().implode()
        pairs = pairs.filter(pl.col(end).is_in(active) for end in ENDS)
        held, excluded = (
            claims.filter(pl.col("sense").is_in(active)).with_columns(
                sense=pl.lit(pl.Series(group)).gather("sense")
            )
            for claims in (held, excluded)
        )
    return pl.Series("group", group)


def between(pairs: pl.DataFrame, group: pl.Series) -> pl.DataFrame:
    """The pairs that join two groups, with these as their `ENDS`, the lower one first."""
    one, other = (pl.lit(group.gather(pairs[end])) for end in ENDS)
    relation = pl.col("relation")
    return pairs.with_columns(
        one=pl.min_horizontal(one, other),
        other=pl.max_horizontal(one, other),
        relation=pl.when(one > other).then(relation.replace(INVERSE_NAMES)).otherwise(relation),
    ).filter(pl.col("one") != pl.col("other"))


def entries(senses: pl.DataFrame, by: str) -> pl.DataFrame:
    """Each sense's column `by`, with each `entry` that it is in: that of its headword, and those of
    its `aliases`. An entry is a hash of the dictionary and the headword."""
    aliased = senses.select(by, "dictionary", "language", "aliases").explode("aliases").drop_nulls()
    aliased = aliased.with_columns(key=headwords.key(pl.col("aliases"), pl.col("language")))
    return pl.concat(
        rows.filter(pl.col("key") != "").select(by, entry=pl.struct("dictionary", "key").hash())
        for rows in (senses, aliased)
    )


def _claims(senses: pl.DataFrame, alone: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Two tables of hashed claims: those that each group holds, and those that it excludes. Two
    groups cannot be joined if one holds what the other excludes.

    A sense holds and excludes its own entry, since a dictionary keeps the senses of a headword
    apart. A sense without a counterpart in a dictionary excludes all of that dictionary, unless it
    has synonyms, which may have one.
    """
    claim = pl.struct("dictionary", "key").hash()
    words = entries(senses, "unit").select(sense="unit", claim="entry")
    lone = senses.filter(pl.col("unit").is_unique())["unit"].implode()
    lacks = alone.filter(pl.col("sense").is_in(lone)).with_columns(key=pl.lit(""))
    sources = senses.join(lacks, "dictionary", "semi").with_columns(key=pl.lit(""))
    return (
        pl.concat([words, sources.select(sense="unit", claim=claim)]),
        pl.concat([words, lacks.select("sense", claim=claim)]),
    )


def _choices(pairs: pl.DataFrame, held: pl.DataFrame, excluded: pl.DataFrame) -> pl.DataFrame:
    """The groups that may be joined, best `choice` first. People's decisions come before all."""
    exact = pl.col("relation") == "exact"
    found = (
        pairs.group_by(ENDS)
        .agg(
            pl.col("exact").pow(2).mean().sqrt().round(6),
            pl.col("barred").any(),
            standing=(pl.col("standing") * exact).max(),
            linked=(pl.col("relation") != "none").any(),
        )
        .filter(~pl.col("barred"), "linked", (pl.col("exact") >= SAME) | (pl.col("standing") > 0))
    )
    for own, far in (ENDS, ENDS[::-1]):
        clashes = found.select(ENDS).join(excluded.rename({"sense": own}), own)
        clashes = clashes.join(held.rename({"sense": far}), [far, "claim"], "semi")
        found = found.join(clashes, ENDS, "anti")
    order = ["standing", "exact", *ENDS]
    return found.sort(order, descending=[True, True, False, False]).with_row_index("choice")
