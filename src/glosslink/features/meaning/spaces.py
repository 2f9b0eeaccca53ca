"""How near senses are by word vectors, against what chance gives."""

from dataclasses import dataclass, replace

import numpy as np

from glosslink.base.arrays import Array
from glosslink.features.grid import Grid, distinct
from glosslink.features.meaning.terms import Terms
from glosslink.features.meaning.vectors import WordVectors, unit
from glosslink.features.rivals import standing
from glosslink.features.table import Features

# Further strangers on each side, with no common direction; and the spread of their cosines.
IMAGINED, USUAL_SPREAD = 20, 0.09
# What each text of a sense adds to its definition's vector.
PARTS = {"example": 0.35, "synonyms": 0.5, "heading": 0.4}
TILE = 768  # pairs at a time, to stay in the processor's cache


@dataclass(frozen=True)
class Space:
    """A vocabulary's vectors, and the cosines that they give senses of different headwords."""

    rows: Array
    row: Array  # of each word
    weight: Array  # of each word; 0 for one that has no row
    trust: float  # its weight in the blend, where the wording has 1
    centre: Array | float = 0
    chance: float = 0
    spread: float = USUAL_SPREAD

    @classmethod
    def of(cls, vectors: WordVectors, sample: Terms, side: Array, entry: Array) -> "Space":
        """From a `sample` of definitions, with the `side` and the `entry` of each."""
        places = vectors.places(sample.words)
        used, row = distinct(places.clip(0))
        weight = vectors.weight[places] * (places >= 0)
        space = cls(vectors.rows[used].astype(np.float32, copy=False), row, weight, vectors.trust)
        own = unit(space.sums(sample)).astype(float)
        centre = own.sum(axis=0) / (len(own) + IMAGINED)
        own = _centred(own, centre)
        left, right = side == 0, side == 1
        cosines = np.einsum("lw,rw->lr", own[left], own[right])[entry[left, None] != entry[right]]
        count = len(cosines) + IMAGINED**2
        chance = cosines.sum() / count
        spread = np.sqrt((((cosines - chance) ** 2).sum() + (IMAGINED * USUAL_SPREAD) ** 2) / count)
        return replace(
            space,
            centre=centre.astype(np.float32),
            chance=round(chance, 6),
            spread=round(spread, 6),
        )

    def sums(self, terms: Terms) -> Array:
        weight = terms.prominence * self.weight[terms.word]
        return terms.matrix(weight, self.row[terms.word], len(self.rows)) @ self.rows

    def measure(
        self, grid: Grid, texts: dict[str, Terms], in_full: bool
    ) -> tuple[Features, Features]:
        """Features of pairs and of glosses, from their `definition`s and `PARTS`; and `in_full`,
        how each of those and the `key` compare with the definitions."""
        own = _centred(unit(self.sums(texts["definition"])), self.centre)
        plain = _products(own, own, grid.ends)
        found = standing(grid, "surprise", (plain - self.chance) / self.spread)
        glosses, parts = {}, {name: texts[name].compact() for name in PARTS if name in texts}
        sums = {name: unit(self.sums(terms)) for name, (_, terms) in parts.items()}
        if in_full:
            for name in (name for name in parts if name != "heading"):
                found |= _beside(name, grid, own, sums[name], parts[name][0])
            keys = unit(self.sums(texts["key"].first_of(grid.entry)))
            glosses["typical"] = _products(own, keys, np.stack([np.arange(len(own)), grid.entry]))
        for name, (stated, _) in parts.items():
            own[stated] += np.float32(PARTS[name]) * sums[name]
        whole = _products(unit(own), own, grid.ends) if parts else plain
        return found | standing(grid, "whole", whole), glosses


def _beside(name: str, grid: Grid, own: Array, part: Array, stated: Array) -> Features:
    """A part of each side against the other's definition, and against the other's like part."""
    row = np.full(len(own), -1)
    row[stated] = np.arange(len(stated))
    rows, found = row[grid.ends], np.full((3, grid.ends.shape[1]), np.nan, np.float32)
    sought = (own, rows[0], grid.ends[1]), (own, rows[1], grid.ends[0]), (part, *rows)
    for products, (other, *ends) in zip(found, sought, strict=True):
        has = np.flatnonzero((ends[0] >= 0) & (ends[1] >= 0))
        products[has] = _products(part, other, np.take(ends, has, 1))
    return {name: found[:2], f"{name}_shared": found[2]}


def _products(one: Array, other: Array, ends: Array) -> Array:
    products = np.empty(ends.shape[1], np.float32)
    for start in range(0, len(products), TILE):
        left, right = ends[:, start : start + TILE]
        np.einsum("pw,pw->p", one.take(left, 0), other.take(right, 0), out=products[start:][:TILE])
    return _known(products)


def _known(products: Array) -> Array:
    """Missing where either has no vector."""
    return np.where(products == 0, np.nan, products.round(5))


def _centred(rows: Array, centre: Array | float) -> Array:
    empty = rows[:, 0] == 0
    rows -= centre
    rows[empty] = 0
    return unit(rows)
