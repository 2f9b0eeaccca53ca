"""The main jobs, as Python and the command line both call them."""

from difflib import get_close_matches

import polars as pl

from glosslink import pipeline
from glosslink.blocking.headwords import check_pairs
from glosslink.candidates import Candidates
from glosslink.config import ConfigSource
from glosslink.errors import GlosslinkError
from glosslink.explanation import Explanation
from glosslink.formats import Dictionary, read_both
from glosslink.formats.files import PathLike, read_text
from glosslink.formats.shared_task import PairFile
from glosslink.links import Links
from glosslink.matching import Constraint
from glosslink.model import Model, ModelSource
from glosslink.normalising import headword_key, tidy


def link(
    left: Dictionary,
    right: Dictionary,
    *,
    lang: str | None = None,
    model: ModelSource = "standard",
    config: ConfigSource | None = None,
    constraint: Constraint | None = None,
    threshold: float | None = None,
) -> Links:
    """Link the senses of two dictionaries, given as files or data frames.

    `constraint` and `threshold` override `config`, which overrides the model's own settings.
    """
    ready = _model(model, config, constraint, threshold)
    found = prepare(left, right, ready, lang=lang)
    return Links(found.left, found.right, pipeline.run(found, ready))


def prepare(
    left: Dictionary, right: Dictionary, model: Model, *, lang: str | None = None
) -> Candidates:
    """Read two dictionaries, and pair their senses as the model's settings say."""
    lexicons = read_both(left, right, lang)
    return Candidates(model.config.blocking.pairs(*lexicons), *lexicons)


def explain(
    left: Dictionary,
    right: Dictionary,
    headword: str,
    *,
    lang: str | None = None,
    model: ModelSource = "standard",
    config: ConfigSource | None = None,
    constraint: Constraint | None = None,
    threshold: float | None = None,
) -> Explanation:
    """The probabilities and the evidence behind what `link` gives for one headword."""
    ready = _model(model, config, constraint, threshold)
    found = prepare(left, right, ready, lang=lang)
    pairs, language = found.pairs, pl.lit("".join(found.left.languages))
    key = pl.select(headword_key(tidy(pl.lit(headword)), language)).item()
    if key not in pairs["key"]:
        near = get_close_matches(key, pairs["key"].unique().to_list())
        hint = f"; did you mean {', '.join(near)}?" if near else ""
        raise GlosslinkError(f"'{headword}' is not an entry that both dictionaries define{hint}")
    return Explanation.of(pipeline.run(found, ready, all_relations=True), key)


def classify(
    path: PathLike,
    *,
    model: ModelSource = "standard",
    config: ConfigSource | None = None,
    constraint: Constraint | None = None,
    threshold: float | None = None,
) -> pl.DataFrame:
    """Label a file of pairs in the shared task's format. Labels in it are ignored.

    Each row comes back in its place, with its four fields as they were, and its `relation`,
    `confidence` and `relation_confidence`.
    """
    ready = _model(model, config, constraint, threshold)
    file = PairFile.read(read_text(path), str(path))
    found = file.candidates()
    check_pairs(found.pairs)
    decided = pipeline.run(found, ready, all_relations=True).pairs
    return file.as_given().with_columns(decided["relation", "confidence", "relation_confidence"])


def _model(
    source: ModelSource,
    config: ConfigSource | None,
    constraint: str | None,
    threshold: float | None,
) -> Model:
    options = {"constraint": constraint, "threshold": threshold}
    given = {name: value for name, value in options.items() if value is not None}
    return Model.load(source).configured(config).configured({"matcher": given})
