"""Each language's function words, which tell what language a text is in, and its negators."""

from functools import cache
from pathlib import Path
from tomllib import loads

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.data.vectors import place
from glosslink.features.tokens import fold


def function_words(words: pl.Series, uses: Array) -> tuple[Array, str | None]:
    """Which of the sorted `words` are function words, and a regular expression for the negators.

    The language is the one whose function words have the most `uses`, or all that tie for that. If
    no function word is used, there is no regular expression.
    """
    lists = [language["common"].split() for language in _languages()]
    language = np.arange(len(lists)).repeat([len(listed) for listed in lists])
    word = place(words, fold(pl.Series([word for listed in lists for word in listed])))
    language, word = language[word >= 0], word[word >= 0]
    votes = np.bincount(language, uses[word], len(lists))
    chosen = (votes == votes.max()) & (votes > 0)
    is_listed = np.zeros(len(words), bool)
    is_listed[word[chosen[language]]] = True
    patterns = [_languages()[number]["negators"] for number in np.flatnonzero(chosen)]
    return is_listed, f"(?ix){'|'.join(patterns)}" if patterns else None


@cache
def _languages() -> list[dict[str, str]]:
    return list(loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).values())
