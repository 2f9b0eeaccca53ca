"""Searching a project's senses by meaning."""

from functools import lru_cache
from pathlib import Path

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.data.candidates import SIDES
from glosslink.features.meaning.learning import learn
from glosslink.features.terms.profiles import Profiles
from glosslink.formats.projects import contents
from glosslink.formats.projects.store import Side


def ranked(path: Path, edition: tuple[str, int], side: Side, other: str) -> pl.Series:
    """The ids of one side's senses, by their nearness to the `other` side's sense."""
    meanings, vectors = _searchable(path, edition)
    own = (meanings["side"] == SIDES.index(side)).to_numpy()
    asked = vectors[~own & meanings["ids"].list.contains(other).to_numpy()].sum(axis=0)
    nearness = np.einsum("mw,w->m", vectors, asked, dtype=np.int64)[own]
    return meanings["ids"].filter(own).gather(np.argsort(-nearness, stable=True)).explode()


@lru_cache(maxsize=1)
def _searchable(path: Path, edition: tuple[str, int]) -> tuple[pl.DataFrame, Array]:
    """The meanings and their vectors. `edition` is only the cache's key: the project's id and the
    number of its edition."""
    left, right = contents.lexicons(path)
    found = Profiles.of(left, right, learn([left.corpus(), right.corpus()]))
    return found.table["side", "ids"], found.vectors
