"""LightGBM's trees, run on bit sets of rows. That is many times quicker than its own walk down each
tree for each row, and linking need not import it.

A set of rows is a bit for each row, 64 to a machine word. Draw a tree with its leaves in a line.
Each node then has a boundary between two neighbouring leaves, where its two subtrees meet.

1. For each distinct test, such as "feature 7 is at most 0.3", find the set of rows that pass it.
2. For each node, from the root down, find the rows that end left of its boundary. Let `low` and
   `high` be those sets for the two ancestors whose boundaries enclose its subtree. Then the node's
   set is `low | (high & passed)`.
3. A row that ends in leaf k is left of the boundaries after k, and of no others. So the XOR of
   every second boundary's set gives one bit of k in a Gray code, that of every fourth the next, and
   so on.
4. Look the leaves' values up by that code, and add them.
"""

import re
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from glosslink.base.arrays import Array

TILE = 2**20  # machine words that all nodes' sets may take at once, to stay in the cache
MAX_SLOTS = 21_000_000  # nodes and leaves, if every tree were as large as the largest
# Bits of a node's `decision_type`. Without the second, a node reads NaN as 0.
MISSING_UNDER, KNOWS_MISSING = 2, 8
NO_ROWS, ALL_ROWS, NODES = range(3)  # indices of sets of rows; the nodes' sets start at NODES


@dataclass(frozen=True)
class Shape:
    """The branches of all trees. All their inner nodes are numbered first, and then all leaves."""

    tree: Array  # of each node and leaf
    children: Array  # (2, nodes): for rows at or under the threshold, and for the others
    levels: list[Array]  # the nodes at each depth
    left: Array  # how many leaves of its tree lie left of each node's boundary, or of each leaf

    @classmethod
    def of(cls, leaves: Array, children: Array) -> "Shape":
        """From each tree's number of leaves, and each node's children as LightGBM numbers them:
        within their tree, and leaf i as ~i."""
        trees, nodes = np.arange(len(leaves)), leaves - 1
        tree, roots, count = trees.repeat(nodes), nodes.cumsum() - nodes, nodes.sum()
        first_leaf = count + leaves.cumsum() - leaves
        children = np.where(children < 0, first_leaf[tree] + ~children, roots[tree] + children)
        tree = np.append(tree, trees.repeat(leaves))
        tops = np.where(nodes, roots, first_leaf)
        once = np.array_equal(np.sort(np.append(tops, children)), np.arange(len(tree)))
        if not (once and ((children > np.arange(count)) & (tree[children] == tree[:count])).all()):
            raise ValueError("its trees have stray branches")
        levels = [tops[tops < count]]
        while len(levels[-1]):
            below = children[:, levels[-1]].ravel()
            levels.append(below[below < count])
        size, left = np.ones(len(tree), int), np.zeros(len(tree), int)
        for level in reversed(levels):
            size[level] = size[children[:, level]].sum(axis=0)
        for level in levels:
            under, over = children[:, level]
            left[under] = left[level]
            left[over] = left[level] = left[level] + size[under]
        return cls(tree, children, levels[:-1], left)


