"""Pairing headwords that are one edit apart. Such words have a deletion in common: a spelling that
is left when one letter, or none, is deleted."""

from typing import ClassVar

import polars as pl
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from glosslink.base.parallel import each
from glosslink.blocking.exact import Exact
from glosslink.blocking.forms import ENDS, Forms, compatible
from glosslink.data.normalising import unless

SHORTEST, LONGEST = 4, 40  # letters; the longer of two words has more than the shortest
COMMON = 0.01  # a word in a greater share of definitions tells nothing
MAX_SHARED = 20  # a deletion that more headwords of one dictionary have is ignored


class Approximate(Exact):
    """As `exact`, and among the headwords left over, those that differ in accents, or in one
    letter or swap after the first (colour and color, centre and center), if their definitions
    share a telling word."""

    sifts: ClassVar = False

    name: str = "approximate"

    def matches(self, left: Forms, right: Forms) -> pl.DataFrame:
        sure = super().matches(left, right)
        rest = [
            _bare(side.table.filter(~pl.col("form").is_in(sure[end].implode())))
            for side, end in zip((left, right), ENDS, strict=True)
        ]
        deletions = list(each(_deletions, rest, sum(map(len, rest))))
        shared = deletions[0].join(deletions[1], "deletion", "semi")["deletion"].implode()
        telling = [
            own.filter(pl.col("deletion").is_in(shared))
            .unique()
            .filter(pl.len().over("deletion") <= MAX_SHARED)
            .join(forms, "form")
            for own, forms in zip(deletions, rest, strict=True)
        ]
        near = compatible(telling[0].join(telling[1], on="deletion")).unique(ENDS)
        bare, other = pl.col("bare"), pl.col("bare_right")
        edits = cpdist(near["bare"].to_list(), near["bare_right"].to_list(), scorer=OSA.distance)
        long = pl.max_horizontal(bare.str.len_chars(), other.str.len_chars()) > SHORTEST
        numbers_agree = bare.str.replace_all(r"\D", "") == other.str.replace_all(r"\D", "")
        near = near.with_columns(edits=edits.astype(int)).filter(
            (pl.col("edits") == 0) | ((pl.col("edits") == 1) & long & numbers_agree)
        )
        # Most words one letter apart are simply different, as horse and house are.
        words = [_words(side, near[end]) for side, end in zip((left, right), ENDS, strict=True)]
        agreeing = (
            near.select(ENDS)
            .join(words[0], on="form")
            .join(words[1], left_on=["form_right", "word"], right_on=["form", "word"])
        )
        near = near.join(agreeing, on=ENDS, how="semi")
        nearest = pl.min_horizontal(pl.col("edits").min().over(end) for end in ENDS)
        near = near.filter(pl.col("edits") == nearest)
        guesses = near.select(
            *ENDS, spelling=pl.min_horizontal("loose", "loose_right"), guessed=True
        )
        return pl.concat([sure.with_columns(guessed=False), guesses])


def _words(forms: Forms, wanted: pl.Series) -> pl.DataFrame:
    """The stems of the telling words in these forms' definitions, and each definition whole."""
    senses = forms.senses.filter(pl.col("form").is_in(wanted.implode()))
    text, word = pl.col("definition").str.to_lowercase(), pl.col("word")
    stems = text.str.extract_all(r"\w{4,}").list.eval(pl.element().str.head(6)).list.concat(text)
    words = senses.select("form", "key", word=stems).explode("word").unique()
    rare = pl.len().over("word") <= max(COMMON * len(senses), 10)
    return words.filter(rare, word.str.head(4) != pl.col("key").str.head(4)).drop("key")


def _bare(forms: pl.DataFrame) -> pl.DataFrame:
    """With each spelling without its accents."""
    plain = unless(pl.col("loose"), "^[ -~]*$").str.normalize("NFD")
    plain = plain.str.replace_all("[\u0300-\u036f]", "").str.normalize("NFC")
    return forms.select("form", "pos", "language", "loose", bare=plain.fill_null(pl.col("loose")))


def _deletions(forms: pl.DataFrame) -> pl.DataFrame:
    """Each form's bare spelling, whole and with each letter but the first deleted."""
    bare, length = pl.col("bare"), pl.col("bare").str.len_chars()
    last = pl.when(length.is_between(SHORTEST, LONGEST)).then(length).otherwise(0)
    cuts = forms.select("form", "bare", cut=pl.int_ranges(1, last).list.concat(length))
    deletion = bare.str.head(pl.col("cut")) + bare.str.slice(pl.col("cut") + 1)
    return cuts.explode("cut").select("form", deletion=deletion.hash())
