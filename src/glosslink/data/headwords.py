"""Normal forms of a headword, from the strictest to the loosest. Headwords pair up on these.

`written` drops a homograph number: `Ice-cream²` gives `Ice-cream`. `key` puts that in lower case
and drops stress marks. `loose` also drops spaces and hyphens: `icecream`. `folded` also merges
letters that are typed for one another, such as `œ` and `oe`.

Ids and projects store keys, so `written` and `key` must never change.
"""

import polars as pl

from glosslink.data.normalising import DOTLESS, headword_key, unless, where

# Languages whose dictionaries put accents on Latin letters that ordinary spelling lacks.
ACCENTED = ("sl", "hr", "bs", "sr", "sh", "lt", "la")
_MARKS = "[\u0300\u0301\u0302\u0303\u0304\u030f\u0311]+"
_CYRILLIC_STRESS = "(?i)([аеиоуыэюяіїєъѣр]\u0308?)[\u0300\u0301\u0302\u030f\u0311]+\u0304?"
# Signs of stress and syllables, and the vowel points of Hebrew and Arabic.
_AIDS = "[ˈˌ·‧|\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u0652]"
# A number that is plainly no part of the word: bank², ²bank, bank_2, bank (2), bank#2, bank (II).
_NUMBER = r"^[¹²³⁴-⁹]+\s*|\s*(?:[¹²³⁴-⁹]+|[_#:]\d{1,2}|[(\[](?:\d{1,2}|I{1,3}|IV)[)\]])$"
# A final digit that numbers a homograph: bank2 and bank 2, but not B12, catch-22 or omega 3.
_DIGIT = r"^(.*\p{Ll}[\p{Ll}\p{M}]{2}|\p{Lu}{4,}|.*[\p{Han}\p{Hangul}])(?:[1-9]| [12])$"
# Languages whose dictionaries mark the length of vowels, which their texts do not.
QUANTITY = ("la", "grc", "ang", "goh", "osx", "got")
# Letters that are typed or printed for one another.
_LETTERS = {
    **{"œ": "oe", "æ": "ae", "ё": "е", "ş": "ș", "ţ": "ț", "ǝ": "ə", "ː": "", "ˑ": "", "״": '"'},
    **{"ي": "ی", "ى": "ی", "ك": "ک", "أ": "ا", "إ": "ا", "ٱ": "ا"},
    **dict.fromkeys(("ʻ", "‘", "ʽ", "`", "ʹ", "′", "ꞌ", "׳"), "'"),
}
# What `loose` replaces. The last is the `key` of an acute accent typed for an apostrophe.
_SIGNS = {"_": " ", "ß": "ss", "ς": "σ", "\u200c": "", "\u200d": "", " \u0301": "'"}
# Headwords that `written` leaves as they are, and those that `key` only puts in lower case. Most
# are such, and passing over them makes the keys of a dictionary seven times as quick.
_UNNUMBERED, _UNMARKED = r"^[^\d¹²³⁴-⁹)\]]*$", "^[ -HJ-{]*$"


def sense_keys(senses: pl.DataFrame, language: str | None = None) -> pl.DataFrame:
    """Add the column `key`, made from each sense's `headword` and `language`.

    Pass the `language` when the senses have keys already and were just assigned to that language.
    The keys are then made again only if it has spelling rules of its own.
    """
    if language is not None and language not in (*ACCENTED, *DOTLESS):
        return senses
    names = as_written(senses["headword"])
    table = pl.DataFrame([names, senses["language"]])
    marked = ~names.str.contains(_UNMARKED)
    keys = where(marked, table, key(pl.first(), pl.col("language")), names.str.to_lowercase())
    return senses.with_columns(keys.alias("key"))


def as_written(headwords: pl.Series) -> pl.Series:
    numbered = ~headwords.str.contains(_UNNUMBERED)
    return where(numbered, headwords.to_frame(), written(pl.first()), headwords)


def with_loose_and_folded(forms: pl.DataFrame, keys: pl.Series) -> pl.DataFrame:
    """Add the `loose` and `folded` forms of `keys` to `forms`, which has their `language`."""
    forms = forms.with_columns(loose=loose(pl.lit(keys)))
    return forms.with_columns(folded=folded(pl.col("loose"), pl.col("language")))


def written(headword: pl.Expr) -> pl.Expr:
    """The headword without its homograph number."""
    bare = headword.str.replace(_NUMBER, "").str.replace(_DIGIT, "$1")
    return bare.replace("", None).fill_null(headword)


def key(written: pl.Expr, language: pl.Expr) -> pl.Expr:
    """The headword in lower case and without stress marks. Accents of the spelling stay."""
    marked = unless(written, _UNMARKED)
    apart = marked.str.normalize("NFD").str.replace_all(_CYRILLIC_STRESS, "$1")
    accented = pl.when(language.is_in(ACCENTED)).then(apart)
    bare = accented.str.replace_all(f"(?i)([aeiouyrаеиоур]){_MARKS}", "$1").fill_null(apart)
    bare = bare.str.replace_all(rf"(\S){_AIDS}+|^[ˈˌ](\S)", "${1}${2}").str.normalize("NFC")
    folded = headword_key(bare, language).str.replace_many({"’": "'", "ʼ": "'", "i\u0307": "i"})
    return folded.fill_null(written.str.to_lowercase())


def loose(key: pl.Expr) -> pl.Expr:
    """The key without the spaces, hyphens and joiners inside it, and with `ß` as `ss`. An affix
    keeps its hyphen. A plus goes too, since Chinese and Japanese wordnets put one before a
    particle."""
    return key.str.replace_many(_SIGNS).str.replace_all(r"\b[\s\p{Pd}+]+\b", "")


def folded(loose: pl.Expr, language: pl.Expr) -> pl.Expr:
    """The loose form with interchangeable letters merged, and without marks of vowel length."""
    marked = pl.when(language.is_in(QUANTITY)).then(loose).str.normalize("NFD")
    bare = marked.str.replace_all("[\u0304\u0306]", "").str.normalize("NFC").fill_null(loose)
    return bare.str.replace_many(_LETTERS)


def spelling_hash(headword: pl.Expr) -> pl.Expr:
    """A hash of a tidy headword's bare letters. Headwords with the same `folded` form in any
    language have the same hash, so those with different hashes can never pair up."""
    letters = written(unless(headword, "^[a-z]*$")).str.normalize("NFKD").str.to_lowercase()
    letters = letters.str.replace_many(_LETTERS | _SIGNS | {"ı": "i"})
    return letters.str.replace_all(r"\P{L}|\p{Lm}", "").fill_null(headword).hash()
