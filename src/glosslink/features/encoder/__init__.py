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
from glosslink.data.candidates import SIDES, Candidates
from glosslink.features import constants
from glosslink.features.block import Block, Features
from glosslink.features.cleaning import gist
from glosslink.features.grid import Grid
from glosslink.features.meaning import null_sample
from glosslink.features.rivals import softmax_shares
from glosslink.features.stage import FeatureSet

if TYPE_CHECKING:
    from glosslink.features.encoder.sentences import Encoder

MINILM = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    "@e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)


class Encoded(FeatureSet):
    """What a pretrained sentence encoder makes of each definition: against the other, against the
    headword, and blended with `meaning.v2`. The fewer word vectors there are, the more it weighs in
    that blend. It needs the extra `best`."""

    builds_on: ClassVar = ("meaning.v2",)
    costly: ClassVar = True
    blended_with: ClassVar[str] = "likeness"

    name: str = "encoder.v3"
    encoder: str = Field(
        default=MINILM,
        min_length=1,
        description="A sentence encoder of BERT's kind: its folder, or its name on Hugging Face",
    )

    def add_features(self, blocks: Blocks[Block], candidates: Candidates) -> Blocks[Block]:
        return blocks.map(self._extended, self._inflation(candidates.pairs))

    def checksum(self) -> str:
        return self._encoder().checksum

    def encode(self, texts: pl.Series) -> Array:
        return self._encoder().encode(texts)

    def _encoder(self) -> "Encoder":
        """Loaded on use and not kept in the stage, so each worker of a cluster has its own."""
        from glosslink.features.encoder import sentences

        if self.encoder == MINILM and (folder := os.environ.get("GLOSSLINK_ENCODER")):
            return sentences.load(str(Path(folder).expanduser().resolve()))
        return sentences.load(self.encoder)

    def _inflation(self, pairs: pl.DataFrame) -> float:
        """How much more alike than usual the encoder finds definitions of different headwords. In a
        language that it does not know, it finds all texts alike."""
        some = pairs.filter(pl.col("entry").is_in(null_sample.entries_by_digest(pairs)))
        texts = some.group_by("key").agg(pl.col(f"{side}_definition").min() for side in SIDES)
        if (count := len(texts)) < 2:
            return 0
        left, right = (self.encode(gist(texts[f"{side}_definition"])) for side in SIDES)
        cosines = left.astype(float) @ right.T
        chance = (cosines.sum() - cosines.trace()) / (count * (count - 1))
        trust = count / (count + constants.PRIOR_HEADWORDS)
        return round(trust * (chance - constants.CHANCE_ENCODER_COSINE), 3)

    def _extended(self, block: Block, inflation: float) -> Block:
        """The feature `encoded`, if there is one, says which pairs to encode. Others get zeros."""
        grid = block.grid
        wanted = np.zeros(len(grid.entry), bool)
        wanted[grid.ends] = block.pairs.get("encoded", True)
        found = self.encode(gist(grid.glosses["definition"].filter(wanted)))
        vectors = np.zeros((len(wanted), found.shape[1]), np.float32)
        vectors[wanted] = found
        return block.extended(self._features(block, vectors, inflation))

    def _features(self, block: Block, vectors: Array, inflation: float) -> Features:
        grid, encoded = block.grid, np.count_nonzero(vectors, axis=1) > 0
        weight = constants.ENCODER_WEIGHT
        share = weight / (weight + block.feature("likeness_trust"))
        headwords = self.encode(grid.glosses["key"].filter(encoded))
        typical = np.zeros(len(vectors))
        typical[encoded] = np.einsum("gw,gw->g", vectors[encoded], headwords) - inflation
        features = _compare(grid, vectors, block.feature(self.blended_with), share, inflation)
        return features | {"meaning_typical": typical.round(5)[grid.ends]}


class EncodedV2(Encoded):
    """Only for stored models: as `encoder.v3`, but without the headword, and in a fixed blend with
    `meaning.v1`."""

    builds_on: ClassVar = ("meaning.v1",)

    name: str = "encoder.v2"

    def _inflation(self, pairs: pl.DataFrame) -> float:
        return 0

    def _features(self, block: Block, vectors: Array, inflation: float) -> Features:
        other = block.feature(self.blended_with)
        return _compare(block.grid, vectors, other, constants.STORED_ENCODER_SHARE, inflation)


class EncodedV1(EncodedV2):
    """Only for stored models: as `encoder.v2`, but blended with `wording.v1`."""

    builds_on: ClassVar = ("wording.v1",)
    blended_with: ClassVar = "similarity"

    name: str = "encoder.v1"


def _compare(
    grid: Grid, vectors: Array, other: Array, share: Array | float, inflation: float
) -> Features:
    """Features from a vector for each gloss. Their cosine, less its `inflation`, is called
    `meaning`. It has this `share` in the `blend` with an `other` measure of each pair."""

    def cosine(rows: Array) -> Array:
        unit = rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)
        return np.einsum("pw,pw->p", *unit[grid.ends]).round(5)

    def margin(values: Array) -> Array:
        rival = 2 * grid.rival((values + 1) / 2) - 1  # `rival` takes no negative values
        return values - np.where(grid.size > 1, rival, constants.USUAL_ENCODER_COSINE)

    # Subtracting the mean of an entry, or of one side of it, leaves what sets each sense apart.
    entry_sum, entry_size = _group_sums(grid.entry, vectors)
    side_sum, side_size = _group_sums(grid.entry_side, vectors)
    meaning = cosine(vectors) - inflation
    blend = share * meaning.clip(0) + (1 - share) * other
    features = {
        "meaning": meaning,
        "blend": blend,
        "meaning_in_entry": cosine(vectors - entry_sum / (entry_size + 2)),
        "meaning_in_half": cosine(vectors - side_sum / (side_size + 2)),
    }
    margins = {name: margin(values) for name, values in features.items()}
    features |= {f"{name}_lead": both.sum(axis=0) for name, both in margins.items()}
    for name in ("meaning", "blend"):
        features[f"{name}_margin"] = margins[name]
        features[f"{name}_excess"] = features[name] - grid.mean(features[name])
    central = (vectors * (side_sum - vectors) / np.maximum(side_size - 1, 1)).sum(axis=1)
    shares = softmax_shares(grid, blend - constants.NO_LINK_ENCODER, sharp=0.04, soft=0.12)
    return features | {
        "meaning_centrality": central.round(5)[grid.ends],
        "blend_rank": grid.rank(blend.clip(0, 1)),
        **{f"blend_{name}": values for name, values in shares.items()},
    }


def _group_sums(group: Array, vectors: Array) -> tuple[Array, Array]:
    """For each vector, the sum of its group's vectors, and their number."""
    members = sparse.csr_array((np.ones(len(group), np.float32), (group, np.arange(len(group)))))
    return (members @ vectors)[group], np.bincount(group).astype(np.float32)[group, None]
