"""All the commands. Each imports what it needs when it runs, which keeps `--help` quick."""

from typing import Annotated

import typer
from typer import Option

from glosslink.cli import exchange, linking, merging, reviewing, serving, training
from glosslink.cli.guard import guard

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for group in (linking, merging, reviewing, serving, exchange, training):
    app.add_typer(group.app)
guard(app)


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("glosslink", version("glosslink"))
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool, Option("--version", callback=_version, help="Show the version.")
    ] = False,
) -> None:
    """Link the senses of two dictionaries: exact, broader, narrower or related."""
