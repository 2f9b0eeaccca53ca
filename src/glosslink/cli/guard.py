"""Keeps a command from writing over a file that it is given.

Every path among a command's parameters counts as an input, unless it is marked `Writes`.
"""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from typer import Typer

from glosslink.cli import process


class Writes:
    """Marks a parameter as an output.

    `endings` are those that its name may have. Leave them out where the ending chooses the format,
    since the writer then refuses any other. The files in a `folder` are checked as they are
    written.
    """

    def __init__(self, *endings: str, folder: bool = False) -> None:
        self.endings, self.folder = endings, folder


def guard(app: Typer) -> None:
    """Wrap each command that the app has so far, so that its outputs are checked first."""
    for command in app.registered_commands:
        command.callback = command.callback and _guarded(command.callback)
    for group in app.registered_groups:
        if group.typer_instance:
            guard(group.typer_instance)


def _guarded(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(**given: Any) -> None:
        if command.__name__ == "link":
            process.prepare_to_link()  # before the next line imports Polars
        from glosslink.formats import files

        outputs = {
            name: mark
            for name, parameter in inspect.signature(command).parameters.items()
            for mark in getattr(parameter.annotation, "__metadata__", ())
            if isinstance(mark, Writes) and given[name]
        }
        inputs = [
            path
            for name, value in given.items()
            for path in (value if isinstance(value, list) else [value])
            if isinstance(path, Path) and name not in outputs
        ]
        with files.guarding([given[name] for name in outputs if not outputs[name].folder], inputs):
            for name, mark in outputs.items():
                if mark.endings:
                    files.check_ending(given[name], *mark.endings)
            command(**given)

    return run
