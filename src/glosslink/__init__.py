"""Link the senses of two dictionaries of one language."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from glosslink.errors import GlosslinkError

if TYPE_CHECKING:
    from glosslink.api import classify, explain, link
    from glosslink.evaluation import evaluate
    from glosslink.exchange import convert, diff
    from glosslink.formats import read
    from glosslink.lexicon import Lexicon
    from glosslink.links import Link, Links
    from glosslink.model import Model
    from glosslink.page.server import review
    from glosslink.project.project import Project
    from glosslink.report import write_report
    from glosslink.training import train

__all__ = [
    "GlosslinkError",
    "Lexicon",
    "Link",
    "Links",
    "Model",
    "Project",
    "classify",
    "convert",
    "diff",
    "evaluate",
    "explain",
    "link",
    "read",
    "review",
    "train",
    "write_report",
]

# Each name loads on first use, so that `--help` does not wait for the numerical libraries.
_HOMES = {
    **dict.fromkeys(["classify", "explain", "link"], "api"),
    **dict.fromkeys(["convert", "diff"], "exchange"),
    "train": "training",
    **dict.fromkeys(["Link", "Links"], "links"),
    "evaluate": "evaluation",
    "read": "formats",
    "Lexicon": "lexicon",
    "Model": "model",
    "Project": "project.project",
    "review": "page.server",
    "write_report": "report",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'glosslink' has no attribute '{name}'")
        return getattr(import_module(f"glosslink.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
