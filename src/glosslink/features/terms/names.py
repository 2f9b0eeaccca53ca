"""The names of all meanings as words, and what the vocabularies' own synonyms say of those."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array, repeated
from glosslink.data.spellings.terms import NUMERALS
from glosslink.features.meaning.function_words import function_words
from glosslink.features.tokens import fold, numbered

# Numbers are words of their own, and so is each Chinese character. C++ is not C.
_WORD = r"[\p{Han}\p{Hiragana}]|[\p{L}\p{M}--[\p{Han}\p{Hiragana}]]{1,40}[+#]*|\d+[+]?"
_PLURAL, _VOWEL = r"^(\D{2,}[^s])s$", r"^(\D{4,}?)(?:ie|[ey])$"  # "fire" is not "fir"
_ABBREVIATION = r"^\p{Lu}[\p{Lu}\d.-]{1,5}$"
_CODE = r"^(?:\d.*|[\p{Latin}\p{Greek}\p{Cyrillic}]{1,2}|.*[+#])$"
_ROMAN = {numeral.lower(): number for numeral, number in NUMERALS.items()}
_JOINT = r"[,;&/、]| (?:and|or|und|oder|et|ou|e|ed|y|o|och|og|eller|и|или) "
CHARACTERS = 200  # of a name
FOREIGN = 0.3  # the weight of a translation or an abbreviation among a meaning's names
PRIOR_MEANINGS = 200  # in a small vocabulary, no word counts as common


@dataclass(frozen=True)
class Names:
    """A row for each name. A meaning's names are neighbours, and its headword is the first."""

    meaning: Array
    first: Array  # for each meaning, the row of its headword; and then the number of rows
    text: pl.Series
    abbreviated: Array  # whether it is a synonym of a few capitals
    joints: Array  # its commas and conjunctions, by which it lists several things
    share: Array  # its weight among the names of its meaning
    joined: Array  # its words without spaces, as Python's strings
    order: Array  # its rank by those
    head: Array  # its last word before any function word, which in English says what it is
    words: sparse.csr_array  # a 1 for each of its words
    # For each word. Words that differ only in a plural's ending are one.
    stems: pl.Series
    strings: Array  # the same, as Python's strings
    spelled: pl.Series  # its shortest form
    rarity: Array
    negates: Array
    codes: Array  # whether it is a number, a letter or the like

    @classmethod
    def of(cls, meanings: pl.DataFrame) -> "Names":
        counts = meanings["names"].list.len().to_numpy().astype(np.intp)
        meaning, turn = repeated(counts)
        text = meanings["names"].explode().str.head(CHARACTERS)
        name, forms, form = words_in(text)
        minor, negates = _function_words(forms, form)
        # A name of nothing but function words keeps them.
        dropped = minor[form] & (np.bincount(name, ~minor[form], len(text)) > 0)[name]
        stems, stem = numbered(stems_of(forms))
        starts = np.searchsorted(name, name)  # of each use's name
        dropped_so_far = dropped.cumsum()
        early = (dropped_so_far == dropped_so_far[starts])[~dropped]
        name, word = name[~dropped], stem[form][~dropped]
        words = ones(name, word, (len(text), len(stems)))
        head = np.zeros(len(text), np.intp)
        head[name[early]] = word[early]
        uses = pl.DataFrame({"name": name, "stem": stems[word]}).set_sorted("name")
        phrases = uses.group_by("name").agg("stem")
        joined = text.clone().scatter(phrases["name"], phrases["stem"].list.join(""))
        shortest = pl.DataFrame({"stem": stem, "form": forms}).group_by("stem").min().sort("stem")
        abbreviated = text.str.contains(_ABBREVIATION).to_numpy() & (turn > 0)
        lesser = abbreviated | (turn >= meanings["own_names"].to_numpy()[meaning])
        users = ones(meaning[name], word, (len(counts), len(stems))).sum(axis=0)
        rarity = np.log1p((len(counts) + PRIOR_MEANINGS) / (users + 1), dtype=np.float32)
        return cls(
            *(meaning, np.append(0, counts.cumsum()), text, abbreviated),
            text.str.count_matches(_JOINT).clip(0, 3).to_numpy().astype(np.int8),
            np.where(lesser, FOREIGN, np.where(turn, 1, 1.5)).astype(np.float32),
            *(joined.to_numpy(), joined.rank("dense").to_numpy(), head, words),
            *(stems, stems.to_numpy(), shortest["form"], rarity),
            np.bincount(stem, negates, len(stems)) > 0,
            stems.str.contains(_CODE).to_numpy(),
        )

    def pooling(self) -> sparse.csr_array:
        """Multiplied by a row for each name, this gives a row for each meaning."""
        return sparse.csr_array((self.share, np.arange(len(self.share)), self.first))

    def keys(self) -> pl.DataFrame:
        """For each name, a `key` for all its words, and one for each `word` left out."""
        lots = (self.stems.hash().to_numpy() >> 8).astype(np.int64)
        whole = self.words.astype(np.int64) @ lots
        name, word = self.words.nonzero()
        full = {"meaning": self.meaning, "key": whole, "word": np.full(len(whole), -1, np.int32)}
        less = {"meaning": self.meaning[name], "key": whole[name] - lots[word], "word": word}
        keys = pl.concat([pl.DataFrame(full), pl.DataFrame(less)], how="vertical_relaxed")
        return keys.filter(pl.col("key") != 0).with_columns(whole=pl.col("word") < 0).unique()


