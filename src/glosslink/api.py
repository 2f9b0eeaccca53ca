"""The main jobs, as Python and the command line both call them."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import polars as pl
import polars.selectors as cs

from glosslink.blocking.forms import check_pairs
from glosslink.data import headwords
from glosslink.data.candidates import Level, Marks
from glosslink.data.normalising import tidy
from glosslink.errors import GlosslinkError
from glosslink.formats import ColumnNames, Dictionary
from glosslink.formats.files import protect
from glosslink.formats.frames import Input, Table, named
from glosslink.matching import Constraint
from glosslink.models import inputs
from glosslink.models.config import ConfigSource
from glosslink.models.model import Model, ModelSource
from glosslink.pipeline import run as pipeline
from glosslink.pipeline.links import Links
from glosslink.pipeline.outcome import Outcome, with_status
from glosslink.pipeline.run import LOCAL, Workers, prepare

if TYPE_CHECKING:  # imported on use, so that `link` starts sooner
    from glosslink.pipeline.explaining.explanation import Explanation
    from glosslink.pipeline.inventory import Inventory
    from glosslink.pipeline.inventory.enriching import Enriched
    from glosslink.pipeline.judge.settings import Judge


class Options(TypedDict, total=False):
    """The last six override `config`, which overrides the model's own settings."""

    model: ModelSource | None
    config: ConfigSource | None
    columns: ColumnNames | None  # for a field of a sense, the table column that holds it
    split_senses: bool | None  # divide a definition that lists numbered senses
    blocking: str | None
    candidates: Input | None  # it lists the pairs to compare
    constraint: Constraint | None
    threshold: float | None


def link(
    left: Dictionary,
    right: Dictionary,
    *,
    lang: str | None = None,
    known: Input | None = None,
    level: Level = "sense",
    cluster: Any = None,
    whole: bool = False,
    judge: "Judge | None" = None,
    **options: Unpack[Options],
) -> Links:
    """Link the senses of two dictionaries, given as files or data frames. `known` has
    earlier decisions, and `cluster` a Dask scheduler's address, a client, or `local`. A large
    file's senses that cannot pair are dropped, unless `whole` is true."""
    model = configure(**options)
    with _workers(cluster) as workers:
        found = prepare(
            left,
            right,
            model.config,
            lang=lang,
            known=known,
            level=level,
            keep_all=whole,
            workers=workers,
        )
        decisions = pipeline.run(found, model, judge, workers=workers)
    outcome = Outcome(found.left, found.right, decisions, found.oversized, found.choice)
    return Links.of(
        outcome,
        model.name,
        [known, options.get("candidates"), judge, *inputs.of_model(model, options.get("config"))],
    )


def duplicates(
    dictionary: Dictionary,
    *,
    lang: str | None = None,
    model: ModelSource | None = None,
    columns: ColumnNames | None = None,
    threshold: float | None = None,
) -> Links:
    """Find the meanings that one dictionary has twice, as exact links. Each pair is listed once,
    by the ids of its concepts where it has any. The synonyms of one concept are no duplicates."""
    from glosslink.pipeline.duplicates import find

    ready = configure(model, columns=columns, threshold=threshold)
    (lexicon,) = pipeline.read({"the data frame": dictionary}, ready.config, lang)
    return Links.of(find(lexicon, ready), ready.name, [*inputs.of_model(ready, None)])


def merge(
    *dictionaries: Dictionary | Sequence[Dictionary] | Mapping[str, Dictionary],
    lang: str | None = None,
    known: Input | Sequence[Input] | None = None,
    previous: Input | None = None,
    judge: "Judge | None" = None,
    **options: Unpack[Options],
) -> "Inventory":
    """Group the senses of two or more dictionaries into meanings. A mapping gives them their
    names. `known` has projects and files of links, each about any two of them. The meanings keep
    the ids that they have in a `previous` inventory."""
    from glosslink.formats import inventories
    from glosslink.pipeline.inventory import merging

    model, decided, used = _for_several(known, options)
    sources = merging.by_name(dictionaries)
    earlier = None if previous is None else inventories.previous(named(previous, "previous"))
    lexicons = merging.read(sources, merging.reading(model.config, lang))
    found = merging.merge(lexicons, model, decided, [*used, previous, *sources.values()], judge)
    return found if earlier is None else found.after(earlier)


def enrich(
    mine: Dictionary | Mapping[str, Dictionary],
    *others: Dictionary | Sequence[Dictionary] | Mapping[str, Dictionary],
    fields: Sequence[str] | None = None,
    relations: Sequence[str] = ("exact",),
    reviewed: bool = False,
    min_confidence: float = 0,
    lang: str | None = None,
    known: Input | Sequence[Input] | None = None,
    judge: "Judge | None" = None,
    **options: Unpack[Options],
) -> "Enriched":
    """Give a dictionary back, with the `fields` of the senses that are linked to it in the others.
    Only links of these `relations` lend, and of those only the `reviewed` or confident ones, if so
    asked. A project's file may stand alone, for its first dictionary, or in the others' place."""
    from glosslink.pipeline.inventory import enriching, lending, merging
    from glosslink.pipeline.inventory import reviewed as projects

    wanted = lending.Terms.of(fields, relations, reviewed, min_confidence)
    given = [mine, *others]
    if project := projects.among(given):
        if any(value is not None for value in (lang, known, judge, *options.values())):
            raise GlosslinkError(f"{project} is linked already, and takes no options for linking")
        return projects.enrich(project, merging.by_name(given[:-1], 0, "mine"), wanted)
    model, decided, used = _for_several(known, options)
    sources = merging.by_name(given, first="mine")
    return enriching.enrich(sources, wanted, model, lang, decided, used, judge)


