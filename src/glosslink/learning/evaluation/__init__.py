"""How good are some predictions, a model or a configuration?"""

from dataclasses import dataclass, fields
from pathlib import Path
from statistics import fmean

import polars as pl

from glosslink.base.notebook import as_html
from glosslink.errors import GlosslinkError
from glosslink.formats import links as link_files
from glosslink.formats.frames import Input, named
from glosslink.learning import datasets
from glosslink.learning.datasets import Data
from glosslink.learning.evaluation import outcomes
from glosslink.learning.evaluation.metrics import Headline, Metrics, measure
from glosslink.models.config import Config, ConfigSource
from glosslink.models.model import Model, ModelSource
from glosslink.pipeline.judge.settings import Judge, answering


@dataclass(frozen=True)
class Report:
    macro: Headline  # the plain mean over the sets
    pooled: Metrics  # all pairs together
    sets: dict[str, Metrics]

    @classmethod
    def of(cls, tables: dict[str, pl.DataFrame], with_unlinked: bool = True) -> "Report":
        sets = {name: measure(table, with_unlinked) for name, table in tables.items()}
        means = (fmean(getattr(found, f.name) for found in sets.values()) for f in fields(Headline))
        return cls(Headline(*means), measure(pl.concat(tables.values()), with_unlinked), sets)

    def _repr_html_(self) -> str:
        rows = {**self.sets, "macro": self.macro} if len(self.sets) > 1 else self.sets
        scores = {f.name: [getattr(row, f.name) for row in rows.values()] for f in fields(Headline)}
        return as_html(f"{self.pooled.pairs:,} pairs", pl.DataFrame({"set": [*rows], **scores}))


def evaluate(
    gold: Data,
    *,
    predictions: Input | None = None,
    model: ModelSource | None = None,
    folds: int | None = None,
    leave_out: bool = False,
    split: bool = False,
    config: ConfigSource | None = None,
    train_only: Data = (),
    lang: str | None = None,
    judge: Judge | None = None,
) -> Report:
    """Score one of: a file of `predictions`; a `model`; or `config`, in `folds` grouped by
    headword, on the test tenth of such a `split`, with each language left out in turn, or as it
    is if it needs no training. Files in `train_only` are not scored. A `judge` follows the
    model, or else the default one, and reads only entries that have labels."""
    trains = folds is not None or leave_out or split
    chosen = sum([folds is not None, leave_out, split, predictions is not None, model is not None])
    if chosen > 1 or (not chosen and config is None and judge is None):
        raise GlosslinkError(
            "choose one thing to evaluate: --predictions, --model, --folds, --split or --leave-out"
        )
    if judge is not None and (trains or predictions is not None):
        raise GlosslinkError("a judge is evaluated after a ready model: give --model")
    if predictions is not None:
        settings = Config().updated(config)
        if (settings.scorer, settings.matcher) != (Config().scorer, Config().matcher):
            raise GlosslinkError("a scorer or matcher has no effect on a file of predictions")
        return _of_file(gold, predictions, lang, settings)
    loaded = None if trains else Model.load(model, config)
    settings = loaded.config if loaded else Config().updated(config)
    unscored = datasets.load(train_only, lang, settings) if datasets.listed(train_only) else []
    skipped = {Path(one.name).resolve() for one in unscored if Path(one.name).exists()}
    given = datasets.load(gold, lang, settings)
    if not (scored := [one for one in given if Path(one.name).resolve() not in skipped]):
        raise GlosslinkError("no data was given, besides what is for training only")
    sets = scored + unscored
    if loaded:
        with answering(judge):
            tables = [outcomes.of_model(dataset, loaded, judge) for dataset in scored]
    elif split:
        tables = outcomes.of_split(sets, len(scored), settings)
    else:
        tables = outcomes.cross_validate(sets, outcomes.folds_of(sets, folds), settings)
    tables = [outcomes.as_posed(table, settings.scorer.posed()) for table in tables]
    return Report.of({dataset.name: table for dataset, table in zip(scored, tables, strict=False)})


def _of_file(gold: Data, predictions: Input, lang: str | None, config: Config) -> Report:
    items, predictions = datasets.listed(gold), named(predictions, "the predictions")
    if len(items) == 1 and link_files.is_links(links := named(items[0], "the gold links")):
        return Report.of({str(links): outcomes.of_links(links, predictions)}, with_unlinked=False)
    sets = datasets.load(gold, lang, config)
    return Report.of({d.name: outcomes.of_file(d, predictions) for d in sets}, with_unlinked=False)
