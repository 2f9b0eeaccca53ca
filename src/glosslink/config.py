"""The settings of each stage. Their descriptions make up docs/settings.md."""

import json
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from glosslink.errors import GlosslinkError
from glosslink.formats.files import PathLike, read_text

Constraint = Literal["none", "one-to-one", "b-matching", "taxonomic"]


def _ordered(bounds: tuple[int, int]) -> tuple[int, int]:
    if not 0 <= bounds[0] <= bounds[1] <= 1_000_000:
        raise ValueError("expected [lower, upper], with 0 <= lower <= upper <= 1000000")
    return bounds


Bounds = Annotated[tuple[int, int], AfterValidator(_ordered)]
Trees = Annotated[int, Field(ge=1, le=5000)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class ScorerSettings(Settings):
    first_trees: Trees = Field(default=120, description="Trees of the first pass")
    second_trees: Trees = Field(
        default=300, description="Trees of the second pass, which gives the confidence"
    )
    relation_trees: Trees = Field(default=80, description="Trees for each of the four relations")
    leaves: int = Field(default=24, ge=2, le=512, description="Leaves of a tree")
    caution: float = Field(
        default=1.45, ge=1, le=10, description="Divides the log-odds of likely links"
    )
    seed: int = Field(default=0, ge=0, lt=2**31, description="Seed of training")


class MatcherSettings(Settings):
    constraint: Constraint = Field(
        default="none", description="The rule that an entry's links obey"
    )
    threshold: float | None = Field(
        default=None,
        ge=0,
        le=1,
        description="The lowest confidence of a link; unset, it is chosen for each run",
    )
    left_bounds: Bounds = Field(
        default=(0, 2), description="Fewest and most links of a left sense, in b-matching"
    )
    right_bounds: Bounds = Field(default=(0, 2), description="The same for a right sense")


class Config(Settings):
    scorer: ScorerSettings = ScorerSettings()
    matcher: MatcherSettings = MatcherSettings()

    def updated(self, changes: "ConfigSource | None", name: str = "settings") -> Self:
        """These settings, with those that a TOML or JSON file or a mapping gives."""
        if changes is None:
            return self
        if not isinstance(changes, Mapping):
            changes, name = _load(changes), str(changes)
        merged = self.model_dump()
        for section, values in changes.items():
            known = section in merged and isinstance(values, Mapping)
            merged[section] = merged[section] | dict(values) if known else values
        try:
            return self.model_validate(merged)
        except ValidationError as error:
            raise GlosslinkError(f"{name}: {'; '.join(map(_explain, error.errors()))}") from error


ConfigSource = PathLike | Mapping[str, Any]


def _load(path: PathLike) -> Mapping[str, Any]:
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
