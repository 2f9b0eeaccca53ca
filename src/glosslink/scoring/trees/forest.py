"""LightGBM's trees, run on bit sets of rows. That is several times quicker than its own walk down
each tree for each row, and linking need not import it."""

import re
from dataclasses import dataclass
from functools import partial
from itertools import cycle

import numpy as np

from glosslink.base.arrays import Array

TILE = 2048  # rows at a time, to stay in the processor's cache
MAX_SLOTS = 21_000_000  # nodes and leaves in all
# Bits of a node's `decision_type`. A node that knows no missing value takes one for 0.
MISSING_UNDER, KNOWS_MISSING = 2, 8


@dataclass(frozen=True)
class Forest:
    """A tree's slots are its nodes, from the root down, then its leaves, then a spare one that
    takes the place of what a smaller tree lacks."""

    text: str  # as LightGBM writes it
    features: list[str]
    classes: int
    # Each feature that is tested, its thresholds, and whether a missing value is under each.
    cuts: list[tuple[int, Array, Array]]
    test: Array  # (nodes, trees): which of all those thresholds
    children: Array  # (2, nodes, trees): the slots for rows at or under it, and for the others
    values: Array  # (trees, leaves)

    @classmethod
    def of(cls, text: str) -> "Forest":
        field = partial(_field, text)
        leaves = field("leaf_value")
        nodes = max(2, *map(len, leaves)) - 1
        kinds = field("decision_type")
        plain = not (np.concatenate(kinds).astype(int) & ~(MISSING_UNDER | KNOWS_MISSING)).any()
        if 2 * nodes * len(leaves) > MAX_SLOTS or not plain:
            raise ValueError("its trees are too large, or of another kind")
        # A child below zero is a leaf. A tree with no node has only its first leaf.
        children = np.stack(
            [_padded(field(f"{side}_child"), nodes, -nodes - 2) for side in ("left", "right")]
        )
        children[:, 0, [len(values) == 1 for values in leaves]] = -1
        backward = (children >= 0) & (children <= np.arange(nodes)[:, None])
        if backward.any() or children.max() >= nodes or children.min() < -nodes - 2:
            raise ValueError("its trees have stray branches")

        exact = _padded(field("threshold"), nodes)
        near = exact.clip(-3e38, 3e38).astype(np.float32)  # rounded down, it splits float32 alike
        threshold = np.where(near > exact, np.nextafter(near, -np.inf), near)
        kind = _padded(kinds, nodes).astype(int)
        missing = np.where(kind & KNOWS_MISSING, kind & MISSING_UNDER > 0, exact >= 0)
        tests = np.stack([_padded(field("split_feature"), nodes), threshold, missing], axis=-1)
        distinct, test = np.unique(tests.reshape(-1, 3), axis=0, return_inverse=True)
        features, starts = np.unique(distinct[:, 0].astype(int), return_index=True)
        thresholds = np.split(distinct[:, 1:2].astype(np.float32), starts[1:])
        under = np.split(distinct[:, 2] > 0, starts[1:])
        return cls(
            text,
            re.findall("\nfeature_names=(.*)", text)[0].split(),
            int(field("num_tree_per_iteration")[0][0]),
            list(zip(features.tolist(), thresholds, under, strict=True)),
            test.reshape(nodes, -1),
            np.where(children < 0, nodes - 1 - children, children).astype(np.intp),
            _padded(leaves, nodes + 1).T.copy(),
        )

    def used(self) -> list[str]:
        """The features that some tree tests."""
        return [self.features[feature] for feature, *_ in self.cuts]

    def log_odds(self, columns: Array) -> Array:
        """For features in shape (features, rows), the raw scores in shape (classes, rows)."""
        totals = np.zeros((self.classes, columns.shape[1]))
        for total, values, leaf in zip(cycle(totals), self.values, self._leaves(columns)):
            total += values.take(leaf)
        return totals

    def contributions(self, columns: Array, groups: Array) -> Array:
        """What each group of features adds to each row's score, in shape (groups, rows): at every
        node on the row's way, the expected score moves, and the tested feature takes the credit.
        `groups` has a row for each feature, with a 1 for its group."""
        nodes, trees = self.test.shape
        tested = np.concatenate([[feature] * len(cuts) for feature, cuts, _ in self.cuts])
        inner = _padded(_field(self.text, "internal_value"), nodes)
        expected, tree = np.vstack([inner, self.values.T, np.zeros(trees)]), np.arange(trees)
        moved = np.zeros((*expected.shape, groups.shape[1]), np.float32)
        for node, test in enumerate(self.test):
            for child in self.children[:, node]:
                step = expected[child, tree] - expected[node]
                moved[child, tree] = moved[node] + step[:, None] * groups[tested[test]]
        totals = np.zeros((columns.shape[1], groups.shape[1]), np.float32)
        for by_leaf, leaf in zip(moved[nodes:].swapaxes(0, 1), self._leaves(columns), strict=True):
            totals += by_leaf.take(leaf, axis=0)
        return totals.T

    def _leaves(self, columns: Array) -> Array:
        rows = columns.shape[1]
        columns = np.pad(columns, ((0, 0), (0, -rows % 64)))
        passed = np.vstack([_passed(columns[f], *cuts) for f, *cuts in self.cuts]).view(np.uint64)
        tiles = np.split(passed, range(TILE // 64, passed.shape[1], TILE // 64), axis=1)
        return np.hstack([_numbered(self._reached(tile)) for tile in tiles])[:, :rows]

    def _reached(self, passed: Array) -> Array:
        """The set of rows that ends in each leaf of each tree."""
        nodes, trees = self.test.shape
        slots = np.zeros((2 * nodes + 2, trees, passed.shape[1]), np.uint64)
        slots[0], tree = ~np.uint64(0), np.arange(trees)
        for here, test, under, over in zip(slots, self.test, *self.children, strict=False):
            going = here & passed[test]
            slots[under, tree], slots[over, tree] = going, here ^ going
        return slots[nodes:-1]


def _field(text: str, name: str) -> list[Array]:
    return [np.array(line.split(), float) for line in re.findall(f"\n{name}=(.*)", text)]


def _padded(rows: list[Array], size: int, spare: int = 0) -> Array:
    table = np.full((size, len(rows)), spare, float)
    for tree, row in enumerate(rows):
        table[: len(row), tree] = row
    return table


def _passed(values: Array, thresholds: Array, missing_under: Array) -> Array:
    """The set of rows at or under each threshold."""
    passed = np.packbits(values <= thresholds, axis=1)
    if (missing := np.isnan(values)).any():
        passed[missing_under] |= np.packbits(missing)
    return passed


def _numbered(reached: Array) -> Array:
    """Each row's leaf in each tree, put together bit by bit."""
    leaves, trees, words = reached.shape
    leaf = np.zeros((trees, words * 64), np.min_scalar_type(leaves))
    for bit in reversed(range((leaves - 1).bit_length())):
        having = np.bitwise_or.reduce(reached[np.arange(leaves) >> bit & 1 == 1])
        leaf += leaf
        leaf += np.unpackbits(having.view(np.uint8), axis=1)
    return leaf
