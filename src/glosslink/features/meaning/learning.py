"""Word vectors that the dictionaries teach. Words are alike if they share definitions and headwords
with the same other words: the vectors are a low-rank approximation of their positive pointwise
mutual information."""

from collections.abc import Sequence
from threading import Lock

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.base.parallel import each
from glosslink.features.meaning.strangers import in_english, spaced
from glosslink.features.meaning.terms import Terms
from glosslink.features.meaning.vectors import WordVectors

STEM = 6  # letters of a word that learning tells apart
CHARACTERS = 160  # of a definition that it reads
FEWEST = 300  # definitions that teach anything
LARGE = 30_000  # definitions
COMMON = 0.03  # a word in a larger share of them is no context for others
HEADWORD = 3  # the weight of a headword with a word of its definition, against two such words
STRONG = 1.5  # the information under which whole dictionaries can do without an association
WIDTH = 128
# Senses of a whole dictionary. Where two have more, their many pairs are worth some short cuts.
WHOLE = 50_000
MOST = 150_000  # senses of each of them that are learned from,
BESIDE_ENGLISH = 25_000  # or beside the shipped vectors, which do most of the work
BATCH = 30_000  # texts
BAND = 150_000  # uses of words
LOTS = 16

Corpora = Sequence[pl.DataFrame]  # the `headword`s and `definition`s of each dictionary
_dense = Lock()
_lot = pl.col("definition").str.len_bytes() % LOTS  # as good as random, and decided by content


def whole(corpora: Corpora) -> bool:
    return sum(len(corpus) > WHOLE for corpus in corpora) > 1


def learn(corpora: Corpora) -> WordVectors | None:
    senses, width, least = sum(map(len, corpora)), WIDTH, 0.0
    if whole(corpora):
        english = in_english([*map(_sample, corpora)])
        most, width = (BESIDE_ENGLISH, WIDTH // 2) if english else (MOST, WIDTH)
        corpora, least = _foremost(corpora, most), STRONG
    texts = pl.concat(corpora).group_by("definition").agg("headword")
    if len(texts) < FEWEST:
        return None
    large, headwords = len(texts) >= LARGE, texts["headword"].list.join(" ")
    words, bags = _bags(pl.concat([texts["definition"].str.head(CHARACTERS), headwords]))
    uses = np.bincount(bags.indices, minlength=len(words))
    if (kept := uses >= (5 if large else 2)).sum() < WIDTH:
        return None
    bags.data = (uses < COMMON * len(texts)).astype(np.float32)[bags.indices]
    bags.eliminate_zeros()
    bags = bags[:, kept]
    information = _information(bags[: len(texts)], HEADWORD * bags[len(texts) :], large, least)
    if not information.nnz:
        return None
    rows = _factors(information, width)
    weight = np.log1p(len(texts) / uses[kept]) / (np.linalg.norm(rows, axis=1) + 1e-9)
    trust = min(np.log(senses / FEWEST) / 6, 1)
    return WordVectors(words.filter(kept), rows, weight.astype(np.float32), trust, STEM)


def _sample(corpus: pl.DataFrame) -> pl.Series:
    texts = corpus.filter(_lot == 0)["definition"].sort()
    return texts.gather(spaced(np.arange(len(texts))))


def _foremost(corpora: Corpora, most: int) -> Corpora:
    """About so many senses of each, and first those whose headword another dictionary has too."""
    keys = [corpus["headword"].str.to_lowercase() for corpus in corpora]
    chosen = []
    for number, corpus in enumerate(corpora):
        others = pl.concat([keys[0].clear(), *keys[:number], *keys[number + 1 :]])
        alone = ~keys[number].is_in(others.implode()).to_numpy()
        lot = corpus.select(_lot).to_series().to_numpy() + LOTS * alone
        last = np.searchsorted(np.bincount(lot).cumsum(), most)
        chosen.append(corpus.filter(lot <= last))
    return chosen


def _bags(texts: pl.Series) -> tuple[pl.Series, sparse.csr_array]:
    """All words, and which of them each text has."""

    def bagged(start: int) -> tuple[pl.Series, sparse.csr_array]:
        terms = Terms.of(texts.slice(start, BATCH), STEM)
        return terms.words, terms.bags()

    found = list(each(bagged, range(0, len(texts), BATCH)))
    words = pl.concat([own for own, _ in found]).unique().sort()
    for own, bag in found:
        bag.resize(bag.shape[0], len(words))
        bag.indices = words.search_sorted(own).to_numpy().astype(bag.indices.dtype)[bag.indices]
    return words, sparse.vstack([bag for _, bag in found])


def _information(
    defining: sparse.csr_array, defined: sparse.csr_array, large: bool, least: float
) -> sparse.csr_array:
    """How much more often than by chance two words are in one text: its logarithm, from `least`."""
    one, other = defining + defined, defining
    if large:  # in fewer, a headword as a context would make its definitions alike
        one, other = sparse.vstack([one, defining]), sparse.vstack([other, defined])
    totals = (one.T @ other.sum(axis=1)).astype(np.float32)
    context = (other.T @ one.sum(axis=1)).astype(float) ** 0.75
    context, one = (context / context.sum().clip(1)).astype(np.float32), one.T.tocsr()

    def band(words: Array) -> sparse.csr_array:
        counts = one[words] @ other
        row = words.repeat(np.diff(counts.indptr))
        values = np.log(counts.data / (totals.take(row) * context.take(counts.indices)))
        counts.data = values * ((values > least) & (row != counts.indices))
        counts.eliminate_zeros()
        # Going by columns sorts each row, so that no later sum depends on the order of the senses.
        return counts.tocsc().tocsr()

    return sparse.vstack(
        list(each(band, np.array_split(np.arange(one.shape[0]), 2 + one.nnz // BAND)))
    )


def _factors(matrix: sparse.csr_array, width: int) -> Array:
    """The left singular vectors, scaled by the root of their values: by a randomised SVD."""
    from threadpoolctl import threadpool_limits

    def product(one: sparse.sparray, other: Array) -> Array:
        return np.hstack(list(each(lambda part: one @ part, np.hsplit(other, 2))))

    def scaled(vectors: Array, power: float) -> Array:
        squares, axes = np.linalg.eigh((vectors.T @ vectors).astype(float))
        scale = squares.clip(1e-5 * squares.max()) ** (power / 2)
        return vectors @ (axes * scale).astype(np.float32)

    shape = matrix.shape[0], width
    rows = np.random.default_rng(0).integers(0, 2, shape, np.int32).astype(np.float32) - 0.5
    with _dense, threadpool_limits(1, "blas"):  # its threads would only wait for each other
        for _ in range(2):
            rows = product(matrix, scaled(product(matrix.T, rows), -1))
        return scaled(rows, -0.5)
