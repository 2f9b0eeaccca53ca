"""Link the senses of two dictionaries of one language."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from glosslink.errors import GlosslinkError

if TYPE_CHECKING:
    from glosslink.api import classify, explain, link
    from glosslink.data.lexicon import Lexicon
    from glosslink.formats import read
    from glosslink.formats.exchange import convert, diff
    from glosslink.learning.evaluation import evaluate
    from glosslink.learning.report import write_report
    from glosslink.learning.training import train
    from glosslink.models.model import Model
    from glosslink.pipeline.links import Link, Links
    from glosslink.project.project import Project
    from glosslink.servers.review.server import review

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
    **dict.fromkeys(["convert", "diff"], "formats.exchange"),
    "train": "learning.training",
    **dict.fromkeys(["Link", "Links"], "pipeline.links"),
    "evaluate": "learning.evaluation",
    "read": "formats",
    "Lexicon": "data.lexicon",
    "Model": "models.model",
    "Project": "project.project",
    "review": "servers.review.server",
    "write_report": "learning.report",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'glosslink' has no attribute '{name}'")
        return getattr(import_module(f"glosslink.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
