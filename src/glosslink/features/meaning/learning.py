"""Word vectors, learned from the dictionaries themselves.

Two words are alike if they occur in definitions, or as their headwords, with the same other words.
The vectors are a low-rank factorisation of the words' positive pointwise mutual information (PMI).
"""

from collections.abc import Callable, Sequence
from functools import partial
from hashlib import blake2b

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array, normalise
from glosslink.base.parallel import each
from glosslink.data.vectors import WordVectors
from glosslink.features import constants
from glosslink.features.constants import LEARNED_LETTERS, MIN_DEFINITIONS
from glosslink.features.meaning.null_sample import in_english
from glosslink.features.tokens import Words

# These bound the memory of one step.
BATCH_TEXTS = 30_000
BATCH_USES = 150_000

Corpora = Sequence[pl.DataFrame]  # the `headword`s and `definition`s of each dictionary
BUCKETS = 16  # senses are sampled by the bucket, which is as good as random but depends on content
BUCKET = pl.col("definition").str.len_bytes() % BUCKETS


def learn(corpora: Corpora) -> WordVectors | None:
    """The vectors, or None if there is too little text.

    One sense more hardly changes them, at any size: each limit cuts a list that is ordered by
    content, and a word's random start depends on its spelling alone.
    """
    if sum(map(len, corpora)) < MIN_DEFINITIONS:
        return None
    ranks = priorities(corpora)

    def first(senses: int) -> Corpora:
        return [_first(corpus, rank, senses) for corpus, rank in zip(corpora, ranks, strict=True)]

    english = in_english([corpus["definition"] for corpus in first(constants.NULL_SAMPLE)])
    limits = constants.ENGLISH_LEARNING_LIMITS if english else constants.LEARNING_LIMITS
    senses, words, dimensions = limits
    texts = distinct_texts(first(senses)).sort("definition")  # so that sums always round alike
    choose = partial(_commonest, words)
    return factorised(texts, sum(map(len, corpora)), choose, partial(_hashed_rows, dimensions))


def priorities(corpora: Corpora) -> list[Array]:
    """Each sense's rank in a sample, from 0. Senses whose headword another dictionary has too come
    first, by their `BUCKET`, and then the others."""
    keys = [corpus["headword"].str.to_lowercase() for corpus in corpora]
    found = []
    for number, corpus in enumerate(corpora):
        others = pl.concat([keys[0].clear(), *keys[:number], *keys[number + 1 :]])
        unshared = ~keys[number].is_in(others.implode()).to_numpy()
        found.append(corpus.select(BUCKET).to_series().to_numpy() + np.where(unshared, BUCKETS, 0))
    return found


def distinct_texts(corpora: Corpora) -> pl.DataFrame:
    """Each `definition` once, with its `headword`s."""
    return pl.concat(corpora).group_by("definition").agg("headword")


def factorised(
    texts: pl.DataFrame,
    senses: int,
    choose: Callable[[Array], Array],  # takes each word's count, and says which words get a vector
    start: Callable[[pl.Series], Array],  # gives each word a random row to start the SVD from
    min_pmi: float = constants.MIN_PMI,
    headword_contexts: bool = True,  # whether a headword is a context for the words that define it
    own_definitions_weight: float = constants.OWN_DEFINITIONS_WEIGHT,
) -> WordVectors | None:
    """The vectors of these `distinct_texts`. The more `senses` the dictionaries have in all, the
    more the vectors weigh in a blend: from nothing at 300 to as much as the wording at 120,000."""
    if len(texts) < MIN_DEFINITIONS:
        return None
    definitions = texts["definition"].str.head(constants.LEARNED_CHARACTERS)
    words, bags = _bags(pl.concat([definitions, texts["headword"].list.join(" ")]))
    uses = np.bincount(bags.indices, minlength=len(words))
    if (kept := choose(uses)).sum() < constants.DIMENSIONS:
        return None
    bags.data = (uses < constants.MAX_CONTEXT_SHARE * len(texts)).astype(np.float32)[bags.indices]
    bags.eliminate_zeros()
    words, bags = words.filter(kept), bags[:, kept]
    defining, defined = bags[: len(texts)], bags[len(texts) :]
    pmi = _pmi(defining, constants.HEADWORD_WEIGHT * defined, min_pmi, headword_contexts)
    if not pmi.nnz:
        return None

    rows = _randomised_svd(pmi, start(words))
    rarity = np.log1p(len(texts) / uses[kept])
    if own_definitions_weight:
        rows = normalise(rows)
        rows += own_definitions_weight * _of_definitions(rows, rarity, defining, defined)
    weight = rarity / (np.linalg.norm(rows, axis=1) + 1e-9)
    blend_weight = min(np.log(senses / MIN_DEFINITIONS) / 6, 1)
    return WordVectors(words, rows, weight.astype(np.float32), blend_weight, LEARNED_LETTERS)


