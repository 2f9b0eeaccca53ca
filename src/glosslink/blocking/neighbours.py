"""The nearest vectors on the other side."""

from collections.abc import Iterator
from itertools import chain, product

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from glosslink.base.arrays import Array
from glosslink.base.parallel import each

CELL = 400  # targets
PRODUCTS = 1_000_000  # held at a time by a thread
# A neighbour is its negated product and its row in one number, so the best is the least.
NOBODY = 1 << 62


def nearest(
    vectors: Array, side: Array, pos: Array, count: int, probes: int
) -> tuple[Array, Array]:
    """Each row of side 0 or 1 with so many neighbours, as distinct (left, right) rows, and their
    products. Their parts of speech agree, where both have one. Among many targets, a row is
    compared only with those of so many cells as it `probes`, and may miss a neighbour."""
    best = np.full((len(vectors), count), NOBODY)
    halves = (
        {tag: np.flatnonzero(own & (pos == tag)) for tag in set(pos[own])}
        for own in (side == 0, side == 1)
    )
    with threadpool_limits(1, "blas"):  # the blocks have the cores
        for (tag, left), (other, right) in product(*(half.items() for half in halves)):
            if tag == other or "" in (tag, other):
                _search(vectors, left, right, best, probes)
    row, turn = np.nonzero(best != NOBODY)
    found = best[row, turn]
    ends = np.stack([row, found & 0xFFFFFFFF])
    left, right = np.where(side[row] == 0, ends, ends[::-1])
    packed, first = np.unique(left << 32 | right, return_index=True)
    return np.stack(np.divmod(packed, 1 << 32)), -(found[first] >> 32)


def _search(vectors: Array, left: Array, right: Array, best: Array, probes: int) -> None:
    """Improve each row's `best` neighbours. One block of products serves both of its sides."""
    count = best.shape[1]

    def compared(block: tuple[Array, Array]) -> list[tuple[Array, Array]]:
        products = _products(*(vectors[rows] for rows in block))
        found = [_greatest(own, count) for own in (products, products.T.copy())]
        return [
            (own, -values << 32 | far[near])
            for own, far, (near, values) in zip(block, block[::-1], found, strict=True)
        ]

    blocks = _blocks(vectors, probes, left, right)
    for rows, new in chain.from_iterable(each(compared, blocks, len(best))):
        best[rows] = np.sort(np.hstack([best[rows], new]))[:, :count]


def _blocks(vectors: Array, probes: int, *sides: Array) -> Iterator[tuple[Array, Array]]:
    """Rows of the larger side, with the rows of the smaller one that they are compared with."""
    few, many = sorted(sides, key=lambda rows: (len(rows), vectors[rows].sum()))
    cells = [(many, few)]
    if len(few) > 2 * CELL * probes:
        centres = _centres(vectors[few])
        probing, members = (
            _members(_closest(vectors[rows], centres, count), len(centres))
            for rows, count in ((many, probes), (few, 1))
        )
        cells = [
            (many[a], few[b])
            for a, b in zip(probing.tolil().rows, members.tolil().rows, strict=True)
            if b
        ]
    for queries, targets in cells:
        for start in range(0, len(queries), step := PRODUCTS // len(targets) + 1):
            yield queries[start : start + step], targets


def _centres(vectors: Array) -> Array:
    """By spherical k-means, on a quarter of the vectors."""
    centres, vectors = vectors[::CELL], vectors[::4]
    for _ in range(3):
        sums = _members(_closest(vectors, centres, 1), len(centres)) @ vectors
        centres = (256 * sums / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-9)).round()
    return centres


def _members(closest: Array, cells: int) -> sparse.csr_array:
    """For each cell, the vectors that have it among their closest."""
    rows = np.arange(len(closest)).repeat(closest.shape[1])
    return sparse.csr_array(
        (np.ones(len(rows), np.float32), (closest.ravel(), rows)), (cells, len(closest))
    )


def _closest(vectors: Array, centres: Array, count: int) -> Array:
    batches = np.array_split(vectors, len(vectors) * len(centres) // PRODUCTS + 1)
    return np.vstack(
        list(each(lambda some: _greatest(_products(some, centres), count)[0], batches))
    )


def _products(one: Array, other: Array) -> Array:
    """The vectors hold small integers, so products are exact, and alike on every machine."""
    return one.astype(np.float32) @ other.astype(np.float32).T


def _greatest(products: Array, count: int) -> tuple[Array, Array]:
    """The places and the values of each row's greatest. This uses the products up."""
    near, values = np.empty((2, len(products), min(count, products.shape[1])), np.int64)
    rows = np.arange(len(products))
    for turn in range(near.shape[1]):  # for so few, quicker than a partition
        near[:, turn] = best = products.argmax(axis=1)
        values[:, turn] = products[rows, best]
        products[rows, best] = -np.inf
    return near, values
