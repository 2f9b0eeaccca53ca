"""Searching a project's senses by meaning."""

from functools import lru_cache
from pathlib import Path

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.features.meaning.learning import learn
from glosslink.features.terms.profiles import Profiles
from glosslink.formats.projects import contents
from glosslink.formats.projects.sides import Two
from glosslink.formats.projects.store import Side


def ranked(path: Path, edition: tuple[str, int], two: Two, side: Side, other: str) -> pl.Series:
    """The ids of the senses of one of `two` sides, by their nearness to the `other`'s sense."""
    meanings, vectors = _searchable(path, edition, two)
    own = (meanings["side"] == two.index(side)).to_numpy()
    asked = vectors[~own & meanings["ids"].list.contains(other).to_numpy()].sum(axis=0)
    nearness = np.einsum("mw,w->m", vectors, asked, dtype=np.int64)[own]
    return meanings["ids"].filter(own).gather(np.argsort(-nearness, stable=True)).explode()


@lru_cache(maxsize=1)
def _searchable(path: Path, edition: tuple[str, int], two: Two) -> tuple[pl.DataFrame, Array]:
    """The meanings and their vectors. `edition` is only the cache's key: the project's id and the
    number of its edition."""
    lexicons = contents.lexicons(path, two)
    left, right = (lexicons[side] for side in two)
    found = Profiles.of(left, right, learn([left.corpus(), right.corpus()]))
    return found.table["side", "ids"], found.vectors
