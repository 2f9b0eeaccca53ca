"""The commands that work on files of links and inventories."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

import glosslink
from glosslink.cli import terminal
from glosslink.cli.guard import Writes
from glosslink.cli.options import LinksOutput, WithNone, with_sssom

app = Typer()


@app.command()
@with_sssom
def convert(
    source: Annotated[Path, Argument(metavar="LINKS", help="Links, in any format.")],
    output: LinksOutput,
    with_none: WithNone = False,
    reversed_skos: Annotated[
        bool,
        Option(
            "--reversed-skos", help="LINKS swaps broadMatch and narrowMatch, as MWSA's RDF does."
        ),
    ] = False,
    *,
    sssom: dict[str, Any],
) -> None:
    """Write links in another format."""
    with terminal.progress():
        rows = glosslink.convert(
            source, output, with_none=with_none, reversed_skos=reversed_skos, **sssom
        )
    terminal.note(f"Wrote {rows:,} row(s) to {output}")


@app.command()
def diff(
    old: Annotated[Path, Argument(metavar="OLD", help="Links in any format, or an inventory.")],
    new: Annotated[
        Path, Argument(metavar="NEW", help="Other links of the same senses, or another inventory.")
    ],
    output: Annotated[
        Path | None,
        Option("-o", "--output", metavar="FILE", help="Write the changes as a table."),
        Writes(),
    ] = None,
) -> None:
    """List what has changed between two sets of links, or two inventories."""
    from glosslink.cli import views
    from glosslink.formats import links
    from glosslink.formats.exchange import CHANGES
    from glosslink.formats.inventories.changes import REGROUPED
    from glosslink.formats.links.tables import FORMATS

    if output:
        links.check_output(output, FORMATS)
    with terminal.progress():
        changes = glosslink.diff(old, new)
    if output:
        links.write(changes, output)
    else:
        views.changes(changes)
    kinds = CHANGES + REGROUPED if "dictionary" in changes.columns else CHANGES
    terminal.note(", ".join(f"{(changes['change'] == kind).sum():,} {kind}" for kind in kinds))
