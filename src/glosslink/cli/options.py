"""The arguments and options that commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

Left = Annotated[Path, Argument(metavar="LEFT", help="A dictionary: CSV, TSV or OntoLex RDF.")]
Right = Annotated[Path, Argument(metavar="RIGHT", help="Another dictionary of the same language.")]
Data = Annotated[
    list[Path],
    Argument(
        metavar="DATA...", help="Files or folders in the shared task's format, or LEFT RIGHT LINKS."
    ),
]
Lang = Annotated[str | None, Option(metavar="CODE", help="Keep the senses in this language.")]
Model = Annotated[
    str, Option(metavar="NAME|PATH", help="A shipped model, or a trained one's folder.")
]
Config = Annotated[Path | None, Option(metavar="FILE", help="Settings, in TOML or JSON.")]
Constraint = Annotated[
    Literal["none", "one-to-one", "b-matching", "taxonomic"] | None,
    Option(help="The rule that each entry's links obey."),
]
Threshold = Annotated[
    float | None,
    Option(metavar="P", help="The lowest confidence of a link. Default: chosen for the run."),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
