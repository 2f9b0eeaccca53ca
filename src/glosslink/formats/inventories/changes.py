"""What has changed between two inventories. Their content is compared, and not their ids."""

import polars as pl

from glosslink.data import lineage

REGROUPED = ("moved", "split", "joined")


def between(old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """A row for each sense that is new, gone, reworded or in another meaning. `was_with` and
    `is_with` show its meanings, each by another sense's definition."""
    same = lineage.same_senses(old, new)
    heirs = lineage.successors(old, new, same).filter("inherits")
    before, after = (
        table.with_columns(company=_company())
        .select(pl.all().name.prefix(f"{age}_"))
        .with_row_index(age)
        for age, table in (("old", old), ("new", new))
    )
    rows = before.join(same, "old", "left").join(after, "new", "full", coalesce=True)
    heir = pl.col("old_meaning").replace_strict(
        heirs["old"], heirs["new"], default=None, return_dtype=pl.String
    )
    reworded = [pl.col(f"old_{c}") != pl.col(f"new_{c}") for c in ("headword", "pos", "definition")]
    regrouped = heir.ne_missing(pl.col("new_meaning"))
    kinds = {
        "added": pl.col("old").is_null(),
        "removed": pl.col("new").is_null(),
        "split": ~pl.col("new_meaning").is_in(heirs["new"].implode()),
        "joined": heir.is_null(),
        "moved": regrouped,
        "changed": pl.any_horizontal(reworded),
    }
    return (
        rows.select(
            pl.coalesce(pl.when(test).then(pl.lit(kind)) for kind, test in kinds.items()).alias(
                "change"
            ),
            *(
                pl.coalesce(f"new_{c}", f"old_{c}").alias(c)
                for c in ("dictionary", "headword", "pos")
            ),
            *(f"{age}_{c}" for c in ("id", "definition", "meaning") for age in ("old", "new")),
            was_with="old_company",
            is_with="new_company",
        )
        .drop_nulls("change")
        .sort("headword", "pos", "dictionary", "new_id", "old_id")
    )


def _company() -> pl.Expr:
    """For each sense, the first definition that another dictionary has in its meaning."""
    name = pl.col("dictionary")
    text = pl.format("{}: {}", name, "definition")
    first = name.min().over("meaning")
    second = pl.when(name != first).then(text).min().over("meaning")
    return (
        pl.when(name == first)
        .then(second)
        .otherwise(pl.when(name == first).then(text).min().over("meaning"))
    )
