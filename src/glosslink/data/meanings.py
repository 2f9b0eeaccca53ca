"""Two dictionaries as meanings, whatever their headwords. A meaning is a concept, or a sense that
has none."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.data import nodes
from glosslink.data.lexicon import TRANSLATION, Lexicon
from glosslink.data.normalising import PARTS_OF_SPEECH

MAX_NAMES = 16  # of a meaning
UPWARD = ["hypernym", "instance_hypernym", "parent"]
DOWNWARD = ["hyponym", "instance_hyponym"]


@dataclass(frozen=True)
class Meanings:
    """A row for each meaning, with the left dictionary's first. Pairs of meanings are given as
    `ends`: their left rows and their right rows, in shape (2, pairs)."""

    table: pl.DataFrame  # side (0 or 1), node, pos, definition, and the `ids` of its senses
    parents: sparse.csr_array  # a 1 for each of a meaning's parents
    vectors: Array  # small integers, whose products are large for near meanings
    # A `key` for the words of each of a `meaning`'s names: `whole`, or with any one left out.
    keys: pl.DataFrame

    def ends(self, pairs: pl.DataFrame, by: str = "ids") -> Array:
        """The meanings of some pairs of senses, or of nodes. One that has no row is -1."""
        rows = self.table.select("side", id=by).with_row_index("row")
        rows = rows.explode("id") if by == "ids" else rows
        found = (
            pairs.select(id=name).join(rows.filter(side=side), "id", "left", maintain_order="left")
            for side, name in enumerate(("left_id", "right_id"))
        )
        return np.stack([end["row"].cast(pl.Int64).fill_null(-1).to_numpy() for end in found])


def listed(lexicon: Lexicon) -> pl.DataFrame:
    """One dictionary's rows, with their `names`. The headword comes first, and the translations
    come after so many `own_names`."""
    pos = pl.col("pos")
    senses = lexicon.senses.filter(pl.col("key") != "", see="").with_columns(node=nodes.NODE)
    lemmas = nodes.lemmas(lexicon).select("node", "lemma").unique().sort("lemma")
    foreign = lexicon.equivalents.filter(relation=TRANSLATION).sort("target")
    own = pl.concat_list("headword", "lemma").list.unique(maintain_order=True)
    names = pl.concat_list(own, pl.col("target").fill_null([])).list.unique(maintain_order=True)
    return (
        senses.sort(pl.col("definition") == "", "id")
        .group_by("node")
        .agg(pl.col("pos", "definition", "headword").first(), ids="id")
        .join(lemmas.group_by("node").agg("lemma"), "node")
        .join(foreign.group_by(node="source").agg("target"), "node", "left")
        .select(
            *("node", "definition", "ids"),
            pos=pl.when(pos.is_in(PARTS_OF_SPEECH)).then(pos).otherwise(pl.lit("")),
            names=names.list.head(MAX_NAMES),
            own_names=own.list.len(),
        )
        .sort("node")
    )


def hierarchy(lexicon: Lexicon, rows: pl.DataFrame) -> sparse.csr_array:
    """For the `listed` rows of one dictionary, a 1 for each one's parents."""
    edges, relation = nodes.edges(lexicon), pl.col("relation")
    upward = pl.concat(
        [
            edges.filter(relation.is_in(UPWARD)).select("source", "target"),
            edges.filter(relation.is_in(DOWNWARD)).select(source="target", target="source"),
        ]
    )
    row = pl.all().replace_strict(rows["node"], np.arange(len(rows)), default=None)
    known = upward.filter(pl.col("source") != pl.col("target")).select(row).drop_nulls().unique()
    child, parent = known.cast(pl.Int64).to_numpy().T
    return sparse.csr_array((np.ones(len(child), np.float32), (child, parent)), (len(rows),) * 2)


def distinct(ends: Array) -> tuple[Array, Array]:
    """Each pair once, in order, and the place of every given pair among those."""
    packed, place = np.unique(ends[0].astype(np.int64) << 32 | ends[1], return_inverse=True)
    return np.stack(np.divmod(packed, 1 << 32)), place
