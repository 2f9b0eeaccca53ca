"""How `meaning.v1` learns word vectors: in one of three ways, by the dictionaries' size."""

from functools import partial

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.features.meaning import learning
from glosslink.features.meaning.learning import LOT, STRONG, WIDTH, Corpora, Method
from glosslink.features.meaning.strangers import in_english, spaced
from glosslink.features.meaning.vectors import WordVectors

LARGE = 30_000  # definitions
WHOLE = 50_000  # senses of a whole dictionary
MOST, BESIDE_ENGLISH = 150_000, 25_000  # senses of each whole one that are learned from


def whole(corpora: Corpora) -> bool:
    return sum(len(corpus) > WHOLE for corpus in corpora) > 1


def learn(corpora: Corpora) -> WordVectors | None:
    senses, width, least = sum(map(len, corpora)), WIDTH, 0.0
    if whole(corpora):
        english = in_english([*map(_sample, corpora)])
        most, width = (BESIDE_ENGLISH, WIDTH // 2) if english else (MOST, WIDTH)
        corpora = [
            corpus.filter(lot <= np.searchsorted(np.bincount(lot).cumsum(), most))
            for corpus, lot in zip(corpora, learning.priorities(corpora), strict=True)
        ]
        least = STRONG
    texts = learning.distinct_texts(corpora)
    large = len(texts) >= LARGE
    method = Method(
        lambda uses: uses >= (5 if large else 2), partial(_rows, width), least, large, 0
    )
    return learning.factorised(texts, senses, method)


def _sample(corpus: pl.DataFrame) -> pl.Series:
    texts = corpus.filter(LOT == 0)["definition"].sort()
    return texts.gather(spaced(np.arange(len(texts))))


def _rows(width: int, words: pl.Series) -> Array:
    bits = np.random.default_rng(0).integers(0, 2, (len(words), width), np.int32)
    return bits.astype(np.float32) - 0.5
