"""The small words of each language: those that tell which language it is, and its negators."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tomllib import loads

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.features.tokens import fold, place


@dataclass(frozen=True)
class SmallWords:
    """Those of one language, or of several that fit the text equally well."""

    common: Array  # for each word of a vocabulary, whether it is a function word
    negator: str | None  # a pattern, if the language is known

    @classmethod
    def of(cls, words: pl.Series, uses: Array) -> "SmallWords":
        """The language is the one whose function words have the most `uses` among the sorted
        `words`. A stated language is only the headwords'."""
        language, listed = _function_words()
        word = place(words, listed)
        language, word = language[word >= 0], word[word >= 0]
        votes = np.bincount(language, uses[word], len(_languages()))
        chosen = (votes == votes.max()) & (votes > 0)
        common = np.zeros(len(words), bool)
        common[word[chosen[language]]] = True
        patterns = [_languages()[number]["negators"] for number in np.flatnonzero(chosen)]
        return cls(common, f"(?ix){'|'.join(patterns)}" if patterns else None)


@cache
def _languages() -> list[dict[str, str]]:
    return list(loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).values())


@cache
def _function_words() -> tuple[Array, pl.Series]:
    """The number of each listed word's language, and the word."""
    lists = [language["common"].split() for language in _languages()]
    words = fold(pl.Series([word for listed in lists for word in listed]))
    return np.arange(len(lists)).repeat([len(listed) for listed in lists]), words
