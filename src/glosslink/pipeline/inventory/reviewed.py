"""A review project's inventory, and enriching from it. Its links are taken as they stand."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from glosslink.data.candidates import IDS, OVERSIZED, SIDES, Candidates
from glosslink.data.lexicon import Lexicon
from glosslink.errors import GlosslinkError
from glosslink.formats import Dictionary, read_options
from glosslink.formats.files import located, protect
from glosslink.formats.projects import contents, editions, sides, store
from glosslink.formats.source import PathLike
from glosslink.pipeline import gaps
from glosslink.pipeline.inventory import Inventory, enriching, lending, merging, pairwise

log = logging.getLogger(__name__)


def among(given: Sequence[Any]) -> PathLike | None:
    """The project that is given last, as a file or a `Project`, with at most one dictionary."""
    paths = [one.path if isinstance(getattr(one, "path", 0), Path) else one for one in given]
    if not (found := [path for path in paths if store.recognise(path)]):
        return None
    if len(given) > 2 or len(found) > 1 or found[0] is not paths[-1]:
        raise GlosslinkError(
            f"{found[0]}: give a project alone, or after your dictionary. With more dictionaries, "
            "give their files, and the project as --known"
        )
    return found[0]


def inventory(
    project: PathLike, previous: pl.DataFrame | None, inputs: Sequence[object] = ()
) -> Inventory:
    """The inventory of the project's own copies, with the ids of a `previous` one."""
    stored = contents.lexicons(project)
    with store.transaction(project) as db:
        names, placed = sides.names(db), contents.placed(db)
    copies = {names[side]: lexicon for side, lexicon in stored.items()}
    lexicons = merging.read(copies, read_options(None, None, merging.KEPT))
    senses = {name: placed.filter(side=side) for side, name in names.items()}
    return _grouped(project, lexicons, senses, previous, inputs)


def enrich(
    project: PathLike, mine: Mapping[str, Dictionary], wanted: lending.Terms
) -> enriching.Enriched:
    """Enrich the project's dictionary that `mine` is an edition of, or else its first.

    A project has neither the tables' own cells nor their extra columns, so the dictionaries are
    read again if they are still there. A sense that has changed since has no links.
    """
    stored = contents.lexicons(project)
    with store.transaction(project) as db:
        settings, names = store.settings(db), sides.names(db)
        history = {side: editions.stored(db, side) for side in stored}
    reading = settings["config"].get("input", {})
    columns, split = reading.get("columns"), reading.get("split_senses", False)
    options = enriching.reading(read_options(settings["lang"], columns, merging.KEPT, split))
    own, sources = "left", {side: _file(project, lexicon) for side, lexicon in stored.items()}
    for name, source in mine.items():
        if not (found := sides.recognised(stored, merging.read(mine, options))):
            raise GlosslinkError(f"{project}: {name} is not one of its dictionaries")
        (own,) = found
        names = {side: side if it == name else it for side, it in names.items()} | {own: name}
        sources[own] = source
    protect(sources.values())
    lexicons = merging.read({names[side]: sources[side] for side in stored}, options)
    senses = {name: editions.carry(history[side], lexicons[name]) for side, name in names.items()}
    for name, now in senses.items():
        if changed := now["n"].null_count():
            log.warning(
                "%s: %d sense(s) are new or changed, and borrow nothing; `glosslink update` links "
                "them",
                *(lexicons[name].name, changed),
            )
    previous = contents.published(project)[1]
    grouped = _grouped(project, lexicons, senses, previous, [*sources.values()])
    others = {name: lexicons[name].senses for side, name in names.items() if side != own}
    offered, table = lending.offers(others, wanted), enriching.table(sources[own], options)
    return enriching.of(names[own], lexicons[names[own]], table, offered, grouped, wanted)


def _grouped(
    project: PathLike,
    lexicons: Mapping[str, Lexicon],
    senses: Mapping[str, pl.DataFrame],
    previous: pl.DataFrame | None,
    inputs: Sequence[object],
) -> Inventory:
    """`senses` has, for each dictionary, the project's number `n` for each `id`."""
    pairs = contents.with_ids(contents.pairs(project), senses)
    obstacles = [pl.DataFrame(schema=pairwise.OBSTACLES)]
    for (left, right), own in pairs.partition_by(*SIDES, as_dict=True).items():
        found = Candidates(own, lexicons[left], lexicons[right])
        own = own.with_columns(
            *found.definitions(),
            key=found.column("key")[0],
            known=pl.when(pl.col("status") != "proposed").then("relation"),
        ).sort(IDS)
        unseen = gaps.obstacles(
            own.with_columns(entry=pl.col("key").rank("dense")), pl.DataFrame(schema=OVERSIZED)
        )
        obstacles.append(pairwise.named_obstacles(unseen, left, right))
    with store.transaction(project) as db:
        model = Path(store.settings(db)["model_name"]).name
    grouped = merging.of_links(lexicons, pairs, pl.concat(obstacles), model, [project, *inputs])
    return grouped if previous is None else grouped.after(previous, steady=True)


def _file(project: PathLike, stored: Lexicon) -> Dictionary:
    """The dictionary's file, beside the project or in the working folder, or else its copy."""
    folder = Path(project).parent
    for path in (folder / stored.name, Path(stored.name), folder / Path(stored.name).name):
        if stored.format != "data frame" and located([path]):
            return path
    if stored.format != "data frame":
        log.warning(
            "%s is not there, so the project's copy is used: it has no extra columns", stored.name
        )
    return stored
