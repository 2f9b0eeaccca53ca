"""Systems side by side on one split. Each result is a file, so runs can be spread over days."""

import json
import logging
import time
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass, field, replace
from hashlib import sha256
from itertools import groupby
from logging.handlers import BufferingHandler
from pathlib import Path
from statistics import fmean

import numpy as np
import polars as pl
from pydantic import TypeAdapter, ValidationError

from glosslink.errors import GlosslinkError
from glosslink.features.resources import UsesResource
from glosslink.formats.files import replacing
from glosslink.formats.source import PathLike
from glosslink.learning import datasets
from glosslink.learning.datasets import Data, Dataset
from glosslink.learning.evaluation import outcomes
from glosslink.learning.evaluation.metrics import Headline, measure
from glosslink.models.config import Config
from glosslink.models.model import Model
from glosslink.pipeline import run as pipeline
from glosslink.scoring import ScorerStage

log = logging.getLogger(__name__)

FOLDS = 5  # the first is the test part
COLUMNS = (
    *("Language", "System", "Accuracy", "Precision", "Recall", "F"),
    *("Paper: accuracy / precision / recall / F", "Training, CPU s", "Pairs a CPU second", "Notes"),
)


@dataclass(frozen=True)
class Plan:
    """How a system is compared; comparison.toml explains the fields."""

    languages: list[str] = field(default_factory=list)
    together: bool = False
    paper: dict[str, list[float]] = field(default_factory=dict)


PLANS = {
    name: Plan(**plan)
    for name, plan in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
}


@dataclass
class Run:
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Result:
    system: str
    language: str
    fingerprint: str  # of the settings and the data
    pairs: int
    scores: Headline
    training: Run
    linking: Run


_RESULT = TypeAdapter(Result)


def run(
    data: Data, folder: PathLike, systems: Sequence[PathLike] = (), languages: Sequence[str] = ()
) -> None:
    """Train and test each system on each language, unless `folder` has that result already."""
    configs = {Path(system).stem: Config().updated(system) for system in systems or PLANS}
    by_language: dict[str, list[Dataset]] = {}
    for dataset in datasets.load(data):
        by_language.setdefault(dataset.language, []).append(dataset)
    if absent := set(languages) - set(by_language):
        raise GlosslinkError(f"no data for {min(absent)} (languages: {', '.join(by_language)})")
    Path(folder).mkdir(parents=True, exist_ok=True)
    done = {(r.system, r.language): r.fingerprint for r in results(folder)}
    for name, config in configs.items():
        plan, model = PLANS.get(name, Plan()), None
        usual = [each for each in by_language if each in (plan.languages or by_language)]
        for language in languages or usual:
            own = by_language[language]
            seen = [d for sets in by_language.values() for d in sets] if plan.together else own
            fingerprint = _fingerprint(config, seen)
            if done.get((name, language)) == fingerprint:
                continue
            log.info("%s on %s", name, language, extra={"heading": True})
            if model is None or not plan.together:
                parts = [outcomes.part(dataset, FOLDS, test=False) for dataset in seen]
                with _observed() as training:
                    scorer = _for_language(config.scorer, language).fit(parts)
                model = Model.trained(config, scorer)
            pairs, scores, linking = _test(max(own, key=lambda d: len(d.pairs)), model)
            result = Result(name, language, fingerprint, pairs, scores, training, linking)
            with replacing(Path(folder, f"{name}.{language}.json")) as draft:
                draft.write_bytes(_RESULT.dump_json(result, indent=2))


def results(folder: PathLike) -> list[Result]:
    """In the order of the plans; the user's own systems come last."""
    found = []
    for path in sorted(Path(folder).glob("*.*.json")):
        try:
            found.append(_RESULT.validate_json(path.read_bytes()))
        except ValidationError as error:
            raise GlosslinkError(f"{path}: not a result of `glosslink compare`") from error
    return sorted(found, key=lambda result: [*PLANS, result.system].index(result.system))


