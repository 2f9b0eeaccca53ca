"""The commands that train and score models."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Context, Option, Typer

import glosslink
from glosslink.cli import resources, terminal
from glosslink.cli.guard import Writes
from glosslink.cli.judging import ends_dry_run, with_judge
from glosslink.cli.options import Config, Data, Json, Lang

app = Typer()
app.add_typer(resources.app)


@app.command()
def train(
    data: Data,
    output: Annotated[
        Path | None,
        Option(
            "-o", "--output", metavar="MODEL", help="The model's folder, unless --config names it."
        ),
    ] = None,
    config: Config = None,
    lang: Lang = None,
) -> None:
    """Train a model on labelled pairs, or on linked dictionaries."""
    from glosslink.models.config import Changes
    from glosslink.models.model import check_folder

    with terminal.progress():
        changes = Changes.read(config)
        if output is None:
            if not changes.values.get("model"):
                raise glosslink.GlosslinkError("say where to save the model: -o MODEL")
            output = Path(str(changes.values["model"]))
            output.parent.mkdir(parents=True, exist_ok=True)
        check_folder(output)
        glosslink.train(data, config=changes, lang=lang).save(output)
    terminal.note(f"Saved the model in {output}")


@app.command()
@with_judge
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
    split: Annotated[
        bool, Option("--split", help="Score the configuration on an 80/10/10 split by headword.")
    ] = False,
    train_only: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Train on this file, but do not score it.")
    ] = None,
    config: Config = None,
    lang: Lang = None,
    as_json: Json = False,
    judge: "glosslink.Judge | None" = None,
) -> None:
    """Score predictions, a model or settings against gold DATA."""
    from glosslink.cli import views

    with terminal.progress():
        found = glosslink.evaluate(
            data,
            predictions=predictions,
            model=model,
            folds=folds,
            leave_out=leave_out,
            split=split,
            config=config,
            train_only=train_only or (),
            lang=lang,
            judge=judge,
        )
    if ends_dry_run(judge):
        return
    if as_json:
        terminal.say_json(asdict(found))
    else:
        views.evaluation(found)


@app.command()
def compare(
    data: Annotated[
        list[Path] | None,
        Argument(metavar="[DATA]...", help="Labelled pairs. Without them, nothing new is run."),
    ] = None,
    results: Annotated[
        Path,
        Option(metavar="FOLDER", help="Where each result is kept, and looked for."),
        Writes(folder=True),
    ] = Path("results"),
    config: Annotated[
        list[Path] | None,
        Option(metavar="NAME|FILE", help="Run this system; may be repeated. Default: all."),
    ] = None,
    language: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Run on this language, as files are named; may be repeated."),
    ] = None,
) -> None:
    """Train and test systems on one split, and tabulate the results."""
    from glosslink.learning.evaluation import comparison

    if data:
        with terminal.progress():
            comparison.run(data, results, config or (), language or ())
    if not (found := comparison.results(results)):
        raise glosslink.GlosslinkError(f"{results}: there are no results in it; give DATA to run")
    print(comparison.markdown(found), end="")


@app.command()
def reference(
    context: Context,
    topic: Annotated[
        Literal["settings", "commands", "python", "features"], Argument(help="The page to print.")
    ] = "settings",
) -> None:
    """Print a page of the manual's reference, as Markdown."""
    from glosslink.cli.reference import page

    print(page(topic, context.find_root().command), end="")
