"""Ids made from content. Users' files keep them, so nothing here may ever change its values: they
come from the text as it is `FILED`, and not from how that text is read or paired."""

from hashlib import blake2b

import polars as pl

from glosslink.data.headwords import sense_keys

FILED = {field: f"filed_{field}" for field in ("headword", "pos", "definition", "language")}


def made(senses: pl.DataFrame) -> pl.Series:
    """Such as `oar-dd6057af14`. Senses that read alike are numbered, as in `~2`."""
    filed = senses.select(headword=FILED["headword"], language=FILED["language"])
    keyed = senses if filed.equals(senses[filed.columns]) else sense_keys(filed)
    ids = keyed["key"].str.replace_all(" ", "_") + "-" + digests(senses)
    if not ids.is_duplicated().any():
        return ids
    turn = pl.int_range(1, pl.len() + 1).over("id", order_by=["example", "labels", "definition"])
    numbered = pl.when(turn > 1).then(pl.format("{}~{}", "id", turn)).otherwise("id")
    return senses.with_columns(id=ids).select(numbered).to_series()


def digests(senses: pl.DataFrame) -> pl.Series:
    content = senses.select(pl.concat_str(*FILED.values(), "entry", separator="\t")).to_series()
    found = [blake2b(text, digest_size=5).hexdigest() for text in content.cast(pl.Binary).to_list()]
    return pl.Series(found, dtype=pl.String)
