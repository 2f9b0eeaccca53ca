"""One self-contained HTML page about a set of links, a project or an inventory."""

import os
from pathlib import Path

import polars as pl

from glosslink.data.lexicon import Lexicon
from glosslink.errors import GlosslinkError
from glosslink.formats import Dictionary, inventories
from glosslink.formats.files import check_ending, check_outputs, replacing
from glosslink.formats.frames import Input, named
from glosslink.formats.projects import store
from glosslink.formats.source import PathLike
from glosslink.learning.report import inventory, page, sources
from glosslink.learning.report.sources import Subject
from glosslink.pipeline.inventory import reviewed
from glosslink.project.project import Project


def write_report(
    links: Subject,
    path: PathLike,
    *,
    gold: Input | None = None,
    left: Dictionary | None = None,
    right: Dictionary | None = None,
    lang: str | None = None,
) -> None:
    """Report on links, a project or an inventory, each given as a file or as an object.

    Quality is measured against `gold` links, or else against a project's own decisions. A file of
    links needs its `left` and `right` dictionaries to show what share of them is covered.
    """
    own = links.path if isinstance(links, Project) else links
    dictionaries = (side.name if isinstance(side, Lexicon) else side for side in (left, right))
    check_outputs([path], [own, gold, *dictionaries])
    check_ending(path, "html", "htm")
    html = render(links, gold, left, right, lang)
    with replacing(path) as draft:
        draft.write_text(html, "utf-8")


def render(
    subject: Subject,
    gold: Input | None = None,
    left: Dictionary | None = None,
    right: Dictionary | None = None,
    lang: str | None = None,
) -> str:
    if (senses := _inventory(subject)) is None:
        return page.render(sources.gather(subject, gold, left, right, lang))
    if any(option is not None for option in (gold, left, right, lang)):
        raise GlosslinkError(
            "--gold, --left, --right and --lang are for links, not for an inventory"
        )
    file = subject.path if isinstance(subject, Project) else subject
    name = Path(file).name if isinstance(file, str | os.PathLike) else "Inventory"
    return inventory.render(name, senses)


def _inventory(subject: Subject) -> pl.DataFrame | None:
    """The table of an inventory, or of a project that has more than two dictionaries."""
    project = Project(subject) if store.recognise(subject) else subject
    if not isinstance(project, Project):
        return inventories.read(named(project, "Links"))
    if len(project.dictionaries) == 2:
        return None
    return reviewed.inventory(project.path, None).to_polars()
