"""The arguments and options that commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Context, Option

from glosslink.errors import GlosslinkError

LINK_FORMATS = (
    "Write .csv, .tsv, .jsonl, .xlsx, .parquet, .ttl or .nt (SKOS), .sssom.tsv, .rdf (Alignment), "
    ".naisc, .dmlex.json or .dmlex.xml."
)

Left = Annotated[Path, Argument(metavar="LEFT", help="A dictionary in any format, or FILE#PART.")]
Right = Annotated[Path, Argument(metavar="RIGHT", help="Another dictionary of the same language.")]
Data = Annotated[
    list[Path],
    Argument(
        metavar="DATA...", help="Files or folders in the shared task's format, or LEFT RIGHT LINKS."
    ),
]
Lang = Annotated[str | None, Option(metavar="CODE", help="Keep the senses in this language.")]
Model = Annotated[
    str | None,
    Option(metavar="NAME|PATH", help="standard (the default), best, or a trained model's folder."),
]
Config = Annotated[
    str | None,
    Option(
        metavar="NAME|FILE",
        help="A shipped system, or settings in TOML, JSON or YAML (Naisc's too).",
    ),
]
Columns = Annotated[
    list[str] | None,
    Option(
        "--column", metavar="FIELD=NAME", help="A table's column for a field, by name or number."
    ),
]
SplitSenses = Annotated[
    bool | None, Option("--split-senses", help="Divide a definition that lists numbered senses.")
]
Blocking = Annotated[
    str | None,
    Option(
        metavar="exact|approximate|meaning",
        help="approximate also pairs spellings such as colour and color; meaning, the "
        "nearest senses under any headword.",
    ),
]
Candidates = Annotated[
    Path | None, Option(metavar="FILE", help="Compare only these pairs of ids or headwords.")
]
Known = Annotated[
    Path | None, Option(metavar="FILE", help="Earlier decisions, which stay as they are.")
]
WithNone = Annotated[bool, Option("--with-none", help="Write the pairs that are not linked too.")]
Constraint = Annotated[
    Literal["none", "one-to-one", "bijection", "b-matching", "taxonomic"] | None,
    Option(help="The rule that each entry's links obey."),
]
Threshold = Annotated[
    float | None,
    Option(metavar="P", help="The lowest confidence of a link. Default: chosen for the run."),
]
BaseIri = Annotated[
    str | None,
    Option(metavar="IRI", help="Publish a sense under IRI + NAME#ID. Default: urn:glosslink:"),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


def for_linking(command: Context) -> dict[str, Any]:
    """Those of the command's options that say how to link, as the Python API takes them."""
    names = (
        "known",
        "lang",
        "split_senses",
        "blocking",
        "candidates",
        "model",
        "config",
        "constraint",
        "threshold",
    )
    given = {name: value for name, value in command.params.items() if name in names}
    return given | {"columns": column_names(command.params["columns"])}


def column_names(given: list[str] | None) -> dict[str, list[str]] | None:
    names: dict[str, list[str]] = {}
    for field, _, name in (pair.partition("=") for pair in given or ()):
        if not name:
            raise GlosslinkError(f"--column {field}: expected FIELD=NAME, such as headword=Term")
        names.setdefault(field.strip().lower(), []).append(name)
    return names or None
