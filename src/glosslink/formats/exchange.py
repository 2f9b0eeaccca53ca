"""Working on files of links: `convert` and `diff`."""

import logging

import polars as pl

from glosslink.data.candidates import IDS
from glosslink.errors import by_row
from glosslink.formats.links import Provenance, reading, terms, writing
from glosslink.formats.source import PathLike
from glosslink.formats.syntax.columns import OTHER

log = logging.getLogger(__name__)

CHANGES = ("added", "removed", "changed")


def convert(
    source: PathLike, target: PathLike, *, with_none: bool = False, reversed_skos: bool = False
) -> int:
    """Write a file of links in the format that `target`'s name asks for, and count the rows.

    `reversed_skos` reads broadMatch as "the left sense is broader", as MWSA's RDF means it.
    """
    format = writing.check_output(target, inputs=[source])
    iris = format in writing.IRI_FORMATS
    table = reading.rows(source, reversed_skos=reversed_skos, iris=iris, others=True)
    if len(clashes := reading.contradictions(table)):
        log.warning(by_row(str(source), clashes))
    table = reading.without_denials(table, str(source))
    if not with_none and (rejections := (table["relation"] == "none").sum()):
        log.warning(
            "%d row(s) with the relation none are left out; --with-none keeps them", rejections
        )
        table = table.filter(pl.col("relation") != "none")
    first = [*IDS, "relation", "confidence"]
    table = _with_others(table.select(*first, pl.exclude(*first, "place")), format)
    writing.write(table, target, Provenance())
    return len(table)


def diff(old: PathLike, new: PathLike) -> pl.DataFrame:
    """The links that were `added` or `removed`, or whose relation has `changed`."""
    tables = [reading.read(path).filter(pl.col("relation") != "none") for path in (old, new)]
    before, after = (
        table.select(*IDS, pl.col("relation", "confidence").name.prefix(f"{age}_"))
        for age, table in zip(("old", "new"), tables, strict=True)
    )
    was, now = pl.col("old_relation"), pl.col("new_relation")
    change = (
        pl.when(was.is_null()).then(pl.lit("added")).when(now.is_null()).then(pl.lit("removed"))
    )
    return (
        before.join(after, on=IDS, how="full", coalesce=True)
        .filter(was.ne_missing(now))
        .select(
            change.otherwise(pl.lit("changed")).alias("change"),
            *IDS,
            was,
            now,
            "old_confidence",
            "new_confidence",
        )
        .sort(IDS)
    )


def _with_others(table: pl.DataFrame, format: str) -> pl.DataFrame:
    """Users' own columns under their own names, if the format has a place for them."""
    table = terms.without_empty(
        table, [c for c in table.columns if c.startswith(f"{OTHER}column ")]
    )
    names = {c: c.removeprefix(OTHER) for c in table.columns if c.startswith(OTHER)}
    if format not in writing.IRI_FORMATS:  # one of ours may have got such a name meanwhile
        return table.rename({c: name for c, name in names.items() if name not in table.columns})
    lost = [*names.values()]
    if format != "sssom.tsv" and "mapping_justification" in table.columns:
        lost.append("mapping_justification")
    if lost:
        log.warning(
            ".%s has no place for these columns, which are left out: %s", format, ", ".join(lost)
        )
    return table
