"""The graphs of two dictionaries as one, joined by links that need no definitions."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.data import headwords, nodes
from glosslink.data.candidates import SIDES, Candidates
from glosslink.data.labels import EXACT, NONE, known_labels
from glosslink.data.lexicon import Lexicon
from glosslink.features.structure import hapax


@dataclass(frozen=True)
class JointGraph:
    weights: sparse.csr_array  # symmetric
    ends: Array  # (2, pairs): the nodes of each candidate pair

    @classmethod
    def of(cls, candidates: Candidates) -> "JointGraph":
        """The edges are relations of any kind and direction, hapax links that were not rejected,
        and pairs known to be exact."""
        lexicons = candidates.left, candidates.right
        ends = pl.DataFrame(
            pl.select(concept=concept, id=own).select(_named(side, nodes.NODE)).to_series()
            for side, concept, own in zip(
                SIDES, candidates.column("concept"), candidates.column("id"), strict=True
            )
        )
        known, label = known_labels(candidates.pairs)
        guessed = hapax.links(*lexicons).select(_named(side, pl.col(side)) for side in SIDES)
        guessed = guessed.join(ends.filter(known & (label == NONE)), SIDES, "anti")
        linked = ends.filter(known & (label == EXACT))
        named = pl.concat([ends, guessed, linked, *_edges(*lexicons)])
        numbered = (named.unpivot()["value"].rank("dense") - 1).cast(pl.Int32).to_numpy()
        pairs, edges = np.split(numbered.reshape(2, -1), [len(ends)], axis=1)
        return cls(_undirected(edges, int(numbered.max()) + 1), pairs)


def _named(side: str, node: pl.Expr) -> pl.Expr:
    """The two dictionaries may use the same ids."""
    return pl.concat_str(pl.lit(side), node, separator=" ").alias(side)


def _edges(left: Lexicon, right: Lexicon) -> list[pl.DataFrame]:
    """A target that is a word, or lies outside its dictionary, is a node that both sides share. It
    also leads to all senses of that word."""
    inner, outer, senses = [], [], []
    for side, lexicon in zip(SIDES, (left, right), strict=True):
        edges, own = nodes.edges(lexicon), lexicon.senses.select("key", node=nodes.NODE)
        inside = edges["target"].is_in(pl.concat([own["node"], edges["source"]]).implode())
        source, target, node = (_named(side, pl.col(end)) for end in ("source", "target", "node"))
        key = headwords.key(pl.col("target"), pl.lit("".join(lexicon.languages)))
        inner.append(edges.filter(inside).select(left=source, right=target))
        outer.append(edges.filter(~inside).select(left=source, right=_named("both", key)))
        senses.append(own.select(left=node, right=_named("both", pl.col("key"))))
    return [*inner, *outer, pl.concat(senses).join(pl.concat(outer), "right", "semi")]


def _undirected(ends: Array, size: int) -> sparse.csr_array:
    ends = ends[:, ends[0] != ends[1]]
    edges = sparse.csr_array((np.ones(ends.shape[1]), tuple(ends)), (size, size))
    return (edges + edges.T).sign()
