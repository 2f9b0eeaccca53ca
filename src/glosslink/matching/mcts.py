"""Monte-Carlo tree search, with the UCT rule."""

import numpy as np
from pydantic import Field

from glosslink.base.arrays import Array
from glosslink.matching.constrained import Constrained
from glosslink.matching.options import STEP, Options, check_size
from glosslink.matching.sweep import CELLS, Sweep, in_batches

OUTSIDE = -1  # a playout has left the tree


class TreeSearch(Constrained):
    """Grows a tree of choices to take a link or pass it over, and plays each new one out."""

    name: str = "mcts"
    iterations: int = Field(default=100, ge=1, le=100_000, description="Playouts for an entry")
    exploration: float = Field(
        default=1.0, ge=0, le=1000, description="The pull of choices that were seldom tried"
    )
    seed: int = Field(default=0, ge=0, lt=2**31, description="Seed of the playouts")

    def solve(self, options: Options) -> Array:
        check_size(options, CELLS // 10 // self.iterations)
        return in_batches(self._search, options, self.iterations)

    def _search(self, options: Options) -> Array:
        sweep, entry = Sweep(options), options.entry
        trees = _Trees(len(sweep.turns[0]), self.iterations, self.exploration)
        # The first playout is greedy. Later ones pass over about one link of each entry by chance.
        best, most = trees.play(sweep, passed=np.zeros(len(options), bool))
        chance = 1 / (np.bincount(entry, best)[entry] + 2)
        # Draws come from an option's tie-break, so they do not depend on its place or side.
        lot = options.gain / STEP % 1
        for stretch in np.random.default_rng(self.seed).uniform(1e3, 1e4, self.iterations - 1):
            taken, value = trees.play(sweep, passed=lot * stretch % 1 < chance)
            best = np.where((value > most)[entry], taken, best)
            most = np.maximum(most, value)
        return best


class _Trees:
    """A tree for each entry. Edge 0 takes the next link that fits, and edge 1 passes it over."""

    def __init__(self, entries: int, nodes: int, exploration: float) -> None:
        self.child = np.full((entries, nodes, 2), OUTSIDE, np.int32)
        self.visits = np.zeros((entries, nodes, 2), np.int32)
        self.total = np.zeros((entries, nodes, 2))
        self.low, self.high = np.full(entries, np.inf), np.full(entries, -np.inf)
        self.exploration, self.played = exploration, 0

    def play(self, sweep: Sweep, passed: Array) -> tuple[Array, Array]:
        """Descend each tree, add a node, and go on outside it, taking all but the `passed` options.
        Gives the options taken, and each entry's value."""
        sweep.links[:] = 0
        node, value = np.zeros(len(self.low), int), np.zeros(len(self.low))
        taken, path = np.zeros(len(passed), bool), []
        for turn in sweep.turns:
            worth = sweep.worth(turn)[:, 0]
            take = (worth >= 0) & ~passed[turn]
            if len(inside := np.flatnonzero((worth >= 0) & (node[: len(turn)] != OUTSIDE))):
                edge = inside, node[inside], self._select(inside, node[inside])
                take[inside], node[inside] = edge[2] == 0, self.child[edge]
                path.append(edge)
            sweep.take(turn, take[:, None])
            taken[turn] = take
            value[: len(turn)] += np.where(take, worth, 0)
        self._learn(tuple(map(np.concatenate, zip(*path, strict=True))), value)
        return taken, value

    def _select(self, entry: Array, node: Array) -> Array:
        visits = self.visits[entry, node]
        tried = np.maximum(visits, 1)
        bonus = np.sqrt(np.log(tried.sum(axis=1, keepdims=True)) / tried)
        # Values have no fixed range, so the bonus takes the scale of those seen so far.
        scale = self.exploration * np.maximum(self.high - self.low, 0)[entry, None]
        promise = self.total[entry, node] / tried + scale * bonus
        return np.where(visits == 0, np.inf, promise).argmax(axis=1)

    def _learn(self, path: tuple[Array, ...], value: Array) -> None:
        self.played += 1
        self.child[path] = np.where(self.visits[path] == 0, self.played, self.child[path])
        self.visits[path] += 1
        self.total[path] += value[path[0]]
        self.low, self.high = np.minimum(self.low, value), np.maximum(self.high, value)
