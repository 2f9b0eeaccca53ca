"""Graph similarity, as in section 4 of the ELEXIS paper: personalised PageRank between two senses.

As in FastPPR (Lofgren et al. 2014), the work is done from both ends of a pair, and meets between
them. Here both ends use local push, so the estimate is symmetric and needs no random walks.
"""

import logging
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from pydantic import Field
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.base.parallel import each
from glosslink.data import headwords, nodes
from glosslink.data.candidates import SIDES, Candidates
from glosslink.data.labels import EXACT, NONE, known_labels
from glosslink.data.lexicon import Lexicon
from glosslink.features.stage import FeatureStage
from glosslink.features.structure import hapax

log = logging.getLogger(__name__)
CELLS = 50_000_000  # bounds the memory: the most values in the sparse matrices of one batch


class PageRank(FeatureStage):
    """How close two senses are in the graphs of both dictionaries, joined by hapax links."""

    name: str = "pagerank"
    restart: float = Field(
        default=0.3, ge=0.01, lt=1, description="The chance at each step that a walk starts again"
    )
    tolerance: float = Field(
        default=0.003,
        ge=1e-9,
        le=0.1,
        description="The PageRank for each of a node's edges that is too little to pass on",
    )

    def extract(self, candidates: Candidates) -> dict[str, Array]:
        log.info("Walking the dictionaries' graphs")
        weights, ends = _joint_graph(candidates)
        closeness = Walk(weights, self.restart, self.tolerance).closeness(ends)
        return {"pagerank": closeness.astype(np.float32)}  # sums in any order then tie


def _joint_graph(candidates: Candidates) -> tuple[sparse.csr_array, Array]:
    """Both dictionaries as one undirected graph, and the two nodes of each pair. The edges are
    relations of any kind, hapax links that were not rejected, and pairs known to be exact."""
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
    edges, size = edges[:, edges[0] != edges[1]], int(numbered.max()) + 1
    directed = sparse.csr_array((np.ones(edges.shape[1]), tuple(edges)), (size, size))
    return (directed + directed.T).sign(), pairs


def _named(side: str, node: pl.Expr) -> pl.Expr:
    """Prefix a node with its side, since the two dictionaries may use the same ids."""
    return pl.concat_str(pl.lit(side), node, separator=" ").alias(side)


def _edges(left: Lexicon, right: Lexicon) -> list[pl.DataFrame]:
    """The edges of both dictionaries' relations. A target that is a word, or lies outside its
    dictionary, becomes a node that both sides share, with an edge to each sense of that word."""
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


@dataclass(frozen=True)
class Walk:
    """A random walk that goes back to its start with probability `restart` at each step."""

    weights: sparse.csr_array  # symmetric
    restart: float
    tolerance: float

    @cached_property
    def degree(self) -> Array:
        return np.maximum(self.weights.sum(axis=1), 1)

    @cached_property
    def step(self) -> sparse.csr_array:
        return (sparse.diags_array((1 - self.restart) / self.degree) @ self.weights).tocsr()

    def closeness(self, ends: Array) -> Array:
        """For nodes s and t in shape (2, pairs), the geometric mean of the PageRank of t from s and
        of s from t, each as a share of what the node has from itself. It lies between 0 and 1."""
        size = max(int(CELLS * self.restart * self.tolerance) // 2, 1)
        batches = (ends[:, start : start + size] for start in range(0, ends.shape[1], size))
        return np.concatenate([np.zeros(0), *each(self._closeness, batches)])

    def push(self, sources: Array) -> tuple[sparse.csr_array, sparse.csr_array]:
        """A row for each source: the PageRank that has settled, and the residue that has still to
        spread. No node's residue exceeds the tolerance times its degree."""
        rows = np.arange(len(sources) + 1)
        shape = len(sources), len(self.degree)
        residue = sparse.csr_array((np.ones(len(sources)), sources, rows), shape)
        pushed, limit = sparse.csr_array(shape), self.tolerance * self.degree
        moving, residue = residue, pushed  # a source always pushes, however large its degree
        while moving.nnz:
            pushed, residue = pushed + moving, residue + moving @ self.step
            over = np.flatnonzero(residue.data > limit[residue.indices])
            starts = np.searchsorted(over, residue.indptr)
            moving = sparse.csr_array((residue.data[over], residue.indices[over], starts), shape)
            residue.data[over] = 0
        return pushed * self.restart, residue

    def _closeness(self, ends: Array) -> Array:
        nodes, (left, right) = np.unique(ends, return_inverse=True)
        settled, residue = self.push(nodes)
        # PageRank(s, t) = settled(s, t) + the sum over v of residue(s, v) * PageRank(v, t), and
        # PageRank(v, t) / degree(t) = PageRank(t, v) / degree(v), which t's own push estimates.
        reached = settled + self.restart * residue
        reached.data /= self.degree[reached.indices]

        def between(s: Array, t: Array) -> Array:
            met = residue[s].multiply(reached[t]).sum(axis=1)
            return settled[s, nodes[t]] / self.degree[nodes[t]] + met

        every = np.arange(len(nodes))
        own = between(every, every)
        both = (between(left, right) + between(right, left)) / 2
        return np.minimum(both / np.sqrt(own[left] * own[right]), 1)
