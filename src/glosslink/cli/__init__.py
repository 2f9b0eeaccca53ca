"""The `glosslink` command: a thin shell around the Python API."""

import io
import sys

from typer import Typer

from glosslink.cli import process
from glosslink.cli.commands import app
from glosslink.errors import GlosslinkError


def main() -> None:
    run(app, "glosslink")


def run(command: Typer, name: str) -> None:
    process.tune()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    try:
        command(prog_name=name)
    except (GlosslinkError, OSError) as error:
        from glosslink.cli.terminal import printable

        sys.exit("\n".join(f"{name}: {printable(line)}" for line in str(error).split("\n")))
