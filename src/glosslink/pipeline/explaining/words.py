"""The words of a definition, each with its place in the text as the dictionary wrote it."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import polars as pl
import snowballstemmer
import stopwordsiso
from langcodes import Language

from glosslink.data.lexicon import Lexicon

SAMPLE = 2500  # definitions of each dictionary, which tell the language and its frequent words
# A listed stop word counts as a content word if a dictionary defines it, it has more than `SHORT`
# letters, and a smaller share of the definitions than `FREQUENT` have it.
SHORT, FREQUENT = 3, 0.01
_SPACELESS = r"\p{Han}\p{Hiragana}"  # each character counts as a word
_WORD = rf"[{_SPACELESS}+#%]|\d+(?:[.,]\d+)+|\B-\d+(?:[.,]\d+)*|[\w--[{_SPACELESS}]]+"
_STRESS = "\u0301"  # the combining accent that marks stress, as in Russian; it is ignored


class Word(NamedTuple):
    start: int
    end: int
    form: str  # in lower case
    stem: str
    common: bool  # it says little, as "the" and "who" do


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """How two dictionaries use their words."""

    stemmer: str | None  # Snowball's name for the language, if it has one
    common: frozenset[str]
    counts: Counter[str]  # of the sampled definitions that have each form

    @classmethod
    def of(cls, *lexicons: Lexicon) -> "Vocabulary":
        texts = (lexicon.senses["definition"].unique() for lexicon in lexicons)
        sample = pl.concat(text.gather(text.hash().arg_sort().head(SAMPLE)) for text in texts)
        forms = sample.str.to_lowercase().str.replace_all(_STRESS, "").str.extract_all(_WORD)
        counts = Counter(forms.list.unique().explode(empty_as_null=False).to_list())
        language = _language(counts, {code for it in lexicons for code in it.languages})

        # The lists of stop words also have nouns such as "fire" and "room".
        senses = pl.concat(lexicon.senses["headword", "pos"] for lexicon in lexicons)
        listed = stopwordsiso.stopwords(language)
        defined = senses.filter(
            pl.col("headword").is_in(listed), pl.col("pos").is_in(["noun", "verb", "adjective"])
        )
        content_words = {
            word
            for word in defined["headword"]
            if len(word) > SHORT and counts[word] < FREQUENT * len(sample)
        }
        name = Language.get(language).language_name().lower()
        stemmer = name if name in snowballstemmer.algorithms() else None
        return cls(stemmer, frozenset(listed - content_words), counts)

    def words(self, texts: Sequence[str]) -> list[list[Word]]:
        found = pl.Series(texts, dtype=pl.String).str.extract_all(_WORD).to_list()
        return [self._placed(*both) for both in zip(texts, found, strict=True)]

    def _placed(self, text: str, written: list[str]) -> list[Word]:
        words, end = [], 0
        for word in written:
            start = text.index(word, end)
            end, form = start + len(word), word.lower().replace(_STRESS, "")
            readings = {form}
            if spaceless(form):  # it may be half of a word
                readings |= {text[start - 1 : end], text[start : end + 1]}
            elif text.startswith(("'", "’"), end):  # it may have lost its vowel, as in "lorsqu'il"
                readings |= {form + vowel for vowel in "aeo"}
            letter = len(form) == 1 and not spaceless(form)
            common = letter or not self.common.isdisjoint(readings)
            stem = form if common or not self.stemmer else _stem(self.stemmer, form)
            words.append(Word(start, end, form, stem, common))
        return words


def spaceless(form: str) -> bool:
    return len(form) == 1 and unicodedata.east_asian_width(form) == "W"


def _language(counts: Counter[str], stated: set[str]) -> str:
    """The language whose stop words are used most. A `stated` language only breaks ties, since the
    definitions may be in another language than the headwords."""

    def fit(code: str) -> tuple[int, bool, bool]:
        used = stopwordsiso.stopwords(code) & counts.keys()
        return sum(counts[word] for word in used if word.isalpha()), code in stated, code == "en"

    return max(sorted(stopwordsiso.langs()), key=fit)


@lru_cache(50_000)
def _stem(language: str, form: str) -> str:
    return snowballstemmer.stemmer(language).stemWord(form)  # threads cannot share a stemmer
