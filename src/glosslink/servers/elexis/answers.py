"""Links in the protocol's terms: by entry, and under the names that clients know."""

import polars as pl

from glosslink.data.lexicon import Lexicon
from glosslink.formats.syntax import rdf

ENDS = ("source", "target")
ENTRIES = [f"{end}_entry" for end in ENDS]
_LINK = ("source_sense", "target_sense", "type", "score")
NO_LINKS = pl.DataFrame(schema=dict.fromkeys([*ENTRIES, *_LINK], pl.String))


def names(lexicon: Lexicon) -> pl.DataFrame:
    """For each `id`, its `entry` and `sense`. An entry without an id is HEADWORD-POS, and a sense
    without one is ENTRY-POSITION. RDF has no order, so there it keeps the id made from its text."""
    table = lexicon.origins.join(lexicon.senses.select("id", "headword", "pos"), "id").sort("row")
    headed = pl.concat_str(
        "headword", pl.col("pos").replace("", None), separator="-", ignore_nulls=True
    )
    stated = pl.col("entry", "given").str.strip_chars().replace("", None)
    table = table.with_columns(stated).with_columns(pl.col("entry").fill_null(headed))
    if table["given"].has_nulls():
        placed = pl.format("{}-{}", "entry", pl.col("row").rank("ordinal").over("entry") - 1)
        made = pl.col("id") if lexicon.format in rdf.FORMATS else placed
        table = table.with_columns(pl.col("given").fill_null(made))
    return table.select("id", "entry", sense="given")


def named(links: pl.DataFrame, source: pl.DataFrame, target: pl.DataFrame) -> pl.DataFrame:
    """Links under their two dictionaries' `names`."""
    links = links.select(
        source="left_id",
        target="right_id",
        type="relation",
        score=pl.col("confidence").cast(pl.Float64).round(4),
    )
    for end, table in zip(ENDS, (source, target), strict=True):
        table = table.rename({"id": end, "entry": f"{end}_entry", "sense": f"{end}_sense"})
        links = links.join(table, end).drop(end)
    return links.sort(*ENTRIES, "source_sense", "target_sense")


def as_json(links: pl.DataFrame) -> bytes:
    return (
        links.group_by(ENTRIES, maintain_order=True)
        .agg(linking=pl.struct(_LINK))
        .write_json()
        .encode()
    )
