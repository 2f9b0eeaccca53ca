"""The approximate matchers: greedy, beam search, and Monte-Carlo tree search with the UCT rule.

Each goes through an entry's options in order of gain, and takes or passes over each one. All
entries move in step, so a turn is a few array operations.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from pydantic import Field

from glosslink.base.arrays import Array
from glosslink.base.parallel import batches, each
from glosslink.matching.constrained import Constrained
from glosslink.matching.options import STEP, Options, check_size

CELLS = 20_000_000  # options times the search's effort, in one batch
OUTSIDE = -1  # a playout has left the tree


class Sweep:
    """`width` sets of links for each entry, built side by side. Entries are numbered from the
    largest, so `turns[k]` has the k-th best option of entries 0, 1, 2 and so on."""

    def __init__(self, options: Options, width: int = 1) -> None:
        self.options, self.penalty = options, options.penalty()
        place = np.arange(len(options)) - np.searchsorted(options.entry, options.entry)
        self.turns = np.split(np.argsort(place, kind="stable"), np.bincount(place).cumsum()[:-1])
        self.links = np.zeros((options.senses, width), np.int32)
        self.role = np.zeros((options.senses, width), np.int8)

    def worth(self, turn: Array) -> Array:
        """What each option adds to each set of links; negative if it is barred or not worth it."""
        options = self.options
        sense = options.sense[turn]
        links = self.links[sense]
        fits = (links == 0) | (self.role[sense] == options.role[turn, :, None])
        fits &= links < options.upper[turn, :, None]
        needed = (links < options.lower[turn, :, None]).view(np.int8)  # 1 under a lower bound
        bonus = self.penalty[turn, None] * (needed[:, 0] + needed[:, 1])
        return np.where(fits[:, 0] & fits[:, 1], options.gain[turn, None] + bonus, -np.inf)

    def take(self, turn: Array, taken: Array) -> None:
        entry, column = np.nonzero(taken)
        ends = self.options.sense[turn[entry]], column[:, None]
        self.links[ends] += 1
        self.role[ends] = self.options.role[turn[entry]]


def in_batches(search: Callable[[Options], Array], options: Options, effort: int) -> Array:
    """Run a search on options in the order that `Sweep` needs, within bounded memory."""
    order = np.lexsort((-options.gain, options.entry, -options.penalty()))
    entry = np.cumsum(np.diff(options.entry[order], prepend=-1) != 0)
    ordered = replace(options[order], entry=entry)
    parts = each(lambda rows: search(ordered[rows].renumbered()), batches(entry, CELLS // effort))
    return np.concatenate(list(parts))[np.argsort(order)]


class Greedy(Constrained):
    """Takes links from the best down, passing over those that break the constraint."""

    name: str = "greedy"

    def solve(self, options: Options) -> Array:
        return in_batches(_greedy, options, effort=1)


def _greedy(options: Options) -> Array:
    """Under b-matching, this is algorithm 1 of the ELEXIS paper."""
    sweep, taken = Sweep(options), np.zeros((len(options), 1), bool)
    for turn in sweep.turns:
        taken[turn] = sweep.worth(turn) >= 0
        sweep.take(turn, taken[turn])
    return taken[:, 0]


class Beam(Constrained):
    """Tries each link both taken and passed over, and keeps the best sets so far."""

    name: str = "beam"
    width: int = Field(default=100, ge=1, le=10_000, description="Sets of links kept for an entry")

    def solve(self, options: Options) -> Array:
        check_size(options, CELLS // 10 // self.width)
        return in_batches(self._search, options, self.width)

    def _search(self, options: Options) -> Array:
        sweep, width = Sweep(options, self.width), self.width
        owner = np.zeros(options.senses, int)
        owner[options.sense] = options.entry[:, None]
        value = np.full((len(sweep.turns[0]), width), -np.inf)
        value[:, 0] = 0
        history = []
        for turn in sweep.turns:
            so_far, worth = value[: len(turn)], sweep.worth(turn)
            grown = np.hstack([so_far, np.where(worth >= 0, so_far + worth, -np.inf)])
            kept = _best(grown, greedy=np.where(worth[:, 0] >= 0, width, 0))
            so_far[:] = np.take_along_axis(grown, kept, axis=1)
            senses = np.flatnonzero(owner < len(turn))
            for state in (sweep.links, sweep.role):
                state[senses] = state[senses[:, None], (kept % width)[owner[senses]]]
            sweep.take(turn, kept >= width)
            history.append(kept.astype(np.int16))

        taken, column = np.zeros(len(options), bool), value.argmax(axis=1)
        for turn, kept in zip(sweep.turns[::-1], history[::-1], strict=True):
            entries = np.arange(len(turn))
            taken[turn], column[entries] = np.divmod(kept[entries, column[entries]], width)
        return taken


def _best(values: Array, greedy: Array) -> Array:
    """The better half of each row's columns. The greedy set stays first, so that the search never
    ends with less than it."""
    rank = -values
    rank[np.arange(len(rank)), greedy] = -np.inf
    return np.argsort(rank, axis=1, kind="stable")[:, : values.shape[1] // 2]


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
        uct = self.total[entry, node] / tried + scale * bonus
        return np.where(visits == 0, np.inf, uct).argmax(axis=1)

    def _learn(self, path: tuple[Array, ...], value: Array) -> None:
        self.played += 1
        self.child[path] = np.where(self.visits[path] == 0, self.played, self.child[path])
        self.visits[path] += 1
        self.total[path] += value[path[0]]
        self.low, self.high = np.minimum(self.low, value), np.maximum(self.high, value)
