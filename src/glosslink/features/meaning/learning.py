"""Word vectors that the dictionaries teach. Words are alike if they share definitions and headwords
with the same other words: the vectors are a low-rank approximation of their positive pointwise
mutual information."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from threading import Lock

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.base.parallel import each
from glosslink.features.meaning.strangers import STRANGERS, in_english
from glosslink.features.meaning.terms import Terms
from glosslink.features.meaning.vectors import WordVectors, unit

STEM = 6  # letters of a word that learning tells apart
CHARACTERS = 160  # of a definition that it reads
FEWEST = 300  # definitions that teach anything
COMMON = 0.03  # a word in a larger share of them is no context for others
HEADWORD = 3  # the weight of a headword with a word of its definition, against two such words
STRONG = 1.5  # the information under which an association is left out
WIDTH = 128
# The most senses of each dictionary that are learned from, the most words, and the vectors' width.
LIMITS = 150_000, 50_000, WIDTH
ENGLISH_LIMITS = 25_000, 12_000, WIDTH // 2  # there the shipped vectors do most of the work
BATCH = 30_000  # texts
BAND = 150_000  # uses of words
LOTS = 16

Corpora = Sequence[pl.DataFrame]  # the `headword`s and `definition`s of each dictionary
Learn = Callable[[Corpora], WordVectors | None]
LOT = pl.col("definition").str.len_bytes() % LOTS  # as good as random, and decided by content
_dense = Lock()


@dataclass(frozen=True)
class Method:
    """What the versions of the feature set do differently."""

    choose: Callable[[Array], Array]  # from each word's number of uses, whether it gets a vector
    start: Callable[[pl.Series], Array]  # a random row of ±0.5 for each word
    least_information: float = STRONG
    headword_contexts: bool = True  # whether a headword is a context for the words that define it
    definitions: float = 0.7  # the weight of a word's own definitions in its vector


def learn(corpora: Corpora) -> WordVectors | None:
    """One sense more hardly changes them, at any size: each limit cuts a list that is ordered by
    content, and a word's random start depends on its spelling alone."""
    lots = priorities(corpora)

    def first(senses: int) -> Corpora:
        return [_first(corpus, lot, senses) for corpus, lot in zip(corpora, lots, strict=True)]

    english = in_english([corpus["definition"] for corpus in first(STRANGERS)])
    senses, words, width = ENGLISH_LIMITS if english else LIMITS
    method = Method(partial(_commonest, words), partial(_spelled_rows, width))
    return factorised(distinct_texts(first(senses)), sum(map(len, corpora)), method)


def priorities(corpora: Corpora) -> list[Array]:
    """A small number for each sense. It is lowest where another dictionary has the headword too."""
    keys = [corpus["headword"].str.to_lowercase() for corpus in corpora]
    lots = []
    for number, corpus in enumerate(corpora):
        others = pl.concat([keys[0].clear(), *keys[:number], *keys[number + 1 :]])
        alone = ~keys[number].is_in(others.implode()).to_numpy()
        lots.append(corpus.select(LOT).to_series().to_numpy() + LOTS * alone)
    return lots


def distinct_texts(corpora: Corpora) -> pl.DataFrame:
    """Each `definition` once, with a list of its `headword`s."""
    return pl.concat(corpora).group_by("definition").agg("headword")


def factorised(texts: pl.DataFrame, senses: int, method: Method) -> WordVectors | None:
    """The vectors of `distinct_texts`, from dictionaries with so many `senses` in all."""
    if len(texts) < FEWEST:
        return None
    headwords = texts["headword"].list.join(" ")
    words, bags = _bags(pl.concat([texts["definition"].str.head(CHARACTERS), headwords]))
    uses = np.bincount(bags.indices, minlength=len(words))
    if (kept := method.choose(uses)).sum() < WIDTH:
        return None
    bags.data = (uses < COMMON * len(texts)).astype(np.float32)[bags.indices]
    bags.eliminate_zeros()
    words, bags = words.filter(kept), bags[:, kept]
    defining, defined = bags[: len(texts)], bags[len(texts) :]
    information = _information(defining, HEADWORD * defined, method)
    if not information.nnz:
        return None
    rows = _factors(information, method.start(words))
    rarity = np.log1p(len(texts) / uses[kept])
    if method.definitions:
        rows = unit(rows)
        rows += method.definitions * _of_definitions(rows, rarity, defining, defined)
    weight = rarity / (np.linalg.norm(rows, axis=1) + 1e-9)
    trust = min(np.log(senses / FEWEST) / 6, 1)
    return WordVectors(words, rows, weight.astype(np.float32), trust, STEM)


