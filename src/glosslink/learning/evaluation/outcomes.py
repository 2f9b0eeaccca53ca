"""Gold beside predictions, pair by pair: from a file, from a model, or by cross-validation."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl
import polars.selectors as cs

from glosslink.base.arrays import Array
from glosslink.data.candidates import IDS
from glosslink.data.labels import LABELS, RELATIONS
from glosslink.data.normalising import headword_folds
from glosslink.data.rulings import labelled
from glosslink.data.scores import Scores
from glosslink.errors import GlosslinkError
from glosslink.formats import links as link_files
from glosslink.formats.frames import Table
from glosslink.formats.links.ids import alike, one_way, oriented
from glosslink.formats.shared_task import PairFile
from glosslink.formats.source import PathLike
from glosslink.learning.datasets import Dataset
from glosslink.matching import MatcherStage
from glosslink.models.config import Config
from glosslink.models.model import Model
from glosslink.pipeline.judge.settings import Judge
from glosslink.pipeline.run import Decisions, match, run
from glosslink.scoring import Task

log = logging.getLogger(__name__)


def of_decisions(dataset: Dataset, decisions: Decisions) -> pl.DataFrame:
    return _with_misses(_decided(decisions), dataset)


def of_model(dataset: Dataset, model: Model, judge: Judge | None = None) -> pl.DataFrame:
    return of_decisions(dataset, run(dataset, model, judge, all_relations=True))


def of_split(datasets: Sequence[Dataset], scored: int, config: Config) -> list[pl.DataFrame]:
    """Test the first `scored` datasets on a tenth of their headwords."""
    tests = [part(dataset, 10, test=True) for dataset in datasets[:scored]]
    rests = [part(dataset, 10, test=False) for dataset in datasets]
    model = Model.trained(config, config.scorer.fit(rests))
    return [of_model(dataset, model) for dataset in tests]


def part(dataset: Dataset, folds: int, test: bool) -> Dataset:
    """Divide the headwords into `folds`. Gives the first fold if `test`, or else all the others."""
    pairs = dataset.pairs.filter((headword_folds(dataset.pairs["key"], folds) == 0) == test)
    if pairs["label"].is_null().all():
        raise GlosslinkError(f"{dataset.name}: too few labelled headwords to split")
    return replace(dataset, pairs=pairs, never_candidates=dataset.never_candidates.clear())


def as_posed(outcomes: pl.DataFrame, task: Task) -> pl.DataFrame:
    """Adapt outcomes to a scorer's task. The binary task has one kind of link, and the SKOS task
    has no unlinked pairs."""
    if task == "binary":
        log.warning("Binary task: every link counts as `exact`, so accuracy is over two labels")
        labels = pl.col("label", "relation", "likeliest")
        return outcomes.with_columns(labels.replace(list(RELATIONS), "exact"))
    if task == "skos":
        log.warning("SKOS task: only the pairs that are links in gold are scored")
        outcomes = outcomes.filter(pl.col("label") != "none")
        if outcomes.is_empty():
            raise GlosslinkError("the SKOS task needs links to be scored on")
    return outcomes


def of_links(gold: PathLike | Table, path: PathLike | Table) -> pl.DataFrame:
    """Score predictions against gold links without their dictionaries. Any pair that the gold does
    not list counts as no link."""
    links, predictions = alike(link_files.gold(gold), _predictions(path, by_id=True))
    if links.drop_nulls(IDS).is_empty():
        raise GlosslinkError(f"{gold}: there are no links in it")
    links, predictions = one_way([links, predictions], [str(gold), str(path)])
    pairs = predictions.join(links[IDS].drop_nulls(), IDS, "full", coalesce=True)
    return _columns(labelled(pairs, links, covers="all").with_columns(candidate=None))


def of_file(gold: Dataset, path: PathLike | Table) -> pl.DataFrame:
    predictions = _predictions(path, gold.by_id)
    if not gold.by_id:  # rows that repeat are taken in their order
        turn = pl.int_range(pl.len()).over(IDS).alias("turn")
        both = gold.pairs.with_columns(turn).join(
            predictions.with_columns(turn), on=[*IDS, "turn"], how="left"
        )
        if both["relation"].is_null().all():
            raise GlosslinkError(f"{path}: it has none of the pairs in {gold.name}")
        return _with_misses(both.with_columns(candidate=pl.col("relation").is_not_null()), gold)
    predictions = oriented(predictions, gold.left, gold.right, str(path)).unique(IDS, keep="first")
    inside = gold.pairs.join(predictions, on=IDS, how="left").with_columns(candidate=True)
    # Another tool's links may lie outside our candidates.
    outside = predictions.join(gold.pairs, on=IDS, how="anti")
    outside = outside.join(gold.never_candidates, on=IDS, how="full", coalesce=True)
    outside = outside.with_columns(
        pl.col("label").fill_null("none"), candidate=pl.col("relation").is_not_null()
    )
    return pl.concat([_columns(inside), _columns(outside)])


def cross_validate(
    datasets: Sequence[Dataset], folds: Sequence[Array], config: Config
) -> list[pl.DataFrame]:
    """Score each fold with a model that never saw its labels. `folds` has each pair's fold.

    Only labels are held out: the model reads the dictionaries whole, as it does for a user.
    """
    numbers = np.unique(np.concatenate(folds))
    if len(numbers) < 2:
        raise GlosslinkError(
            "cross-validation needs at least two headwords, or two languages to leave out"
        )
    scores = [Scores(np.zeros(len(fold)), np.zeros((len(fold), 4))) for fold in folds]
    matchers = {}
    for done, number in enumerate(numbers):
        log.info("Fold %d of %d", done + 1, len(numbers), extra={"heading": True})
        held = [fold == number for fold in folds]
        rest = [
            replace(
                dataset,
                pairs=dataset.pairs.with_columns(label=pl.when(pl.Series(~hidden)).then("label")),
            )
            for dataset, hidden in zip(datasets, held, strict=True)
            if not hidden.all()
        ]
        model = Model.trained(config, config.scorer.fit(rest))
        matchers[number] = model.config.matcher
        for dataset, hidden, kept in zip(datasets, held, scores, strict=True):
            if hidden.any():
                found = model.scorer.score(dataset)
                kept.confidence[hidden] = found.confidence[hidden]
                kept.relations[hidden] = found.relations[hidden]
    return [
        _of_folds(dataset, found, fold, matchers)
        for dataset, found, fold in zip(datasets, scores, folds, strict=True)
    ]


def _of_folds(
    dataset: Dataset, scores: Scores, fold: Array, matchers: Mapping[int, MatcherStage]
) -> pl.DataFrame:
    """Match the folds in one run, unless their models chose different thresholds in training."""
    first, *others = matchers.values()
    if all(matcher == first for matcher in others):
        return of_decisions(dataset, match(dataset.pairs, scores, first))
    parts = (
        match(dataset.pairs.filter(fold == number), scores[fold == number], matchers[number])
        for number in np.unique(fold)
    )
    return _with_misses(pl.concat(map(_decided, parts)), dataset)


def folds_of(datasets: Sequence[Dataset], folds: int | None) -> list[Array]:
    """Each pair's fold: by its headword, or with no number of `folds`, by its language."""
    if folds is None:
        languages = [dataset.language for dataset in datasets]
        return [np.full(len(one.pairs), languages.index(one.language)) for one in datasets]
    if folds < 2:
        raise GlosslinkError("cross-validation needs at least two folds")
    return [headword_folds(dataset.pairs["key"], folds) for dataset in datasets]