def _first(corpus: pl.DataFrame, priority: Array, senses: int) -> pl.DataFrame:
    """The first so many senses, by their priority and then alphabetically."""
    last = np.searchsorted(np.bincount(priority).cumsum(), senses)
    before, tied = corpus.filter(priority < last), corpus.filter(priority == last)
    return pl.concat([before, tied.sort("definition", "headword").head(senses - len(before))])


def _commonest(most: int, uses: Array) -> Array:
    kept = uses >= 2
    kept[np.argsort(-uses, stable=True)[most:]] = False
    return kept


def _hashed_rows(dimensions: int, words: pl.Series) -> Array:
    """A row of ±0.5 for each word, from the bits of its hash."""
    spellings = words.cast(pl.Binary).to_list()
    digests = b"".join(blake2b(word, digest_size=dimensions // 8).digest() for word in spellings)
    return np.unpackbits(np.frombuffer(digests, np.uint8)).reshape(-1, dimensions) - np.float32(0.5)


def _bags(texts: pl.Series) -> tuple[pl.Series, sparse.csr_array]:
    """The sorted words of all the texts, and each text's bag of them."""

    def of_batch(start: int) -> tuple[pl.Series, sparse.csr_array]:
        words = Words.of(texts.slice(start, BATCH_TEXTS), LEARNED_LETTERS)
        return words.vocabulary, words.bags()

    found = list(each(of_batch, range(0, len(texts), BATCH_TEXTS)))
    words = pl.concat([own for own, _ in found]).unique().sort()
    for own, bag in found:
        bag.resize(bag.shape[0], len(words))
        bag.indices = words.search_sorted(own).to_numpy().astype(bag.indices.dtype)[bag.indices]
    return words, sparse.vstack([bag for _, bag in found])


def _pmi(
    defining: sparse.csr_array, defined: sparse.csr_array, min_pmi: float, headword_contexts: bool
) -> sparse.csr_array:
    """For each word and context word, the logarithm of how much more often than by chance they are
    in one text. The inputs are the bags of each text's definition, and of its headwords."""
    words, contexts = defining + defined, defining
    if headword_contexts:
        words, contexts = sparse.vstack([words, defining]), sparse.vstack([contexts, defined])
    totals = (words.T @ contexts.sum(axis=1)).astype(np.float32)
    # The power keeps rare contexts from getting the highest values, as it does in word2vec.
    chance = (contexts.T @ words.sum(axis=1)).astype(float) ** 0.75
    chance, words = (chance / chance.sum().clip(1)).astype(np.float32), words.T.tocsr()

    def of_rows(rows: Array) -> sparse.csr_array:
        counts = words[rows] @ contexts
        row = rows.repeat(np.diff(counts.indptr))
        values = np.log(counts.data / (totals.take(row) * chance.take(counts.indices)))
        counts.data = values * ((values > min_pmi) & (row != counts.indices))
        counts.eliminate_zeros()
        # Going by columns sorts each row, so that no later sum depends on the order of the senses.
        return counts.tocsc().tocsr()

    batches = np.array_split(np.arange(words.shape[0]), 2 + words.nnz // BATCH_USES)
    return sparse.vstack(list(each(of_rows, batches)))


def _randomised_svd(matrix: sparse.csr_array, start: Array) -> Array:
    """The left singular vectors, each scaled by the square root of its singular value."""

    def product(one: sparse.sparray, other: Array) -> Array:
        return np.hstack(list(each(lambda columns: one @ columns, np.hsplit(other, 2))))

    def orthogonal(vectors: Array, power: float) -> Array:
        """Their principal components, each multiplied by its length to this `power`."""
        squares, axes = np.linalg.eigh((vectors.T @ vectors).astype(float))
        scale = squares.clip(1e-5 * squares.max()) ** (power / 2)
        return vectors @ (axes * scale).astype(np.float32)

    rows = start
    for _ in range(2):
        rows = product(matrix, orthogonal(product(matrix.T, rows), -1))
    return orthogonal(rows, -0.5)


def _of_definitions(
    rows: Array, rarity: Array, defining: sparse.csr_array, defined: sparse.csr_array
) -> Array:
    """For each word, the mean direction of the definitions that it is a headword of, or zeros."""
    weighted, total = rows * rarity[:, None].astype(np.float32), np.zeros_like(rows)
    for start in range(0, defining.shape[0], BATCH_TEXTS):
        batch = slice(start, start + BATCH_TEXTS)
        total += defined[batch].T @ normalise(defining[batch] @ weighted)
    centre = total.sum(axis=0) / max(defined.sum(), 1)
    return normalise(total - np.outer(defined.sum(axis=0), centre).astype(np.float32))
