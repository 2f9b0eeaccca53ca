"""What a report is about: links, their dictionaries, and what is known to be right."""

from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl
import polars.selectors as cs

from glosslink import formats
from glosslink.data.candidates import IDS, Candidates
from glosslink.data.lexicon import Lexicon
from glosslink.data.rulings import Cover, labelled
from glosslink.errors import GlosslinkError
from glosslink.formats import Dictionary
from glosslink.formats import links as link_files
from glosslink.formats.frames import Input, Table, named
from glosslink.formats.links.ids import ADVICE, alike, resolved, with_own_ids
from glosslink.formats.projects import contents, store
from glosslink.formats.source import PathLike
from glosslink.pipeline.links import Links
from glosslink.project.audit import Audit
from glosslink.project.project import Project
from glosslink.project.queue import Progress

Subject = Project | Input
SCOPES = {
    "pairs": "Only the pairs decided there count.",
    "all": "Any pair that it does not list counts as no link.",
    "entries": "Any pair that it does not list counts as no link. "
    "Entries that it never mentions are left out.",
}


@dataclass(frozen=True)
class Facts:
    name: str
    links: pl.DataFrame  # ids, `relation` (never none) and `confidence`
    pairs: pl.DataFrame  # the same of all scored pairs, with their `likeliest` relation
    lexicons: tuple[Lexicon, Lexicon] | None
    progress: Progress | None = None
    audit: Audit | None = None
    basis: str = ""  # where the right answers come from, if `pairs` has them as `label`
    with_unlinked: bool = False  # whether `pairs` has unlinked pairs' likeliest relation too


def gather(
    subject: Subject,
    gold: Input | None = None,
    left: Dictionary | None = None,
    right: Dictionary | None = None,
    lang: str | None = None,
) -> Facts:
    subject = Project(subject) if store.recognise(subject) else subject
    if isinstance(subject, Project) or (isinstance(subject, Links) and subject.outcome):
        if left is not None or right is not None or lang:
            raise GlosslinkError("--left, --right and --lang are for a file of links")
        facts = _of_project(subject, gold) if isinstance(subject, Project) else _of_run(subject)
    elif (left is None) != (right is None):
        raise GlosslinkError("give both dictionaries, as --left and --right, or neither")
    else:
        lexicons = None
        if left is not None and right is not None:
            both = formats.read_all({"left": left, "right": right}, formats.read_options(lang))
            lexicons = both[0], both[1]
        facts = _of_file(named(subject, "Links"), lexicons)
    return facts if gold is None else _against(facts, named(gold, "the gold links"))


def _of_file(path: PathLike | Table, lexicons: tuple[Lexicon, Lexicon] | None) -> Facts:
    table = link_files.read(path)
    if lexicons:
        pairs, table = table.drop_nulls(IDS), with_own_ids(table, *lexicons, str(path))
        if len(table.drop_nulls(IDS)) < len(pairs) / 2:
            raise GlosslinkError(f"{path}: most of its rows are about other senses; {ADVICE}")
    return _of_table(Path(str(path)).name, table, lexicons)


def _of_table(name: str, table: pl.DataFrame, lexicons: tuple[Lexicon, Lexicon] | None) -> Facts:
    pairs = table.drop_nulls(IDS).select(
        *IDS, "relation", "confidence", cs.ends_with("_curie"), likeliest="relation"
    )
    return Facts(name, pairs.filter(pl.col("relation") != "none"), pairs, lexicons)


def _of_run(links: Links) -> Facts:
    return _of_table("Links", links.to_polars(), (links.left, links.right))


def _of_project(project: Project, gold: Input | None) -> Facts:
    links = project.to_polars().with_columns(confidence="model_confidence")
    left, right = contents.lexicons(project.path).values()
    facts = _of_table(project.path.name, links, (left, right))
    pairs = contents.judged(project.path)
    if gold is not None:  # the project is judged as it stands, decisions and all
        pairs = pairs.with_columns(
            relation=pl.coalesce("label", "relation"),
            confidence=pl.when(pl.col("label").is_null()).then("confidence"),
        )
    basis = (
        "The proposals, against the reviewers' decisions; bulk accepts do not count. The queue "
        "puts doubtful entries first, so early figures understate the quality of the rest."
    )
    if pairs["label"].is_null().all():
        basis = ""
    sighted = Project(project.path, project.reviewer)  # everyone's work, if this one is blind
    facts = replace(facts, progress=sighted.progress(), audit=sighted.audit())
    return replace(facts, pairs=pairs, basis=basis, with_unlinked=True)


def _against(facts: Facts, path: PathLike | Table) -> Facts:
    """Add the labels of a gold file or project to the facts' pairs."""
    covers: Cover = "entries" if facts.lexicons else "all"
    if store.recognise(path):
        left, right = facts.lexicons or (None, None)
        gold = contents.decisions(path, left=left, right=right).filter(~pl.col("bulk"))
        covers = "pairs"
    else:
        gold = link_files.gold(path)
        gold = resolved(gold, *facts.lexicons, str(path)) if facts.lexicons else gold
    pairs, gold = alike(facts.pairs, gold)
    pairs = pairs.drop("label", strict=False).join(gold[IDS].unique(), IDS, "full", coalesce=True)
    if facts.lexicons:
        found = Candidates(pairs, *facts.lexicons)
        entry = (pl.coalesce(found.column(name)) for name in ("key", "pos"))
        pairs = pairs.with_columns(entry=pl.struct(*entry))
    pairs = labelled(pairs, gold, covers).drop_nulls(IDS)
    in_both = pairs.join(gold, IDS, "semi").drop_nulls(["label", "relation"])
    if in_both.is_empty() and len(facts.links):
        raise GlosslinkError(
            f"{path}: it has none of the pairs in {facts.name}; "
            "check the ids, and that both have the same dictionary on the left"
        )
    return replace(facts, pairs=pairs, basis=f"Against {Path(str(path)).name}. {SCOPES[covers]}")
