"""The `glosslink` command: a thin shell around the Python API."""

from glosslink.cli import process
from glosslink.cli.commands import app


def main() -> None:
    process.run(app, "glosslink")
