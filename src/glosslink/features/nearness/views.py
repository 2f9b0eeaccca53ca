"""Every meaning of two dictionaries as vectors, whatever its headwords."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array, normalise
from glosslink.data import nodes
from glosslink.data.lexicon import Lexicon
from glosslink.data.normalising import PARTS_OF_SPEECH
from glosslink.data.vectors import WordVectors
from glosslink.features.cleaning import gist
from glosslink.features.constants import LEARNED_LETTERS, NULL_SAMPLE, PRIOR_DEFINITIONS
from glosslink.features.meaning import english_vectors
from glosslink.features.meaning.null_sample import in_english
from glosslink.features.tokens import Words

Encode = Callable[[pl.Series], Array]

MAX_NAMES = 8  # of a meaning
CHARACTERS = 240  # of a definition
LABEL = 0.8  # the weight of the names, where the definition has 1
SCALE = 250  # a unit vector is kept as bytes, multiplied by this
SKETCH = 128  # the width to which bags of words are projected for the search
ROWS = 20_000  # at a time


@dataclass(frozen=True)
class Views:
    """A row for each concept, and each sense that has none; the left dictionary's come first.

    The views are `wording` (bags of stems), `words` (word vectors) and perhaps `encoder`. Each has
    unit vectors of the `label` with its synonyms, of the `definition`, and of the `whole`.
    """

    meanings: pl.DataFrame  # side, node, pos, names, definition, and the ids of its senses
    parts: dict[str, dict[str, Any]]

    @classmethod
    def of(
        cls,
        left: Lexicon,
        right: Lexicon,
        learned: WordVectors | None,
        encode: Encode | None = None,
    ) -> "Views":
        table = pl.concat(
            _meanings(lexicon).with_columns(side=side) for side, lexicon in enumerate((left, right))
        )
        names = table["names"].explode()
        # A meaning without a definition is defined by its name.
        defined = pl.when(definition="").then(pl.col("names").list.first()).otherwise("definition")
        texts = pl.concat([names, gist(table.select(defined).to_series())])
        owner = np.arange(len(table)).repeat(table["names"].list.len().to_numpy())
        labels = sparse.csr_array((np.ones(len(owner), np.float32), (owner, np.arange(len(owner)))))
        side = table["side"].to_numpy()

        terms = Words.of(texts.str.head(CHARACTERS))
        bags = terms.bags(terms.earliness)
        stems = _unit(bags @ _stems(terms))
        parts = {"wording": _parts(_unit(labels @ stems[: len(names)]), stems[len(names) :])}
        if (words := _words(left, right, learned, terms.vocabulary)) is not None:
            parts["words"] = _dense(lambda rows: bags[rows] @ words, labels, side)
        if encode:
            plain = pl.concat([names.str.to_lowercase(), texts[len(names) :]])
            parts["encoder"] = _dense(lambda rows: encode(plain[rows]), labels, side)
        return cls(table, parts)

    def searchable(self) -> Array:
        """All views of each whole meaning, in one vector of small integers."""
        bags = self.parts["wording"]["whole"]
        sketch = _bytes(0.7 * normalise(bags @ _signs(bags.shape[1], SKETCH)))
        dense = (parts["whole"] for view, parts in self.parts.items() if view != "wording")
        return np.hstack([sketch, *dense])

    def cosines(self, view: str, part: str, ends: Array) -> Array:
        """Dictionaries that are too small to teach word vectors have only their wording."""
        rows = self.parts.get(view, self.parts["wording"])[part]

        def products(left: Array, right: Array) -> Array:
            if sparse.issparse(rows):
                return rows[left].multiply(rows[right]).sum(axis=1)
            return np.einsum("pw,pw->p", rows[left], rows[right], dtype=np.int32) / SCALE**2

        batches = np.split(ends, range(ROWS, ends.shape[1], ROWS), axis=1)
        return np.concatenate([products(*batch) for batch in batches]).round(4).astype(np.float32)


def _meanings(lexicon: Lexicon) -> pl.DataFrame:
    pos = pl.col("pos")
    senses = lexicon.senses.filter(pl.col("key") != "", see="").with_columns(node=nodes.NODE)
    names = nodes.lemmas(lexicon).select("node", "lemma").unique().sort("lemma")
    return (
        senses.sort(pl.col("definition") == "", "id")
        .group_by("node")
        .agg(pl.col("pos", "definition", "headword").first(), ids="id")
        .join(names.group_by("node").agg("lemma"), "node")
        .select(
            *("node", "definition", "ids"),
            pos=pl.when(pos.is_in(PARTS_OF_SPEECH)).then(pos).otherwise(pl.lit("")),
            names=pl.concat_list("headword", "lemma")
            .list.unique(maintain_order=True)
            .list.head(MAX_NAMES),
        )
        .sort("node")
    )


def _stems(terms: Words) -> sparse.csr_array:
    """From each word to its stem, weighted by the stem's rarity."""
    stem = terms.vocabulary.str.head(LEARNED_LETTERS).rank("dense").to_numpy()
    uses = np.bincount(stem[terms.word], minlength=1)
    rarity = np.log1p(terms.texts / uses[stem]).astype(np.float32)
    return sparse.csr_array((rarity, (np.arange(len(stem)), stem)), (len(stem), len(uses)))


