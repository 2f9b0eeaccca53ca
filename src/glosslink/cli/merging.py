"""The commands for several dictionaries: making one inventory of them, and enriching one."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

import glosslink
from glosslink.cli import terminal
from glosslink.cli.guard import Writes
from glosslink.cli.judging import ends_dry_run, with_judge
from glosslink.cli.options import BaseIri, named, with_linking
from glosslink.errors import GlosslinkError

if TYPE_CHECKING:
    import polars as pl

    from glosslink.pipeline.inventory import Inventory

app = Typer()

FORMATS = (
    "Write .csv, .tsv, .jsonl, .xlsx or .parquet; or a merged dictionary, as .ttl (OntoLex), "
    ".dmlex.json or .dmlex.xml."
)
SHOWN_ROWS = 30
Known = Annotated[
    list[Path] | None,
    Option(metavar="FILE", help="A project or links, on any two of them. May be repeated."),
]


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
    known: Known = None,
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
    previous: Annotated[
        Path | None,
        Option(metavar="INVENTORY", help="An earlier table, whose meanings keep their ids."),
    ] = None,
    retired: Annotated[
        Path | None,
        Option(metavar="FILE", help="List its ids that are retired, and where each went."),
        Writes(),
    ] = None,
    base_iri: BaseIri = None,
    *,
    linking: dict[str, Any],
    judge: "glosslink.Judge | None" = None,
) -> None:
    """Group the senses of two or more dictionaries into meanings."""
    from glosslink.formats import files
    from glosslink.formats.links import tables
    from glosslink.pipeline.inventory import merging, named_among

    sources = merging.by_name([named(text) for text in dictionaries])
    files.protect(sources.values())
    check_inventory(output, [gaps_output, relations, conflicts, retired], base_iri)
    if gaps is not None:
        named_among(gaps, list(sources))
    elif gaps_output:
        raise GlosslinkError("--gaps-output needs --gaps NAME")
    if retired and not previous:
        raise GlosslinkError("--retired needs --previous INVENTORY")
    with terminal.progress():
        found = glosslink.merge(sources, judge=judge, known=known, previous=previous, **linking)
        if ends_dry_run(judge):
            return
        lacking = (gaps, gaps_output) if gaps and gaps_output else None
        found.write(
            output,
            relations=relations,
            conflicts=conflicts,
            retired=retired,
            gaps=lacking,
            base_iri=base_iri,
        )
    if (gaps and not gaps_output) or not (output or gaps):
        table = found.gaps(gaps) if gaps else found.to_polars()
        if sys.stdout.isatty():
            first, last = ("dictionaries", "state") if gaps else ("dictionary", "meaning")
            shown = table.select(first, "headword", "definition", last).fill_null("")
            terminal.table(shown.columns, shown.head(SHOWN_ROWS).rows())
            terminal.note(f"{len(table):,} rows in all: redirect the output, or write a file")
        else:
            sys.stdout.write(tables.delimited(table))
    summarise(found, listed=bool(conflicts))
    if gaps:
        _count_gaps(found.gaps(gaps))
    if previous:
        list_retired(found, listed=bool(retired))


@app.command()
@with_judge
@with_linking(without=["known", "candidates"])
def enrich(
    mine: Annotated[
        str, Argument(metavar="MINE", help="Your dictionary; or a project, for its first one.")
    ],
    others: Annotated[
        list[str] | None,
        Argument(metavar="OTHER...", help="Its sources, each as FILE or NAME=FILE; or a project."),
    ] = None,
    *,
    output: Annotated[
        Path,
        Option(
            "-o", "--output", metavar="FILE", help="Write .csv, .tsv, .xlsx, .jsonl or .parquet."
        ),
        Writes(),
    ],
    fields: Annotated[
        list[str] | None,
        Option(metavar="NAMES", help="What to borrow, as in example,synonyms. Default: all."),
    ] = None,
    relations: Annotated[
        list[str] | None,
        Option(metavar="NAMES", help="The links that lend, as in exact,narrower. Default: exact."),
    ] = None,
    reviewed: Annotated[
        bool, Option("--reviewed", help="Borrow only through links that a person decided.")
    ] = False,
    min_confidence: Annotated[
        float, Option(metavar="P", help="Borrow only through links of this confidence or more.")
    ] = 0,
    known: Known = None,
    gaps_output: Annotated[
        Path | None,
        Option(metavar="FILE", help="List the meanings that your dictionary lacks."),
        Writes(),
    ] = None,
    linking: dict[str, Any],
    judge: "glosslink.Judge | None" = None,
) -> None:
    """Give your dictionary back, with what its linked senses have in others."""
    from glosslink.formats import files, links
    from glosslink.formats.links import tables

    sources = [named(text) for text in (mine, *(others or ()))]
    files.protect(
        file for one in sources for file in (one.values() if isinstance(one, dict) else [one])
    )
    for path in filter(None, [output, gaps_output]):
        links.check_output(path, tables.FORMATS)
    with terminal.progress():
        found = glosslink.enrich(
            *sources,
            fields=fields,
            relations=relations or ["exact"],
            reviewed=reviewed,
            min_confidence=min_confidence,
            known=known or None,
            judge=judge,
            **linking,
        )
        if ends_dry_run(judge):
            return
        found.write(output, gaps=gaps_output)
    lent = ", ".join(f"{count:,} from {name}" for name, count in found.lent.items())
    terminal.note(f"Rows:      {len(found):,}, of which these borrow: {lent}")
    _count_gaps(found.gaps())


def check_inventory(output: Path | None, lists: list[Path | None], base_iri: str | None) -> None:
    """Refuse, before the work, what an inventory could not be written as."""
    from glosslink.formats import inventories, links
    from glosslink.formats.links import tables, terms

    for path in filter(None, [output, *lists]):
        links.check_output(path, inventories.FORMATS if path == output else tables.FORMATS)
    terms.base_iri(base_iri)


def _count_gaps(gaps: "pl.DataFrame") -> None:
    from glosslink.pipeline.gaps import STATES, SURE

    absent, unseen, linked = ((gaps["state"] == state).sum() for state in STATES)
    terminal.note(
        f"Gaps:      {absent:,} absent ({(gaps['confidence'] >= SURE).sum():,} with confidence "
        f"{SURE} or more), {unseen:,} could not be compared, {linked:,} linked to another meaning"
    )


def list_retired(found: "Inventory", listed: bool) -> None:
    more = not listed and len(found.retired) > SHOWN_ROWS
    terminal.note(f"Retired:   {len(found.retired):,} id(s)" + "; --retired FILE lists all" * more)
    for id, successor, headword, _ in found.retired.head(0 if listed else SHOWN_ROWS).rows():
        terminal.note(f"  {id} ({headword}): {f'now {successor}' if successor else 'gone'}")


def summarise(found: "Inventory", listed: bool) -> None:
    senses = found.to_polars()
    shared = senses.drop_nulls("confidence")["meaning"].n_unique()
    terminal.note(f"Senses:    {len(senses):,}, of {', '.join(found.dictionaries)}")
    terminal.note(f"Meanings:  {len(found):,}, of which {shared:,} are in several dictionaries")
    terminal.note(f"Relations: {len(found.relations):,}")
    if cut := len(found.conflicts):
        decided = found.conflicts["status"].is_in(["reviewed", "bulk"]).sum()
        hint = "" if listed else "; --conflicts FILE lists them"
        terminal.note(f"Conflicts: {cut:,}, of which {decided:,} are people's decisions{hint}")
