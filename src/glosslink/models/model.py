"""A model is a folder of data: `model.json` and its scorer's files. Loading runs none of it."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from glosslink.errors import GlosslinkError
from glosslink.formats.files import replacing
from glosslink.formats.source import PathLike
from glosslink.models.config import Changes, Config, ConfigSource
from glosslink.models.systems import SYSTEMS
from glosslink.scoring import Scorer, ScorerStage, TunedScorer

FORMAT = 2
DEFAULT = "standard"
MANIFEST = "model.json"
SHIPPED = Path(__file__).parent / "shipped"


@dataclass(frozen=True)
class Model:
    """A scorer that is ready for use, with its settings."""

    config: Config
    scorer: Scorer
    name: str = "own"  # the name or path that it was asked for by, or its untrained scorer's name
    source: str | None = None  # what loads a trained one again: a shipped name, or a full path
    digest: str | None = None  # of the files that it was loaded from

    @classmethod
    def load(
        cls, source: "ModelSource | None" = None, config: ConfigSource | None = None
    ) -> "Model":
        """A shipped model or untrained system by its name, or a trained model by its folder,
        with the changes in `config`. A `model` there takes the place of the default."""
        changes = Changes.read(config)
        if isinstance(source, Model):
            return source.configured(changes)
        if source is None and (named := changes.values.get("model")):
            source = str(named)
            if not Path(source, MANIFEST).is_file():
                raise GlosslinkError(
                    f"{changes.name}: {source} is no glosslink model; "
                    f"make one with: glosslink train DATA --config {changes.name}"
                )
        source = source or DEFAULT
        shipped = sorted(manifest.parent.name for manifest in SHIPPED.glob(f"*/{MANIFEST}"))
        if source in shipped:
            folder, read, found = SHIPPED / source, _shipped, str(source)
        elif Path(source, MANIFEST).is_file():
            folder, read, found = Path(source), _scorer, str(Path(source).resolve())
        elif source in SYSTEMS:
            return _untrained(Config().updated(source).updated(changes), str(source))
        else:
            raise GlosslinkError(
                f"{source}: no such model: expected {', '.join(shipped)}, a system that needs no "
                f"training, or a folder with a {MANIFEST}"
            )
        own, digests = _manifest(folder)
        if source in shipped:  # they learned from senses under a headword, but map terms too
            own = own.updated({"blocking": {"name": "auto"}})
        settings = own.updated(changes)
        if not _still_fits(own.scorer, settings.scorer, changes.name):
            return _untrained(settings, changes.name)
        digest = sha256(json.dumps(digests, sort_keys=True).encode()).hexdigest()
        return cls(settings, read(folder, settings.scorer), str(source), found, digest)

    @classmethod
    def trained(cls, config: Config, scorer: Scorer) -> "Model":
        """A scorer fresh from training. A threshold that it chose goes to a matcher without one,
        unless that wants a bijection, which links as many senses as it can."""
        matcher = dict(config.matcher)
        unset = matcher.get("threshold", 0) is None and matcher.get("constraint") != "bijection"
        if isinstance(scorer, TunedScorer) and unset:
            config = config.updated({"matcher": {"threshold": scorer.threshold}})
        return cls(config, scorer)

    def save(self, folder: PathLike) -> None:
        """Write the model, in place of any earlier model there."""
        check_folder(folder)
        files = self.scorer.files()
        manifest = {
            "format": FORMAT,
            "config": self.config.model_dump(mode="json", exclude={"input", "model"}),
            "sha256": {name: sha256(data).hexdigest() for name, data in files.items()},
        }
        with replacing(folder) as draft:
            draft.mkdir()
            (draft / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")
            for name, data in files.items():
                (draft / name).write_bytes(data)

    def configured(self, changes: ConfigSource | None) -> "Model":
        """This model with other settings. Another scorer must be one that needs no training."""
        changes = Changes.read(changes)
        if not changes.values:
            return self
        config = self.config.updated(changes)
        if config.scorer == self.config.scorer:
            return replace(self, config=config)
        if not _still_fits(self.config.scorer, config.scorer, changes.name):
            return _untrained(config, changes.name)
        return replace(self, config=config, scorer=config.scorer.load(self.scorer.files()))


ModelSource = PathLike | Model


def check_folder(folder: PathLike) -> None:
    """Refuse to save a model where that would delete anything but an earlier one."""
    path = Path(folder).resolve()
    if not path.parent.is_dir():
        raise GlosslinkError(f"{folder}: cannot write it: its folder does not exist")
    if path.exists() and not (path.is_dir() and {f.name for f in path.iterdir()} <= _files(path)):
        raise GlosslinkError(
            f"{folder}: it exists and holds more than a model; choose a new folder"
        )


def _files(folder: Path) -> set[str]:
    """The names of the files that belong to the model in a folder, if it holds one."""
    try:
        return {MANIFEST, *json.loads((folder / MANIFEST).read_bytes())["sha256"]}
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return set()


def _still_fits(own: ScorerStage, new: ScorerStage, name: str) -> bool:
    """Whether a scorer that was trained with its `own` settings can run with the `new` ones."""
    if new == own.model_copy(update={key: value for key, value in new if key in own.adjustable}):
        return True
    if new.learns and type(new) is type(own) and name not in SYSTEMS:
        raise GlosslinkError(
            f"{name}: the scorer's settings differ from the model's; "
            "they take effect in training only"
        )
    return False


def _untrained(config: Config, name: str) -> Model:
    if config.scorer.learns:
        if name in SYSTEMS and (SHIPPED / name).is_dir():
            raise GlosslinkError(f"{name} comes trained: give it as --model {name}")
        raise GlosslinkError(
            f"{name}: the scorer '{config.scorer.name}' needs training: run "
            f"`glosslink train DATA --config {name} -o MODEL`, then give --model MODEL"
        )
    return Model(config, config.scorer.load({}), name if name in SYSTEMS else config.scorer.name)


def _manifest(folder: Path) -> tuple[Config, dict[str, str]]:
    """The settings, and each file's checksum."""
    with _intact(folder):
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] not in (1, FORMAT):
            raise GlosslinkError(
                f"{folder}: the model has format {manifest['format']}, "
                f"and this glosslink reads formats up to {FORMAT}"
            )
        config = dict(manifest["config"])
        settings = Changes(
            _upgraded(config) if manifest["format"] == 1 else config, str(folder / MANIFEST)
        )
        return Config().updated(settings), dict(manifest["sha256"])


