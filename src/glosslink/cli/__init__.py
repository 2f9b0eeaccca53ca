"""The `glosslink` command: a thin shell around the Python API."""

import io
import sys

from glosslink.cli.commands import app
from glosslink.errors import GlosslinkError


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app(prog_name="glosslink")
    except (GlosslinkError, OSError) as error:
        from glosslink.cli.terminal import printable

        sys.exit(f"glosslink: {printable(str(error))}")
