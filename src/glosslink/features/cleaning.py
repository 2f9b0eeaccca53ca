"""General rules that take numbering and markup off a definition, and set its labels apart."""

import polars as pl

from glosslink.data.normalising import unless
from glosslink.features.constants import DEFINITION_CHARACTERS

# Only these tags: some dictionaries put a verb's usual subject between angle brackets.
_TAG = (
    r"(?i)</?(?:a|b|br|div|em|font|i|li|p|ref|small|span|strong|sub|sup|u)(?:\s+\w+=[^<>]*)?\s?/?>"
)
_WIKI = r"\[\[(?:[^\[\]|]*\|)?|\]\]|'{2,}|\*\*|[{}]|&\#?\w{2,8};"
_NUMBERING = r"""(?x) ^\s*
    (?: \S{0,24} \| \\? \s* )?  # a short code that ends in |
    (?: (?: \d{1,2}\.\d+\s | \d{1,2}\s*[.)\-] | \(?[a-z\d]{1,2}\) | [IVX]+\. | [-–•\#] ) \s* )*"""
_LEADING_LABELS = r"^(?:(?:\([^()]*\)|\[[^\[\]]*\]|\p{Lu}\p{Ll}{1,6}\.\s)[\s:,]*)+"
_TRAILING_LABELS = r"(?:\s*\[[^\[\]]*\])+\.?$"
_QUOTATION = r"""[.;:]\s+["“„«].*"""
_ASIDE = r"\s*(?:\([^()]*\)|\[[^\[\]]*\])"
_FIRST_SENTENCE = r"^(.{12,}?\p{Ll}{4})\.\s+[\p{Lu}*].*"


def clean(definitions: pl.Series) -> pl.DataFrame:
    """Each definition's `text` and `labels`. A definition that is all label stays as text."""
    start = pl.first().str.slice(0, DEFINITION_CHARACTERS)
    composed = unless(start, r"^[\x00-\x7f]*$").str.normalize("NFKC").fill_null(start)
    uncut = (
        definitions.to_frame()
        .select(composed)
        .to_series()
        .str.replace_all(f"{_TAG}|{_WIKI}", "")
        .str.replace(_NUMBERING, "")
    )
    pattern = f"{_LEADING_LABELS}|{_TRAILING_LABELS}"
    text = uncut.str.replace_all(pattern, "").str.replace(_QUOTATION, "")
    labels = uncut.str.extract_all(pattern).list.join(" ").str.strip_chars()
    worded = pl.col("text").str.contains(r"\w")
    return pl.DataFrame({"uncut": uncut, "text": text, "labels": labels}).select(
        text=pl.when(worded).then("text").otherwise("uncut"),
        labels=pl.when(worded).then("labels").otherwise(pl.lit("")),
    )


def gist(definitions: pl.Series) -> pl.Series:
    """The first sentence of each definition, without what it has in brackets."""
    text = pl.col("text")
    bare = (
        text.str.replace_all(_ASIDE, "")
        .str.replace_all(_ASIDE, "")  # they nest
        .str.replace(_FIRST_SENTENCE, "$1")
        .str.replace_all(r"[|<>〈〉*\s]+", " ")
        .str.strip_chars(" .;:,-")
    )
    kept = pl.when(bare.str.contains(r"\w")).then(bare).otherwise(text)
    return clean(definitions).select(kept).to_series()
