"""The commands that read and link dictionaries."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Context, Option, Typer

import glosslink
from glosslink.cli.guard import Writes
from glosslink.cli.judging import rehearsed, with_judge
from glosslink.cli.options import (
    LINK_FORMATS,
    BaseIri,
    Blocking,
    Candidates,
    Columns,
    Config,
    Constraint,
    Json,
    Known,
    Lang,
    Left,
    Model,
    Right,
    SplitSenses,
    Threshold,
    WithNone,
    column_names,
    for_linking,
)

app = Typer()


@app.command()
@with_judge
def link(
    command: Context,
    left: Left,
    right: Right,
    output: Annotated[
        Path | None,
        Option("-o", "--output", metavar="FILE", help=LINK_FORMATS),
        Writes(),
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
    known: Known = None,
    lang: Lang = None,
    columns: Columns = None,
    split_senses: SplitSenses = None,
    blocking: Blocking = None,
    candidates: Candidates = None,
    model: Model = None,
    config: Config = None,
    constraint: Constraint = None,
    threshold: Threshold = None,
    judge: "glosslink.Judge | None" = None,
) -> None:
    """Link two dictionaries. "broader" means that the left sense is wider."""
    from glosslink.cli import summary, terminal
    from glosslink.formats import links
    from glosslink.formats.links import tables, terms

    terms.base_iri(base_iri)
    if output:
        links.check_output(output)
    if unmatched:
        links.check_output(unmatched, tables.FORMATS)
    with terminal.progress():
        how = for_linking(command)
        found = glosslink.link(
            left, right, level=level, cluster=cluster, whole=bool(unmatched), judge=judge, **how
        )
        if rehearsed(judge):
            return
        found.write(output, unmatched=unmatched, with_none=with_none, base_iri=base_iri)
    if output is None and sys.stdout.isatty():
        from glosslink.cli import views

        views.links(found)
    elif output is None:
        sys.stdout.write(tables.delimited(found.to_polars(with_none)))
    summary.show(found)


@app.command()
def inspect(
    file: Annotated[Path, Argument(metavar="FILE", help="A dictionary.")],
    lang: Lang = None,
    columns: Columns = None,
    split_senses: SplitSenses = None,
    as_json: Json = False,
) -> None:
    """Count a dictionary's entries and senses, and list its problems."""
    from glosslink.cli import terminal

    lexicon = glosslink.read(
        file, lang=lang, columns=column_names(columns), split_senses=bool(split_senses)
    )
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
def explain(
    command: Context,
    left: Left,
    right: Right,
    headword: Annotated[str, Argument(metavar="HEADWORD")],
    known: Known = None,
    lang: Lang = None,
    columns: Columns = None,
    split_senses: SplitSenses = None,
    blocking: Blocking = None,
    candidates: Candidates = None,
    model: Model = None,
    config: Config = None,
    constraint: Constraint = None,
    threshold: Threshold = None,
    details: Annotated[
        bool, Option("--details", help="Also show further reasons, and what moved each score.")
    ] = False,
) -> None:
    """Show one entry's probabilities, and the evidence for its links."""
    from glosslink.cli import terminal, views

    with terminal.progress():
        found = glosslink.explain(left, right, headword, **for_linking(command))
    views.explanation(found, details)


@app.command()
@with_judge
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
    model: Model = None,
    config: Config = None,
    constraint: Constraint = None,
    threshold: Threshold = None,
    judge: "glosslink.Judge | None" = None,
) -> None:
    """Label a file in the shared task's format, row for row."""
    from glosslink.cli import terminal
    from glosslink.formats import files, shared_task

    with terminal.progress():
        rows = glosslink.classify(
            pairs,
            model=model,
            config=config,
            constraint=constraint,
            threshold=threshold,
            judge=judge,
        )
    if rehearsed(judge):
        return
    text = shared_task.as_text(rows, confidence)
    if output:
        with files.replacing(output) as draft:
            draft.write_bytes(text.encode())
    else:
        sys.stdout.write(text)
