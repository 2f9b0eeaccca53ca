"""The two networks that are built on a Hugging Face transformer."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import takewhile
from typing import Any, ClassVar, Self

import numpy as np
import polars as pl
import torch
import transformers
from safetensors import SafetensorError
from tokenizers import Tokenizer
from torch import Tensor, nn

from glosslink.base.arrays import Array
from glosslink.data.labels import LABELS
from glosslink.errors import GlosslinkError
from glosslink.scoring.neural import glosses
from glosslink.scoring.neural.networks import Head, Network, Prepared, device, in_batches, padded

CONFIG, TOKENISER = "encoder.json", "tokenizer.json"
# A configuration may name code to fetch, as a model class or as an attention kernel.
NO_CODE = {"trust_remote_code": False, "attn_implementation": "eager", "dtype": torch.float32}
GLOSS_BATCH = 64
SAMPLE = 50  # pairs that tell how far apart the encodings usually are


class Transformer(Network):
    """A network around a Hugging Face model and its tokeniser."""

    kind: ClassVar[Any]  # one of the library's `AutoModel` classes

    def __init__(self, model: Any, tokeniser: Tokenizer) -> None:
        super().__init__()
        self.transformer: Any = nn.ModuleDict({"model": model})  # as stored weights are named
        self.config, self.tokeniser = model.config, tokeniser
        tokeniser.no_padding()
        tokeniser.encode_special_tokens = True  # "[SEP]" in a definition is only text

    @classmethod
    def stored(cls, files: Mapping[str, bytes], **settings: str) -> Self:
        config = transformers.AutoConfig.for_model(**json.loads(files[CONFIG]))
        model = cls.kind.from_config(config, **NO_CODE)
        return cls(model, Tokenizer.from_buffer(files[TOKENISER]), **settings)

    def files(self) -> dict[str, bytes]:
        return {
            CONFIG: self.config.to_json_string().encode(),
            TOKENISER: self.tokeniser.to_str().encode(),
        }

    def tokenise(self, texts: Sequence[str | tuple[str, str]]) -> pl.DataFrame:
        """The `ids` and `types` of the tokens of each text or pair of texts, and its `length`."""
        encodings = self.tokeniser.encode_batch_fast(texts)
        return pl.DataFrame(
            {"ids": [e.ids for e in encodings], "types": [e.type_ids for e in encodings]},
            schema={"ids": pl.List(pl.UInt32), "types": pl.List(pl.UInt8)},
        ).with_columns(length=pl.col("ids").list.len())

    def forward(self, tokens: pl.DataFrame, rows: Array) -> Any:
        ids, mask = padded(tokens["ids"][rows])
        inputs = {
            "input_ids": ids.masked_fill(~mask, self.config.pad_token_id or 0),
            "attention_mask": mask.long(),
        }
        if getattr(self.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"], _ = padded(tokens["types"][rows])
        return self.transformer.model(**inputs)


class PairNetwork(Transformer):
    """A transformer that classifies two definitions, read as one sequence."""

    kind = transformers.AutoModelForSequenceClassification
    scoring_batch = 32

    @classmethod
    def untrained(cls, name: str, max_length: int, frozen_layers: int) -> Self:
        model, tokeniser = _pretrained(
            cls.kind, name, max_length, num_labels=len(LABELS), ignore_mismatched_sizes=True
        )
        if frozen_layers:
            body = model.base_model
            stack = next(part for part in body.modules() if isinstance(part, nn.ModuleList))
            lowest = next(stack[frozen_layers - 1 :].parameters(), None)  # the first to learn
            for weights in takewhile(lambda weights: weights is not lowest, body.parameters()):
                weights.requires_grad_(False)
        return cls(model, tokeniser)

    def prepare(self, pairs: pl.DataFrame) -> Prepared:
        tokens = self.tokenise(pairs["left_definition", "right_definition"].rows())
        return Prepared(tokens["length"].to_numpy(), lambda rows: self(tokens, rows).logits)


class FrozenNetwork(Transformer):
    """A dense layer over the encodings that an unchanged transformer gives two glosses."""

    kind = transformers.AutoModel
    scoring_batch = 4096
    spread: Tensor  # a pair's usual distance; without dividing by it, exp(-distance) would vanish

    def __init__(self, model: Any, tokeniser: Tokenizer, pooling: str) -> None:
        super().__init__(model.requires_grad_(False), tokeniser)
        self.pooling = pooling
        self.register_buffer("spread", torch.ones(()))
        self.head = Head(self.config.hidden_size)

    @classmethod
    def untrained(
        cls, name: str, max_length: int, pooling: str, pairs: pl.DataFrame, seed: int
    ) -> Self:
        network = cls(*_pretrained(cls.kind, name, max_length), pooling).to(device())
        vectors, ends = network._glosses(pairs.sample(min(SAMPLE, len(pairs)), seed=seed))
        left, right = vectors[ends].unbind(1)
        network.spread = (left - right).abs().sum(dim=1).mean().clamp(min=1)
        return network

    def prepare(self, pairs: pl.DataFrame) -> Prepared:
        vectors, ends = self._glosses(pairs)
        lengths = np.zeros(len(pairs))  # encodings need no padding
        return Prepared(lengths, lambda rows: self.head(*vectors[ends[rows]].unbind(1)))

    def _glosses(self, pairs: pl.DataFrame) -> tuple[Tensor, Array]:
        found, ends = glosses.distinct(pairs)
        self.transformer.eval()
        tokens = self.tokenise(found["text"].to_list())
        lengths = tokens["length"].to_numpy()
        vectors = in_batches(lambda rows: self._encode(tokens, rows), lengths, GLOSS_BATCH)
        return vectors / self.spread, ends

    def _encode(self, tokens: pl.DataFrame, rows: Array) -> Tensor:
        states = self(tokens, rows).last_hidden_state
        if self.pooling == "first":
            return states[:, 0].clone()  # a view would keep every token's state in memory
        mask = padded(tokens["ids"][rows])[1][..., None]
        return (states * mask).sum(dim=1) / mask.sum(dim=1)


def _pretrained(kind: Any, name: str, max_length: int, **options: Any) -> tuple[Any, Tokenizer]:
    """A model and its tokeniser, from the hub or from a folder."""
    try:
        with _quiet():
            model = kind.from_pretrained(name, use_safetensors=True, **NO_CODE, **options)
            reader = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError, SafetensorError) as error:
        raise GlosslinkError(
            f"scorer.encoder: cannot load '{name}': expected a model on the Hugging Face hub, "
            f"or its folder, with safetensors weights ({str(error).splitlines()[0]})"
        ) from error
    places = getattr(model.config, "max_position_embeddings", max_length)
    reader.backend_tokenizer.enable_truncation(min(max_length, reader.model_max_length, places))
    return model, reader.backend_tokenizer


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide the library's progress bars, and its warning that the classifier is yet untrained."""
    logs: Any = transformers.logging
    verbosity, bars = logs.get_verbosity(), logs.is_progress_bar_enabled()
    logs.set_verbosity_error()
    logs.disable_progress_bar()
    try:
        yield
    finally:
        logs.set_verbosity(verbosity)
        if bars:
            logs.enable_progress_bar()
