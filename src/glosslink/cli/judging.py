"""The judge's options, for every command that has them."""

import inspect
import json
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from glosslink.cli.guard import Writes
from glosslink.errors import GlosslinkError

if TYPE_CHECKING:
    from glosslink.pipeline.judge.settings import Judge

# For each field of `Judge`: its option, the type and name of its value, and its help.
_OPTIONS: dict[str, tuple[str, Any, str | None, str]] = {
    "url": ("", str, "URL", "Let the language model at this API read the doubtful entries."),
    "model": ("-model", str, "NAME", "The language model's name."),
    "share": ("-share", float, "P", "How much of the shared entries' text. Default: 0.25."),
    "tokens": ("-tokens", int, "N", "Stop at about so many tokens."),
    "dry_run": ("-dry-run", bool, None, "Only say how much would be sent."),
    "requests": ("-requests", Path, "FILE", "Only write the requests, as an OpenAI batch."),
    "answers": ("-answers", list[Path], "FILE", "A batch's results or errors; may be repeated."),
    "guidelines": ("-guidelines", Path, "FILE", "Your own rules for linking, as text."),
    "context": ("-context", int, "N", "The tokens of a request and its answer. Default: 8192."),
    "parallel": ("-parallel", int, "N", "Requests side by side. Default: 4."),
    "timeout": ("-timeout", float, "SECONDS", "The wait for a whole answer. Default: 300."),
    "options": ("-option", list[str], "NAME=JSON", "A field of each request; null removes it."),
}


def with_judge(command: Callable[..., None]) -> Callable[..., None]:
    """Put the options in the place of a command's parameter `judge`."""

    @wraps(command)
    def run(**given: Any) -> None:
        command(judge=_judge({name: given.pop(f"judge_{name}") for name in _OPTIONS}), **given)

    signature = inspect.signature(command)
    parameters = [own for own in signature.parameters.values() if own.name != "judge"]
    for name, (ending, kind, value, text) in _OPTIONS.items():
        option = Option(f"--judge{ending}", metavar=value, help=text)
        marks = [Writes("jsonl")] if name == "requests" else []
        parameters.append(
            inspect.Parameter(
                f"judge_{name}",
                inspect.Parameter.KEYWORD_ONLY,
                default=None,
                annotation=Annotated[kind | None, option, *marks],
            )
        )
    run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def rehearsed(judge: "Judge | None") -> bool:
    """Whether the command ends here, before it writes anything else. If so, say it."""
    from glosslink.cli import terminal

    if judge is None or not judge.rehearses:
        return False
    files = ", ".join(map(str, judge.tally.files))
    terminal.note(f"Wrote {files}, and sent nothing" if files else "Sent nothing")
    return True


def _judge(values: dict[str, Any]) -> "Judge | None":
    given = {name: value for name, value in values.items() if value is not None}
    if not given:
        return None
    from glosslink.pipeline.judge.settings import Judge

    given["options"] = dict(map(_field, given.get("options", ())))
    return Judge(**given)


def _field(text: str) -> tuple[str, Any]:
    name, _, value = text.partition("=")
    if not value:
        raise GlosslinkError(f"--judge-option {text}: expected NAME=JSON, such as temperature=0")
    try:
        return name, json.loads(value, parse_constant=str)
    except ValueError:
        return name, value  # a word, without its quotes