def _for_several(known: Any, options: Options) -> tuple[Model, Sequence[Input], list[object]]:
    """The model, the files of decisions, and the model's own inputs."""
    if options.get("candidates") is not None:
        raise GlosslinkError("a list of candidates is about two dictionaries: give it to link")
    model = configure(**options)
    if not isinstance(known, list | tuple):
        known = [] if known is None else [known]
    return model, known, [*inputs.of_model(model, options.get("config"))]


def explain(
    left: Dictionary,
    right: Dictionary,
    headword: str,
    *,
    lang: str | None = None,
    known: Input | None = None,
    **options: Unpack[Options],
) -> "Explanation":
    """The probabilities and the evidence behind what `link` gives for one headword."""
    from glosslink.pipeline.explaining.explanation import Explanation

    model = configure(**options)
    found = prepare(left, right, model.config, lang=lang, known=known)
    written, language = headwords.written(tidy(pl.lit(headword))), "".join(found.left.languages)
    wanted = pl.select(headwords.key(written, pl.lit(language))).item()
    own = [side == wanted for side in found.column("key")]
    # A pair that meaning added is filed under its left headword, but either one explains it.
    moved = pl.when(own[1] & Marks(found.pairs).nearest).then(pl.lit(wanted)).otherwise("key")
    found = replace(found, pairs=found.pairs.with_columns(key=moved))
    keys = found.pairs["key"].filter(own[0] | own[1])
    if keys.is_empty():
        near = get_close_matches(wanted, found.pairs["key"].unique().to_list())
        hint = f"; did you mean {', '.join(near)}?" if near else ""
        raise GlosslinkError(f"'{headword}' is not an entry that both dictionaries define{hint}")
    key = wanted if wanted in keys else keys.sort()[0]
    explained = (found.pairs["key"] == key).to_numpy()
    return Explanation.of(found, pipeline.run(found, model, explained=explained), key)


def classify(
    path: Input,
    *,
    model: ModelSource | None = None,
    config: ConfigSource | None = None,
    constraint: Constraint | None = None,
    threshold: float | None = None,
    judge: "Judge | None" = None,
) -> pl.DataFrame:
    """Label pairs in the shared task's format, or in a data frame. Their labels are ignored.

    Each row comes back in its place, with its four fields as they were, and its `relation`,
    `confidence` and `relation_confidence`; after a `judge`, also its `status` and the judge's name.
    """
    from glosslink.formats.shared_task import PairFile

    ready = configure(model, config, constraint=constraint, threshold=threshold)
    file = PairFile.read(path)
    found = file.candidates()
    check_pairs(found.pairs)
    decided = with_status(pipeline.run(found, ready, judge, all_relations=True).pairs)
    added = decided.select(
        "relation",
        "confidence",
        "relation_confidence",
        cs.by_name("status", "judge", require_all=False),
    )
    return file.as_given().with_columns(added)


@dataclass(frozen=True)
class Comparison:
    relation: str  # or none
    confidence: float  # that the senses are linked at all
    relation_confidence: float  # that the likeliest relation is right, if they are


def compare_definitions(
    left: str,
    right: str,
    *,
    headword: str = "",
    pos: str = "",
    model: ModelSource | None = None,
    config: ConfigSource | None = None,
    threshold: float = 0.5,
) -> Comparison:
    """How two definitions of one word relate. `link` knows more: it sees their dictionaries."""
    pair = {"headword": headword, "pos": pos, "left_definition": left, "right_definition": right}
    found = classify(pl.DataFrame(pair), model=model, config=config, threshold=threshold)
    return Comparison(*found[*Comparison.__annotations__].row(0))


def configure(
    model: ModelSource | None = None,
    config: ConfigSource | None = None,
    columns: ColumnNames | None = None,
    blocking: str | None = None,
    candidates: Input | None = None,
    constraint: Constraint | None = None,
    threshold: float | None = None,
    split_senses: bool | None = None,
) -> Model:
    """The model that the `Options` ask for."""
    listed: dict[str, Any] = {}
    if candidates is not None:
        if blocking:
            raise GlosslinkError("a list of candidates takes the place of blocking: give only one")
        given = named(candidates, "the table of candidates")
        file, rows = (None, given.frame.write_ndjson()) if isinstance(given, Table) else (given, "")
        listed = {"blocking": {"name": "listed", "file": file, "rows": rows}}
    sections: dict[str, dict[str, Any]] = {
        "input": {"columns": columns, "split_senses": split_senses},
        "blocking": {"name": blocking},
        "matcher": {"constraint": constraint, "threshold": threshold},
    }
    changes = {
        section: stated
        for section, values in sections.items()
        if (stated := {name: value for name, value in values.items() if value is not None})
    }
    ready = Model.load(model, config).configured(changes | listed)
    protect(inputs.of_model(ready, config))
    return ready


def _workers(cluster: Any) -> AbstractContextManager[Workers]:
    if cluster is None:
        return nullcontext(LOCAL)
    from glosslink.pipeline.cluster import connect  # it needs the extra `dask`

    return connect(cluster)
