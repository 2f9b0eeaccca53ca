"""Pairing senses by meaning. The vectors come from a later part, so the pipeline adds the pairs."""

import numpy as np
import polars as pl
from pydantic import Field
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.base.parallel import each
from glosslink.blocking.exact import Exact
from glosslink.blocking.forms import Forms
from glosslink.data.lexicon import Lexicon

EXHAUSTIVE = 100_000_000  # up to so many pairs, the search misses nothing
CELL, PROBES = 400, 8  # beyond that: the targets in a cell, and the cells that a query searches
PRODUCTS = 4_000_000  # held at a time by a thread


class Meaning(Exact):
    """As `exact`, and each sense's nearest senses by label, synonyms and definition. A small
    model of its own scores the added pairs, with the scorer's sentence encoder if it has one."""

    name: str = "meaning"
    neighbours: int = Field(
        default=5, ge=1, le=50, description="The nearest senses that each sense is compared with"
    )

    def check(self, matches: pl.DataFrame, sides: list[Forms], *lexicons: Lexicon) -> None:
        """No headword need be shared."""

    def nearest(self, vectors: Array, side: Array, pos: Array) -> Array:
        """Each row with its neighbours on the other side, as distinct (left, right) rows. Their
        parts of speech agree, where both have one."""
        found = [np.empty(0, np.int64)]
        for own in (0, 1):
            for tag in np.unique(pos[side == own]):
                queries = np.flatnonzero((side == own) & (pos == tag))
                targets = np.flatnonzero((side != own) & ((pos == tag) | (pos == "") | (tag == "")))
                if len(targets):
                    near = targets[_search(vectors[queries], vectors[targets], self.neighbours)]
                    ends = queries[:, None], near
                    found.append((ends[own] << 32 | ends[1 - own]).ravel())
        return np.stack(np.divmod(np.unique(np.concatenate(found)), 1 << 32))


def _search(queries: Array, targets: Array, count: int) -> Array:
    """For each query, the targets with the greatest products."""
    if len(queries) * len(targets) <= EXHAUSTIVE or len(targets) <= CELL * PROBES:
        return _greatest(queries, targets, count)[0]
    centres, home = _cells(targets)
    probed = _greatest(queries, centres, PROBES)[0]
    rows = np.zeros((*probed.shape, count), np.int32)
    products = np.full(rows.shape, -np.inf, np.float32)

    def probe(cell: int) -> None:
        (query, turn), members = np.nonzero(probed == cell), np.flatnonzero(home == cell)
        if len(query) and len(members):
            near, values = _greatest(queries[query], targets[members], count)
            places = query, turn, slice(near.shape[1])
            rows[places], products[places] = members[near], values

    list(each(probe, range(len(centres))))
    best = np.argsort(-products.reshape(len(queries), -1), stable=True)[:, :count]
    return np.take_along_axis(rows.reshape(len(queries), -1), best, 1)


def _cells(vectors: Array) -> tuple[Array, Array]:
    """The centres of spherical k-means, and each vector's."""
    centres, rows = vectors[::CELL], np.arange(len(vectors))
    for _ in range(3):
        home = _greatest(vectors, centres, 1)[0].ravel()
        members = sparse.csr_array((np.ones(len(rows), np.float32), (home, rows)))
        sums = members @ vectors
        centres = (256 * sums / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-9)).round()
    return centres, _greatest(vectors, centres, 1)[0].ravel()


def _greatest(queries: Array, targets: Array, count: int) -> tuple[Array, Array]:
    """The vectors hold small integers, so products are exact, and alike on every machine."""
    columns, step = targets.T.astype(np.float32), max(PRODUCTS // len(targets), 1)
    near = np.empty((len(queries), min(count, len(targets))), np.int32)
    values = np.empty(near.shape, np.float32)
    for start in range(0, len(queries), step):
        products = queries[start : start + step].astype(np.float32) @ columns
        rows = np.arange(len(products))
        for turn in range(near.shape[1]):  # for so few, quicker than a partition
            near[start + rows, turn] = best = products.argmax(axis=1)
            values[start + rows, turn] = products[rows, best]
            products[rows, best] = -np.inf
    return near, values
