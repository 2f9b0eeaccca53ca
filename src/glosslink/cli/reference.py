"""The manual's reference pages, made from the code that they describe."""

import json
import re
from collections.abc import Iterator
from inspect import cleandoc
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python
from typer import Context
from typer.main import get_command

import glosslink
from glosslink.base.stages import Settings, Stage
from glosslink.blocking import BlockingStage
from glosslink.cli import naisc
from glosslink.features.catalogue import description
from glosslink.features.stage import FeatureStage
from glosslink.features.table import PLACES
from glosslink.matching import MatcherStage
from glosslink.models.config import Config, InputSettings
from glosslink.models.model import SHIPPED
from glosslink.models.systems import SYSTEMS
from glosslink.scoring import ScorerStage
from glosslink.scoring.trees.forest import Forest
from glosslink.scoring.trees.settings import ENCODED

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

`--config` takes a [system's name](#systems), or a file in TOML, JSON or YAML. In a file,
`base = "NAME"` starts from that system. A section's `name` chooses its stage, and the first of each
kind below is the default. An unknown setting is an error.

Options on the command line override the file, and the file overrides the settings that the model
was trained with. The settings of a scorer that learns take effect in training only, unless
its description says otherwise.
"""


def page(name: str, program: Any) -> str:
    """The page of this name. `program` is the `glosslink` command, as Typer builds it."""
    pages = {
        "settings": _settings(),
        "commands": _commands(program),
        "python": _python(),
        "features": _features(),
    }
    return "\n".join(pages[name]) + "\n"


def _commands(program: Any) -> Iterator[str]:
    yield "# Commands\n\n`glosslink reference commands` prints this page from the code."
    yield from _command("glosslink", program)
    yield from _command("glosslink-naisc", get_command(naisc.app))


def _command(name: str, command: Any) -> Iterator[str]:
    if hasattr(command, "commands"):
        for word, part in command.commands.items():
            yield from _command(f"{name} {word}", part)
        return
    context = Context(command)
    usage = " ".join([name, *command.collect_usage_pieces(context)])
    yield f"\n## `{name}`\n\n{cleandoc(command.help)}\n\n```text\n{usage}\n```\n"
    yield "| Argument | Value | Meaning |\n|---|---|---|"
    for parameter in command.params:
        form, meaning = parameter.get_help_record(context)
        names, _, value = re.sub(r"(?<!,) ", "\t", form, count=1).partition("\t")
        values = value.strip("<>").replace("|", ", ")
        yield f"| `{names}` | {values} | {' '.join(meaning.split())} |"


def _python() -> Iterator[str]:
    """mkdocstrings turns each `:::` line into a signature, its docstring and its members."""
    names = dir(glosslink)
    yield "# The Python API\n\n`glosslink reference python` prints this page from the code, and the"
    yield "built site adds each name's signature and members.\n"
    yield "These names are public, with their documented attributes and methods. Modules are not,"
    yield "and may move. [Work in Python](../how-to/python.md) has examples.\n"
    yield "| Name | What it is |\n|---|---|"
    for name in names:
        value = getattr(glosslink, name)
        text = " ".join(value.__doc__.split()) if callable(value) else f"`{value}`"
        text = "" if text.startswith(f"{name}(") else text  # a bare dataclass's signature
        yield f"| `{name}` | {text.split('. ')[0].removesuffix('.')} |"
    yield from (f"\n::: glosslink.{name}" for name in names)


def _settings() -> Iterator[str]:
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


def _features() -> Iterator[str]:
    yield "# Features\n\n`glosslink reference features` prints this page from the shipped models."
    yield "The [feature sets](settings.md#scorerfeatures) and the trees' passes give these."
    yield "A feature with two sides has a value for each sense of a pair.\n"
    yield "| Feature | Sides | In | What it measures |\n|---|--:|---|---|"
    standard, best = (
        Forest.of((SHIPPED / "best" / f"{tier}relation.txt").read_text("utf-8")).features
        for tier in ("", ENCODED)
    )
    for column in sorted(name for name in best if not name.endswith(PLACES[1])):
        name, models = column.removesuffix(PLACES[0]), "both" if column in standard else "`best`"
        sides = 1 if name == column else 2
        yield f"| `{name}` | {sides} | {models} | {description(name)} |"
