"""The settings of a whole pipeline, and the files that hold them."""

import json
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import Field, SerializeAsAny, ValidationError

from glosslink.base.stages import Settings
from glosslink.blocking import BlockingStage
from glosslink.errors import GlosslinkError
from glosslink.formats.files import read_text
from glosslink.formats.source import PathLike
from glosslink.matching import MatcherStage
from glosslink.models.systems import SYSTEMS, naisc
from glosslink.scoring import ScorerStage

MAX_CHARACTERS = 100_000


@dataclass(frozen=True)
class Changes:
    """Settings as a user gave them, and what to call them in an error."""

    values: Mapping[str, Any]
    name: str = "settings"

    @classmethod
    def read(cls, source: "ConfigSource | None") -> "Changes":
        """From a shipped system's name, a file or a mapping."""
        if isinstance(source, Changes):
            return source
        if source is None or isinstance(source, Mapping):
            values, name = source or {}, cls.name
        else:
            values, name = _load(source), str(source)
        return cls(naisc.translate(values, name) if naisc.recognise(values) else values, name)


ConfigSource = PathLike | Mapping[str, Any] | Changes


class InputSettings(Settings):
    columns: dict[str, str | list[str]] = Field(
        default={}, description="For a field of a sense, the table column that holds it"
    )
    split_senses: bool = Field(
        default=False, description="Divide a definition that lists numbered senses"
    )


class Config(Settings):
    description: str = Field(default="", description="What the system is, in a line")
    model: str | None = Field(
        default=None,
        description="The folder that `train` writes and other commands read, by default",
    )
    input: InputSettings = InputSettings()
    blocking: SerializeAsAny[BlockingStage] = BlockingStage.model_validate({})
    scorer: SerializeAsAny[ScorerStage] = ScorerStage.model_validate({})
    matcher: SerializeAsAny[MatcherStage] = MatcherStage.model_validate({})

    def updated(self, changes: ConfigSource | None) -> Self:
        """These settings, then those of the system that `changes` names as `base`, then its own."""
        changes = Changes.read(changes)
        values, merged = dict(changes.values), dict(self)
        if (base := values.pop("base", None)) is not None:
            if str(base) not in SYSTEMS:
                known = ", ".join(SYSTEMS)
                raise GlosslinkError(f"{changes.name}: base: '{base}' is not one of {known}")
            merged = dict(self.updated(base))
        for section, settings in values.items():
            merged[section] = _merge(merged.get(section), settings)
        try:
            return self.model_validate(merged)
        except ValidationError as error:
            faults = "; ".join(map(_explain, error.errors()))
            raise GlosslinkError(f"{changes.name}: {faults}") from error


def _merge(current: Any, values: Any) -> Any:
    """A section keeps its other settings, unless it names another stage."""
    if not isinstance(current, Settings) or not isinstance(values, Mapping):
        return values
    settings = dict(current)
    if values.get("name", settings.get("name")) != settings.get("name"):
        return values
    return settings | dict(values)


def _load(source: PathLike) -> Mapping[str, Any]:
    path = SYSTEMS.get(str(source), Path(source))
    if not path.exists():
        raise GlosslinkError(f"{source}: no such file or system (systems: {', '.join(SYSTEMS)})")
    text = read_text(path)
    if len(text) > MAX_CHARACTERS:
        raise GlosslinkError(f"{source}: settings have at most {MAX_CHARACTERS:,} characters")
    suffix = path.suffix.lower()
    parsers: dict[str, Callable[[str], Any]] = {".json": json.loads, ".yaml": _yaml, ".yml": _yaml}
    try:
        settings = parsers[suffix](text) if suffix in parsers else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise GlosslinkError(
            f"{source}: expected settings in TOML, or a .json or .yaml file: {error}"
        ) from error
    if not isinstance(settings, dict):
        raise GlosslinkError(f"{source}: expected the sections {', '.join(Config.model_fields)}")
    return settings


def _yaml(text: str) -> Any:
    import yaml

    try:
        if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text)):
            raise ValueError("aliases are not supported")  # they can unfold without bound
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from error


def _explain(fault: Mapping[str, Any]) -> str:
    place = [str(part) for part in fault["loc"]]
    if fault["type"] == "unknown_setting":
        name, known = fault["ctx"]["name"], fault["ctx"]["known"]
        return f"unknown setting '{'.'.join([*place, name])}' (known: {known})"
    return f"{'.'.join(place)}: {fault['msg'].removeprefix('Value error, ')}"
