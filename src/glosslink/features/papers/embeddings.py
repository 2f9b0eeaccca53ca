"""Features from word vectors."""

import numpy as np
from pydantic import Field

from glosslink.base.arrays import Array
from glosslink.features.papers import TextFeatures
from glosslink.features.papers.texts import Sequences, Texts, ratio
from glosslink.features.papers.tiles import Tile, tiled
from glosslink.features.resources import UsesResource, vectors

POWERS = (0.5, 1, 2, 10)
NAISC_POWERS = {"max2": 2, "max.5": 0.2, "max.1": 0.1}  # as in its source, despite the name
NORMS = (2, 10)


class _FromVectors(TextFeatures, UsesResource):
    resource = "vectors"

    vectors: str = Field(
        default=vectors.DEFAULT, description="A GloVe or fastText text file, perhaps packed"
    )

    def _read(self, texts: Texts) -> Array:
        return vectors.read(self.vectors, texts.vocabulary.to_list())


class VectorAlignment(_FromVectors):
    """Statistics of the cosines between each word of one text and each word of the other, in both
    directions. They are near Naisc's, which `vector-alignment.v2` has."""

    name: str = "vector-alignment"

    def measure(self, texts: Texts) -> dict[str, Array]:
        units = _unit(self._read(texts))

        def measure(tile: Tile) -> list[Array]:
            matrix = _cosines(tile, units)
            left, right = _one_way(tile, matrix), _one_way(tile.flipped(), matrix.T)
            logs = tile.across(np.add, np.log(matrix * matrix + 1e-6)) / tile.columns.lengths
            harmonic = ratio(2 * left[0] * right[0], left[0] + right[0])
            return [*left, *right, harmonic, 1 - tile.mean(logs) / np.log(1e-6)]

        one_way = ["precision", *(f"best^{p}" for p in POWERS), *(f"norm{p}" for p in NORMS)]
        names = [f"{name}.{side}" for side in ("left", "right") for name in one_way]
        names += ["precision", "density"]
        return tiled(texts, measure, [f"alignment.{name}" for name in names])


class NaiscAlignment(_FromVectors):
    """Naisc's statistics of the cosines between each word of one text and each word of the other,
    under its names. All but `bp`, `ham` and `Hg` go from left to right only."""

    name: str = "vector-alignment.v2"

    def measure(self, texts: Texts) -> dict[str, Array]:
        units = _unit(self._read(texts))

        def measure(tile: Tile) -> list[Array]:
            matrix = _cosines(tile, units).astype(float)
            size, words = np.abs(matrix), tile.columns.lengths
            forward, backward = _precision(tile, size), _precision(tile.flipped(), size.T)
            largest = tile.across(np.maximum, size)
            logs = np.log(np.where(size > 0, size * size, 1e-9))
            return [
                *(forward, backward, ratio(2 * forward * backward, forward + backward)),
                tile.mean(tile.across(np.maximum, matrix).clip(0)),
                *(tile.mean(largest**p) ** (1 / p) for p in NAISC_POWERS.values()),
                *(tile.mean((tile.across(np.add, size**p) / words) ** (1 / p)) for p in NORMS),
                tile.mean(tile.across(np.add, logs) / words),
            ]

        names = ["fp", "bp", "ham", "max", *NAISC_POWERS, *(f"collp{p}" for p in NORMS), "Hg"]
        return tiled(texts, measure, [f"alignment.{name}" for name in names])


class VectorMean(_FromVectors):
    """The cosine of two texts' mean word vectors, with and without function words."""

    name: str = "vector-mean"

    def measure(self, texts: Texts) -> dict[str, Array]:
        known = self._read(texts)

        def cosines(words: Sequences) -> Array:
            means = _unit(words.bags(len(known)) @ known)
            return texts.by_pair(lambda a, b: np.vecdot(means[a], means[b])).clip(0, 1)

        return {"mean_vector": cosines(texts.words), "mean_vector.content": cosines(texts.content)}


def _unit(rows: Array) -> Array:
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + np.float32(1e-9))


def _cosines(tile: Tile, units: Array) -> Array:
    matrix = units[tile.rows.units] @ units[tile.columns.units].T
    matrix[tile.rows.units[:, None] == tile.columns.units] = 1  # even without a vector
    return matrix


def _precision(tile: Tile, size: Array) -> Array:
    """The share of left words whose cosine with one right word is larger than those with all the
    others together."""
    dominant = tile.across(np.maximum, size) > tile.across(np.add, size) / 2
    return tile.mean(dominant.astype(float))


def _one_way(tile: Tile, matrix: Array) -> list[Array]:
    size = np.abs(matrix)
    best = tile.across(np.maximum, matrix).clip(0)
    dominant = best > tile.across(np.add, size) / 2
    squares = size * size + np.float32(1e-6)  # keeps the powers clear of slow, tiny numbers
    norms = (
        (tile.across(np.add, squares ** (p // 2)) / tile.columns.lengths) ** (1 / p) for p in NORMS
    )
    return [tile.mean(v) for v in (dominant.astype(float), *(best**p for p in POWERS), *norms)]
