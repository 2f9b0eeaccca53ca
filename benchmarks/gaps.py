"""How many of the sure gaps are true, as a Markdown table: gaps.py CACHE

CACHE comes from held_out.py. A gap is a sense of either side that gets no link, and it is true if
the labels give it none. The table compares its confidence with one that only looks at the likeliest
pair.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import polars as pl
from held_out import cached
from quality import KINDS, MATCHER

from glosslink.data.candidates import IDS
from glosslink.pipeline import gaps
from glosslink.pipeline.run import match


def listed(folder: Path) -> Iterator[pl.DataFrame]:
    """The gaps of each set: whether each is `true`, its confidence, and that by its `nearest`."""
    for name, pairs, scores in cached(folder):
        pairs = match(pairs, scores, MATCHER).pairs
        kind = next(kind for kind in KINDS if name.startswith(KINDS[kind]))
        for own, far in (IDS, IDS[::-1]):
            alone = pairs.filter((pl.col("relation") == "none").all().over(own))
            alone = alone.with_columns(subject=own, rival=far)
            found = alone.group_by("subject").agg(
                true=(pl.col("label") == "none").all(), nearest=1 - pl.col("confidence").max()
            )
            yield found.join(gaps.confidence(alone), "subject").with_columns(
                kind=pl.lit("MWSA" if folder.name == "mwsa" else kind), name=pl.lit(name)
            )


def figures(table: pl.DataFrame, *by: str) -> pl.DataFrame:
    """The share of true gaps is a mean over the sets, so that no large one decides it."""
    columns = []
    for name in ("gap_confidence", "nearest"):
        sure = pl.col(name) >= gaps.SURE
        columns += [
            sure.sum().alias(f"sure by {name}"),
            pl.col("true").filter(sure).mean().alias(name),
        ]
    sets = table.group_by("kind", "name").agg(pl.len().alias("gaps"), *columns)
    return sets.group_by(by).agg(pl.col(pl.UInt32).sum(), pl.col(pl.Float64).mean()).sort(by)


if __name__ == "__main__":
    folders = (Path(sys.argv[1], "0/standard", kind) for kind in ("whole", "mwsa"))
    table = pl.concat(part for folder in folders for part in listed(folder))
    with pl.Config(
        tbl_formatting="ASCII_MARKDOWN",
        tbl_hide_column_data_types=True,
        tbl_hide_dataframe_shape=True,
        **{"tbl_rows": -1, "tbl_cols": -1, "tbl_width_chars": -1, "float_precision": 3},
    ):
        print(figures(table, "kind"), figures(table, "kind", "name"), sep="\n\n")
