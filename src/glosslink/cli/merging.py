"""The command that makes one inventory of several dictionaries."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

import glosslink
from glosslink.cli import terminal
from glosslink.cli.guard import Writes
from glosslink.cli.judging import ends_dry_run, with_judge
from glosslink.cli.options import BaseIri, with_linking
from glosslink.errors import GlosslinkError

if TYPE_CHECKING:
    from glosslink.pipeline.inventory import Inventory

app = Typer()

FORMATS = (
    "Write .csv, .tsv, .jsonl, .xlsx or .parquet; or a merged dictionary, as .ttl (OntoLex), "
    ".dmlex.json or .dmlex.xml."
)
SHOWN_ROWS = 30


@app.command()
@with_judge
@with_linking(without=["known", "candidates"])
def merge(
    dictionaries: Annotated[
        list[str],
        Argument(metavar="DICTIONARY...", help="Two or more, each as FILE or NAME=FILE."),
    ],
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="FILE", help=FORMATS), Writes()
    ] = None,
    known: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="A project or links, on any two of them. May be repeated."),
    ] = None,
    gaps: Annotated[
        str | None, Option(metavar="NAME", help="List the meanings that this dictionary lacks.")
    ] = None,
    gaps_output: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write that list as a table, and do not print it."),
        Writes(),
    ] = None,
    relations: Annotated[
        Path | None, Option(metavar="FILE", help="List the relations between meanings."), Writes()
    ] = None,
    conflicts: Annotated[
        Path | None,
        Option(metavar="FILE", help="List contradictions, and links that were cut."),
        Writes(),
    ] = None,
    base_iri: BaseIri = None,
    *,
    linking: dict[str, Any],
    judge: "glosslink.Judge | None" = None,
) -> None:
    """Group the senses of two or more dictionaries into meanings."""
    from glosslink.formats import files, inventories, links
    from glosslink.formats.links import tables, terms
    from glosslink.pipeline.inventory import merging, named_among

    sources = merging.by_name([_named(text) for text in dictionaries])
    files.protect(sources.values())
    for path in filter(None, [output, gaps_output, relations, conflicts]):
        links.check_output(path, inventories.FORMATS if path == output else tables.FORMATS)
    terms.base_iri(base_iri)
    if gaps is not None:
        named_among(gaps, list(sources))
    elif gaps_output:
        raise GlosslinkError("--gaps-output needs --gaps NAME")
    with terminal.progress():
        found = glosslink.merge(sources, judge=judge, known=known, **linking)
        if ends_dry_run(judge):
            return
        lacking = (gaps, gaps_output) if gaps and gaps_output else None
        found.write(
            output, relations=relations, conflicts=conflicts, gaps=lacking, base_iri=base_iri
        )
    if (gaps and not gaps_output) or not (output or gaps):
        table = found.gaps(gaps) if gaps else found.to_polars()
        if sys.stdout.isatty():
            shown = table.select(
                "dictionaries" if gaps else "dictionary", "headword", "definition", "meaning"
            )
            terminal.table(shown.columns, shown.head(SHOWN_ROWS).rows())
            terminal.note(f"{len(table):,} rows in all: redirect the output, or write a file")
        else:
            sys.stdout.write(tables.delimited(table))
    _summarise(found, listed=bool(conflicts))


def _named(text: str) -> str | dict[str, str]:
    """Parse NAME=FILE, unless a file has that very name."""
    from glosslink.formats.files import located

    name, _, file = text.partition("=")
    return {name: file} if name and file and not located([text]) else text


def _summarise(found: "Inventory", listed: bool) -> None:
    senses = found.to_polars()
    shared = senses.drop_nulls("confidence")["meaning"].n_unique()
    terminal.note(f"Senses:    {len(senses):,}, of {', '.join(found.dictionaries)}")
    terminal.note(f"Meanings:  {len(found):,}, of which {shared:,} are in several dictionaries")
    terminal.note(f"Relations: {len(found.relations):,}")
    if cut := len(found.conflicts):
        decided = found.conflicts["status"].is_in(["reviewed", "bulk"]).sum()
        hint = "" if listed else "; --conflicts FILE lists them"
        terminal.note(f"Conflicts: {cut:,}, of which {decided:,} are people's decisions{hint}")
