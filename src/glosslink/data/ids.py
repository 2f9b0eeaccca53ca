"""Ids for senses that have none in their file, made from their content.

Users' files keep these ids, so their values must never change. They are therefore made from the
text as the file has it, before a reader removes markup or corrects anything.
"""

from hashlib import blake2b

import polars as pl

from glosslink.data.headwords import sense_keys

# For each field, the column that holds its text as the file has it ("as filed").
FILED = {field: f"filed_{field}" for field in ("headword", "pos", "definition", "language")}


def made(senses: pl.DataFrame) -> pl.Series:
    """An id for each sense, such as `oar-dd6057af14`: its key and a digest of its content. Senses
    with the same content get `~2`, `~3` and so on."""
    filed = senses.select(headword=FILED["headword"], language=FILED["language"])
    keyed = senses if filed.equals(senses[filed.columns]) else sense_keys(filed)
    ids = keyed["key"].str.replace_all(" ", "_") + "-" + digests(senses)
    turn = pl.int_range(1, pl.len() + 1).over("id", order_by=["example", "labels", "definition"])
    numbered = pl.when(turn > 1).then(pl.format("{}~{}", "id", turn)).otherwise("id")
    return senses.with_columns(id=ids).select(numbered).to_series()


def digests(senses: pl.DataFrame) -> pl.Series:
    """Ten hexadecimal digits for each sense, from its text as filed and its entry's id."""
    content = senses.select(pl.concat_str(*FILED.values(), "entry", separator="\t")).to_series()
    found = [blake2b(text, digest_size=5).hexdigest() for text in content.cast(pl.Binary).to_list()]
    return pl.Series(found, dtype=pl.String)