@dataclass(frozen=True)
class Forest:
    text: str  # as LightGBM writes it
    features: list[str]
    classes: int
    shape: Shape
    feature: Array  # that each node tests
    value: Array  # of each leaf
    # The distinct tests: their features (sorted), their thresholds, and whether NaN passes.
    tests: tuple[Array, Array, Array]
    test: Array  # of each node

    @classmethod
    def of(cls, text: str) -> "Forest":
        field = partial(_field, text)
        leaves = np.array([line.count(" ") + 1 for line in _lines(text, "leaf_value")])
        kind = field("decision_type").astype(int)
        if (
            2 * leaves.max() * len(leaves) > MAX_SLOTS
            or (kind & ~(MISSING_UNDER | KNOWS_MISSING)).any()
        ):
            raise ValueError("its trees are too large, or of another kind")
        shape = Shape.of(leaves, np.array([field("left_child"), field("right_child")], int))
        exact, feature = field("threshold"), field("split_feature").astype(np.int64)
        # A threshold that is rounded down to float32 still splits float32 features as it did.
        near = exact.clip(-3e38, 3e38).astype(np.float32)
        threshold = np.where(near > exact, np.nextafter(near, -np.inf), near)
        missing = np.where(kind & KNOWS_MISSING, kind & MISSING_UNDER > 0, exact >= 0)
        keys = (feature * 2 + missing) << 32 | threshold.view(np.uint32)
        _, first, test = np.unique(keys, return_index=True, return_inverse=True)
        names = _lines(text, "feature_names")[0].split()
        (classes,) = field("num_tree_per_iteration")
        value = field("leaf_value").reshape(leaves.sum())
        named = (feature >= 0) & (feature < len(names))
        if not (named.all() and np.isfinite(value).all() and classes >= 1) or len(leaves) % classes:
            raise ValueError("its trees have stray features, values or classes")
        return cls(
            *(text, names, int(classes), shape, feature, value),
            (feature[first], threshold[first, None], missing[first]),
            test.reshape(leaves.sum() - len(leaves)),
        )

    def used(self) -> list[str]:
        """The features that some tree tests."""
        return [self.features[feature] for feature, _ in self._cuts]

    def log_odds(self, columns: Array) -> Array:
        """For features in shape (features, rows), the raw scores in shape (classes, rows)."""
        leaves = self._leaves(columns)
        totals = np.zeros((self.classes, leaves.shape[1]))
        for tree, (values, leaf) in enumerate(zip(self._values, leaves, strict=True)):
            totals[tree % self.classes] += values.take(leaf, mode="wrap")
        return totals[:, : columns.shape[1]]

    def leaf_attributions(self, groups: Array) -> Array:
        """What each group of features adds to the score of each leaf: at every node on the way, the
        expected score moves, and the tested feature takes the credit. `groups` has a row for each
        feature, with a 1 for its group."""
        expected = np.append(_field(self.text, "internal_value"), self.value)
        moved = np.zeros((len(expected), groups.shape[1]), np.float32)
        for level in self.shape.levels:
            for child in self.shape.children[:, level]:
                step = expected[child] - expected[level]
                moved[child] = moved[level] + step[:, None] * groups[self.feature[level]]
        return self._by_code(moved[len(self.test) :])

    def attributions(self, columns: Array, by_leaf: Array) -> Array:
        """The sum of the `leaf_attributions` of each row's leaves, in shape (groups, rows)."""
        totals = np.zeros((columns.shape[1], by_leaf.shape[2]), np.float32)
        for of_tree, leaf in zip(by_leaf, self._leaves(columns), strict=True):
            totals += of_tree.take(leaf[: len(totals)], axis=0, mode="wrap")
        return totals.T

    def _leaves(self, columns: Array) -> Array:
        """The code of each row's leaf in each tree. Rows are added, up to a multiple of 64."""
        passed = self._passed(columns)
        steps, boundaries = self._plan
        tiles, words = [], min(TILE // (len(self.test) + 1) + 1, passed.shape[1])
        memory = np.empty((NODES + len(self.test)) * words, np.uint64)
        for start in range(0, passed.shape[1], words):
            tile = np.ascontiguousarray(passed[:, start : start + words])
            sets = memory[: len(memory) // words * tile.shape[1]].reshape(-1, tile.shape[1])
            sets[NO_ROWS], sets[ALL_ROWS] = 0, ~np.uint64(0)
            for level, test, low, high in steps:
                within = sets.take(high, 0)
                within &= tile.take(test, 0)
                np.bitwise_or(within, sets.take(low, 0), out=sets[level])
            tiles.append([np.bitwise_xor.reduce(sets.take(bit, 0)) for bit in boundaries])
        bits = np.concatenate(tiles, axis=2).view(np.uint8)
        leaf = np.unpackbits(bits[-1], axis=1).astype(
            np.min_scalar_type(2 ** len(bits) - 1), copy=False
        )
        for bit in bits[-2::-1]:
            leaf += leaf
            leaf += np.unpackbits(bit, axis=1)
        return leaf

    def _passed(self, columns: Array) -> Array:
        """The set of rows at or under each threshold."""
        (feature, threshold, missing), rows = self.tests, columns.shape[1]
        passed = np.zeros((len(feature), rows // 64 + 1), np.uint64)
        used = passed.view(np.uint8)[:, : -(-rows // 8)]
        # For few rows, one comparison of all features is quicker than one for each.
        for one, run in self._cuts if rows >= 64 else [(feature, slice(None))]:
            used[run] = np.packbits(columns[one] <= threshold[run], axis=1)
        absent = np.packbits(np.isnan(columns), axis=1)
        wanted = missing & (absent.max(axis=1, initial=0) > 0)[feature]
        used[wanted] |= absent[feature[wanted]]
        return passed

    @cached_property
    def _cuts(self) -> list[tuple[int, slice]]:
        """Each tested feature, and the slice of `tests` that are about it."""
        features, starts = np.unique(self.tests[0], return_index=True)
        runs = map(slice, starts.tolist(), [*starts[1:].tolist(), None])
        return list(zip(features.tolist(), runs, strict=False))

    @cached_property
    def _plan(self) -> tuple[list[tuple[slice, Array, Array, Array]], list[Array]]:
        """What steps 2 and 3 need. For each depth: where its nodes' sets go, their tests, and where
        their `low` and `high` are. And for each bit of the code: the sets to XOR, in each tree."""
        shape, nodes = self.shape, len(self.test)
        ends = np.cumsum([NODES, *map(len, shape.levels)]).tolist()
        place, steps = np.empty(nodes, int), []
        low, high = (np.full(len(shape.tree), rows) for rows in (NO_ROWS, ALL_ROWS))
        for level, (start, end) in zip(shape.levels, pairwise(ends), strict=True):
            place[level], (under, over) = range(start, end), shape.children[:, level]
            low[under], high[under] = low[level], place[level]
            low[over], high[over] = place[level], high[level]
            steps.append((slice(start, end), self.test[level], low[level], high[level]))
        boundary = np.full((self._width, shape.tree[-1] + 1), ALL_ROWS)
        boundary[shape.left[:nodes], shape.tree[:nodes]] = place
        bits = range((self._width - 1).bit_length())
        return steps, [boundary[1 << bit :: 2 << bit] for bit in bits]

    @cached_property
    def _width(self) -> int:
        """The number of leaves of the largest tree."""
        return max(int(self.shape.left.max()) + 1, 2)

    @cached_property
    def _values(self) -> Array:
        return self._by_code(self.value)

    def _by_code(self, values: Array) -> Array:
        """The leaves' values in a table by tree and code, where the last leaf has the code 0."""
        left, last = self.shape.left[len(self.test) :], self._width - 1
        size = self.shape.tree[-1] + 1, 1 << last.bit_length(), *values.shape[1:]
        table = np.zeros(size, values.dtype)
        table[self.shape.tree[len(self.test) :], left ^ left >> 1 ^ last ^ last >> 1] = values
        return table


def _lines(text: str, name: str) -> list[str]:
    return re.findall(f"\n{name}=(.*)", text)


def _field(text: str, name: str) -> Array:
    """The numbers in the lines with this name, of all trees together."""
    return np.array(" ".join(_lines(text, name)).split(), float)