def _words(
    left: Lexicon, right: Lexicon, learned: WordVectors | None, words: pl.Series
) -> Array | None:
    """Each word's learned and English vectors side by side, as far as there are any."""
    tables = [(learned.of(words), learned.blend_weight)] if learned else []
    samples = (
        side.senses.select(text=pl.concat_str("headword", "definition", separator=" "))
        .to_series()
        .sort()
        .gather_every(len(side.senses) // NULL_SAMPLE + 1)
        for side in (left, right)
    )
    if in_english(list(samples)):
        tables.append((english_vectors.load().of(words), english_vectors.load().blend_weight))
    if not tables:
        return None
    _invent(tables[-1][0], words)
    scaled = [
        rows * np.float32(trust**0.5 / (np.linalg.norm(rows) + 1e-9) * len(rows) ** 0.5)
        for rows, trust in tables
    ]
    return np.hstack(scaled)


def _invent(rows: Array, words: pl.Series) -> None:
    """A word without a vector is rare, and so telling. It gets a random one, by its stem."""
    norms = np.linalg.norm(rows, axis=1)
    unknown = (norms == 0) & (words.str.len_chars() >= LEARNED_LETTERS).to_numpy()
    stem = words.filter(unknown).str.head(LEARNED_LETTERS).rank("dense").to_numpy()
    signs = _signs(stem.max(initial=0) + 1, rows.shape[1])[stem]
    rows[unknown] = signs * np.quantile(norms, 0.75) / rows.shape[1] ** 0.5


def _signs(*shape: int) -> Array:
    return (np.random.default_rng(0).integers(0, 2, shape, np.int8) * 2 - 1).astype(np.float32)


def _dense(
    embed: Callable[[Array], Array], labels: sparse.csr_array, side: Array
) -> dict[str, Array]:
    """`embed` takes the numbers of texts: all names, and then the definitions. What a dictionary's
    texts have in common is its style, and is taken off."""

    def raw(rows: Array) -> list[Array]:
        own = labels[rows]
        names = np.unique(own.indices)
        label = own[:, names] @ normalise(embed(names).astype(np.float32))
        return [normalise(label), normalise(embed(labels.shape[1] + rows).astype(np.float32))]

    found = []
    for rows in (np.flatnonzero(side == own) for own in (0, 1)):
        sample = raw(rows[:: len(rows) // (10 * NULL_SAMPLE) + 1])
        centres = [part.sum(axis=0) / (len(part) + PRIOR_DEFINITIONS) for part in sample]
        for batch in np.split(rows, range(ROWS, len(rows), ROWS)):
            centred = (
                normalise(part - centre * part.any(axis=1, keepdims=True))
                for part, centre in zip(raw(batch), centres, strict=True)
            )
            found.append({name: _bytes(part) for name, part in _parts(*centred).items()})
    return {name: np.vstack([batch[name] for batch in found]) for name in found[0]}


def _parts(label: Any, definition: Any) -> dict[str, Any]:
    return {"label": label, "definition": definition, "whole": _unit(LABEL * label + definition)}


def _unit(rows: Any) -> Any:
    if not sparse.issparse(rows):
        return normalise(rows)
    return sparse.diags_array(1 / (np.sqrt((rows * rows).sum(axis=1)) + np.float32(1e-9))) @ rows


def _bytes(rows: Array) -> Array:
    return (SCALE * rows).round().clip(-127, 127).astype(np.int8)
