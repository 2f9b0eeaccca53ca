"""How good are some predictions, a model or a configuration?"""

from dataclasses import dataclass, fields
from statistics import fmean

import polars as pl

from glosslink.data.candidates import IDS
from glosslink.errors import GlosslinkError
from glosslink.formats import links as link_files
from glosslink.formats.source import PathLike
from glosslink.learning import datasets
from glosslink.learning.datasets import Data
from glosslink.learning.evaluation import outcomes
from glosslink.learning.evaluation.metrics import Headline, Metrics, measure
from glosslink.models.config import Config, ConfigSource
from glosslink.models.model import Model, ModelSource


@dataclass(frozen=True)
class Report:
    macro: Headline  # the plain mean over the sets
    pooled: Metrics  # all pairs together
    sets: dict[str, Metrics]

    @classmethod
    def of(cls, tables: dict[str, pl.DataFrame]) -> "Report":
        sets = {name: measure(table) for name, table in tables.items()}
        means = (fmean(getattr(found, f.name) for found in sets.values()) for f in fields(Headline))
        return cls(Headline(*means), measure(pl.concat(tables.values())), sets)


def evaluate(
    gold: Data,
    *,
    predictions: PathLike | None = None,
    model: ModelSource | None = None,
    folds: int | None = None,
    leave_out: bool = False,
    split: bool = False,
    config: ConfigSource | None = None,
    train_only: Data = (),
    lang: str | None = None,
) -> Report:
    """Score one of: a file of `predictions`; a `model`; or `config`, in `folds` grouped by
    headword, on the test tenth of such a `split`, with each language left out in turn, or as it
    is if it needs no training. Files in `train_only` are not scored."""
    trains = [folds is not None, leave_out, split].count(True)
    chosen = trains + (predictions is not None) + (model is not None)
    if chosen > 1 or (not chosen and config is None):
        raise GlosslinkError(
            "choose one thing to evaluate: --predictions, --model, --folds, --split or --leave-out"
        )
    if predictions is not None:
        settings = Config().updated(config)
        if (settings.scorer, settings.matcher) != (Config().scorer, Config().matcher):
            raise GlosslinkError("a scorer or matcher has no effect on a file of predictions")
        return _of_file(gold, predictions, lang, settings)
    unscored = datasets.paths(train_only)
    skipped = {path.resolve() for path in unscored}
    files = [path for path in datasets.paths(gold) if path.resolve() not in skipped]
    if trains:
        settings = Config().updated(config)
        scored = datasets.load(files, lang, settings)
        sets = scored + (datasets.load(unscored, lang, settings) if unscored else [])
        if split:
            tables = outcomes.of_split(sets, len(scored), settings)
        else:
            tables = outcomes.cross_validate(sets, outcomes.folds_of(sets, folds), settings)
    else:
        loaded = Model.load(model, config)
        settings = loaded.config
        scored = datasets.load(files, lang, settings)
        tables = [outcomes.of_model(dataset, loaded) for dataset in scored]
    tables = [outcomes.as_posed(table, settings.scorer.posed()) for table in tables]
    return Report.of({dataset.name: table for dataset, table in zip(scored, tables, strict=False)})


def _of_file(gold: Data, predictions: PathLike, lang: str | None, config: Config) -> Report:
    files = datasets.paths(gold)
    if len(files) == 1 and link_files.is_links(files[0]):
        links = link_files.gold(files[0]).drop_nulls(IDS).rename({"relation": "label"})
        if links.is_empty():
            raise GlosslinkError(f"{files[0]}: there are no links in it")
        return Report.of({str(files[0]): outcomes.of_file(links, predictions)})
    sets = datasets.load(files, lang, config)
    return Report.of({d.name: outcomes.of_file(d, predictions) for d in sets})
