"""How `meaning.v1` learns word vectors: in one of three ways, by the dictionaries' size."""

from functools import partial

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.data.vectors import WordVectors
from glosslink.features.constants import DIMENSIONS, MIN_PMI
from glosslink.features.meaning import learning
from glosslink.features.meaning.learning import BUCKET, Corpora
from glosslink.features.meaning.null_sample import evenly_spaced, in_english

LARGE = 30_000  # definitions in all
HUGE = 50_000  # senses in one dictionary
MOST, MOST_IN_ENGLISH = 150_000, 25_000  # senses of each huge one that are learned from


def both_huge(corpora: Corpora) -> bool:
    return sum(len(corpus) > HUGE for corpus in corpora) > 1


def learn(corpora: Corpora) -> WordVectors | None:
    senses, dimensions, min_pmi = sum(map(len, corpora)), DIMENSIONS, 0.0
    if both_huge(corpora):
        english = in_english([*map(_sample, corpora)])
        most, dimensions = (MOST_IN_ENGLISH, DIMENSIONS // 2) if english else (MOST, DIMENSIONS)
        corpora = [
            corpus.filter(rank <= np.searchsorted(np.bincount(rank).cumsum(), most))
            for corpus, rank in zip(corpora, learning.priorities(corpora), strict=True)
        ]
        min_pmi = MIN_PMI
    texts = learning.distinct_texts(corpora)
    large = len(texts) >= LARGE
    return learning.factorised(
        texts,
        senses,
        choose=lambda uses: uses >= (5 if large else 2),
        start=partial(_random_rows, dimensions),
        min_pmi=min_pmi,
        headword_contexts=large,
        own_definitions_weight=0,
    )


def _sample(corpus: pl.DataFrame) -> pl.Series:
    texts = corpus.filter(BUCKET == 0)["definition"].sort()
    return texts.gather(evenly_spaced(np.arange(len(texts))))


def _random_rows(dimensions: int, words: pl.Series) -> Array:
    bits = np.random.default_rng(0).integers(0, 2, (len(words), dimensions), np.int32)
    return bits.astype(np.float32) - 0.5
