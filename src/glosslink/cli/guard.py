"""No command writes over a file that it is given: a path is an input, unless marked `Writes`."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from typer import Typer

from glosslink.cli import process


class Writes:
    """Marks a parameter as an output, with the endings that its name may have. None are given
    where the ending chooses the format, as the writer then refuses any other. The files of a
    `folder` are checked as they are written."""

    def __init__(self, *endings: str, folder: bool = False) -> None:
        self.endings, self.folder = endings, folder


def guard(app: Typer) -> None:
    """Guard all the commands that the app has so far."""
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
