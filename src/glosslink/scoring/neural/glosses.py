"""UNIOR's cleaning and tokenising, and the distinct glosses of some pairs."""

import polars as pl

from glosslink.base.arrays import Array
from glosslink.data.candidates import SIDES
from glosslink.features.cleaning import clean

_MARKER = r"\(\p{L}{1,8}\.\)|\s\d{1,2}\)\s"  # "(Fig.)", and "2)" within a gloss
_AMOUNT = r"\d+(?:[.,]\d+)*"
_EXPRESSIONS = {
    "<date>": r"\b(?:\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d\d(?:\d\d)?)\b",
    "<time>": r"\b\d\d?(?:(?::\d\d){0,2}\s?[ap](?:m\b|\.m\.)|(?::\d\d){1,2}\b|h\d\d\b)",
    "<money>": rf"(?:\br)?\p{{Sc}}\s?{_AMOUNT}|{_AMOUNT}\s?(?:\p{{Sc}}|(?:eur|usd|gbp|brl)\b)",
}
_ACRONYM = r"\b(?:\p{L}\.){2,}"
_TOKEN = "|".join([*_EXPRESSIONS, _ACRONYM, r"\w+", r"\S"])


def distinct(pairs: pl.DataFrame) -> tuple[pl.DataFrame, Array]:
    """Each gloss once, as cleaned `text` with its `pos`; and each pair's two rows in that."""
    ends = pl.concat(pairs.select("pos", text=f"{side}_definition") for side in SIDES)
    glosses = ends.unique(maintain_order=True)
    rows = ends.join(glosses.with_row_index(), ["pos", "text"], maintain_order="left")["index"]
    text = clean(glosses["text"])["text"].str.replace_all(_MARKER, " ")
    return glosses.with_columns(text=text), rows.to_numpy().astype(int).reshape(2, -1).T


def tokenise(texts: pl.Series) -> pl.Series:
    """Lower-case tokens. A tagger needs the punctuation, which `words` then drops."""
    texts = texts.str.to_lowercase()
    for token, pattern in _EXPRESSIONS.items():
        texts = texts.str.replace_all(pattern, f" {token} ")
    return texts.str.extract_all(_TOKEN)


def words(tokens: pl.Series) -> pl.Series:
    token = pl.element()
    return tokens.list.eval(
        token.filter(token.str.contains(r"\w")).str.replace_all(".", "", literal=True)
    )
