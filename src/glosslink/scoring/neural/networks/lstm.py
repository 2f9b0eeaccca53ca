"""The Siamese LSTM."""

import json
from collections.abc import Mapping
from typing import Self

import numpy as np
import polars as pl
import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn.functional import dropout

from glosslink.base.arrays import Array
from glosslink.scoring.neural import embeddings, glosses, tagging
from glosslink.scoring.neural.networks import Head, Network, Prepared, padded
from glosslink.scoring.neural.settings import LstmSettings

VOCABULARY = "vocabulary.json"
NOTHING = "<nothing>"  # the one word of a gloss that has none
UNITS = 50  # the paper's; distances are scaled to this size, or exp(-distance) would vanish
FORGET = 2.5  # the forget gate starts open, so that a gloss's first words count


class SiameseNetwork(Network):
    scoring_batch = 1024
    table: Tensor

    def __init__(self, stage: LstmSettings, words: list[str], table: Tensor, tagger: str) -> None:
        super().__init__()
        self.stage, self.words = stage, words
        self.tagger = tagging.Tagger(tagger) if tagger else None
        self.register_buffer("table", table)
        self.lstm = _lstm(table.shape[1], stage.units)
        # PyTorch's own bidirectional LSTM would start backwards from a batch's padding.
        self.backwards = _lstm(table.shape[1], stage.units) if stage.bidirectional else None
        size = stage.units * (2 if stage.bidirectional else 1)
        self.attention = None
        if stage.attention:
            layers = nn.Linear(size, stage.units), nn.Tanh(), nn.Linear(stage.units, 1)
            self.attention = nn.Sequential(*layers)
        self.head = Head(size, stage.dropout)

    @classmethod
    def untrained(cls, stage: LstmSettings, pairs: pl.DataFrame) -> Self:
        tagger = tagging.choose(stage.tagger) if stage.pos_filter else ""
        texts = glosses.words(glosses.tokenise(glosses.distinct(pairs)[0]["text"]))
        words, table = embeddings.embed(
            texts, stage.vectors, stage.further_words, stage.gloss_weight
        )
        return cls(stage, words, torch.from_numpy(table), tagger)

    @classmethod
    def stored(cls, stage: LstmSettings, files: Mapping[str, bytes]) -> Self:
        kept = json.loads(files[VOCABULARY])
        table = torch.empty(len(kept["words"]), kept["dimensions"])
        return cls(stage, kept["words"], table, kept["tagger"])

    def files(self) -> dict[str, bytes]:
        tagger = self.tagger.name if self.tagger else ""
        kept = {"tagger": tagger, "dimensions": self.table.shape[1], "words": self.words}
        return {VOCABULARY: json.dumps(kept, ensure_ascii=False).encode()}

    def prepare(self, pairs: pl.DataFrame) -> Prepared:
        found, ends = glosses.distinct(pairs)
        tokens = glosses.tokenise(found["text"])
        if self.tagger:
            tokens = self.tagger.keep(tokens, found["pos"])
        texts = glosses.words(tokens).list.head(self.stage.max_length)
        texts = pl.select(
            pl.when(texts.list.len() > 0).then(texts).otherwise([NOTHING])
        ).to_series()
        unknown = sorted(set(texts.explode()).difference(self.words))
        hashed = embeddings.random_vectors(unknown, self.table.shape[1])
        table = torch.cat([self.table, self.table.new_tensor(hashed)])
        ids = texts.cast(pl.List(pl.Enum(self.words + unknown))).to_physical()

        def logits(rows: Array) -> Tensor:
            needed, places = np.unique(ends[rows], return_inverse=True)
            words, mask = padded(ids[needed])
            encodings = self._encode(table[words], mask)
            encodings = encodings * (UNITS / encodings.shape[1])
            return self.head(*encodings[places].unbind(1))

        lengths = ids.list.len().to_numpy()[ends].max(axis=1)
        return Prepared(lengths, logits)

    def _encode(self, vectors: Tensor, mask: Tensor) -> Tensor:
        rows, last = torch.arange(len(mask)), mask.sum(dim=1) - 1
        states = self._read(self.lstm, vectors)
        final = states[rows, last]
        if self.backwards is not None:
            # Turns each gloss round, and leaves the padding at its end.
            places = last[:, None] - torch.arange(mask.shape[1], device=mask.device)
            turned = rows[:, None], places.clamp(min=0)
            back = self._read(self.backwards, vectors[turned])
            final = torch.cat([final, back[rows, last]], dim=1)
            states = torch.cat([states, back[turned]], dim=2)
        if self.attention is None:
            return final
        shares = self.attention(states).masked_fill(~mask[..., None], -torch.inf).softmax(dim=1)
        return (shares * states).sum(dim=1)

    def _read(self, lstm: nn.LSTM, vectors: Tensor) -> Tensor:
        # Dropout on the weights' columns drops the same inputs for every word and both glosses.
        def with_dropout(name: str, rate: float) -> Tensor:
            weights = lstm.get_parameter(name)
            return weights * dropout(weights.new_ones(weights.shape[1]), rate, self.training)

        rates = {"weight_ih_l0": self.stage.dropout, "weight_hh_l0": self.stage.recurrent_dropout}
        weights = {name: with_dropout(name, rate) for name, rate in rates.items()}
        return functional_call(lstm, weights, vectors)[0]


def _lstm(dimensions: int, units: int) -> nn.LSTM:
    lstm = nn.LSTM(dimensions, units, batch_first=True)
    with torch.no_grad():
        lstm.get_parameter("bias_hh_l0").chunk(4)[1].fill_(FORGET)
    return lstm
