"""Enriching a dictionary from a review project, whose links are taken as they stand."""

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
from glosslink.formats.links.terms import dictionary_name
from glosslink.formats.projects import contents, editions, store
from glosslink.formats.source import PathLike
from glosslink.pipeline import gaps
from glosslink.pipeline.inventory import decisions, enriching, lending, merging, pairwise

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


def enrich(
    project: PathLike, mine: Mapping[str, Dictionary], wanted: lending.Terms
) -> enriching.Enriched:
    """Enrich the project's dictionary that `mine` is an edition of, or else its left one.

    A project has neither the tables' own cells nor their extra columns, so the dictionaries are
    read again if they are still there. A sense that has changed since has no links.
    """
    stored: dict[str, Lexicon] = dict(zip(SIDES, contents.lexicons(project), strict=True))
    with store.transaction(project) as db:
        settings = store.settings(db)
        history = {"left": editions.stored(db, "left"), "right": editions.stored(db, "right")}
    reading = settings["config"].get("input", {})
    columns, split = reading.get("columns"), reading.get("split_senses", False)
    options = enriching.reading(read_options(settings["lang"], columns, merging.KEPT, split))
    names = {side: dictionary_name(lexicon.name) for side, lexicon in stored.items()}
    sources = {side: _file(project, lexicon) for side, lexicon in stored.items()}
    own, other = SIDES
    for name, source in mine.items():
        given = merging.read(mine, options)[name]
        fits = {side: decisions.fit(stored[side], name, given) for side in SIDES}
        if max(fits.values()) < decisions.SAME_DICTIONARY:
            raise GlosslinkError(f"{project}: {name} is not one of its dictionaries")
        own, other = sorted(SIDES, key=lambda side: -fits[side])
        names[own], sources[own] = name, source
    if names[own] == names[other]:
        names[other] = other
    protect(sources.values())
    lexicons = merging.read({names[side]: sources[side] for side in SIDES}, options)
    both = [lexicons[names[side]] for side in SIDES]
    pairs = contents.pairs(project)
    for side, lexicon in zip(SIDES, both, strict=True):
        now = editions.carry(history[side], lexicon).select(
            pl.col("n").alias(f"{side}_sense"), pl.col("id").alias(f"{side}_id")
        )
        if changed := now[f"{side}_sense"].null_count():
            log.warning(
                "%s: %d sense(s) are new or changed, and borrow nothing; `glosslink update` links "
                "them",
                *(lexicon.name, changed),
            )
        pairs = pairs.join(now, f"{side}_sense")
    found = Candidates(pairs, *both)
    pairs = pairs.with_columns(
        *found.definitions(),
        key=found.column("key")[0],
        known=pl.when(pl.col("status") != "proposed").then("relation"),
    ).sort(IDS)
    unseen = gaps.obstacles(
        pairs.with_columns(entry=pl.col("key").rank("dense")), pl.DataFrame(schema=OVERSIZED)
    )
    inventory = merging.of_links(
        lexicons,
        pairs.with_columns(**{side: pl.lit(names[side]) for side in SIDES}),
        pairwise.named_obstacles(unseen, names["left"], names["right"]),
        Path(settings["model_name"]).name,
        [project, *sources.values()],
    )
    offered = lending.offers({names[other]: lexicons[names[other]].senses}, wanted)
    table = enriching.table(sources[own], options)
    return enriching.of(names[own], lexicons[names[own]], table, offered, inventory, wanted)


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
