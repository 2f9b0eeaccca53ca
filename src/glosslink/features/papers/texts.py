"""The texts that a lens finds, as sequences of words and of characters."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import polars as pl
import stopwordsiso
from scipy import sparse

from glosslink.base.arrays import Array, repeated
from glosslink.base.parallel import each
from glosslink.features.grid import Grid

MAX_WORDS = 100  # longer texts are cut, since comparing word by word takes quadratic time
BATCH = 5_000  # pairs
NEGATIONS = {
    "bg": "не няма без нито никога нищо није нема нити",  # with Serbian, which has no list
    "da": "ikke ingen intet uden aldrig hverken",
    "de": "nicht kein keine keinen keinem keiner keines ohne nie niemals nichts weder",
    "en": "not no non never none nothing neither nor without cannot",
    "es": "no sin nunca nada ni ningún ninguno ninguna jamás",
    "et": "ei ega mitte pole ilma",
    "eu": "ez gabe gabeko ezin",
    "fr": "ne pas non sans jamais rien ni aucun aucune",
    "ga": "ní nach gan níl níor nár",
    "hr": "ne nije nema bez niti nikad ništa",
    "hu": "nem ne sem nincs nélkül nélküli soha semmi",
    "it": "non no senza mai niente nulla né nessuno nessuna",
    "nl": "niet geen zonder nooit niets noch",
    "pt": "não sem nunca nada nem nenhum nenhuma",
    "ru": "не нет без ни никогда ничего",
    "sl": "ne ni brez niti nikoli nič nima",
}


def ratio(part: Array, total: Array) -> Array:
    """`part / total`, or 0 where the total is 0."""
    return part / np.where(total == 0, np.inf, total)


@dataclass(frozen=True)
class Sequences:
    """The units of all texts, one text after another. A unit is a number."""

    units: Array
    lengths: Array

    @cached_property
    def starts(self) -> Array:
        return np.append(0, self.lengths.cumsum())

    @cached_property
    def text(self) -> Array:
        """For each unit, the number of the text that it is in."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    def sum(self, values: Array) -> Array:
        """For each text, the sum of its units' `values`."""
        return np.bincount(self.text, values, len(self.lengths))

    def only(self, kept: Array) -> "Sequences":
        return Sequences(self.units[kept], self.sum(kept).astype(int))

    def take(self, texts: Array) -> "Sequences":
        text, position = repeated(self.lengths[texts])
        return Sequences(self.units[self.starts[texts][text] + position], self.lengths[texts])

    def bags(self, width: int | None = None) -> sparse.csr_array:
        """How often each text has each unit."""
        shape = len(self.lengths), self.units.max(initial=0) + 1 if width is None else width
        ones = np.ones(len(self.units), np.float32)
        bags = sparse.csr_array((ones, self.units.astype(np.int32), self.starts), shape, copy=True)
        bags.sum_duplicates()
        return bags

    def grams(self, longest: int) -> Iterator["Sequences"]:
        """The sequences of n-grams, for each n from 1."""
        room = self.starts[self.text + 1] - np.arange(len(self.units))
        gram, base = self.units.astype(np.int64), self.units.max(initial=0) + 1
        for n in range(1, longest + 1):
            if n > 1:
                codes = pl.Series(gram * base + np.roll(self.units, 1 - n))
                gram = codes.rank("dense").to_numpy().astype(np.int64) - 1
            yield Sequences(gram, self.lengths).only(room >= n)

    def strings(self) -> Array:
        """Each text with one character for a unit, so that string metrics apply to words too."""
        codes = (self.units % 0x110000).astype("<u4")  # there are no more code points
        joined = codes.tobytes().decode("utf-32-le", "surrogatepass")
        return np.array([joined[a:b] for a, b in pairwise(self.starts.tolist())], object)


@dataclass(frozen=True)
class Texts:
    """The texts of some pairs: cleaned, in lower case and without punctuation. The pairs are sorted
    by entry."""

    ends: Array  # (2, pairs): the left and the right text
    words: Sequences
    vocabulary: pl.Series  # the spelling of each word
    spaced: pl.Series  # each text's words, with a space between them
    stated: Sequence[str]  # the languages that the dictionary states

    @classmethod
    def of(cls, pairs: pl.DataFrame, stated: Sequence[str]) -> tuple["Texts", Array]:
        """The texts of the pairs' definitions, and each pair's place among their `ends`."""
        grid = Grid.of(pairs)
        lists = grid.cleaned["text"].str.to_lowercase().str.extract_all(r"\w+").list.head(MAX_WORDS)
        tokens = lists.explode().drop_nulls()
        vocabulary = tokens.unique().sort()
        units = tokens.cast(pl.Enum(vocabulary)).to_physical().to_numpy().astype(np.int64)
        words = Sequences(units, lists.list.len().to_numpy().astype(np.int64))
        texts = cls(grid.ends, words, vocabulary, lists.list.join(" "), stated)
        return texts, grid.sense_pairs["cell"].to_numpy()

    @cached_property
    def characters(self) -> Sequences:
        codes = np.frombuffer("".join(self.spaced).encode("utf-32-le"), "<u4")
        lengths = self.spaced.str.len_chars().to_numpy().astype(int)
        return Sequences(np.unique_inverse(codes).inverse_indices, lengths)

    @cached_property
    def language(self) -> str:
        """The one whose function words are used most: of the `stated` ones, or else of all."""
        uses = np.bincount(self.words.units)
        listed = [code for code in self.stated if stopwordsiso.has_lang(code)]
        return max(
            listed or sorted(stopwordsiso.langs()),
            key=lambda code: uses[self.vocabulary.is_in(_function_words(code)).to_numpy()].sum(),
        )

    @cached_property
    def content(self) -> Sequences:
        """The words without function words."""
        return self.words.only(~self.among(_function_words(self.language)))

    def among(self, spellings: Sequence[str]) -> Array:
        """A mask over all words of all texts: true for those that are one of the `spellings`."""
        return self.vocabulary.is_in(spellings).to_numpy()[self.words.units]

    def by_pair(self, measure: Callable[[Array, Array], Array]) -> Array:
        """`measure(left, right)` of all the `ends`, in batches that bound the memory."""
        parts = np.split(self.ends, range(BATCH, self.ends.shape[1], BATCH), axis=1)
        return np.concatenate(list(each(lambda ends: measure(*ends), parts)))


def _function_words(language: str) -> list[str]:
    return [word for word in stopwordsiso.stopwords(language) if not word.isdigit()]
