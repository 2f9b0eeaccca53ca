"""The figures of quality, as Markdown tables: quality.py CACHE

CACHE comes from held_out.py. Each figure is the mean over its seeds. An interval holds 95% of 1,000
resamplings of the headwords.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from held_out import MODELS, cached

from glosslink.data.scores import Scores
from glosslink.models.config import Config
from glosslink.pipeline.run import match
from glosslink.scoring.adapting import adapt

RESAMPLINGS, DRAWS, TAUGHT = 1000, 4, 30
MATCHER = Config().matcher
# The pairs of each kind, by the start of their names. The others are of no one kind.
KINDS = {
    "General": ("wordnet-gcide",),
    "Selective": ("wordnet-first", "first_of", "fr_littre", "pt_aberto", "de_klexikon", "glossary"),
    "Coarse": ("propbank", "inventory", "pocket"),
    "Other languages": ("italwordnet", "nl_odwn", "zh_full"),
    "Specialist": ("foldoc", "slang", "trades"),
    "Mixed": ("",),
}
GOLD, FOUND = pl.col("label") != "none", pl.col("relation") != "none"
HIT, NAMED = GOLD & FOUND, pl.col("label") == pl.col("relation")
COVERS, WIDER = GOLD & (GOLD.sum().over("left_id") > 1), pl.col("relation") == "broader"
FIGURES = {
    "f": 2 * HIT.sum() / (GOLD.sum() + FOUND.sum()),
    "precision": GOLD.filter(FOUND).mean(),
    "confidence": pl.col("confidence").filter(FOUND).mean(),
    "relations": NAMED.filter(HIT).mean(),
    "always_exact": (pl.col("label") == "exact").filter(HIT).mean(),
    "broader": 2 * (COVERS & WIDER).sum() / (COVERS.sum() + WIDER.sum()),
    "accuracy": NAMED.mean(),
    "recall": FOUND.filter(GOLD).mean(),
    "false_links": FOUND.filter(~GOLD).mean(),
}


def doubt(table: pl.DataFrame) -> float:
    """Half the interval of F."""
    counts = table.group_by("key").agg(hits=2 * HIT.sum(), links=GOLD.sum() + FOUND.sum())
    size = len(counts)
    draws = np.random.default_rng(size).multinomial(size, np.ones(size) / size, RESAMPLINGS)
    hits, links = (draws @ counts.sort("key")["hits", "links"].to_numpy()).T
    return float(np.diff(np.quantile(hits / links, [0.025, 0.975]))[0] / 2)


def taught(pairs: pl.DataFrame, scores: Scores) -> Iterator[float]:
    """The change in F on the other entries, once gold has decided a few at random."""
    before, entries = match(pairs, scores, MATCHER).pairs, pairs["entry"].unique().sort()
    for seed in range(DRAWS):
        known = pairs["entry"].is_in(entries.sample(TAUGHT, seed=seed).implode())
        adapted = adapt(pairs.with_columns(known=pl.when(known).then("label")), scores)
        after = match(pairs, adapted, MATCHER).pairs
        old, new = (one.filter(~known).select(FIGURES["f"]).item() for one in (before, after))
        yield new - old


def measured(cache: Path, folder: str) -> pl.DataFrame:
    """A row for each model and set."""
    rows = []
    for place in (seed / model / folder for seed in cache.iterdir() for model in MODELS):
        for name, pairs, scores in cached(place):
            table = match(pairs, scores, MATCHER).pairs
            row = {"model": place.parent.name, "name": name} | table.select(**FIGURES).row(
                0, named=True
            )
            if folder == "whole":
                row["kind"] = next(kind for kind in KINDS if name.startswith(KINDS[kind]))
                row |= {"doubt": doubt(table), "taught": np.mean([*taught(pairs, scores)])}
            rows.append(row)
    rows = pl.DataFrame(rows, infer_schema_length=None)
    return rows.group_by(pl.col(pl.String), maintain_order=True).mean()


def show(title: str, rows: pl.DataFrame, by: list[str], *figures: str) -> None:
    """The means of the rows that are alike `by` some columns, with the models side by side."""
    table = rows.pivot("model", index=by, values=figures, aggregate_function="mean").sort(by)
    with pl.Config(
        tbl_formatting="ASCII_MARKDOWN",
        tbl_hide_column_data_types=True,
        tbl_hide_dataframe_shape=True,
        **{"tbl_rows": -1, "tbl_cols": -1, "tbl_width_chars": -1, "float_precision": 3},
    ):
        print(f"\n## {title}\n\n{table}")


if __name__ == "__main__":
    cache = Path(sys.argv[1])
    whole, mwsa = measured(cache, "whole"), measured(cache, "mwsa")
    show("By kind", whole, ["kind"], "f", "taught")
    show("By pair", whole, ["kind", "name"], "f", "doubt", "precision", "confidence")
    show("Relations", whole, ["kind", "name"], "relations", "always_exact", "broader")
    every = pl.concat([mwsa, mwsa.with_columns(name=pl.lit("(mean)"))])
    show("MWSA", every, ["name"], "accuracy", "f")
    for folder in ("copied", "shuffled", "planted"):
        show(f"Lone pairs, {folder}", measured(cache, folder), ["name"], "recall", "false_links")
    near = measured(cache, "near").with_columns(english=pl.col("name").str.contains(r"_en\d"))
    show("Near misses", near, ["english"], "recall", "false_links")
