"""A model is a folder of data: `model.json` and LightGBM's text files. Loading runs none of it."""

import json
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from pathlib import Path

from lightgbm import Booster
from lightgbm.basic import LightGBMError

from glosslink.config import Config, ConfigSource
from glosslink.errors import GlosslinkError
from glosslink.formats.files import PathLike, replacing
from glosslink.scoring.trees import FORESTS, TreeScorer

FORMAT = 1
MANIFEST = "model.json"
SHIPPED = Path(__file__).parent / "models"
_FILES = {MANIFEST, *(f"{name}.txt" for name in FORESTS)}


@dataclass(frozen=True)
class Model:
    config: Config
    scorer: TreeScorer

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
        texts = {
            name: forest.model_to_string().encode() for name, forest in self.scorer.forests.items()
        }
        manifest = {
            "format": FORMAT,
            "config": self.config.model_dump(),
            "sha256": {name: sha256(text).hexdigest() for name, text in texts.items()},
        }
        with replacing(folder) as draft:
            draft.mkdir()
            (draft / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")
            for name, text in texts.items():
                (draft / f"{name}.txt").write_bytes(text)

    def configured(self, changes: ConfigSource | None) -> "Model":
        """This model with other settings for its matcher."""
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
    if path.exists() and not (path.is_dir() and {f.name for f in path.iterdir()} <= _FILES):
        raise GlosslinkError(
            f"{folder}: it exists and holds more than a model; choose a new folder"
        )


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
        forests = {}
        for name in FORESTS:
            text = (folder / f"{name}.txt").read_bytes()
            if sha256(text).hexdigest() != manifest["sha256"][name]:  # LightGBM can crash on damage
                raise ValueError(f"{name}.txt does not match its checksum")
            forests[name] = Booster(model_str=text.decode())
    except (OSError, ValueError, KeyError, TypeError, RecursionError, LightGBMError) as error:
        detail = f"{MANIFEST} lacks {error}" if isinstance(error, KeyError) else error
        raise GlosslinkError(f"{folder}: the model is damaged: {detail}") from error
    return Model(config, TreeScorer(config.scorer, forests))
