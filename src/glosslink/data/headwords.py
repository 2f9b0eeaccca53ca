"""How alike two headwords must be to pair up: as written, by key, or loosely."""

import polars as pl

from glosslink.data.normalising import DOTLESS, headword_key, tidy, unless

# Languages whose dictionaries put accents on Latin letters that ordinary spelling lacks.
ACCENTED = ("sl", "hr", "bs", "sr", "sh", "lt", "la")
_MARKS = "[\u0300\u0301\u0302\u0303\u0304\u030f\u0311]+"
_CYRILLIC_STRESS = "(?i)([аеиоуыэюяіїєъѣр]\u0308?)[\u0300\u0301\u0302\u030f\u0311]+\u0304?"
# Signs of stress and syllables, and the vowel points of Hebrew and Arabic.
_AIDS = "[ˈˌ·‧|\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u0652]"
# A number that is plainly no part of the word: bank², ²bank, bank_2, bank (2), bank#2, bank (II).
_NUMBER = r"^[¹²³⁴-⁹]+\s*|\s*(?:[¹²³⁴-⁹]+|[_#:]\d{1,2}|[(\[](?:\d{1,2}|I{1,3}|IV)[)\]])$"
# One that may be: bank2 and bank 2, but not B12, MP3, catch-22 or omega 3.
_DIGIT = r"^(.*\p{Ll}[\p{Ll}\p{M}]{2}|\p{Lu}{4,}|.*[\p{Han}\p{Hangul}])(?:[1-9]| [12])$"


def sense_keys(senses: pl.DataFrame, language: str | None = None) -> pl.DataFrame:
    """Add the `key`. With a `language`, change the keys only if it has rules of its own."""
    if language is not None and language not in (*ACCENTED, *DOTLESS):
        return senses
    senses = senses.with_columns(key=written(pl.col("headword")))
    return senses.with_columns(key=key(pl.col("key"), pl.col("language")))


def written(headword: pl.Expr) -> pl.Expr:
    """The headword without its homograph number."""
    numbered = unless(headword, r"^[^\d¹²³⁴-⁹)\]]*$")
    bare = numbered.str.replace(_NUMBER, "").str.replace(_DIGIT, "$1")
    return bare.replace("", None).fill_null(headword)


def key(written: pl.Expr, language: pl.Expr) -> pl.Expr:
    """In lower case and without stress marks. Accents that belong to the spelling stay."""
    marked = unless(written, "^[ -HJ-{]*$")
    apart = marked.str.normalize("NFD").str.replace_all(_CYRILLIC_STRESS, "$1")
    accented = pl.when(language.is_in(ACCENTED)).then(apart)
    bare = accented.str.replace_all(f"(?i)([aeiouyrаеиоур]){_MARKS}", "$1").fill_null(apart)
    bare = bare.str.replace_all(rf"(\S){_AIDS}+|^[ˈˌ](\S)", "${1}${2}").str.normalize("NFC")
    folded = headword_key(bare, language).str.replace_many({"’": "'", "ʼ": "'", "i\u0307": "i"})
    return folded.fill_null(written.str.to_lowercase())


def loose(key: pl.Expr) -> pl.Expr:
    """Without the spaces and hyphens inside, and with `ß` as `ss`. An affix keeps its hyphen."""
    joined = key.str.replace_all("_", " ", literal=True).str.replace_all(r"\b[\s\p{Pd}]+\b", "")
    return joined.str.replace_many({"ß": "ss", "ς": "σ"})


def outline(headword: pl.Expr) -> pl.Expr:
    """A number that is equal for all headwords that can pair up, in any language."""
    letters = written(tidy(headword)).str.normalize("NFKD").str.to_lowercase()
    letters = letters.str.replace_all(r"\P{L}|\p{Lm}", "")
    return letters.str.replace_many({"ß": "ss", "ς": "σ", "ı": "i"}).hash()
