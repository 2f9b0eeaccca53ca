"""The page of systems, stages and settings, made from the code that defines them."""

import json
from collections.abc import Iterator
from inspect import cleandoc
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from glosslink.base.stages import Settings, Stage
from glosslink.blocking import BlockingStage
from glosslink.features.stage import FeatureStage
from glosslink.matching import MatcherStage
from glosslink.models.config import Config, InputSettings
from glosslink.models.systems import SYSTEMS
from glosslink.scoring import ScorerStage

KINDS: dict[str, type[Stage]] = {
    "[blocking]": BlockingStage,
    "[[scorer.features]]": FeatureStage,
    "[scorer]": ScorerStage,
    "[matcher]": MatcherStage,
}
_BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}
_INTRODUCTION = """\
# Stages and settings

`glosslink reference` prints this page from the code.

`--config` takes a [system's name](systems.md), or a file in TOML, JSON or YAML. In a file,
`base = "NAME"` starts from that system. A section's `name` chooses its stage, and the first of each
kind below is the default. An unknown setting is an error.

Options on the command line override the file, and the file overrides the settings that the model
was trained with. The settings of a scorer that learns take effect in training only, unless
its description says otherwise.
"""


def page() -> str:
    return "\n".join(_lines()) + "\n"


def _lines() -> Iterator[str]:
    yield _INTRODUCTION
    yield from _table(Config, skip=("input", "blocking", "scorer", "matcher"))
    yield "\n## Systems\n\n| Name | Needs training | What it is |\n|---|---|---|"
    for name in SYSTEMS:
        config = Config().updated(name)
        yield f"| `{name}` | {'yes' if config.scorer.learns else 'no'} | {config.description} |"
    yield "\n## `[input]`\n"
    yield from _table(InputSettings)
    for section, kind in KINDS.items():
        yield f"\n## `{section}`\n\n{_summary(kind)} Entry point group: `{kind.group}`."
        for name in kind.built_in:
            stage = kind.named(name)
            yield f"\n### `{name}`\n\n{_summary(stage)}"
            if len(stage.model_fields) > 1:
                yield ""
                yield from _table(stage)


def _summary(stage: type[Stage]) -> str:
    return cleandoc(stage.__doc__ or "")


def _table(settings: type[Settings], skip: tuple[str, ...] = ("name",)) -> Iterator[str]:
    yield "| Setting | Default | Values | Meaning |\n|---|---|---|---|"
    for name, field in settings.model_fields.items():
        if name not in skip:
            default = "required" if field.is_required() else f"`{_shown(field.default)}`"
            values = _values(TypeAdapter(field.rebuild_annotation()).json_schema())
            yield f"| `{name}` | {default} | {values} | {field.description} |"


def _shown(default: Any) -> str:
    def named(value: Any) -> Any:
        return {"name": value.name} if isinstance(value, Stage) else value

    listed = list(map(named, default)) if isinstance(default, list | tuple) else default
    return json.dumps(to_jsonable_python(listed), ensure_ascii=False)


def _values(schema: dict[str, Any]) -> str:
    if "enum" in schema:
        return ", ".join(f"`{value}`" for value in schema["enum"])
    if "anyOf" in schema:
        return " or ".join(map(_values, schema["anyOf"]))
    if "items" in schema:
        return f"list of {_values(schema['items'])}"
    bounds = [f"{sign} {schema[key]:,}" for key, sign in _BOUNDS.items() if key in schema]
    kind = schema.get("type", "object").replace("object", "table").replace("array", "list")
    return f"{kind} {', '.join(bounds)}".strip()
