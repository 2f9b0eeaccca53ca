"""The LSTMs' word vectors: trained on the glosses, and added to pretrained ones."""

from hashlib import shake_128

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from glosslink.base.arrays import Array
from glosslink.features.resources import vectors

DIMENSIONS = 300  # where no file of vectors decides it


def embed(glosses: pl.Series, file: str, further: int, weight: float) -> tuple[list[str], Array]:
    """The words of the glosses, `further` ones from the top of the file, and their unit vectors."""
    own = glosses.explode().drop_nulls().unique().sort().to_list()
    words = list(dict.fromkeys(own + (vectors.first_words(file, further) if file else [])))
    table = vectors.read(file, words) if file else np.zeros((len(words), DIMENSIONS), np.float32)
    table = normalize(table)
    table[: len(own)] += weight * from_contexts(glosses, own, table.shape[1])
    blank = np.flatnonzero(~table.any(axis=1))
    table[blank] = random_vectors([words[row] for row in blank], table.shape[1])
    return words, normalize(table)


def from_contexts(glosses: pl.Series, words: list[str], dimensions: int) -> Array:
    """Factorise the positive mutual information of words that share a gloss.

    Skip-gram training approximates this, and needs far more text than a dictionary has.
    """
    uses = glosses.to_frame("word").with_row_index().explode("word").drop_nulls().unique()
    places = uses["index"].to_numpy(), uses["word"].cast(pl.Enum(words)).to_physical().to_numpy()
    holds = coo_array((np.ones(len(uses), np.float32), places), (len(glosses), len(words))).tocsr()
    shared = (holds.T @ holds).tocoo()
    totals = shared.sum(axis=0)
    lift = shared.data * totals.sum() / totals[shared.row] / totals[shared.col]
    shared.data = np.log(lift).clip(0)
    axes, sizes, _ = randomized_svd(shared.tocsr(), dimensions, n_iter=2, random_state=0)
    return np.pad(normalize(axes * np.sqrt(sizes)), [(0, 0), (0, dimensions - len(sizes))])


def random_vectors(words: list[str], dimensions: int) -> Array:
    """An arbitrary unit vector for each word, so that an unknown word still matches itself."""
    noise = b"".join(shake_128(word.encode()).digest(dimensions) for word in words)
    signs = np.frombuffer(noise, np.uint8).reshape(-1, dimensions) % 2 * 2.0 - 1
    return (signs / np.sqrt(dimensions)).astype(np.float32)
