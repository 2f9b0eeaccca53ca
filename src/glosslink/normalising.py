"""One spelling for text, headwords, parts of speech and languages."""

import re
from hashlib import blake2b

import polars as pl

from glosslink.relations import Array

_SPELLINGS = {
    "noun": "n nn sb subst substantive commonnoun propernoun propn name",
    "verb": "v vb vi vt mainverb aux auxiliary",
    "adjective": "a adj",
    "adverb": "r adv",
    "adposition": "adp prep preposition postp postposition",
    "conjunction": "conj cconj sconj",
    "determiner": "det art article",
    "interjection": "intj interj exclamation",
    "numeral": "num number",
    "particle": "ptcl",
    "pronoun": "pron",
    "affix": "prefix suffix",
}
PARTS_OF_SPEECH = tuple(_SPELLINGS)
_TAGS = {tag: pos for pos, tags in _SPELLINGS.items() for tag in (pos, *tags.split())}


def tidy(text: pl.Expr) -> pl.Expr:
    """Composed characters, single spaces and no control characters. A missing text is empty."""
    spaced = (
        text.cast(pl.String).fill_null("").str.replace_all(r"[\s\p{Cc}]{2,}|[\s\p{Cc}--[ ]]", " ")
    )
    return spaced.str.strip_chars().str.normalize("NFC")


def headword_key(headword: pl.Expr, language: pl.Expr | None = None) -> pl.Expr:
    """Headwords pair up when their keys are equal."""
    if language is not None:  # Turkish and Azerbaijani have two kinds of i
        dotted = headword.str.replace_many({"I": "ı", "İ": "i"})
        headword = pl.when(language.is_in(["tr", "az"])).then(dotted).otherwise(headword)
    visible = headword.str.replace_all("[\u00ad\u200b\u200e\u200f\u2060\ufeff]", "")
    return visible.str.normalize("NFKC").str.to_lowercase()


def part_of_speech(tag: str) -> str:
    """The name in `PARTS_OF_SPEECH` for tags such as `N.` or `transitive verb`, else the tag."""
    words = re.findall(r"[^\W\d_]+", tag.casefold())
    named = {_TAGS[word] for word in words if word in _TAGS}
    return named.pop() if len(named) == 1 else tag.casefold()


def language_code(tag: str) -> str:
    """The shortest code of a language tag (`eng` and `en-GB` give `en`); empty if it is none."""
    if not tag:
        return ""
    from langcodes import Language, tag_is_valid

    return (Language.get(tag).language or "") if tag_is_valid(tag) else ""


def headword_folds(keys: pl.Series, folds: int, salt: str = "") -> Array:
    """Each headword's fold, the same in every file and for its homographs (`bank`, `bank_2`)."""
    stems = keys.str.replace(r"[\s_]*\d+$", "")
    digests = {
        stem: blake2b((salt + stem).encode(), digest_size=4).hexdigest() for stem in stems.unique()
    }
    return stems.replace(digests).str.to_integer(base=16).to_numpy() % folds
