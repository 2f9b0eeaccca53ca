"""The commands and their options. Each imports what it needs, which keeps `--help` quick."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

import glosslink

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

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


@app.command()
def link(
    left: Left,
    right: Right,
    output: Annotated[
        Path | None,
        Option("-o", "--output", metavar="FILE", help="Write a .csv, .tsv or .jsonl file."),
    ] = None,
    unmatched: Annotated[
        Path | None, Option(metavar="FILE", help="List the senses that found no counterpart.")
    ] = None,
    lang: Lang = None,
    model: Model = "standard",
    config: Config = None,
    constraint: Constraint = None,
    threshold: Threshold = None,
) -> None:
    """Link two dictionaries. "broader" means that the left sense is wider."""
    from glosslink.cli import terminal, views
    from glosslink.formats import files, links

    files.check_distinct([output, unmatched], [left, right])
    for path in filter(None, [output, unmatched]):
        links.output_suffix(path)
    with terminal.progress():
        found = glosslink.link(
            left,
            right,
            lang=lang,
            model=model,
            config=config,
            constraint=constraint,
            threshold=threshold,
        )
        found.write(output, unmatched=unmatched)
    if output is None and sys.stdout.isatty():
        views.links(found)
    elif output is None:
        sys.stdout.write(links.as_text(found.to_polars(), ".tsv"))
    views.summary(found)


@app.command()
def inspect(
    file: Annotated[Path, Argument(metavar="FILE", help="A dictionary.")], as_json: Json = False
) -> None:
    """Count a dictionary's entries and senses, and list its problems."""
    from glosslink.cli import terminal

    lexicon = glosslink.read(file)
    facts = {
        "format": lexicon.format,
        "languages": lexicon.languages,
        "entries": lexicon.entries,
        "senses": len(lexicon.senses),
        "senses_with_definition": lexicon.senses_with_definition,
    }
    if as_json:
        _print_json(facts | {"problems": [asdict(problem) for problem in lexicon.problems]})
        return
    facts |= {
        "languages": ", ".join(lexicon.languages) or "not stated",
        "problems": len(lexicon.problems),
    }
    for name, value in facts.items():
        terminal.say(f"{name:24}{value}")
    for problem in lexicon.problems:
        print(terminal.printable(f"  {problem.place}: {problem.kind}: {problem.message}"))


@app.command()
def explain(
    left: Left,
    right: Right,
    headword: Annotated[str, Argument(metavar="HEADWORD")],
    lang: Lang = None,
    model: Model = "standard",
    config: Config = None,
    constraint: Constraint = None,
    threshold: Threshold = None,
) -> None:
    """Show one entry's probabilities, and the evidence for its links."""
    from glosslink.cli import terminal, views

    with terminal.progress():
        found = glosslink.explain(
            left,
            right,
            headword,
            lang=lang,
            model=model,
            config=config,
            constraint=constraint,
            threshold=threshold,
        )
    views.explanation(found)


@app.command()
def classify(
    pairs: Annotated[
        Path, Argument(metavar="PAIRS", help="Headword, part of speech and two definitions a line.")
    ],
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="FILE", help="Write this file.")
    ] = None,
    confidence: Annotated[
        bool, Option("--confidence", help="Add the confidence as a sixth column.")
    ] = False,
    model: Model = "standard",
    config: Config = None,
    constraint: Constraint = None,
    threshold: Threshold = None,
) -> None:
    """Label a file in the shared task's format, row for row."""
    from glosslink.cli import terminal
    from glosslink.formats import files, shared_task

    if output:
        files.check_distinct([output], [pairs])
        files.check_writable(output)
    with terminal.progress():
        rows = glosslink.classify(
            pairs, model=model, config=config, constraint=constraint, threshold=threshold
        )
    text = shared_task.as_text(rows, confidence)
    if output:
        with files.replacing(output) as draft:
            draft.write_bytes(text.encode())
    else:
        sys.stdout.write(text)


@app.command()
def train(
    data: Data,
    output: Annotated[Path, Option("-o", "--output", metavar="MODEL", help="The model's folder.")],
    config: Config = None,
    lang: Lang = None,
) -> None:
    """Train a model on labelled pairs, or on two dictionaries and links."""
    from glosslink.cli import terminal
    from glosslink.model import check_folder

    check_folder(output)
    with terminal.progress():
        glosslink.train(data, config=config, lang=lang).save(output)
    terminal.note(f"Saved the model in {output}")


@app.command()
def evaluate(
    data: Data,
    predictions: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Score this output of link or classify. DATA may then be LINKS alone.",
        ),
    ] = None,
    model: Annotated[str | None, Option(metavar="NAME|PATH", help="Score this model.")] = None,
    folds: Annotated[
        int | None,
        Option(metavar="N", help="Score the configuration in N folds, grouped by headword."),
    ] = None,
    leave_out: Annotated[
        bool, Option("--leave-out", help="Score the configuration with each language left out.")
    ] = False,
    train_only: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Train on this file, but do not score it.")
    ] = None,
    config: Config = None,
    lang: Lang = None,
    as_json: Json = False,
) -> None:
    """Score predictions, a model or a configuration against gold DATA."""
    from glosslink.cli import report, terminal

    with terminal.progress():
        found = glosslink.evaluate(
            data,
            predictions=predictions,
            model=model,
            folds=folds,
            leave_out=leave_out,
            config=config,
            train_only=train_only or (),
            lang=lang,
        )
    if as_json:
        _print_json(asdict(found))
    else:
        report.show(found)


def _print_json(value: object) -> None:
    print(json.dumps(value, indent=2, ensure_ascii=False))