def _upgraded(config: dict[str, Any]) -> dict[str, Any]:
    """In format 1, trees did not list their features, and thresholds had a wider range."""
    scorer = dict(config["scorer"])
    if scorer["name"] in ("trees", "encoded-trees"):
        features = [{"name": name} for name in ("wording.v1", "habits.v1", "support.v1")]
        if "encoder" in scorer:
            features.append({"name": "encoder.v1", "encoder": scorer.pop("encoder")})
        scorer |= {"name": "trees", "features": features, "references": False, "coarseness": False}
    matcher = dict(config["matcher"])
    if "threshold" in matcher:
        matcher["threshold_range"] = (0.3, 0.6)
    return config | {"scorer": scorer, "matcher": matcher}


def _scorer(folder: Path, stage: ScorerStage) -> Scorer:
    _, digests = _manifest(folder)
    with _intact(folder):
        files = {name: (folder / Path(name).name).read_bytes() for name in digests}
        for name, data in files.items():
            if sha256(data).hexdigest() != digests[name]:
                raise ValueError(f"{name} does not match its checksum")
        return stage.load(files)


_shipped: Callable[[Path, ScorerStage], Scorer] = lru_cache(4)(_scorer)


@contextmanager
def _intact(folder: Path) -> Iterator[None]:
    """Report any failure to read a model's files as damage to the model."""
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, RecursionError, BadZipFile) as error:
        detail = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise GlosslinkError(f"{folder}: the model is damaged: {detail}") from error
