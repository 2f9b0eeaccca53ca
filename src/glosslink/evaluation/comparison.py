"""Systems side by side on one split. Each result is a file, so runs can be spread over days."""

import json
import logging
import time
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from hashlib import sha256
from logging.handlers import BufferingHandler
from pathlib import Path

import polars as pl
from pydantic import TypeAdapter, ValidationError

from glosslink import datasets, pipeline, resources
from glosslink.config import Config
from glosslink.datasets import Data, Dataset
from glosslink.errors import GlosslinkError
from glosslink.evaluation import outcomes
from glosslink.evaluation.metrics import Headline, measure
from glosslink.formats.files import PathLike, replacing
from glosslink.model import Model
from glosslink.normalising import headword_folds

log = logging.getLogger(__name__)

FOLDS = 5  # the first is the test part


@dataclass(frozen=True)
class Plan:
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
            tested = _part(max(own, key=lambda dataset: len(dataset.pairs)), test=True)
            with resources.of_language(language):
                if model is None or not plan.together:
                    parts = [_part(dataset, test=False) for dataset in seen]
                    with _observed() as training:
                        model = Model(config, config.scorer.fit(parts))
                unlabelled = replace(tested, pairs=tested.pairs.drop("label"))
                with _observed() as linking:
                    found = pipeline.run(unlabelled, model)
            found = replace(found, pairs=found.pairs.with_columns(tested.pairs["label"]))
            m = measure(outcomes.of_decisions(tested, found))
            scores = Headline(m.accuracy, m.precision, m.recall, m.f)
            result = Result(
                name, language, fingerprint, len(found.pairs), scores, training, linking
            )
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


def _part(dataset: Dataset, test: bool) -> Dataset:
    pairs = dataset.pairs.filter((headword_folds(dataset.pairs["key"], FOLDS) == 0) == test)
    if pairs["label"].is_null().all():
        raise GlosslinkError(f"{dataset.name}: too few labelled headwords to split")
    return replace(dataset, pairs=pairs, never_candidates=dataset.never_candidates.clear())


def _fingerprint(config: Config, sets: Sequence[Dataset]) -> str:
    settings = config.model_dump(mode="json", exclude={"description"})
    pairs = pl.concat(dataset.pairs["left_id", "right_id", "label"] for dataset in sets)
    return sha256((json.dumps(settings) + pairs.write_csv()).encode()).hexdigest()


@contextmanager
def _observed() -> Iterator[Run]:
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
