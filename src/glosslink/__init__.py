"""Link the senses of two dictionaries of one language."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from glosslink.api import classify as classify
    from glosslink.api import compare_definitions as compare_definitions
    from glosslink.api import duplicates as duplicates
    from glosslink.api import enrich as enrich
    from glosslink.api import explain as explain
    from glosslink.api import link as link
    from glosslink.api import merge as merge
    from glosslink.blocking import BlockingStage as BlockingStage
    from glosslink.data.candidates import Candidates as Candidates
    from glosslink.data.labels import LABELS as LABELS
    from glosslink.data.lexicon import Lexicon as Lexicon
    from glosslink.data.scores import Scores as Scores
    from glosslink.errors import GlosslinkError as GlosslinkError
    from glosslink.features.stage import FeatureStage as FeatureStage
    from glosslink.formats import read as read
    from glosslink.formats.exchange import convert as convert
    from glosslink.formats.exchange import diff as diff
    from glosslink.learning.evaluation import evaluate as evaluate
    from glosslink.learning.report import write_report as write_report
    from glosslink.learning.training import train as train
    from glosslink.matching import MatcherStage as MatcherStage
    from glosslink.matching import Matching as Matching
    from glosslink.models.model import Model as Model
    from glosslink.pipeline.inventory import Inventory as Inventory
    from glosslink.pipeline.inventory.enriching import Enriched as Enriched
    from glosslink.pipeline.judge.settings import Judge as Judge
    from glosslink.pipeline.links import Link as Link
    from glosslink.pipeline.links import Links as Links
    from glosslink.project.project import Project as Project
    from glosslink.project.queue import Filter as Filter
    from glosslink.scoring import Scorer as Scorer
    from glosslink.scoring import ScorerStage as ScorerStage
    from glosslink.servers.review.server import review as review
else:
    # Each name loads on first use, so that `--help` does not wait for the numerical libraries.
    _HOMES = {
        **dict.fromkeys(["classify", "compare_definitions", "explain", "link", "merge"], "api"),
        **dict.fromkeys(["convert", "diff"], "formats.exchange"),
        **dict.fromkeys(["Link", "Links"], "pipeline.links"),
        **dict.fromkeys(["MatcherStage", "Matching"], "matching"),
        **dict.fromkeys(["Scorer", "ScorerStage"], "scoring"),
        "BlockingStage": "blocking",
        "Candidates": "data.candidates",
        "duplicates": "api",
        "enrich": "api",
        "Enriched": "pipeline.inventory.enriching",
        "evaluate": "learning.evaluation",
        "FeatureStage": "features.stage",
        "Filter": "project.queue",
        "GlosslinkError": "errors",
        "Inventory": "pipeline.inventory",
        "Judge": "pipeline.judge.settings",
        "LABELS": "data.labels",
        "Lexicon": "data.lexicon",
        "Model": "models.model",
        "Project": "project.project",
        "read": "formats",
        "review": "servers.review.server",
        "Scores": "data.scores",
        "train": "learning.training",
        "write_report": "learning.report",
    }
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'glosslink' has no attribute '{name}'")
        return getattr(import_module(f"glosslink.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
