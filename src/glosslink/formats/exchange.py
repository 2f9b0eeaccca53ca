"""Working on files of links and inventories: `convert` and `diff`."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import polars as pl

from glosslink.data.candidates import IDS
from glosslink.errors import GlosslinkError, by_row
from glosslink.formats import archives, inventories
from glosslink.formats.frames import Input, Table, named
from glosslink.formats.inventories import changes
from glosslink.formats.links import MappingSet, Provenance, ids, reading, terms, writing
from glosslink.formats.source import PathLike
from glosslink.formats.syntax.columns import OTHER, optional

log = logging.getLogger(__name__)

CHANGES = ("added", "removed", "changed")
_TEXTS = ("headword", "pos", "left_definition", "right_definition", "right_headword")


def convert(
    source: Input,
    target: PathLike,
    *,
    with_none: bool = False,
    reversed_skos: bool = False,
    set_id: str | None = None,
    license: str | None = None,
    prefixes: Mapping[str, str] | None = None,
) -> int:
    """Write a file of links in the format that `target`'s name asks for, and count the rows.

    `reversed_skos` reads broadMatch as "the left sense is broader", as MWSA's RDF means it.
    `set_id`, `license` and `prefixes` are those of SSSOM. The licence is the source's by default.
    """
    format, source = writing.check_output(target, inputs=[source]), named(source)
    mapping_set = MappingSet.checked(target, set_id, license, prefixes)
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
    shown, lost = arranged(table)
    if format != "sssom.tsv" and "mapping_justification" in table.columns:
        lost.append("mapping_justification")
    if iris and lost:
        log.warning(
            ".%s has no place for these columns, which are left out: %s", format, ", ".join(lost)
        )
    if format == "sssom.tsv" and not (license or isinstance(source, Table) or _is_pipe(source)):
        from glosslink.formats.links import sssom  # linking does not wait for it

        stated = sssom.stated_license(archives.find(source, reading.format_of))
        mapping_set = replace(mapping_set, license=stated)
    writing.write(table if iris else shown, target, Provenance(mapping_set=mapping_set))
    return len(table)


def diff(old: Input, new: Input) -> pl.DataFrame:
    """What has changed between two sets of links, or two inventories. Links are `added`, `removed`
    or `changed` in their relation. Senses are that too, or `moved`, `split` or `joined`."""
    given = named(old, "the old links"), named(new, "the new links")
    one, other = (None if _is_pipe(source) else inventories.read(source) for source in given)
    if one is not None and other is not None:
        return changes.between(one, other)
    if one is not None or other is not None:
        inventory, links = given if other is None else given[::-1]
        raise GlosslinkError(f"{inventory} is an inventory, and {links} is not: give two of a kind")
    tables = ids.alike(*(reading.read(one).filter(pl.col("relation") != "none") for one in given))
    before, after = (
        table.select(
            *IDS,
            pl.col("relation", "confidence").name.prefix(f"{age}_"),
            *(terms.note(table, text).alias(f"{age}_{text}") for text in _TEXTS),
        )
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
            *(pl.coalesce(f"new_{text}", f"old_{text}").alias(text) for text in _TEXTS),
        )
        .sort(IDS)
    )


def _is_pipe(source: PathLike | Table) -> bool:
    """Whether it can be read only once."""
    return not isinstance(source, Table) and Path(source).is_fifo()


def arranged(table: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    """Order the columns of links for writing, and give the user's own columns their names back.
    Return the table, and the names of those columns."""
    first = [*IDS, "relation", "confidence"]
    table = terms.without_empty(
        table.select(
            *first, pl.exclude(*first, "place", "right_headword"), optional("right_headword")
        ),
        [c for c in table.columns if c.startswith(f"{OTHER}column ")],
    )
    names = {c: c.removeprefix(OTHER) for c in table.columns if c.startswith(OTHER)}
    # A user's column keeps its prefix if one of glosslink's columns has the same name.
    free = {c: name for c, name in names.items() if name not in table.columns}
    return table.rename(free), [*names.values()]
