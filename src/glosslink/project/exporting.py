"""A project's links and comments, as a table and as a file."""

import logging
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from glosslink.formats import links as link_files
from glosslink.formats.links import tables, terms, writing
from glosslink.formats.projects import contents, sides, store
from glosslink.formats.projects.store import Database, File

log = logging.getLogger(__name__)


def table(
    db: Database, two: sides.Two | None, *, reviewed: bool, with_bulk: bool, with_none: bool
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows asked for, each with the comments on its senses' entries; and a row for each entry
    whose comments are on none of them."""
    rows = contents.links(db, two).filter(
        ~pl.col("status").is_in(["proposed", "judged"]) | (not reviewed),
        (pl.col("status") != "bulk") | with_bulk,
        (pl.col("relation") != "none") | with_none,
    )
    rows, comments = rows.with_row_index("row"), contents.comments(db)
    places = rows.select("row", entry="entries").explode("entry")
    joined = pl.col("comment").str.join(" | ")
    said = comments.join(places, "entry", maintain_order="left").group_by("row").agg(joined)
    rest = comments.join(places, "entry", "anti", maintain_order="left")
    rest = rest.group_by("entry", "headword", "pos", maintain_order=True).agg(joined)
    # A bulk accept's claim goes among the comments, for which most formats have a place.
    notes = pl.concat_str("claim", "comment", separator=" | ", ignore_nulls=True)
    rows = rows.join(said, "row", "left", maintain_order="left")
    rows = rows.with_columns(comment=notes.replace("", None))
    return (
        rows.select(pl.exclude("row", "entries", "claim", "right_headword"), "right_headword"),
        rest.drop("entry").with_columns(status=pl.lit("comment")),
    )


def write(
    project: File,
    path: File,
    between: Sequence[str] | None,
    base_iri: str | None,
    mapping_set: terms.MappingSet,
    **wanted: bool,
) -> pl.DataFrame:
    format, base = writing.check_output(path), terms.base_iri(base_iri)
    with store.transaction(project) as db:
        two = sides.two(db, between)
        rows, comments = table(db, two, **wanted)
        settings = store.settings(db)
        files = dict(db.execute("SELECT side, name FROM dictionaries"))
        names = [(sides.names(db) if len(files) > 2 else files)[side] for side in two]
        stated = """SELECT min(language) FROM senses WHERE side IN (?, ?)
            HAVING min(language) = max(language)"""
        language = store.value(db, stated, *two) or ""
        disputes = "SELECT count(*), total(relation = 'none') FROM standing WHERE disputed"
        disputed, rejected = db.execute(disputes).fetchone()
    if disputed:
        log.warning(
            "Disputed pairs: %d. The latest decision on each stands, and in %d that is no link. "
            "To close them, choose Disputed on the review page",
            *(disputed, rejected),
        )
    if format in tables.FORMATS:
        rows = pl.concat([rows, comments], how="diagonal")
    elif len(comments):
        log.warning(
            ".%s has no place for comments on entries without a link: %d left out",
            *(format, len(comments)),
        )
    model, prefixes = Path(settings["model_name"]).name, settings.get("prefixes", {})
    provenance = terms.Provenance(model, names[0], names[1], language, base, prefixes, mapping_set)
    link_files.write(rows, path, provenance)
    return rows
