"""One self-contained HTML page about a set of links, or a project."""

import os

from glosslink.formats import Dictionary
from glosslink.formats.files import PathLike, check_distinct, check_writable, replacing
from glosslink.report import page, sources
from glosslink.report.sources import Subject


def write_report(
    links: Subject,
    path: PathLike,
    *,
    gold: PathLike | None = None,
    left: Dictionary | None = None,
    right: Dictionary | None = None,
    lang: str | None = None,
) -> None:
    """Report on links or a project, each given as a file or as an object.

    Quality is measured against `gold` links, or else against a project's own decisions. A file of
    links needs its `left` and `right` dictionaries to show what share of them is covered.
    """
    given = [getattr(links, "path", links), gold, left, right]
    check_distinct([path], [file for file in given if isinstance(file, str | os.PathLike)])
    check_writable(path)
    html = page.render(sources.gather(links, gold, left, right, lang))
    with replacing(path) as draft:
        draft.write_text(html, "utf-8")
