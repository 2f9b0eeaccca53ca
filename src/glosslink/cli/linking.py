"""The commands that read and link dictionaries."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option, Typer

import glosslink
from glosslink.cli import terminal
from glosslink.cli.guard import Writes
from glosslink.cli.judging import ends_dry_run, with_judge
from glosslink.cli.options import (
    LINK_FORMATS,
    BaseIri,
    Json,
    Left,
    Right,
    WithNone,
    with_linking,
    with_sssom,
)

app = Typer()


@app.command()
@with_judge
@with_linking()
@with_sssom
def link(
    left: Left,
    right: Right,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="FILE", help=LINK_FORMATS), Writes()
    ] = None,
    unmatched: Annotated[
        Path | None,
        Option(metavar="FILE", help="List the senses that found no counterpart."),
        Writes(),
    ] = None,
    with_none: WithNone = False,
    base_iri: BaseIri = None,
    level: Annotated[
        Literal["sense", "concept"],
        Option(help="concept links synsets and Wikidata items, through any shared lemma."),
    ] = "sense",
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS|local", help="Read and score on a Dask cluster.")
    ] = None,
    *,
    sssom: dict[str, Any],
    linking: dict[str, Any],
    judge: "glosslink.Judge | None" = None,
) -> None:
    """Link two dictionaries. "broader" means that the left sense is wider."""
    from glosslink.cli import summary
    from glosslink.formats import links
    from glosslink.formats.links import tables, terms

    terms.base_iri(base_iri)
    links.MappingSet.checked(output, **sssom)
    if output:
        links.check_output(output)
    if unmatched:
        links.check_output(unmatched, tables.FORMATS)
    with terminal.progress():
        found = glosslink.link(
            left, right, level=level, cluster=cluster, whole=bool(unmatched), judge=judge, **linking
        )
        if ends_dry_run(judge):
            return
        found.write(output, unmatched=unmatched, with_none=with_none, base_iri=base_iri, **sssom)
    if output is None:
        _print(found, with_none)
    summary.show(found)


@app.command()
@with_linking(only=["lang", "columns", "model", "threshold"])
def duplicates(
    file: Annotated[Path, Argument(metavar="FILE", help="A dictionary or a vocabulary.")],
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="FILE", help=LINK_FORMATS), Writes()
    ] = None,
    *,
    linking: dict[str, Any],
) -> None:
    """Find the meanings that one file has twice."""
    from glosslink.formats import links

    if output:
        links.check_output(output)
    with terminal.progress():
        found = glosslink.duplicates(file, **linking)
        found.write(output)
    if output is None:
        _print(found)
    terminal.note(f"Duplicates: {len(found):,} pair(s) among {len(found.left.senses):,} meanings")


def _print(found: "glosslink.Links", with_none: bool = False) -> None:
    from glosslink.formats.links import tables

    if sys.stdout.isatty():
        from glosslink.cli import views

        views.links(found)
    else:
        sys.stdout.write(tables.delimited(found.to_polars(with_none)))


@app.command()
@with_linking(only=["lang", "columns", "split_senses"])
def inspect(
    file: Annotated[Path, Argument(metavar="FILE", help="A dictionary.")],
    linking: dict[str, Any],
    as_json: Json = False,
) -> None:
    """Count a dictionary's entries and senses, and list its problems."""
    linking["split_senses"] = bool(linking["split_senses"])
    lexicon = glosslink.read(file, **linking)
    facts = {
        "format": lexicon.format,
        "encoding": lexicon.encoding,
        "languages": lexicon.languages,
        "lexicons": lexicon.lexicons,
        "entries": lexicon.entries,
        "senses": len(lexicon.senses),
        "senses_with_definition": lexicon.senses_with_definition,
        "relations": len(lexicon.relations),
    }
    if as_json:
        terminal.say_json(facts | {"problems": [asdict(problem) for problem in lexicon.problems]})
        return
    facts |= {
        "encoding": lexicon.encoding or "not a text file",
        "languages": ", ".join(lexicon.languages) or "not stated",
        "lexicons": ", ".join(lexicon.lexicons) or "not named",
        "problems": len(lexicon.problems),
    }
    for name, value in facts.items():
        terminal.say(f"{name:24}{value}")
    for problem in lexicon.problems:
        print(terminal.printable(f"  {problem.place}: {problem.kind}: {problem.message}"))


@app.command()
@with_linking()
def explain(
    left: Left,
    right: Right,
    headword: Annotated[str, Argument(metavar="HEADWORD")],
    linking: dict[str, Any],
    details: Annotated[
        bool, Option("--details", help="Also show further reasons, and what moved each score.")
    ] = False,
) -> None:
    """Show one entry's probabilities, and the evidence for its links."""
    from glosslink.cli import views

    with terminal.progress():
        found = glosslink.explain(left, right, headword, **linking)
    views.explanation(found, details)


@app.command()
@with_judge
@with_linking(only=["model", "config", "constraint", "threshold"])
def classify(
    pairs: Annotated[
        Path, Argument(metavar="PAIRS", help="Headword, part of speech and two definitions a line.")
    ],
    output: Annotated[
        Path | None,
        Option("-o", "--output", metavar="FILE", help="Write this file."),
        Writes("tsv", "txt"),
    ] = None,
    confidence: Annotated[
        bool, Option("--confidence", help="Add the confidence as a sixth column.")
    ] = False,
    *,
    linking: dict[str, Any],
    judge: "glosslink.Judge | None" = None,
) -> None:
    """Label a file in the shared task's format, row for row."""
    from glosslink.formats import files, shared_task

    with terminal.progress():
        rows = glosslink.classify(pairs, judge=judge, **linking)
    if ends_dry_run(judge):
        return
    text = shared_task.as_text(rows, confidence)
    if output:
        with files.replacing(output) as draft:
            draft.write_bytes(text.encode())
    else:
        sys.stdout.write(text)
