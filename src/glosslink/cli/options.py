"""The arguments and options that commands share."""

import inspect
from collections.abc import Callable, Collection, Mapping
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from glosslink.cli.guard import Writes
from glosslink.errors import GlosslinkError

Command = Callable[..., None]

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
WithNone = Annotated[bool, Option("--with-none", help="Write the pairs that are not linked too.")]
BaseIri = Annotated[
    str | None,
    Option(metavar="IRI", help="Publish a sense under IRI + NAME#ID. Default: urn:glosslink:"),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
LinksOutput = Annotated[Path, Option("-o", "--output", metavar="FILE", help=LINK_FORMATS), Writes()]

# The options that say how to link, in the order of `--help`. The Python API has the same names.
LINKING: dict[str, Any] = {
    "known": Annotated[
        Path | None, Option(metavar="FILE", help="Earlier decisions, which stay as they are.")
    ],
    "lang": Lang,
    "columns": Columns,
    "split_senses": Annotated[
        bool | None,
        Option("--split-senses", help="Divide a definition that lists numbered senses."),
    ],
    "blocking": Annotated[
        str | None,
        Option(
            metavar="auto|exact|approximate|meaning",
            help="exact pairs equal headwords; approximate, also colour and color; meaning, the "
            "nearest senses under any headword. The default, auto, chooses exact or meaning.",
        ),
    ],
    "candidates": Annotated[
        Path | None, Option(metavar="FILE", help="Compare only these pairs of ids or headwords.")
    ],
    "model": Model,
    "config": Config,
    "constraint": Annotated[
        Literal["none", "one-to-one", "bijection", "b-matching", "taxonomic"] | None,
        Option(help="The rule that each entry's links obey."),
    ],
    "threshold": Annotated[
        float | None,
        Option(metavar="P", help="The lowest confidence of a link. Default: chosen for the run."),
    ],
}

SSSOM: dict[str, Any] = {
    "set_id": Annotated[
        str | None, Option(metavar="URL", help="SSSOM: the mapping set's id. Default: made up.")
    ],
    "license": Annotated[str | None, Option(metavar="URL", help="SSSOM: its licence.")],
    "prefixes": Annotated[
        list[str] | None,
        Option("--prefix", metavar="NAME=IRI", help="SSSOM: what a prefix of ids stands for."),
    ],
}


def option_group(
    name: str, options: Mapping[str, Any], combine: Callable[[dict[str, Any]], Any]
) -> Callable[[Command], Command]:
    """A decorator that lets commands share several options as one parameter, `name`.

    Typer reads a command's signature, so the decorated one has the `options` in that parameter's
    place, each with the default None. The command gets what `combine` makes of their values.
    """

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            values = {option: given.pop(option) for option in options}
            command(**given, **{name: combine(values)})

        parameters = []
        for own in inspect.signature(command).parameters.values():
            own = own.replace(kind=own.KEYWORD_ONLY)
            if own.name == name:
                for option, annotation in options.items():
                    parameters.append(own.replace(name=option, annotation=annotation, default=None))
            else:
                parameters.append(own)
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def with_linking(
    only: Collection[str] = LINKING, without: Collection[str] = ()
) -> Callable[[Command], Command]:
    """Give a command the `LINKING` options. Its parameter `linking` gets their values, as keyword
    arguments for the Python API."""

    def arguments(values: dict[str, Any]) -> dict[str, Any]:
        if "columns" in values:
            values["columns"] = column_names(values["columns"])
        return values

    options = {name: LINKING[name] for name in only if name not in without}
    return option_group("linking", options, arguments)


def with_sssom(command: Command) -> Command:
    """Give a command the `SSSOM` options, as keyword arguments in its parameter `sssom`."""

    def arguments(values: dict[str, Any]) -> dict[str, Any]:
        pairs = (pair.partition("=") for pair in values["prefixes"] or ())
        return values | {"prefixes": {name: iri for name, _, iri in pairs}}

    return option_group("sssom", SSSOM, arguments)(command)


def named(text: str) -> str | dict[str, str]:
    """Parse NAME=FILE, unless a file has that very name."""
    from glosslink.formats.files import located

    name, _, file = text.partition("=")
    return {name: file} if name and file and not located([text]) else text


def column_names(given: list[str] | None) -> dict[str, list[str]] | None:
    """Parse each `--column FIELD=NAME` into the columns for each field."""
    names: dict[str, list[str]] = {}
    for field, _, name in (pair.partition("=") for pair in given or ()):
        if not name:
            raise GlosslinkError(f"--column {field}: expected FIELD=NAME, such as headword=Term")
        names.setdefault(field.strip().lower(), []).append(name)
    return names or None
