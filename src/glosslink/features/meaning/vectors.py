"""Word vectors: learned from the two dictionaries, or shipped for English."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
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
from glosslink.features.tokens import place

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
    trust: float  # their weight in a blend, where the wording has 1
    letters: int = 40

    def narrowed(self) -> "WordVectors":
        """With only the stronger half of their dimensions."""
        rows = self.rows[:, -K["EW"] :]
        scale = np.linalg.norm(self.rows, axis=1) / (np.linalg.norm(rows, axis=1) + 1e-9)
        return replace(self, rows=rows, weight=self.weight * scale)

    def of(self, words: pl.Series) -> Array:
        """Zeros for a word that has none."""
        row = self.places(words)
        return self.rows[row] * (self.weight[row] * (row >= 0))[:, None]

    def places(self, words: pl.Series) -> Array:
        """A word that has no row takes that of a word with another ending, or else -1."""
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
        return row


@cache
def english_words() -> pl.DataFrame:
    """Each `word`, its `weight` and its `opposites`."""
    return pl.read_parquet(ENGLISH / "words.parquet")


@cache
def english() -> WordVectors:
    words = english_words()
    rows = np.load(ENGLISH / "vectors.npy", mmap_mode="r")
    return WordVectors(words["word"], np.asarray(rows), words["weight"].to_numpy(), 1.5)


def opposites(words: pl.Series) -> tuple[Array, pl.Series]:
    """The place of each of the sorted `words` that has an English opposite, and that opposite."""
    word, opposite = _opposites()
    found = place(words, word)
    return found[found >= 0], opposite.filter(found >= 0)


@cache
def _opposites() -> pl.DataFrame:
    return english_words().select("word", "opposites").drop_nulls().explode("opposites")


def unit(rows: Array) -> Array:
    """This uses `rows` up."""
    rows *= 1 / (np.sqrt(np.einsum("rw,rw->r", rows, rows))[:, None] + np.float32(1e-9))
    return rows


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


import os
K = dict(CAP=10**9, USES=5, COUNT=2, SHIFT=1.5, CH=160, COMMON=0.03, EW=64, W=128) | eval(f"dict({os.environ.get('K', '')})")


def _learn(senses: pl.DataFrame) -> WordVectors | None:
    """Words are alike if they share definitions and headwords with the same other words. The
    vectors are a low-rank approximation of their positive pointwise mutual information."""
    texts = senses.group_by("definition").agg(pl.col("headword").str.join(" "))
    if len(texts) < FEWEST:
        return None
    large = len(texts) >= LARGE
    if len(texts) > K["CAP"]:
        texts = texts.sort(pl.col("definition").hash()).head(K["CAP"])
    words, bags = _bags(pl.concat([texts["definition"].str.head(K["CH"] if large else CHARACTERS), texts["headword"]]))
    uses = np.bincount(bags.indices, minlength=len(words))
    kept = uses >= (K["USES"] if large else 2)
    if kept.sum() < WIDTH:
        return None
    bags.data *= (uses < COMMON * len(texts))[bags.indices]
    bags.eliminate_zeros()
    bags = bags[:, kept]
    information = _information(bags[: len(texts)], HEADWORD * bags[len(texts) :], large)
    if not information.nnz:
        return None
    if os.environ.get("V"): print(len(texts), kept.sum(), information.nnz)
    rows = _factors(information, K["W"] if large else 128, 2)
    weight = np.log1p(len(texts) / uses[kept]) / (np.linalg.norm(rows, axis=1) + 1e-9)
    trust = min(np.log(len(senses) / FEWEST) / 6, 1)
    return WordVectors(words.filter(kept), rows, weight.astype(np.float32), trust, STEM)


def _information(
    defining: sparse.csr_array, defined: sparse.csr_array, large: bool
) -> sparse.csr_array:
    """How much more often than by chance any two words are in one text. Large dictionaries have
    enough strong associations to do without the weak ones, which are most."""
    one, other = defining + defined, defining
    if large:  # in fewer, a headword as a context would make its definitions alike
        one, other = sparse.vstack([one, defining]), sparse.vstack([other, defined])
    totals = one.T @ other.sum(axis=1, dtype=float)
    context = (other.T @ one.sum(axis=1, dtype=float)) ** 0.75
    context, one = (context / context.sum().clip(1)).astype(np.float32), one.T.tocsr()
    fewest, least = (K["COUNT"], K["SHIFT"]) if large else (1, 0)

    def band(words: Array) -> sparse.csr_array:
        counts = one[words] @ other
        often = np.flatnonzero(counts.data >= fewest)
        row = np.arange(len(words), dtype=np.int32).repeat(np.diff(counts.indptr))[often]
        column = counts.indices[often]
        chance = totals[words].astype(np.float32)[row] * context[column]
        values = np.log(counts.data[often] / chance)
        kept = (values > least) & (words[row] != column)
        # Going by columns sorts each row, so that no later sum depends on the order of the senses.
        return sparse.coo_array((values[kept], (row[kept], column[kept])), counts.shape).tocsc().tocsr()

    return sparse.vstack(list(each(band, np.array_split(np.arange(one.shape[0]), 8))))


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


def _factors(matrix: sparse.csr_array, width: int, turns: float) -> Array:
    """The left singular vectors, scaled by the root of their values: by a randomised SVD."""

    def product(one: sparse.sparray, other: Array) -> Array:
        return np.hstack(list(each(lambda part: one @ part, np.hsplit(other, 2))))

    def scaled(vectors: Array, power: float) -> Array:
        with _dense, _blas().limit(limits=1):  # its threads would only wait for each other
            squares, axes = np.linalg.eigh((vectors.T @ vectors).astype(float))
            scale = squares.clip(1e-5 * squares.max()) ** (power / 2)
            return vectors @ (axes * scale).astype(np.float32)

    rows = (
        np.random.default_rng(0).integers(0, 2, (matrix.shape[0], width)).astype(np.float32) - 0.5
    )
    if turns % 1:
        rows = product(matrix, rows)
    for _ in range(int(turns)):
        rows = product(matrix, scaled(product(matrix.T, rows), -1))
    return scaled(rows, -0.5)
