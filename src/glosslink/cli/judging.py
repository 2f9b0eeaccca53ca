"""The judge's options, for every command that has them."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from glosslink.cli import terminal
from glosslink.cli.guard import Writes
from glosslink.cli.options import option_group
from glosslink.errors import GlosslinkError

if TYPE_CHECKING:
    from glosslink.pipeline.judge.settings import Judge


def _option(kind: Any, metavar: str, help: str, *marks: Writes) -> Any:
    return Annotated[kind | None, Option(metavar=metavar, help=help), *marks]


# After `judge_`, each name is that of a field of `Judge`.
_OPTIONS = {
    "judge_url": Annotated[
        str | None,
        Option(
            "--judge",
            metavar="URL",
            help="Let the language model at this API read the doubtful entries.",
        ),
    ],
    "judge_model": _option(str, "NAME", "The language model's name."),
    "judge_share": _option(float, "P", "How much of the shared entries' text. Default: 0.25."),
    "judge_tokens": _option(int, "N", "Stop at about so many tokens."),
    "judge_dry_run": Annotated[
        bool | None, Option("--judge-dry-run", help="Only say how much would be sent.")
    ],
    "judge_requests": _option(
        Path, "FILE", "Only write the requests, as an OpenAI batch.", Writes("jsonl")
    ),
    "judge_answers": _option(list[Path], "FILE", "A batch's results or errors; may be repeated."),
    "judge_guidelines": _option(Path, "FILE", "Your own rules for linking, as text."),
    "judge_context": _option(int, "N", "The tokens of a request and its answer. Default: 8192."),
    "judge_parallel": _option(int, "N", "Requests side by side. Default: 4."),
    "judge_timeout": _option(float, "SECONDS", "The wait for a whole answer. Default: 300."),
    "judge_options": Annotated[
        list[str] | None,
        Option(
            "--judge-option", metavar="NAME=JSON", help="A field of each request; null removes it."
        ),
    ],
}


def ends_dry_run(judge: "Judge | None") -> bool:
    """Whether the judge was told to send nothing, so that the command must end without its usual
    output. If so, tell the user."""
    if judge is None or not judge.is_dry_run:
        return False
    files = ", ".join(map(str, judge.tally.files))
    terminal.note(f"Wrote {files}, and sent nothing" if files else "Sent nothing")
    return True


def _judge(values: dict[str, Any]) -> "Judge | None":
    given = {
        name.removeprefix("judge_"): value for name, value in values.items() if value is not None
    }
    if not given:
        return None
    from glosslink.pipeline.judge.settings import Judge

    given["options"] = dict(map(_field, given.get("options", ())))
    return Judge(**given)


def _field(text: str) -> tuple[str, Any]:
    """Parse the NAME=JSON of a `--judge-option`."""
    name, _, value = text.partition("=")
    if not value:
        raise GlosslinkError(f"--judge-option {text}: expected NAME=JSON, such as temperature=0")
    try:
        return name, json.loads(value, parse_constant=str)
    except ValueError:
        return name, value  # a word, without its quotes


# Gives a command these options. Its parameter `judge` gets a `Judge`, or None if none is given.
with_judge = option_group("judge", _OPTIONS, _judge)
