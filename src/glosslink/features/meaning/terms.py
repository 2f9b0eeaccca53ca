"""Texts as bags of words, in any script."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.data.normalising import unless

# Scripts without spaces give a word for each character.
_SPACELESS = r"\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = rf"[\w--[{_SPACELESS}_]]+|[{_SPACELESS}]\p{{M}}*"


@dataclass(frozen=True)
class Terms:
    """The arrays have an item for each use of a word, in reading order."""

    texts: int
    words: pl.Series  # distinct and sorted: in lower case, and without accents
    text: Array
    word: Array
    position: Array

    @classmethod
    def of(cls, texts: pl.Series, letters: int = 40, marks: str = "") -> "Terms":
        """Words are cut after so many `letters`. The punctuation in `marks` counts as words."""
        lists = texts.str.to_lowercase().str.extract_all(_WORD + (marks and f"|[{marks}]"))
        lengths = lists.list.len().to_numpy().astype(np.int32)
        uses = lists.explode().drop_nulls()
        written = uses.unique()
        bare = unless(pl.first(), "^[ -~]*$").str.normalize("NFD")
        bare = bare.str.replace_all("[\u0300-\u036f]", "").str.normalize("NFC")
        folded = written.to_frame().select(bare.fill_null(pl.first()).str.head(letters)).to_series()
        words = folded.unique().sort()
        numbers = folded.cast(pl.Enum(words)).to_physical().cast(pl.Int32)
        text = np.arange(len(texts), dtype=np.int32).repeat(lengths)
        return cls(
            len(texts),
            words,
            text,
            numbers.to_numpy()[uses.cast(pl.Enum(written)).to_physical().to_numpy()],
            np.arange(len(text), dtype=np.int32) - (lengths.cumsum() - lengths)[text],
        )

    def first(self, texts: int) -> "Terms":
        uses = slice(np.searchsorted(self.text, texts))
        return Terms(texts, self.words, self.text[uses], self.word[uses], self.position[uses])

    def bags(self, weight: Array | None = None) -> sparse.csr_array:
        """The sum of each word's weights in each text."""
        weight = np.ones(len(self.word), np.float32) if weight is None else weight
        used = weight != 0
        starts = np.append(0, np.bincount(self.text[used], minlength=self.texts).cumsum())
        parts = weight[used].astype(np.float32), self.word[used], starts.astype(np.int32)
        bags = sparse.csr_array(parts, (self.texts, len(self.words)))
        bags.sum_duplicates()
        return bags
