"""The commands that work on a review project."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from typer import Argument, Option, Typer

import glosslink
from glosslink.cli import terminal
from glosslink.cli.guard import Writes
from glosslink.cli.judging import ends_dry_run, with_judge
from glosslink.cli.merging import check_inventory, list_retired, summarise
from glosslink.cli.options import (
    BaseIri,
    Columns,
    Json,
    Lang,
    LinksOutput,
    column_names,
    named,
    with_linking,
    with_sssom,
)
from glosslink.errors import GlosslinkError

app = Typer()

ProjectFile = Annotated[Path, Argument(metavar="PROJECT", help="A project made by review.")]
Reviewer = Annotated[
    str | None, Option(metavar="NAME", help="Your name in the log. Default: your login name.")
]


@app.command()
@with_judge
@with_linking(without=["known", "candidates"])
def review(
    project: Annotated[Path, Option(metavar="FILE", help="The project to make, or to resume.")],
    dictionaries: Annotated[
        list[str] | None,
        Argument(metavar="[DICTIONARY]...", help="Two or more, each as FILE or NAME=FILE."),
    ] = None,
    *,
    linking: dict[str, Any],
    reviewer: Reviewer = None,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Listen here. Colleagues need more than loopback.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 is any free port.")] = 8470,
    token: Annotated[
        str | None,
        Option(
            metavar="TEXT", envvar="GLOSSLINK_TOKEN", help="What visitors need. Default: made up."
        ),
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    judge: "glosslink.Judge | None" = None,
) -> None:
    """Link dictionaries and review the links in a browser. With --project alone, resume."""
    from glosslink.formats.files import check_ending
    from glosslink.project.project import Project
    from glosslink.servers import listening
    from glosslink.servers.review import server

    given = [named(text) for text in dictionaries or ()]
    if len(given) == 1:
        raise GlosslinkError("give two dictionaries to start a project, or none to resume one")
    if given:
        check_ending(project, "glosslink", or_unknown=True)
    if not given and any(option is not None for option in [*linking.values(), judge]):
        raise GlosslinkError("options for linking, such as --model, are for a new project")
    if given and judge and judge.is_dry_run:
        with terminal.progress(), TemporaryDirectory() as folder:  # it is kept only with answers
            Project.create(Path(folder, "p"), *given, reviewer=reviewer, judge=judge, **linking)
        ends_dry_run(judge)
        return
    token = listening.secret(token)
    with listening.listen(host, port) as listener:
        if given:
            with terminal.progress():
                Project.create(project, *given, reviewer=reviewer, judge=judge, **linking)
            terminal.note(f"Saved the project in {project}")
        server.serve(Project(project, reviewer), listener, token, not no_browser)


@app.command()
@with_judge
def audit(
    project: ProjectFile,
    as_json: Json = False,
    entries: Annotated[
        int | None, Option(metavar="N", help="How many random entries a judge reads. Default: 100.")
    ] = None,
    judge: "glosslink.Judge | None" = None,
) -> None:
    """Estimate how good a project's unread links are, from its random sample."""
    from glosslink.project.project import JUDGED_ENTRIES, Project

    if entries is not None and judge is None:
        raise GlosslinkError("--entries is for a judge; a person checks entries on the review page")
    with terminal.progress():
        found = Project(project).audit(
            judge=judge, entries=JUDGED_ENTRIES if entries is None else entries
        )
    if ends_dry_run(judge):
        return
    if as_json:
        terminal.say_json(asdict(found))
    else:
        for sentence in found.sentences():
            terminal.say(sentence)


