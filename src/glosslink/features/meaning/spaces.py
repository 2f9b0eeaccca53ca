"""How near senses are by word vectors, against what chance gives."""

from dataclasses import dataclass, replace

import numpy as np

from glosslink.base.arrays import Array
from glosslink.features.grid import Grid, distinct
from glosslink.features.meaning.terms import Terms
from glosslink.features.meaning.vectors import WordVectors, unit
from glosslink.features.table import Features

IMAGINED = 20  # further strangers on each side, with no common direction and a spread of cosines of:
USUAL_SPREAD = 0.09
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
    def of(cls, vectors: WordVectors, trust: float, sample: Terms, side: Array, entry: Array) -> "Space":
        """From a `sample` of definitions, with the `side` and the `entry` of each."""
        places = vectors.places(sample.words)
        used, row = distinct(places.clip(0))
        weight = vectors.weight[places] * (places >= 0)
        space = cls(vectors.rows[used].astype(np.float32, copy=False), row, weight, trust)
        import os
        if os.environ.get("INV") and trust == 1.5:
            unk = np.flatnonzero((places < 0) & (sample.words.str.len_chars() >= 4).to_numpy())
            st = sample.words.gather(unk).str.head(6).rank("dense").to_numpy()
            extra = np.random.default_rng(0).standard_normal((st.max() + 1, 128)).astype(np.float32)
            norm = np.quantile(np.linalg.norm(space.rows[row], axis=1) * weight, 0.75)
            row[unk], weight[unk] = len(space.rows) + st, norm / 128**0.5 * float(os.environ["INV"])
            space = cls(np.vstack([space.rows, extra]), row, weight, trust)
        own = unit(space.sums(sample)).astype(float)
        centre = own.sum(axis=0) / (len(own) + IMAGINED)
        own = _centred(own, centre)
        left, right = side == 0, side == 1
        cosines = np.einsum("lw,rw->lr", own[left], own[right])[entry[left, None] != entry[right]]
        count = len(cosines) + IMAGINED**2
        chance = cosines.sum() / count
        spread = np.sqrt((((cosines - chance) ** 2).sum() + (IMAGINED * USUAL_SPREAD) ** 2) / count)
        return replace(
            space, centre=centre.astype(np.float32), chance=round(chance, 6), spread=round(spread, 6)
        )

    def sums(self, terms: Terms) -> Array:
        weight = terms.prominence * self.weight[terms.word]
        return terms.matrix(weight, self.row[terms.word], len(self.rows)) @ self.rows

    def measure(self, grid: Grid, texts: dict[str, Terms]) -> tuple[Features, Features]:
        """Features of pairs and of glosses, from their `definition`s, `key`s and other `PARTS`."""
        own = _centred(unit(self.sums(texts["definition"])), self.centre)
        around = {n: unit(self.sums(texts[n])) for n in PARTS if len(texts[n].word)}
        plain = whole = _products(own, own, grid.ends)
        if around:
            wholes = own.copy()
            for name, part in around.items():
                wholes += np.float32(PARTS[name]) * part
            wholes = unit(wholes)
            whole = _products(wholes, wholes, grid.ends)
        found = standing(grid, "whole", whole)
        found |= standing(grid, "surprise", (plain - self.chance) / self.spread)
        for name in filter(around.__contains__, ("example", "synonyms")):
            part, stated = around[name], np.bincount(texts[name].text, minlength=len(own)) > 0
            stated = stated[grid.ends]
            found[name] = np.full(grid.ends.shape, np.nan, np.float32)
            for row, has, ends in zip(found[name], stated, (grid.ends, grid.ends[::-1]), strict=True):
                row[has] = _products(part, own, ends[:, has])
            found[f"{name}_shared"] = shared = np.full(len(plain), np.nan, np.float32)
            shared[stated.all(axis=0)] = _products(part, part, grid.ends[:, stated.all(axis=0)])
        def ranked(name, rows):
            found.update(standing(grid, name, _products(rows, rows, grid.ends)))
        from glosslink.features.encoder import _totals
        for nm, group in (("xentry", grid.entry), ("xhalf", grid.half)):
            total, count = _totals(group, own)
            ranked(nm, unit(own - total / (count + 2)))
        ranked("xopen", _centred(unit(self.sums(texts["opening"])), self.centre))
        key = unit(self.sums(texts["key"]))
        ranked("xnokey", unit(own - key * np.vecdot(own, key)[:, None]))
        typical = np.vecdot(own, unit(self.sums(texts["key"])))
        return found, {"typical": _known(typical)}


def standing(grid: Grid, name: str, values: Array) -> Features:
    """A value, and how far it is ahead of its best rival on each side, or of 0."""
    margin = values - grid.rival(np.fmax(values, 0))
    return {name: values, f"{name}_margin": margin, f"{name}_lead": margin.sum(axis=0)}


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
