"""The scorer of `best`: a second set of forests, for the entries that an encoder has read."""

import json
import logging
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import numpy as np
import polars as pl
from pydantic import Field
from scipy.special import expit

from glosslink.candidates import Candidates
from glosslink.errors import GlosslinkError
from glosslink.features import Block, Table
from glosslink.features.meaning import interpret
from glosslink.parallel import Blocks, each
from glosslink.relations import Array
from glosslink.scoring.trees import Trees
from glosslink.scoring.trees.forest import Forest
from glosslink.scoring.trees.scorer import FORESTS, TreeScorer
from glosslink.scoring.trees.views import views

if TYPE_CHECKING:
    from glosslink.encoding import Encoder

log = logging.getLogger(__name__)

MINILM = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    "@e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)
ENCODED = "encoded_"  # starts the names of the second set of forests
ENCODER_FILE = "encoder.json"


class EncodedTrees(Trees):
    """The same trees, which also see what a pretrained encoder makes of each definition. It needs
    the extra `best`. `encode_all` and `encode_share` may change after training."""

    adjustable: ClassVar = {"encode_all", "encode_share"}

    name: str = "encoded-trees"
    encoder: str = Field(
        default=MINILM,
        min_length=1,
        description="A sentence encoder of BERT's kind: its folder, or its name on Hugging Face",
    )
    encode_all: int = Field(
        default=60_000, ge=0, description="Up to this many senses, every entry is encoded"
    )
    encode_share: float = Field(
        default=0.36,
        ge=0,
        le=1,
        description="Of more senses, the share that is encoded, from the most doubtful entries",
    )

    def fit(self, datasets: Sequence[Candidates]) -> "EncodedScorer":
        encoder = self.ready_encoder()
        plain = views([data.pairs for data in datasets], self.seed)
        forests = self.grow(plain)
        log.info("Encoding the definitions")
        encoded = each(
            lambda view: replace(view, blocks=[interpret(b, encoder.encode) for b in view.blocks]),
            plain,
        )
        forests |= {ENCODED + name: forest for name, forest in self.grow(list(encoded)).items()}
        return EncodedScorer(forests, self.caution, self, encoder.checksum)

    def load(self, files: Mapping[str, bytes]) -> "EncodedScorer":
        names = [prefix + name for prefix in ("", ENCODED) for name in FORESTS]
        forests = {name: Forest.of(files[f"{name}.txt"].decode()) for name in names}
        checksum = json.loads(files[ENCODER_FILE])["sha256"]
        self.ready_encoder(checksum)  # a run that lacks it stops before the work
        return EncodedScorer(forests, self.caution, self, checksum)

    def ready_encoder(self, checksum: str | None = None) -> "Encoder":
        from glosslink import encoding

        name = self.encoder
        if name == MINILM and (folder := os.environ.get("GLOSSLINK_ENCODER")):
            name = str(Path(folder).expanduser().resolve())
        encoder = encoding.load(name)
        if checksum not in (None, encoder.checksum):
            raise GlosslinkError(
                f"{name}: the model was trained with another encoder, or these files are damaged"
            )
        return encoder


@dataclass(frozen=True)
class EncodedScorer(TreeScorer):
    settings: EncodedTrees  # rather than the encoder, so that a cluster's workers load their own
    checksum: str

    def files(self) -> dict[str, bytes]:
        return super().files() | {ENCODER_FILE: json.dumps({"sha256": self.checksum}).encode()}

    def complete(self, blocks: Blocks[Block]) -> Blocks[Block]:
        judged = blocks.map(lambda block: (block, self._doubts(block)))
        doubt, senses = np.hstack(judged.collect(lambda both: both[1]))
        order = np.argsort(-doubt)
        allowed = max(self.settings.encode_all, self.settings.encode_share * senses.sum())
        # The first entry that does not fit stays out, and so do those that tie with it.
        cut = doubt[order][senses[order].cumsum() > allowed].max(initial=-1)
        if cut >= 0:
            log.warning(
                "The encoder reads the %s most doubtful of %s entries, and wording decides the "
                "others. To have it read all, set scorer.encode_share = 1",
                f"{(doubt > cut).sum():,}",
                f"{len(doubt):,}",
            )
        log.info("Encoding the definitions of %s senses", f"{senses[doubt > cut].sum():,.0f}")
        return judged.map(lambda both: interpret(both[0], self._encode, both[1][0] > cut))

    def log_odds(self, forest: str, table: Table) -> Array:
        encoded = super().log_odds(ENCODED + forest, table)
        return np.where(table.only(["encoded"]), encoded, super().log_odds(forest, table))

    def _encode(self, texts: pl.Series) -> Array:
        return self.settings.ready_encoder(self.checksum).encode(texts)

    def _doubts(self, block: Block) -> Array:
        """For each entry: how unsure the wording leaves its links, by sense; and its senses."""
        grid = block.grid
        (linked,) = expit(super().log_odds("first_link", Table.of(block.features())))
        senses = np.bincount(grid.entry)
        doubt = np.bincount(grid.entry[grid.ends[0]], linked * (1 - linked)) / senses
        return np.stack([doubt.round(9), senses])
