"""A form is all the senses of one dictionary with the same written headword, part of speech and
language. Blocking matches forms, and every match pairs all their senses."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from glosslink.data import headwords
from glosslink.data.lexicon import Lexicon
from glosslink.data.normalising import PARTS_OF_SPEECH
from glosslink.errors import GlosslinkError

MAX_PAIRS = 100_000  # in one entry
MAX_SENSES = 2_000  # on one side of an entry
ENDS = ["form", "form_right"]


@dataclass(frozen=True)
class Forms:
    """`senses` has each sense's `form`: its row in `table`."""

    table: pl.DataFrame  # form, written, key, loose, pos, language, senses
    senses: pl.DataFrame

    @classmethod
    def of(cls, lexicon: Lexicon, undefined: bool) -> "Forms":
        pos = pl.col("pos")
        senses = lexicon.senses.filter(
            (pl.col("definition") != "") | undefined, pl.col("key") != "", see=""
        ).select("id", "key", "headword", "pos", "definition", "language", "variants", "concept")
        grouped = (
            senses.with_row_index("row")
            .group_by(
                written=headwords.written(pl.col("headword")),
                pos=pl.when(pos.is_in(PARTS_OF_SPEECH)).then(pos).otherwise(pl.lit("")),
                language="language",
            )
            .agg(pl.col("key").first(), "row", senses=pl.len())
            .with_row_index("form")
        )
        form = np.empty(len(senses), np.uint32)
        form[grouped["row"].explode().drop_nulls().to_numpy()] = (
            grouped["form"].to_numpy().repeat(grouped["senses"].to_numpy())
        )
        table = grouped.drop("row").with_columns(loose=headwords.loose(pl.col("key")))
        return cls(table, senses.with_columns(form=form))


def compatible(matches: pl.DataFrame, *traits: str) -> pl.DataFrame:
    """The matches whose forms agree in these traits, where both state them."""
    for trait in traits:
        own, other = pl.col(trait), pl.col(f"{trait}_right")
        matches = matches.filter((own == "") | (other == "") | (own == other))
    return matches


def sense_pairs(matches: pl.DataFrame, left: Forms, right: Forms) -> pl.DataFrame:
    """Matches have the two `ENDS`, and the `spelling` under which they meet. Those under one
    spelling that share a form make an entry. Further columns are passed on."""
    matches = matches.with_columns(entry=_entries(matches, left.table, right.table))
    sizes = [
        side.table["senses"].gather(matches[end])
        for side, end in zip((left, right), ENDS, strict=True)
    ]
    check_sizes(
        matches.with_columns(
            pairs=sizes[0].cast(pl.Int64) * sizes[1],
            senses=pl.max_horizontal(sizes[0].alias("l"), sizes[1]),
        )
        .group_by("entry")
        .agg(pl.col("pairs").sum(), pl.col("senses").max(), headword=pl.col("spelling").first())
    )
    columns = ["form", "id", "key", "headword", "pos", "definition"]
    return (
        matches.join(left.senses.select(columns), on="form")
        .join(right.senses.select(columns), left_on="form_right", right_on="form")
        .select(
            "entry",
            pl.min_horizontal("key", "key_right").min().over("entry").alias("key"),
            "headword",
            pl.when(pl.col("pos") != "").then("pos").otherwise("pos_right"),
            *(column for column in matches.columns if column not in (*ENDS, "spelling", "entry")),
            left_id="id",
            right_id="id_right",
            left_definition="definition",
            right_definition="definition_right",
        )
    )


def check_pairs(pairs: pl.DataFrame) -> None:
    """Hold pairs that come ready-made to the same limits."""
    senses = pl.max_horizontal(pl.col("left_id", "right_id").n_unique())
    check_sizes(
        pairs.group_by("entry").agg(pl.col("headword").first(), pairs=pl.len(), senses=senses)
    )


def check_sizes(entries: pl.DataFrame) -> None:
    """Refuse an entry with too many `pairs` or `senses`, by its `headword`."""
    large = entries.filter((pl.col("pairs") > MAX_PAIRS) | (pl.col("senses") > MAX_SENSES))
    if len(large):
        headword, pairs, senses = large.sort("headword")["headword", "pairs", "senses"].row(0)
        raise GlosslinkError(
            f"the entry '{headword}' is too large: {pairs:,} pairs, and {senses:,} senses on one "
            f"side; the limits are {MAX_PAIRS:,} and {MAX_SENSES:,}"
        )


def _entries(matches: pl.DataFrame, *tables: pl.DataFrame) -> pl.Series:
    """Numbered by content, so that neither the order of rows nor the side matters."""
    spelling = matches["spelling"].rank("dense")
    nodes = np.stack(
        [
            spelling.to_numpy().astype(np.int64) << 32 | matches[end].to_numpy() * 2 + side
            for side, end in enumerate(ENDS)
        ]
    )
    distinct, ends = np.unique(nodes, return_inverse=True)
    graph = sparse.coo_array((np.ones(len(matches)), ends.reshape(2, -1)), (len(distinct),) * 2)
    component = connected_components(graph)[1][ends.reshape(2, -1)[0]]
    name = pl.concat_str("pos", "language", "written", separator="\t")
    names = {
        end: table[matches[end]].select(name).to_series()
        for end, table in zip(ENDS, tables, strict=True)
    }
    ordered = pl.DataFrame({"spelling": spelling, "component": component, **names})
    ordered = ordered.with_columns(name=pl.min_horizontal(ENDS).rank("dense"))
    first = pl.col("name").min().over("component")
    return ordered.select(pl.struct("spelling", first=first).rank("dense")).to_series()
