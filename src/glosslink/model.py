"""A model is a folder of data: `model.json` and its scorer's files. Loading runs none of it."""

import json
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from pathlib import Path

from glosslink.config import Config, ConfigSource
from glosslink.errors import GlosslinkError
from glosslink.formats.files import PathLike, replacing
from glosslink.scoring import Scorer

FORMAT = 1
MANIFEST = "model.json"
SHIPPED = Path(__file__).parent / "models"


@dataclass(frozen=True)
class Model:
    config: Config
    scorer: Scorer

    @classmethod
    def load(cls, source: "ModelSource" = "standard") -> "Model":
        """A shipped model by its name, or a trained one by its folder."""
        if isinstance(source, Model):
            return source
        shipped = sorted(manifest.parent.name for manifest in SHIPPED.glob(f"*/{MANIFEST}"))
        if isinstance(source, str) and source in shipped:
            return _shipped(source)
        if not Path(source, MANIFEST).is_file():
            raise GlosslinkError(
                f"{source}: no such model: expected {', '.join(shipped)}, "
                f"or a folder with a {MANIFEST}"
            )
        return _read(Path(source))

    def save(self, folder: PathLike) -> None:
        """Write the model, in place of any earlier model there."""
        check_folder(folder)
        files = self.scorer.files()
        manifest = {
            "format": FORMAT,
            "config": self.config.model_dump(mode="json", exclude={"input"}),
            "sha256": {name: sha256(data).hexdigest() for name, data in files.items()},
        }
        with replacing(folder) as draft:
            draft.mkdir()
            (draft / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")
            for name, data in files.items():
                (draft / name).write_bytes(data)

    def configured(self, changes: ConfigSource | None) -> "Model":
        """This model with other settings for every stage but its scorer."""
        config = self.config.updated(changes)
        if config.scorer != self.config.scorer:
            raise GlosslinkError(
                f"{changes}: the scorer's settings differ from the model's; "
                "they take effect in training only"
            )
        return replace(self, config=config)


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
    try:
        return {MANIFEST, *json.loads((folder / MANIFEST).read_bytes())["sha256"]}
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return set()


@cache
def _shipped(name: str) -> Model:
    return _read(SHIPPED / name)


def _read(folder: Path) -> Model:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] != FORMAT:
            raise GlosslinkError(
                f"{folder}: the model has format {manifest['format']}, "
                f"and this glosslink reads format {FORMAT}"
            )
        config = Config().updated(dict(manifest["config"]), str(folder / MANIFEST))
        files = {}
        for name, digest in dict(manifest["sha256"]).items():
            files[name] = (folder / Path(name).name).read_bytes()
            if sha256(files[name]).hexdigest() != digest:  # LightGBM can crash on damage
                raise ValueError(f"{name} does not match its checksum")
        return Model(config, config.scorer.load(files))
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        detail = f"{MANIFEST} lacks {error}" if isinstance(error, KeyError) else error
        raise GlosslinkError(f"{folder}: the model is damaged: {detail}") from error