def _predictions(path: PathLike | Table, by_id: bool) -> pl.DataFrame:
    if link_files.is_links(path) != by_id:
        kind = "a table of links" if by_id else "a file of labelled pairs"
        raise GlosslinkError(f"{path}: expected {kind}, as the gold is")
    if by_id:
        rows = link_files.predictions(path).drop_nulls(IDS)
    else:
        file = PairFile.read(path)
        labels = file.labels().fill_null("none")
        rows = file.pairs().with_columns(file.confidences(), relation=labels)
    return rows.select(*IDS, "confidence", "relation", cs.ends_with("_curie"), likeliest="relation")


def _decided(decisions: Decisions) -> pl.DataFrame:
    likeliest = pl.Series(LABELS).gather(decisions.scores.likeliest())
    return decisions.pairs.with_columns(likeliest=likeliest, candidate=True)


def _with_misses(pairs: pl.DataFrame, dataset: Dataset) -> pl.DataFrame:
    """Add the gold links that were never candidates, so that they count as missed."""
    misses = dataset.never_candidates.with_columns(candidate=False)
    return _columns(pl.concat([pairs, misses], how="diagonal"))


def _columns(pairs: pl.DataFrame) -> pl.DataFrame:
    if unjudged := len(pairs.filter(pl.col("label").is_null(), pl.col("relation") != "none")):
        log.warning("%d predicted link(s) are not scored: the gold is silent on them", unjudged)
    return pairs.drop_nulls("label").select(
        "label", "relation", "likeliest", "confidence", "candidate"
    )