def _of_definitions(
    rows: Array, rarity: Array, defining: sparse.csr_array, defined: sparse.csr_array
) -> Array:
    """For each word, the direction of the definitions that it is a headword of, or zeros."""
    weighted, total = rows * rarity[:, None].astype(np.float32), np.zeros_like(rows)
    for start in range(0, defining.shape[0], BATCH):
        batch = slice(start, start + BATCH)
        total += defined[batch].T @ unit(defining[batch] @ weighted)
    centre = total.sum(axis=0) / max(defined.sum(), 1)
    return unit(total - np.outer(defined.sum(axis=0), centre).astype(np.float32))


def _first(corpus: pl.DataFrame, lot: Array, senses: int) -> pl.DataFrame:
    """The first so many senses, by their lot and then alphabetically."""
    last = np.searchsorted(np.bincount(lot).cumsum(), senses)
    before, tied = corpus.filter(lot < last), corpus.filter(lot == last)
    return pl.concat([before, tied.sort("definition", "headword").head(senses - len(before))])


def _commonest(most: int, uses: Array) -> Array:
    kept = uses >= 2
    kept[np.argsort(-uses, stable=True)[most:]] = False
    return kept


def _spelled_rows(width: int, words: pl.Series) -> Array:
    spellings = words.cast(pl.Binary).to_list()
    digests = b"".join(blake2b(word, digest_size=width // 8).digest() for word in spellings)
    return np.unpackbits(np.frombuffer(digests, np.uint8)).reshape(-1, width) - np.float32(0.5)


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
    defining: sparse.csr_array, defined: sparse.csr_array, method: Method
) -> sparse.csr_array:
    """The logarithm of how much more often than by chance two words are in one text."""
    one, other = defining + defined, defining
    if method.headword_contexts:
        one, other = sparse.vstack([one, defining]), sparse.vstack([other, defined])
    totals = (one.T @ other.sum(axis=1)).astype(np.float32)
    context = (other.T @ one.sum(axis=1)).astype(float) ** 0.75
    context, one = (context / context.sum().clip(1)).astype(np.float32), one.T.tocsr()

    def band(words: Array) -> sparse.csr_array:
        counts = one[words] @ other
        row = words.repeat(np.diff(counts.indptr))
        values = np.log(counts.data / (totals.take(row) * context.take(counts.indices)))
        counts.data = values * ((values > method.least_information) & (row != counts.indices))
        counts.eliminate_zeros()
        # Going by columns sorts each row, so that no later sum depends on the order of the senses.
        return counts.tocsc().tocsr()

    return sparse.vstack(
        list(each(band, np.array_split(np.arange(one.shape[0]), 2 + one.nnz // BAND)))
    )


def _factors(matrix: sparse.csr_array, rows: Array) -> Array:
    """The left singular vectors, scaled by the root of their values: by a randomised SVD, which
    starts from these `rows`."""
    from threadpoolctl import threadpool_limits

    def product(one: sparse.sparray, other: Array) -> Array:
        return np.hstack(list(each(lambda part: one @ part, np.hsplit(other, 2))))

    def scaled(vectors: Array, power: float) -> Array:
        squares, axes = np.linalg.eigh((vectors.T @ vectors).astype(float))
        scale = squares.clip(1e-5 * squares.max()) ** (power / 2)
        return vectors @ (axes * scale).astype(np.float32)

    with _dense, threadpool_limits(1, "blas"):  # its threads would only wait for each other
        for _ in range(2):
            rows = product(matrix, scaled(product(matrix.T, rows), -1))
        return scaled(rows, -0.5)
