"""A Hugging Face model with its tokeniser: from the hub, from a folder, or from a model's files."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Self

import polars as pl
import torch
import transformers
from safetensors import SafetensorError
from tokenizers import Tokenizer
from torch import nn

from glosslink.base.arrays import Array
from glosslink.errors import GlosslinkError
from glosslink.scoring.neural.networks import padded

CONFIG, TOKENISER = "encoder.json", "tokenizer.json"
# A configuration may name code to fetch, as a model class or as an attention kernel.
NO_CODE = {"trust_remote_code": False, "attn_implementation": "eager", "dtype": torch.float32}


class Transformer(nn.Module):
    def __init__(self, model: Any, tokeniser: Tokenizer) -> None:
        super().__init__()
        self.model, self.tokeniser = model, tokeniser
        tokeniser.no_padding()
        tokeniser.encode_special_tokens = True  # "[SEP]" in a definition is only text

    @classmethod
    def pretrained(cls, kind: Any, name: str, max_length: int, **options: Any) -> Self:
        """`kind` is one of the library's `AutoModel` classes."""
        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            model = kind.from_pretrained(name, use_safetensors=True, **NO_CODE, **options)
            reader = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        except (OSError, ValueError, SafetensorError) as error:
            raise GlosslinkError(
                f"scorer.encoder: cannot load '{name}': expected a model on the Hugging Face hub, "
                f"or its folder, with safetensors weights ({str(error).splitlines()[0]})"
            ) from error
        places = getattr(model.config, "max_position_embeddings", max_length)
        reader.backend_tokenizer.enable_truncation(min(max_length, reader.model_max_length, places))
        return cls(model, reader.backend_tokenizer)

    @classmethod
    def stored(cls, kind: Any, files: Mapping[str, bytes]) -> Self:
        config = transformers.AutoConfig.for_model(**json.loads(files[CONFIG]))
        return cls(kind.from_config(config, **NO_CODE), Tokenizer.from_buffer(files[TOKENISER]))

    def files(self) -> dict[str, bytes]:
        return {
            CONFIG: self.model.config.to_json_string().encode(),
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
            "input_ids": ids.masked_fill(~mask, self.model.config.pad_token_id or 0),
            "attention_mask": mask.long(),
        }
        if getattr(self.model.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"], _ = padded(tokens["types"][rows])
        return self.model(**inputs)