def _for_language(scorer: ScorerStage, language: str) -> ScorerStage:
    """The scorer, with those of its resources that the language has a subfolder for."""
    if isinstance(scorer, UsesResource):
        return scorer.for_language(language)
    if not (stages := getattr(scorer, "features", None)):
        return scorer
    own = (s.for_language(language) if isinstance(s, UsesResource) else s for s in stages)
    return scorer.model_copy(update={"features": type(stages)(own)})


def _test(dataset: Dataset, model: Model) -> tuple[int, Headline, Run]:
    """The number of test pairs, their scores, and the cost of linking them. In the SKOS task every
    pair is a link, so the scores are means over the relations."""
    tested, task = outcomes.part(dataset, FOLDS, test=True), model.config.scorer.posed()
    with _observed() as linking:
        found = pipeline.run(replace(tested, pairs=tested.pairs.drop("label")), model)
        found = replace(found, pairs=found.pairs.with_columns(tested.pairs["label"]))
        table = outcomes.as_posed(outcomes.of_decisions(tested, found), task)
    metrics = measure(table)
    scores = Headline(*astuple(metrics)[:4])
    if task == "skos":
        each = [astuple(label)[1:] for label in metrics.labels.values() if label.gold]
        scores = Headline(metrics.accuracy, *map(fmean, zip(*each, strict=True)))
    return len(tested.pairs), scores, linking


def _fingerprint(config: Config, sets: Sequence[Dataset]) -> str:
    settings = config.model_dump(mode="json", exclude={"description", "model"})
    pairs = pl.concat(dataset.pairs["left_id", "right_id", "label"] for dataset in sets)
    return sha256((json.dumps(settings) + pairs.write_csv()).encode()).hexdigest()


@contextmanager
def _observed() -> Iterator[Run]:
    """Record the time that a block takes, and the warnings that it logs."""
    found, handler, root = Run(), BufferingHandler(10_000), logging.getLogger("glosslink")
    handler.setLevel(logging.WARNING)
    root.addHandler(handler)
    wall, cpu = time.perf_counter(), time.process_time()
    try:
        yield found
    finally:
        root.removeHandler(handler)
    found.seconds, found.cpu_seconds = time.perf_counter() - wall, time.process_time() - cpu
    found.warnings = list(dict.fromkeys(record.getMessage() for record in handler.buffer))


def markdown(results: Sequence[Result]) -> str:
    """Each system's mean, then each language's systems. Warnings become numbered notes."""
    notes: dict[str, int] = {}
    systems = [list(group) for _, group in groupby(results, lambda result: result.system)]
    rows = [COLUMNS, ("---", "---", *["---:"] * 7, "---")]
    rows += [(*_cells(own), "") for own in systems if len(own) > 1]
    for result in sorted(results, key=lambda result: result.language):
        warnings = [*result.training.warnings, *result.linking.warnings]
        marks = sorted({notes.setdefault(text, len(notes) + 1) for text in warnings})
        rows.append((*_cells([result]), ", ".join(map(str, marks))))
    lines = [f"| {' | '.join(row)} |" for row in rows]
    if notes:
        lines += ["", *(f"{number}. {text}" for text, number in notes.items())]
    return "\n".join(lines) + "\n"


def _cells(results: Sequence[Result]) -> list[str]:
    first = results[0]
    plan = PLANS.get(first.system, Plan())
    published = [plan.paper[r.language] for r in results if r.language in plan.paper]
    paper = np.mean(published, axis=0) if len(published) == len(results) else ()
    training = [result.training.cpu_seconds for result in results]
    speed = sum(r.pairs for r in results) / max(sum(r.linking.cpu_seconds for r in results), 1e-3)
    return [
        first.language.capitalize() if len(results) == 1 else f"Mean of {len(results)}",
        f"`{first.system}`",
        *(f"{score:.3f}" for score in np.mean([astuple(r.scores) for r in results], axis=0)),
        " / ".join(f"{score:.3f}" for score in paper),
        f"{np.mean(training):,.1f}",
        f"{speed:,.0f}",
    ]
