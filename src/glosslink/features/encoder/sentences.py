"""Texts to vectors, by a pretrained sentence encoder. This needs the extra `best`."""

import logging
import os
from collections.abc import Sequence
from functools import lru_cache
from math import ceil
from threading import Lock

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.extras import needs
from glosslink.base.parallel import each
from glosslink.errors import GlosslinkError

# ONNX Runtime reads this on import. Without it, it would report its use to Microsoft.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

with needs("best"):
    from onnxruntime import GraphOptimizationLevel, InferenceSession, SessionOptions
    from tokenizers import Tokenizer

    from glosslink.features.encoder.cache import Cache, cache_folder
    from glosslink.features.encoder.network import build
    from glosslink.features.encoder.pretrained import Pretrained

log = logging.getLogger(__name__)

VERSION = 2  # of the cache: raise it with any change to its file, or to the vectors
MAX_TOKENS = 32
BATCH_TOKENS = 400


class Encoder:
    def __init__(self, name: str) -> None:
        files = Pretrained.find(name)
        self.checksum = files.checksum()
        self._cache = Cache(f"{self.checksum[:16]}-{VERSION}")
        options = SessionOptions()
        options.intra_op_num_threads = 1  # a batch on each core is quicker
        # A higher level would fuse sums and normalisation into a slower operator.
        options.graph_optimization_level = GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.log_severity_level = 4
        try:
            self._tokeniser = Tokenizer.from_file(str(files.tokeniser))
            (built,) = self._cache.cached(
                ["network"], lambda _: [build(files.config, files.weights)]
            )
            self._session = InferenceSession(built, options, ["CPUExecutionProvider"])
        except GlosslinkError:
            raise
        except Exception as error:  # these libraries' errors have no narrower class in common
            raise GlosslinkError(
                f"{name}: expected a sentence encoder of BERT's kind: {error}"
            ) from error
        self._tokeniser.no_padding()
        self._tokeniser.enable_truncation(MAX_TOKENS)
        self._tokeniser.encode_special_tokens = True  # "<s>" in a definition is only text
        self.width = self._session.get_outputs()[0].shape[1]
        self._lock, self._encoded = Lock(), 0

    def encode(self, texts: pl.Series) -> Array:
        """A unit vector for each text, in half precision. No text is encoded twice."""
        distinct = texts.unique().sort()
        with self._lock:
            vectors = self._cache.vectors(distinct.to_list(), self._run)
        return np.frombuffer(b"".join(vectors), np.float16).reshape(-1, self.width)[
            distinct.search_sorted(texts).to_numpy()
        ]

    def _run(self, texts: Sequence[str]) -> list[bytes]:
        """The texts of a batch have one length, so nothing is padded."""
        ids = [encoding.ids for encoding in self._tokeniser.encode_batch_fast(texts)]
        lengths = np.array([len(tokens) for tokens in ids])
        batches = [
            batch
            for length in np.unique(lengths)
            for rows in [np.flatnonzero(lengths == length)]
            for batch in np.array_split(rows, ceil(len(rows) * length / BATCH_TOKENS))
        ]

        def run(batch: Array) -> Array:
            return self._session.run(None, {"tokens": np.array([ids[row] for row in batch])})[0]

        vectors = np.empty((len(texts), self.width), np.float16)
        vectors[np.concatenate(batches)] = np.vstack(list(each(run, batches)))
        self._encoded += len(texts)
        log.info("Encoded so far: %s", f"{self._encoded:,}")
        return [vector.tobytes() for vector in vectors]


def load(name: str) -> Encoder:
    """A folder's encoder, or the hub's. A process loads it once."""
    with _loading:
        return loaded(name, cache_folder())


_loading = Lock()
loaded = lru_cache(maxsize=1)(lambda name, _folder: Encoder(name))
