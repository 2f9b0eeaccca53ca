"""The settings of each stage. Their descriptions make up docs/settings.md."""

import json
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import Field, SerializeAsAny, ValidationError

from glosslink.blocking import BlockingStage
from glosslink.errors import GlosslinkError
from glosslink.formats.files import PathLike, read_text
from glosslink.matching import MatcherStage
from glosslink.scoring import ScorerStage
from glosslink.stages import Settings
from glosslink.systems import SYSTEMS


class InputSettings(Settings):
    columns: dict[str, str] = Field(
        default={}, description="For a field of a sense, the table column that holds it"
    )


class Config(Settings):
    description: str = Field(default="", description="What the system is, in a line")
    input: InputSettings = InputSettings()
    blocking: SerializeAsAny[BlockingStage] = BlockingStage.model_validate({})
    scorer: SerializeAsAny[ScorerStage] = ScorerStage.model_validate({})
    matcher: SerializeAsAny[MatcherStage] = MatcherStage.model_validate({})

    def updated(self, changes: "ConfigSource | None", name: str = "settings") -> Self:
        """These settings, with those that a shipped system, a file or a mapping gives."""
        if changes is None:
            return self
        if not isinstance(changes, Mapping):
            changes, name = _load(changes), str(changes)
        changes = dict(changes)
        base = changes.pop("base", None)
        if base is not None and str(base) not in SYSTEMS:
            raise GlosslinkError(f"{name}: base: '{base}' is not one of {', '.join(SYSTEMS)}")
        merged = dict(self.updated(base))
        for section, values in changes.items():
            merged[section] = _merge(merged.get(section), values)
        try:
            return self.model_validate(merged)
        except ValidationError as error:
            raise GlosslinkError(f"{name}: {'; '.join(map(_explain, error.errors()))}") from error


ConfigSource = PathLike | Mapping[str, Any]


def _merge(current: Any, values: Any) -> Any:
    """A section keeps its other settings, unless it names another stage."""
    if not isinstance(current, Settings) or not isinstance(values, Mapping):
        return values
    settings = dict(current)
    if values.get("name", settings.get("name")) != settings.get("name"):
        return values
    return settings | dict(values)


def _load(path: PathLike) -> Mapping[str, Any]:
    if str(path) in SYSTEMS:
        path = SYSTEMS[str(path)]
    elif not Path(path).exists():
        raise GlosslinkError(f"{path}: no such file or system (systems: {', '.join(SYSTEMS)})")
    text = read_text(path)
    try:
        settings = json.loads(text) if Path(path).suffix.lower() == ".json" else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise GlosslinkError(
            f"{path}: expected settings in TOML, or JSON in a .json file: {error}"
        ) from error
    if not isinstance(settings, dict):
        raise GlosslinkError(f"{path}: expected the sections {', '.join(Config.model_fields)}")
    return settings


def _explain(fault: Mapping[str, Any]) -> str:
    *section, _ = fault["loc"]
    setting = ".".join(map(str, fault["loc"]))
    if fault["type"] != "extra_forbidden":
        return f"{setting}: {fault['msg']}"
    owner = getattr(Config(), section[0]) if section else Config()
    return f"unknown setting '{setting}' (known: {', '.join(type(owner).model_fields)})"
