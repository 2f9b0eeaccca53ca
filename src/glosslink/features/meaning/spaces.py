"""How near two senses are by one set of word vectors, against what chance gives."""

from dataclasses import dataclass, replace

import numpy as np

from glosslink.base.arrays import Array, normalise
from glosslink.data.vectors import WordVectors
from glosslink.features.block import Features
from glosslink.features.constants import CONTEXT_WEIGHTS, PRIOR_DEFINITIONS, PRIOR_DEVIATION
from glosslink.features.grid import Grid
from glosslink.features.rivals import with_margins
from glosslink.features.tokens import Words

TILE = 768  # pairs at a time, to stay in the processor's cache


@dataclass(frozen=True)
class VectorSpace:
    """The vectors of two dictionaries' vocabulary. A text's vector is the weighted sum of its
    words', less the `centre` that all definitions have in common."""

    rows: Array  # only the vectors that the vocabulary needs
    row: Array  # for each word, its index in `rows`
    weight: Array  # for each word; 0 if it has no vector
    blend_weight: float
    centre: Array | float = 0
    # The mean and the standard deviation of the cosine between definitions of different headwords.
    null_mean: float = 0
    null_deviation: float = PRIOR_DEVIATION

    @classmethod
    def of(cls, vectors: WordVectors, sample: Words, side: Array, entry: Array) -> "VectorSpace":
        """From the null `sample`, with the `side` and the `entry` of each of its definitions."""
        places = vectors.places(sample.vocabulary)
        used, row = np.unique(places.clip(0), return_inverse=True)
        rows = vectors.rows.take(used, 0).astype(np.float32, copy=False)
        space = cls(rows, row, vectors.weight[places] * (places >= 0), vectors.blend_weight)

        texts = space.embed(sample).astype(float)
        centre = texts.sum(axis=0) / (len(texts) + PRIOR_DEFINITIONS)
        texts = _centred(texts, centre)
        left, right = side == 0, side == 1
        cosines = np.einsum("lw,rw->lr", texts[left], texts[right])
        cosines = cosines[entry[left, None] != entry[right]]
        count = len(cosines) + PRIOR_DEFINITIONS**2
        mean = cosines.sum() / count
        squares = ((cosines - mean) ** 2).sum() + (PRIOR_DEFINITIONS * PRIOR_DEVIATION) ** 2
        return replace(
            space,
            centre=centre.astype(np.float32),
            null_mean=round(mean, 6),
            null_deviation=round(np.sqrt(squares / count), 6),
        )

    def embed(self, words: Words) -> Array:
        """A unit vector for each text, not yet centred. It is zero if no word has a vector."""
        weight = words.earliness * self.weight[words.word]
        return normalise(words.matrix(weight, self.row[words.word], len(self.rows)) @ self.rows)

    def measure(
        self, grid: Grid, texts: dict[str, Words], in_full: bool
    ) -> tuple[Features, Features]:
        """Features of pairs, and of glosses. `texts` has the words of each gloss's `definition`, of
        its headword (`key`), and of its context.

        `surprise` is the z-score of the definitions' cosine, and `whole` the cosine of the senses
        with their context. `in_full` adds the cosines of the examples, synonyms and headword.
        """
        senses = _centred(self.embed(texts["definition"]), self.centre)
        cosine = _cosines(senses, senses, grid.ends)
        pairs = with_margins(grid, "surprise", (cosine - self.null_mean) / self.null_deviation)
        context = {name: self._stated(texts[name]) for name in CONTEXT_WEIGHTS if name in texts}
        glosses = {}
        if in_full:
            for name in (name for name in context if name != "heading"):
                pairs |= _against_definitions(name, grid, senses, *context[name])
            headwords = self._headwords(texts["key"], grid)
            own = np.stack([np.arange(len(senses)), grid.entry])
            glosses["typical"] = _cosines(senses, headwords, own)
        for name, (stated, vectors) in context.items():
            senses[stated] += np.float32(CONTEXT_WEIGHTS[name]) * vectors
        if context:
            cosine = _cosines(normalise(senses), senses, grid.ends)
        return pairs | with_margins(grid, "whole", cosine), glosses

    def _stated(self, words: Words) -> tuple[Array, Array]:
        """The indices of the texts that have any word, and their vectors. Skipping the others, here
        and in `_against_definitions`, saves 4% of a run."""
        stated, text = np.unique(words.text, return_inverse=True)
        return stated, self.embed(replace(words, texts=len(stated), text=text))

    def _headwords(self, keys: Words, grid: Grid) -> Array:
        """A vector for each entry, from the headword of its first gloss."""
        first = keys.only((np.diff(grid.entry, prepend=-1) != 0)[keys.text])
        return self.embed(replace(first, texts=grid.entry[-1] + 1, text=grid.entry[first.text]))


def _against_definitions(
    name: str, grid: Grid, definitions: Array, stated: Array, vectors: Array
) -> Features:
    """Each side's example, say, against the other side's definition; and the two examples against
    each other. Only the `stated` glosses have one, with these `vectors`."""
    row = np.full(len(definitions), -1)
    row[stated] = np.arange(len(stated))
    (left, right), found = row[grid.ends], np.full((3, grid.pairs), np.nan, np.float32)
    comparisons = (
        (definitions, left, grid.ends[1]),
        (definitions, right, grid.ends[0]),
        (vectors, left, right),
    )
    for cosines, (others, *ends) in zip(found, comparisons, strict=True):
        has = np.flatnonzero((ends[0] >= 0) & (ends[1] >= 0))
        cosines[has] = _cosines(vectors, others, np.take(ends, has, 1))
    return {name: found[:2], f"{name}_shared": found[2]}


def _cosines(one: Array, other: Array, ends: Array) -> Array:
    """Of the rows `one[ends[0]]` and `other[ends[1]]`. It is NaN where either is zero."""
    products = np.empty(ends.shape[1], np.float32)
    for start in range(0, len(products), TILE):
        left, right = ends[:, start : start + TILE]
        np.einsum("pw,pw->p", one.take(left, 0), other.take(right, 0), out=products[start:][:TILE])
    return np.where(products == 0, np.nan, products.round(5))


def _centred(rows: Array, centre: Array | float) -> Array:
    empty = rows[:, 0] == 0  # no word of the text has a vector
    rows -= centre
    rows[empty] = 0
    return normalise(rows)
