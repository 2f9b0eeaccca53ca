"""Word vectors from a Hugging Face encoder, for those who have no GloVe or fastText file."""

import logging
from collections.abc import Sequence

import numpy as np

from glosslink.base.arrays import Array
from glosslink.base.extras import needs
from glosslink.errors import GlosslinkError

log = logging.getLogger(__name__)

BATCH = 512
MAX_TOKENS = 16


def encode(words: Sequence[str], encoder: str, dimensions: int) -> Array:
    """Each word is encoded alone. Centring spreads the vectors out as those of GloVe are."""
    with needs("train"):
        import torch
        from transformers import AutoModel, AutoTokenizer
    try:
        tokenizer = AutoTokenizer.from_pretrained(encoder, trust_remote_code=False)
        model = AutoModel.from_pretrained(encoder, use_safetensors=True, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise GlosslinkError(f"{encoder}: cannot load this encoder: {error}") from error
    tokens = tokenizer(list(words), truncation=True, max_length=MAX_TOKENS)["input_ids"]
    lengths = np.fromiter(map(len, tokens), int)
    vectors, done = np.empty((len(words), model.config.hidden_size), np.float32), 0
    for length in np.unique(lengths):  # words of one length need no padding
        alike = np.flatnonzero(lengths == length)
        for rows in np.split(alike, range(BATCH, len(alike), BATCH)):
            log.info("Encoding word %s of %s", f"{done + 1:,}", f"{len(words):,}")
            with torch.inference_mode():
                states = model(torch.tensor([tokens[row] for row in rows])).last_hidden_state
            vectors[rows] = states.mean(dim=1).float().numpy()
            done += len(rows)
    vectors -= vectors.mean(axis=0)
    axes = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, ::-1]
    vectors = vectors @ axes[:, :dimensions]
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
