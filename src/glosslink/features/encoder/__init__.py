"""Evidence from a sentence encoder, which sees a paraphrase that shares no word."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import numpy as np
import polars as pl
from pydantic import Field
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.base.parallel import Blocks
from glosslink.data.candidates import Candidates
from glosslink.features.block import Block
from glosslink.features.cleaning import gist
from glosslink.features.grid import Grid
from glosslink.features.rivals import shares
from glosslink.features.stage import FeatureSet
from glosslink.features.table import Features

if TYPE_CHECKING:
    from glosslink.features.encoder.sentences import Encoder

MINILM = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    "@e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)
USUAL = 0.3  # the cosine of two senses of a word, which stands in for a rival where there is none
MEANING_SHARE = 0.375  # of the blend, in the sets for stored models
TRUST = 1.7  # the encoder's weight in the blend, where the wording has 1
NO_LINK = 0.3  # the blend at which a pair and "no counterpart" draw


class Encoded(FeatureSet):
    """For stored models: what a pretrained sentence encoder makes of each definition, alone and
    blended with `wording.v1`."""

    builds_on: ClassVar = ("wording.v1",)
    costly: ClassVar = True
    beside: ClassVar[str] = "similarity"  # the feature that the encoder's cosine is blended with

    name: str = "encoder.v1"
    encoder: str = Field(
        default=MINILM,
        min_length=1,
        description="A sentence encoder of BERT's kind: its folder, or its name on Hugging Face",
    )

    def describe(self, blocks: Blocks[Block], candidates: Candidates) -> Blocks[Block]:
        return blocks.map(self._interpret)

    def checksum(self) -> str:
        return self._encoder().checksum

    def encode(self, texts: pl.Series) -> Array:
        return self._encoder().encode(texts)

    def _encoder(self) -> "Encoder":
        """Each process loads its own."""
        from glosslink.features.encoder import sentences

        if self.encoder == MINILM and (folder := os.environ.get("GLOSSLINK_ENCODER")):
            return sentences.load(str(Path(folder).expanduser().resolve()))
        return sentences.load(self.encoder)

    def _interpret(self, block: Block) -> Block:
        """Where a scorer has marked some pairs as `encoded`, the features hold for those alone."""
        grid = block.grid
        wanted = np.zeros(len(grid.entry), bool)
        wanted[grid.ends] = block.pairs.get("encoded", True)
        found = self.encode(gist(grid.glosses["definition"].filter(wanted)))
        vectors = np.zeros((len(wanted), found.shape[1]), np.float32)
        vectors[wanted] = found
        return block.extended(self._features(block, vectors))

    def _features(self, block: Block, vectors: Array) -> Features:
        return _compare(block.grid, vectors, block.feature(self.beside), MEANING_SHARE)


class EncodedMeaning(Encoded):
    """For stored models: as `encoder.v1`, but blended with `meaning.v1`."""

    builds_on: ClassVar = ("meaning.v1",)
    beside: ClassVar[str] = "likeness"

    name: str = "encoder.v2"


class EncodedSenses(EncodedMeaning):
    """What a pretrained sentence encoder makes of each definition: against the other, against the
    headword, and blended with `meaning.v2`. The fewer word vectors there are, the more it weighs in
    that blend. It needs the extra `best`."""

    builds_on: ClassVar = ("meaning.v2",)

    name: str = "encoder.v3"

    def _features(self, block: Block, vectors: Array) -> Features:
        grid, encoded = block.grid, np.count_nonzero(vectors, axis=1) > 0
        share = TRUST / (TRUST + block.feature("likeness_trust"))
        headwords = self.encode(grid.glosses["key"].filter(encoded))
        typical = np.zeros(len(vectors))
        typical[encoded] = np.einsum("gw,gw->g", vectors[encoded], headwords)
        features = _compare(grid, vectors, block.feature(self.beside), share)
        return features | {"meaning_typical": typical.round(5)[grid.ends]}


def _compare(grid: Grid, vectors: Array, beside: Array, share: Array | float) -> Features:
    """The encoder's cosine has this `share` in its blend with what is `beside` it."""

    def cosine(rows: Array) -> Array:
        unit = rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)
        return np.einsum("pw,pw->p", *unit[grid.ends]).round(5)

    def margin(values: Array) -> Array:
        rival = 2 * grid.rival((values + 1) / 2) - 1
        return values - np.where(grid.size > 1, rival, USUAL)

    # Less what the senses of an entry have in common, a vector says what sets its sense apart.
    entry_sum, entry_size = _totals(grid.entry, vectors)
    half_sum, half_size = _totals(grid.half, vectors)
    meaning = cosine(vectors)
    blend = share * meaning.clip(0) + (1 - share) * beside
    features = {
        "meaning": meaning,
        "blend": blend,
        "meaning_in_entry": cosine(vectors - entry_sum / (entry_size + 2)),
        "meaning_in_half": cosine(vectors - half_sum / (half_size + 2)),
    }
    margins = {name: margin(values) for name, values in features.items()}
    features |= {f"{name}_lead": both.sum(axis=0) for name, both in margins.items()}
    for name in ("meaning", "blend"):
        features[f"{name}_margin"] = margins[name]
        features[f"{name}_excess"] = features[name] - grid.mean(features[name])
    central = (vectors * (half_sum - vectors) / np.maximum(half_size - 1, 1)).sum(axis=1)
    odds = shares(grid, blend - NO_LINK, sharp=0.04, soft=0.12)
    return features | {
        "meaning_centrality": central.round(5)[grid.ends],
        "blend_rank": grid.rank(blend.clip(0, 1)),
        **{f"blend_{name}": values for name, values in odds.items()},
    }


def _totals(group: Array, vectors: Array) -> tuple[Array, Array]:
    """For each vector, the sum and the size of its group."""
    members = sparse.csr_array((np.ones(len(group), np.float32), (group, np.arange(len(group)))))
    return (members @ vectors)[group], np.bincount(group).astype(np.float32)[group, None]
