"""Personalised PageRank between pairs of nodes of an undirected graph, by local push.

As in FastPPR (Lofgren et al. 2014), the work is done from both ends of a pair, and meets between
them. Here both ends push, so the estimate is symmetric and needs no random walks.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.base.parallel import each

CELLS = 50_000_000  # the most that the pushes of one batch can reach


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

        own = between(*[np.arange(len(nodes))] * 2)
        both = (between(left, right) + between(right, left)) / 2
        return np.minimum(both / np.sqrt(own[left] * own[right]), 1)