@dataclass(frozen=True)
class Habits:
    """How freely the vocabularies change words without changing the meaning, from 0 to 1."""

    swaps: sparse.csr_array  # "renal artery" and "kidney artery" name one meaning
    drops: Array  # "femur bone" and "femur" name one meaning, and not two
    narrows: Array  # "acute gout" and "gout" name two meanings

    @classmethod
    def of(cls, names: Names, keys: pl.DataFrame, side: Array) -> "Habits":
        size = len(names.stems)
        less, whole = keys.filter(~pl.col("whole")), keys.filter("whole")
        swapped = less.join(less, ["meaning", "key"]).unique(["meaning", "word", "word_right"])
        one, other = swapped["word", "word_right"].to_numpy().T
        number = names.stems.str.contains(r"^\d").to_numpy()
        counts = (~(number[one] & number[other])).astype(np.float32)
        swaps = sparse.csr_array((counts, (one, other)), (size, size))
        swaps.data /= swaps.data + 0.5

        def times(on: str | pl.Expr) -> Array:
            words = less.join(whole, on=[on, "key"], how="semi")["word"].to_numpy()
            return np.bincount(words, minlength=size)

        less, whole = (t.with_columns(side=side[t["meaning"].to_numpy()]) for t in (less, whole))
        within, anywhere = times("meaning"), times("side")
        apart = (anywhere - within).clip(0)
        return cls(swaps, within / (anywhere + 2), apart / (anywhere + 2))


def words_in(texts: pl.Series) -> tuple[Array, pl.Series, Array]:
    """For each use of a word, its text; the distinct words; and each use's index among those."""
    lists = texts.str.to_lowercase().str.replace_all(r"['’]s\b", "").str.extract_all(_WORD)
    written, use = numbered(lists.explode(empty_as_null=False))
    forms = fold(written).unique().sort()
    text = np.arange(len(texts)).repeat(lists.list.len().to_numpy())
    return text, forms, forms.search_sorted(fold(written)).to_numpy()[use]


def stems_of(words: pl.Series) -> pl.Series:
    singular = (
        words.replace(_ROMAN).str.replace(r"^(\D{3})ies$", "${1}y").str.replace(_PLURAL, "$1")
    )
    return singular.str.replace(_VOWEL, "$1")


def ones(rows: Array, columns: Array, shape: tuple[int, int]) -> sparse.csr_array:
    places = rows.astype(np.int32), columns.astype(np.int32)
    return sparse.csr_array((np.ones(len(rows), np.float32), places), shape).sign()


def _function_words(forms: pl.Series, form: Array) -> tuple[Array, Array]:
    """Which words say nothing, and which negate. A single letter may be a code: hepatitis A."""
    long = (forms.str.len_chars() > 1).to_numpy()
    listed, negators = function_words(forms, np.bincount(form, minlength=len(forms)) * long)
    negates = forms.str.contains(negators or r"\bnon?\b").to_numpy()
    return listed & long & ~negates, negates