@app.command()
@with_sssom
def export(
    project: ProjectFile,
    output: LinksOutput,
    between: Annotated[
        tuple[str, str] | None,
        Option(metavar="LEFT RIGHT", help="Write the links of these two dictionaries."),
    ] = None,
    inventory: Annotated[
        bool,
        Option("--inventory", help="Write the meanings, as merge does. Default for three or more."),
    ] = False,
    reviewed: Annotated[
        bool, Option("--reviewed", help="Leave out the proposals that nobody has reviewed.")
    ] = False,
    no_bulk: Annotated[
        bool, Option("--no-bulk", help="Leave out the links that were accepted in bulk.")
    ] = False,
    with_none: Annotated[
        bool, Option("--with-none", help="Write rejections, and senses with no counterpart, too.")
    ] = False,
    previous: Annotated[
        Path | None,
        Option(metavar="INVENTORY", help="Take the meanings' ids from this table, from now on."),
    ] = None,
    retired: Annotated[
        Path | None,
        Option(metavar="FILE", help="List the ids that are retired, and where each went."),
        Writes(),
    ] = None,
    conflicts: Annotated[
        Path | None,
        Option(metavar="FILE", help="List the links that the meanings could not keep."),
        Writes(),
    ] = None,
    base_iri: BaseIri = None,
    *,
    sssom: dict[str, Any],
) -> None:
    """Write a project's links, decided and proposed, or its inventory of meanings."""
    from glosslink.project.project import Project

    opened = Project(project)
    if inventory or (len(opened.dictionaries) > 2 and not between):
        if between or reviewed or no_bulk or with_none or any(sssom.values()):
            raise GlosslinkError(
                "an inventory has every sense. To choose among links, give --between LEFT RIGHT"
                + ", without --inventory" * inventory
            )
        check_inventory(output, [retired, conflicts], base_iri)
        with terminal.progress():
            found = opened.inventory(previous)
            found.write(output, retired=retired, conflicts=conflicts, base_iri=base_iri)
        terminal.note(f"Wrote {output}")
        summarise(found, listed=bool(conflicts))
        if len(found.retired):
            list_retired(found, listed=bool(retired))
        return
    if previous or retired or conflicts:
        raise GlosslinkError("--previous, --retired and --conflicts are for an --inventory")
    with terminal.progress():
        table = opened.export(
            output,
            between=between,
            reviewed=reviewed,
            with_bulk=not no_bulk,
            with_none=with_none,
            base_iri=base_iri,
            **sssom,
        )
    links = Counter(status for status, it in table["status", "relation"].rows() if it != "none")
    judged = f", {links['judged']:,} judged" if links["judged"] else ""
    terminal.note(
        f"Wrote {output}. Links: {links['reviewed']:,} reviewed, "
        f"{links['bulk']:,} accepted in bulk, {links['proposed']:,} proposed{judged}"
    )
    unlinked = (table if with_none else opened.to_polars(between=between)).filter(relation="none")
    rejected = len(unlinked.drop_nulls(["left_id", "right_id"]))
    if len(unlinked):
        terminal.note(
            f"Rejections: {rejected:,}. Senses with no counterpart: {len(unlinked) - rejected:,}"
            + ("" if with_none else ". Both were left out; --with-none writes them")
        )


@app.command()
@with_judge
def update(
    project: ProjectFile,
    editions: Annotated[
        list[str] | None,
        Argument(metavar="[NEW]...", help="New editions, each as NAME=FILE or a FILE so named."),
    ] = None,
    left: Annotated[Path | None, Option(metavar="NEW", help="The first one's new edition.")] = None,
    right: Annotated[Path | None, Option(metavar="NEW", help="The second one's.")] = None,
    add: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="One more dictionary, or NAME=FILE. May be repeated."),
    ] = None,
    model: Annotated[
        str | None, Option(metavar="NAME|PATH", help="Default: the project's model.")
    ] = None,
    columns: Columns = None,
    reviewer: Reviewer = None,
    judge: "glosslink.Judge | None" = None,
) -> None:
    """Carry a project's decisions over to a new edition, or add a dictionary."""
    from glosslink.project.project import Project

    opened = Project(project, reviewer)
    with terminal.progress():
        found = opened.update(
            *map(named, editions or ()),
            left=left,
            right=right,
            add=[*map(named, add or ())],
            model=model,
            columns=column_names(columns),
            judge=judge,
        )
    if ends_dry_run(judge):
        return
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in found.changed.items())
    entries = opened.progress().entries
    terminal.note(
        f"Senses:   {found.kept:,} kept ({found.renumbered:,} renumbered), "
        f"{found.added:,} new, {found.removed:,} gone"
    )
    terminal.note(f"Decided senses that changed: {kinds or 'none'}")
    terminal.note(
        f"Queue:    {entries['changed']:,} changed entries, then {entries['open']:,} more"
    )


@app.command()
def report(
    links: Annotated[
        Path, Argument(metavar="LINKS|PROJECT", help="Links, a project, or a table from merge.")
    ],
    output: Annotated[
        Path,
        Option("-o", "--output", metavar="FILE", help="Default: report.html."),
        Writes("html", "htm"),
    ] = Path("report.html"),
    gold: Annotated[
        Path | None,
        Option(metavar="FILE", help="The right links. Default for a project: its decisions."),
    ] = None,
    left: Annotated[
        Path | None, Option(metavar="FILE", help="The left dictionary of LINKS, for coverage.")
    ] = None,
    right: Annotated[Path | None, Option(metavar="FILE", help="The right one.")] = None,
    lang: Lang = None,
) -> None:
    """Write an HTML report on coverage, relations and quality."""
    from glosslink.learning.report import write_report

    with terminal.progress():
        write_report(links, output, gold=gold, left=left, right=right, lang=lang)
    terminal.note(f"Wrote {output}")
