"""How many of the sure gaps are true, as Markdown tables: gaps.py CACHE

CACHE comes from held_out.py. A gap is a sense of either side that gets no link, and it is true if
the labels give it none. Shares are means over the sets, so that no large one decides them. The last
table is for choosing `POWER` in pipeline/gaps.py: the lowest at which 90% are true.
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

POWERS = {0.6, 0.7, 0.8, 0.9, 1.0, 1.2, 1.5, 2.0, gaps.POWER}
SURE = pl.col("gap_confidence") >= gaps.SURE
FIGURES = {
    "gaps": pl.len(),
    "sure": SURE.sum(),
    "true": pl.col("true").filter(SURE).mean(),
    "confidence": pl.col("gap_confidence").filter(SURE).mean(),
}


def measured(folder: Path) -> Iterator[pl.DataFrame]:
    """A row for each set and power."""
    for name, pairs, scores in cached(folder):
        pairs = match(pairs, scores, MATCHER).pairs
        kind = next(kind for kind in KINDS if name.startswith(KINDS[kind]))
        alone = pl.concat(
            pairs.filter((pl.col("relation") == "none").all().over(own)).select(
                "label", "confidence", subject=own + pl.col(own).cast(str), rival=far
            )
            for own, far in (IDS, IDS[::-1])
        )
        truth = alone.group_by("subject").agg(true=(pl.col("label") == "none").all())
        for power in POWERS:
            yield truth.join(gaps.confidence(alone, power), "subject").select(
                data=pl.lit(folder.name),
                kind=pl.lit(kind if folder.name == "whole" else "MWSA"),
                name=pl.lit(name),
                power=power,
                **FIGURES,
            )


def show(rows: pl.DataFrame, *by: str) -> None:
    means = pl.col("true", "confidence").mean()
    with pl.Config(
        tbl_formatting="ASCII_MARKDOWN",
        tbl_hide_column_data_types=True,
        tbl_hide_dataframe_shape=True,
        **{"tbl_rows": -1, "tbl_cols": -1, "tbl_width_chars": -1, "float_precision": 3},
    ):
        print(rows.group_by(by).agg(pl.col("gaps", "sure").sum(), means).sort(by), end="\n\n")


if __name__ == "__main__":
    folders = (Path(sys.argv[1], "0/standard", data) for data in ("whole", "mwsa"))
    rows = pl.concat(row for folder in folders for row in measured(folder))
    show(rows.filter(power=gaps.POWER), "kind")
    show(rows.filter(power=gaps.POWER), "kind", "name")
    show(rows, "data", "power")
