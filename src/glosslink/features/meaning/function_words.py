"""Each language's function words, which tell what language a text is in, and its negators."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tomllib import loads

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.data.vectors import place
from glosslink.features.tokens import fold


@dataclass(frozen=True)
class FunctionWords:
    """Those of a text's language, or of several languages that fit it equally well."""

    listed: Array  # for each word of the text's vocabulary, whether it is a function word
    negator: str | None  # a regular expression for the negators, if the language is known

    @classmethod
    def of(cls, words: pl.Series, uses: Array) -> "FunctionWords":
        """From a text's sorted `words` and the number of `uses` of each. The language is the one
        whose function words are used most."""
        language, listed = _all_function_words()
        word = place(words, listed)
        language, word = language[word >= 0], word[word >= 0]
        votes = np.bincount(language, uses[word], len(_languages()))
        chosen = (votes == votes.max()) & (votes > 0)
        is_listed = np.zeros(len(words), bool)
        is_listed[word[chosen[language]]] = True
        patterns = [_languages()[number]["negators"] for number in np.flatnonzero(chosen)]
        return cls(is_listed, f"(?ix){'|'.join(patterns)}" if patterns else None)


@cache
def _languages() -> list[dict[str, str]]:
    return list(loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).values())


@cache
def _all_function_words() -> tuple[Array, pl.Series]:
    """For each word of each list: the index of its language, and the word."""
    lists = [language["common"].split() for language in _languages()]
    words = fold(pl.Series([word for listed in lists for word in listed]))
    return np.arange(len(lists)).repeat([len(listed) for listed in lists]), words
