"""The main jobs, as Python and the command line both call them."""

from difflib import get_close_matches
from typing import Any, TypedDict, Unpack

import polars as pl

from glosslink.blocking.forms import check_pairs
from glosslink.data import headwords
from glosslink.data.normalising import tidy
from glosslink.errors import GlosslinkError
from glosslink.formats import ColumnNames, Dictionary
from glosslink.formats.shared_task import PairFile
from glosslink.formats.source import PathLike
from glosslink.matching import Constraint
from glosslink.models import inputs
from glosslink.models.config import ConfigSource
from glosslink.models.model import Model, ModelSource
from glosslink.pipeline import run as pipeline
from glosslink.pipeline.explaining.explanation import Explanation
from glosslink.pipeline.links import Links
from glosslink.pipeline.run import Level, prepare


class Options(TypedDict, total=False):
    """The last six override `config`, which overrides the model's own settings."""

    model: ModelSource | None
    config: ConfigSource | None
    columns: ColumnNames | None  # for a field of a sense, the table column that holds it
    split_senses: bool | None  # divide a definition that lists numbered senses
    blocking: str | None
    candidates: PathLike | None  # a file that lists the pairs to compare
    constraint: Constraint | None
    threshold: float | None


def link(
    left: Dictionary,
    right: Dictionary,
    *,
    lang: str | None = None,
    known: PathLike | None = None,
    level: Level = "sense",
    cluster: Any = None,
    whole: bool = False,
    **options: Unpack[Options],
) -> Links:
    """Link the senses of two dictionaries, given as files or data frames. `known` is a file of
    earlier decisions, and `cluster` a Dask scheduler's address, a client, or `local`. Of a large
    file, the senses that cannot pair are kept only if it is wanted `whole`."""
    model = configure(**options)
    with pipeline.on(cluster):
        found = prepare(left, right, model.config, lang=lang, known=known, level=level, whole=whole)
        decisions = pipeline.run(found, model)
    read = [known, *inputs.of_model(model, options.get("config"))]
    return Links(found.left, found.right, decisions, model.name, read)


def explain(
    left: Dictionary,
    right: Dictionary,
    headword: str,
    *,
    lang: str | None = None,
    known: PathLike | None = None,
    **options: Unpack[Options],
) -> Explanation:
    """The probabilities and the evidence behind what `link` gives for one headword."""
    model = configure(**options)
    found = prepare(left, right, model.config, lang=lang, known=known)
    written, language = headwords.written(tidy(pl.lit(headword))), "".join(found.left.languages)
    wanted = pl.select(headwords.key(written, pl.lit(language))).item()
    own = [side == wanted for side in found.column("key")]
    keys = found.pairs["key"].filter(own[0] | own[1])
    if keys.is_empty():
        near = get_close_matches(wanted, found.pairs["key"].unique().to_list())
        hint = f"; did you mean {', '.join(near)}?" if near else ""
        raise GlosslinkError(f"'{headword}' is not an entry that both dictionaries define{hint}")
    key = wanted if wanted in keys else keys.sort()[0]
    return Explanation.of(found, pipeline.run(found, model, "grounds"), key)


def classify(
    path: PathLike,
    *,
    model: ModelSource | None = None,
    config: ConfigSource | None = None,
    constraint: Constraint | None = None,
    threshold: float | None = None,
) -> pl.DataFrame:
    """Label a file of pairs in the shared task's format. Labels in it are ignored.

    Each row comes back in its place, with its four fields as they were, and its `relation`,
    `confidence` and `relation_confidence`.
    """
    ready = configure(model, config, constraint=constraint, threshold=threshold)
    file = PairFile.read(path)
    found = file.candidates()
    check_pairs(found.pairs)
    decided = pipeline.run(found, ready, "relations").pairs
    return file.as_given().with_columns(decided["relation", "confidence", "relation_confidence"])


def configure(
    model: ModelSource | None = None,
    config: ConfigSource | None = None,
    columns: ColumnNames | None = None,
    blocking: str | None = None,
    candidates: PathLike | None = None,
    constraint: Constraint | None = None,
    threshold: float | None = None,
    split_senses: bool | None = None,
) -> Model:
    """The model that the `Options` ask for."""
    if blocking and candidates:
        raise GlosslinkError("a list of candidates takes the place of blocking: give only one")
    sections: dict[str, dict[str, Any]] = {
        "input": {"columns": columns, "split_senses": split_senses},
        "blocking": {"name": "listed" if candidates else blocking, "file": candidates},
        "matcher": {"constraint": constraint, "threshold": threshold},
    }
    changes = {
        section: {name: value for name, value in values.items() if value is not None}
        for section, values in sections.items()
    }
    return Model.load(model, config).configured(changes)
