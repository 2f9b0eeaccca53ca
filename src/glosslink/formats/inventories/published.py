"""What the formats of a merged dictionary share: its entries and senses, and its sources."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b

import polars as pl

from glosslink.errors import GlosslinkError
from glosslink.formats.links.terms import Provenance

log = logging.getLogger(__name__)

SIGN = ", grouped by glosslink "  # in a file's description


@dataclass(frozen=True)
class Sources(Provenance):
    names: Sequence[str] = ()

    def __str__(self) -> str:
        return f"Meanings of {', '.join(self.names)}, grouped by {self.maker}"


def lexicalised(senses: pl.DataFrame) -> pl.DataFrame:
    """Add the ids of the merged `entry` and `sense` that each source sense becomes. A meaning has
    one sense for each of its words, with the first spelling and part of speech that a dictionary
    gives."""
    if nameless := len(senses.filter(key="")):
        log.warning(
            "A merged dictionary has no place for senses without a headword: %d left out", nameless
        )
    if nameless == len(senses):
        raise GlosslinkError("no sense has a headword")
    word = ["meaning", "key"]
    senses = senses.filter(pl.col("key") != "").with_columns(
        pl.col("headword").first().over(word),
        pl.col("pos", "language")
        .replace("", None)
        .first(ignore_nulls=True)
        .over(word)
        .fill_null(""),
    )
    names = senses.select(pl.concat_str("headword", "pos", "language", separator="\t")).to_series()
    distinct = names.unique()
    ids = [f"e{blake2b(name.encode(), digest_size=8).hexdigest()}" for name in distinct]
    entry = names.replace_strict(distinct, ids, return_dtype=pl.String)
    return senses.with_columns(entry=entry, sense=entry + "-" + senses["meaning"])
