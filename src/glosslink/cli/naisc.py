"""The `glosslink-naisc` command: Naisc's flags, and its output."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import gettempdir
from typing import Annotated, Literal

from typer import Argument, Context, Option, Typer

from glosslink.cli import process, terminal
from glosslink.cli.guard import Writes, guard
from glosslink.errors import GlosslinkError, NothingShared

log = logging.getLogger(__name__)

# Naisc's callers name these files from its own folder. If absent, they mean the defaults.
AUTO = "configs/auto.json"
USUAL = (AUTO, "configs/ontolex-default.json")
ENDINGS = {
    "lines": ("nt", "ttl", "naisc", "rdf", "txt"),  # Naisc's datasets have theirs in align.rdf
    "xml": ("rdf", "xml"),
    "mwsa": ("tsv", "txt"),
}

app = Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.command(context_settings={"help_option_names": ["-h", "--help"]})
def link(
    context: Context,
    left: Annotated[
        Path | None, Argument(metavar="LEFT", help="A dictionary, in RDF or any format.")
    ] = None,
    right: Annotated[Path | None, Argument(metavar="RIGHT", help="Another one.")] = None,
    config: Annotated[
        str | None,
        Option("-c", metavar="FILE", help=f"Settings, Naisc's or ours. {AUTO} may be absent."),
    ] = None,
    output: Annotated[
        Path | None,
        Option("-o", metavar="FILE", help="Write this file, not standard output."),
        Writes(),
    ] = None,
    partial: Annotated[
        Path | None, Option("-p", metavar="FILE", help="Known links, which stay as they are.")
    ] = None,
    xml: Annotated[bool, Option("--xml", help="Write the Alignment format.")] = False,
    mwsa: Annotated[
        Path | None,
        Option(metavar="FILE", help="In place of LEFT and RIGHT: a TSV of pairs to label."),
    ] = None,
    quiet: Annotated[bool, Option("-q", help="Report nothing but errors.")] = False,
    model: Annotated[
        str | None, Option(metavar="NAME|PATH", envvar="GLOSSLINK_MODEL", help="The model to use.")
    ] = None,
    wider: Annotated[
        Literal["narrowMatch", "broadMatch"] | None,
        Option(
            envvar="GLOSSLINK_WIDER",
            help="The predicate for a wider left sense. Default: narrowMatch, as in SKOS, "
            "but broadMatch for dictionary-matrix, which reads predicates by name.",
        ),
    ] = None,
) -> None:
    """Link two dictionaries as Naisc does: one scored statement a line."""
    from glosslink import api
    from glosslink.cli import naisc_views, summary
    from glosslink.formats import files

    if mwsa and (left or partial or xml):
        raise GlosslinkError("--mwsa names the input, in place of LEFT, RIGHT, -p and --xml")
    if not (mwsa or right):
        raise GlosslinkError("expected two dictionaries, LEFT and RIGHT, or --mwsa FILE")
    if output:  # Naisc takes any name, so only another format's ending is refused
        endings = ENDINGS["mwsa" if mwsa else "xml" if xml else "lines"]
        files.check_ending(output, *endings, or_unknown=True)
    sides = [side for side in (left, right) if side]
    bare = config == AUTO and not (output or xml or mwsa or partial)
    matrix = bare and all(map(naisc_views.is_matrix_export, sides))
    if config in USUAL and not Path(config).exists():
        config = None
    # dictionary-matrix searches stderr for words such as FAILED, which a dictionary may hold.
    if quiet := quiet or matrix:
        context.with_resource(terminal.silence())
    with nullcontext() if quiet else terminal.progress():
        ready, found = api.configure(model, config), None
        try:
            if mwsa:
                lines = naisc_views.labelled(mwsa, ready)
            else:
                found = api.link(sides[0], sides[1], known=partial, model=ready)
        except NothingShared as error:
            if partial:
                raise
            log.warning("%s", error)

    with files.replacing(output) if output else _printed() as draft:
        if mwsa:
            draft.write_bytes(lines.encode())
        elif xml:
            naisc_views.write_xml(found, draft)
        else:
            naisc_views.write_lines(found, draft, wider == "broadMatch" if wider else matrix)
    if found is not None and not quiet:
        summary.show(found)


guard(app)


@contextmanager
def _printed() -> Iterator[Path]:
    from glosslink.formats.files import draft_folder

    with draft_folder(gettempdir()) as folder:
        yield (draft := folder / "links")
        sys.stdout.buffer.write(draft.read_bytes())


def main() -> None:
    process.run(app, "glosslink-naisc")
