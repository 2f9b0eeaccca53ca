"""Word vectors: learned from the two dictionaries, or shipped for English."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Lock

import numpy as np
import polars as pl
from scipy import sparse
from threadpoolctl import ThreadpoolController

from glosslink.base.arrays import Array
from glosslink.base.parallel import each
from glosslink.features.meaning.terms import Terms

ENGLISH = Path(__file__).parent / "english"
STEM = 6  # letters of a word that learning tells apart
CHARACTERS = 160  # of a definition that it reads
FEWEST = 300  # definitions that teach anything
LARGE = 30_000  # definitions
COMMON = 0.03  # a word in a larger share of them is no context for others
HEADWORD = 3  # the weight of a headword with a word of its definition, against two such words
WIDTH = 128
BATCH = 30_000  # texts

_dense, _blas = Lock(), cache(ThreadpoolController)
_shared: "ContextVar[Callable[[], WordVectors | None] | None]" = ContextVar("shared", default=None)


@dataclass(frozen=True)
class WordVectors:
    words: pl.Series  # sorted
    rows: Array
    weight: Array  # multiplies a row
    letters: int = 40
    senses: int = 0  # that they were learned from

    def of(self, words: pl.Series) -> Array:
        """A word that has no vector takes that of a word with another ending, or else zeros."""
        words, row = words.str.head(self.letters), np.full(len(words), -1)
        left = np.arange(len(words))
        for ending in range(4):
            starts = words.str.head(-ending) if ending else words
            found = self.words.search_sorted(starts).clip(upper_bound=len(self.words) - 1)
            near, long = self.words.gather(found), starts.str.len_chars() >= 5
            fits = ((near == words) | (long & near.str.starts_with(pl.lit(starts)))).to_numpy()
            row[left[fits]] = found.to_numpy()[fits]
            if not (unfound := long.to_numpy() & ~fits).any():
                break
            words, left = words.filter(unfound), left[unfound]
        return self.rows[row] * (self.weight[row] * (row >= 0))[:, None]


@cache
def english_words() -> pl.DataFrame:
    """Each `word`, its `weight` and its `opposites`."""
    return pl.read_parquet(ENGLISH / "words.parquet")


@cache
def english() -> WordVectors:
    words = english_words()
    rows = np.load(ENGLISH / "vectors.npy", mmap_mode="r")
    return WordVectors(words["word"], np.asarray(rows), words["weight"].to_numpy())


@contextmanager
def shared(senses: pl.DataFrame) -> Iterator[None]:
    """Within this, every run has the vectors of these senses. They are learned once, on use."""
    token = _shared.set(cache(lambda: _learn(senses)))
    try:
        yield
    finally:
        _shared.reset(token)


def learn(senses: pl.DataFrame) -> WordVectors | None:
    return once() if (once := _shared.get()) else _learn(senses)


def _learn(senses: pl.DataFrame) -> WordVectors | None:
    """Words are alike if they share definitions and headwords with the same other words. The
    vectors are a low-rank approximation of their positive pointwise mutual information."""
    texts = senses.group_by("definition").agg(pl.col("headword").str.join(" "))
    if len(texts) < FEWEST:
        return None
    words, uses, together = _counted(texts)
    if len(words) < WIDTH or not together.nnz:
        return None
    totals, context = together.sum(axis=1, dtype=float), together.sum(axis=0, dtype=float) ** 0.75
    context = (context / context.sum()).astype(np.float32)
    row = np.arange(len(words), dtype=np.int32).repeat(np.diff(together.indptr))
    together.data /= totals.astype(np.float32)[row] * context[together.indices]
    together.data = np.log(together.data.clip(1)) * (row != together.indices)
    together.eliminate_zeros()
    rows = _factors(together)
    weight = np.log1p(len(texts) / uses) / (np.linalg.norm(rows, axis=1) + 1e-9)
    return WordVectors(words, rows, weight.astype(np.float32), STEM, len(senses))


def _counted(texts: pl.DataFrame) -> tuple[pl.Series, Array, sparse.csr_array]:
    """The words that recur, the texts that each is in, and how often any two are in one."""
    words, bags = _bags(pl.concat([texts["definition"].str.head(CHARACTERS), texts["headword"]]))
    uses = np.bincount(bags.indices, minlength=len(words))
    kept = uses >= (5 if len(texts) >= LARGE else 2)
    telling = (uses < COMMON * len(texts))[kept].astype(np.float32)
    bags = bags[:, kept] @ sparse.diags_array(telling)
    defining, defined = bags[: len(texts)], HEADWORD * bags[len(texts) :]
    one, other = defining + defined, defining
    if len(texts) >= LARGE:  # in fewer, a headword as a context would make its definitions alike
        one, other = sparse.vstack([one, defining]), sparse.vstack([other, defined])
    one = one.T.tocsr()
    bands = np.array_split(np.arange(one.shape[0]), 8)
    # Going by columns sorts each row, so that no later sum depends on the order of the senses.
    together = sparse.vstack(list(each(lambda rows: (one[rows] @ other).tocsc().tocsr(), bands)))
    return words.filter(kept), uses[kept], together


def _bags(texts: pl.Series) -> tuple[pl.Series, sparse.csr_array]:
    """All words, and which of them each text has."""

    def bagged(start: int) -> tuple[pl.Series, sparse.csr_array]:
        terms = Terms.of(texts.slice(start, BATCH), STEM)
        return terms.words, terms.bags().sign()

    found = list(each(bagged, range(0, len(texts), BATCH)))
    words = pl.concat([own for own, _ in found]).unique().sort()
    for own, bag in found:
        bag.resize(bag.shape[0], len(words))
        bag.indices = words.search_sorted(own).to_numpy().astype(bag.indices.dtype)[bag.indices]
    return words, sparse.vstack([bag for _, bag in found])


def _factors(matrix: sparse.csr_array) -> Array:
    """The left singular vectors, scaled by the root of their values: by a randomised SVD."""

    def product(one: sparse.sparray, other: Array) -> Array:
        return np.hstack(list(each(lambda part: one @ part, np.hsplit(other, 2))))

    def scaled(vectors: Array, power: float) -> Array:
        with _dense, _blas().limit(limits=1):  # its threads would only wait for each other
            squares, axes = np.linalg.eigh((vectors.T @ vectors).astype(float))
            scale = squares.clip(1e-5 * squares.max()) ** (power / 2)
            return vectors @ (axes * scale).astype(np.float32)

    rows = (
        np.random.default_rng(0).integers(0, 2, (matrix.shape[0], WIDTH)).astype(np.float32) - 0.5
    )
    for _ in range(2):
        rows = product(matrix, scaled(product(matrix.T, rows), -1))
    return scaled(rows, -0.5)
