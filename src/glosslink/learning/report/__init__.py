"""One self-contained HTML page about a set of links, or a project."""

from glosslink.data.lexicon import Lexicon
from glosslink.formats import Dictionary
from glosslink.formats.files import check_outputs, replacing
from glosslink.formats.frames import Input
from glosslink.formats.source import PathLike
from glosslink.learning.report import page, sources
from glosslink.learning.report.sources import Subject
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
    """Report on links or a project, each given as a file or as an object.

    Quality is measured against `gold` links, or else against a project's own decisions. A file of
    links needs its `left` and `right` dictionaries to show what share of them is covered.
    """
    own = links.path if isinstance(links, Project) else links
    dictionaries = (side.name if isinstance(side, Lexicon) else side for side in (left, right))
    check_outputs([path], [own, gold, *dictionaries])
    html = page.render(sources.gather(links, gold, left, right, lang))
    with replacing(path) as draft:
        draft.write_text(html, "utf-8")
