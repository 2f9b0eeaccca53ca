"""A bounded sample of a dictionary's headwords, chosen by their spelling alone. It is the same
whether a file is read whole, in batches or in pieces."""

from zlib import crc32

import numpy as np
import polars as pl

from glosslink.base.arrays import Array

SIZE = 200_000  # headwords; it bounds the time and memory of learning from a large dictionary


def chosen(headwords: pl.Series) -> Array:
    """Whether each headword is in the sample: the `SIZE` with the lowest digests."""
    if len(headwords) <= SIZE or len(distinct := headwords.unique()) <= SIZE:
        return np.ones(len(headwords), bool)
    return headwords.is_in(distinct.filter(Sample().admits(distinct)).implode()).to_numpy()


class Sample:
    """Does the work of `chosen` for headwords that come in batches."""

    def __init__(self) -> None:
        self._first = np.empty(0, np.uint32)

    def admits(self, headwords: pl.Series) -> Array:
        """Whether each headword is among the `SIZE` lowest so far, and so may be `chosen`."""
        own = digests(headwords)
        self._first = pl.Series(np.append(self._first, own)).unique().sort().to_numpy()[:SIZE]
        return own <= self._first.max(initial=0)


def digests(texts: pl.Series) -> Array:
    """A CRC-32 of each text. Unlike Polars' hashes, it is the same in every version."""
    return np.fromiter(map(crc32, texts.cast(pl.Binary).to_list()), np.uint32)
