"""The files that a model's settings read, which no output may replace."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from glosslink.errors import GlosslinkError
from glosslink.features import resources
from glosslink.models.model import MANIFEST, Model


def of_model(model: Model, config: object) -> Iterator[Path]:
    """The model's folder, the file `config`, and any file that a setting names."""
    if Path(model.name, MANIFEST).is_file():
        yield Path(model.name)
    for name in _names([config, model.config.model_dump(exclude={"description", "input"})]):
        with suppress(GlosslinkError, OSError, RuntimeError):  # most settings name no file
            if Path(name).is_file():
                yield Path(name)
            yield resources.locate(name, "")


def _names(setting: object) -> Iterator[str]:
    if isinstance(setting, str | Path):
        yield str(setting)
    elif isinstance(setting, dict | list | tuple):
        for inner in setting.values() if isinstance(setting, dict) else setting:
            yield from _names(inner)
