"""What thesauri, ontologies and termbases have in common: a concept is one sense, and it is read in
one of its languages."""

from collections.abc import Sequence

import polars as pl

from glosslink.data.lexicon import TRANSLATION, Problem
from glosslink.data.normalising import language_code, variety_distance
from glosslink.formats.dictionaries.records import ReadOptions, Records

CONCEPT = ("node", "id", "place")
FACT = ("node", "field", "value", "language")
NAMES = ("label", "synonym")
# A column is made of the first of its fields that the concept has in the best language.
COLUMNS = {
    "definition": ("definition", "note", "remark"),
    "example": ("example",),
    "labels": ("domain",),
    "pos": ("pos",),
}
# Some ontologies repeat a synonym's language and scope in its text: "hoja (Spanish, exact)".
_SCOPE = r"\s*\((?:(\p{Lu}\p{Ll}+), ?)?(?:exact|broad|narrow|related)(?:, ?\w+)?\)\s*$"
_FIELD, _VALUE, _LANGUAGE = map(pl.col, FACT[1:])


def records(
    concepts: pl.DataFrame,
    facts: pl.DataFrame,
    options: ReadOptions,
    usual: str = "",
    problems: Sequence[Problem] = (),
) -> Records:
    """Make a sense of each concept, from a table of `concepts` and one of `facts` about them.

    A fact's `field` is one of `NAMES`, a field in `COLUMNS`, a name in `options.keep`, or
    `deprecated`. Any other field names a relation. `usual` is the file's main language, if it
    states one.
    """
    facts = _with_codes(facts.join(concepts, on="node", how="semi"), options)
    named = facts.filter(_FIELD.is_in(NAMES))["node"].implode()
    retired = pl.col("node").is_in(facts.filter(field="deprecated")["node"].implode())
    nameless = ~pl.col("node").is_in(named)
    skipped = concepts.filter(retired | nameless).select(
        "place", pl.when(retired).then(pl.lit("deprecated term")).otherwise(pl.lit("no label"))
    )
    problems = [*problems, *(Problem(at, kind, "skipped") for at, kind in skipped.iter_rows())]
    facts = facts.filter(~retired)

    names = facts.filter(_FIELD.is_in(NAMES))
    languages = set(names["language"].unique()) - {""}
    usual = next((own for own in (options.usual, usual) if own in languages), _usual(names))
    # A text that states no language is taken to be in the usual one.
    facts = facts.with_columns(_LANGUAGE.replace("", usual), stated=_LANGUAGE)
    senses = concepts.join(
        _headwords(facts, options.language, usual), "node", maintain_order="left"
    )
    if options.language:
        own = pl.col("stated").is_in([options.language, ""])
        message = f"skipped, as it has no name in '{options.language}'"
        problems += [Problem(at, "other language", message) for at in senses.filter(~own)["place"]]
        senses = senses.filter(own)
    elif others := sorted(languages - {usual}):
        message = f"read in '{usual}'; choose another with --lang: {', '.join(others)}"
        problems.append(Problem("all concepts", "language assumed", message))

    columns = COLUMNS | {name: (name,) for name in options.keep if name not in senses.columns}
    facts = facts.join(senses.select("node", wanted="language"), on="node")
    for column, fields in columns.items():
        senses = senses.join(_texts(facts, column, fields), "node", "left", maintain_order="left")
    known = [*NAMES, *(field for fields in columns.values() for field in fields)]
    own = (pl.col("stated") == "") | (pl.col("wanted") == _LANGUAGE)
    foreign = facts.filter(_FIELD.is_in(NAMES), ~own).with_columns(field=pl.lit(TRANSLATION))
    relations = pl.concat([facts.filter(~_FIELD.is_in(known), own), foreign])
    return Records(
        senses.with_columns(ref="node", concept="id", language="stated"),
        len(senses) + len(concepts.filter(retired, ~nameless)) if len(senses) else 0,
        problems,
        relations.select(source="node", relation="field", target="value").unique().sort(pl.all()),
        languages - {options.language or usual},
    )


def _with_codes(facts: pl.DataFrame, options: ReadOptions) -> pl.DataFrame:
    """Drop blank facts, turn language tags into codes, and add each tag's `distance` from the
    variety that is asked for."""
    synonym = pl.when(_FIELD.str.ends_with("synonym")).then(_VALUE)
    facts = facts.filter(_VALUE.str.contains(r"\S")).with_columns(
        value=synonym.str.replace(_SCOPE, "").fill_null(_VALUE),
        language=pl.coalesce(synonym.str.extract(_SCOPE), _LANGUAGE, pl.lit("")),
    )
    codes = {tag: language_code(tag) or tag.lower() for tag in facts["language"].unique()}
    distances = {
        tag: variety_distance(options.variety, tag) if code in (options.language, "") else 0
        for tag, code in codes.items()
    }
    distance = _LANGUAGE.replace_strict(distances, return_dtype=pl.UInt8)
    return facts.with_columns(_LANGUAGE.replace(codes), distance=distance)


def _usual(names: pl.DataFrame) -> str:
    """The language of most labels. English wins if it has at least half as many."""
    counts = names.filter(field="label").group_by(_LANGUAGE.replace("", "en")).len()
    weight = pl.when(_LANGUAGE == "en").then(2 * pl.col("len")).otherwise("len")
    return next(iter(counts.sort(weight, _LANGUAGE, descending=True)["language"]), "en")


def _headwords(facts: pl.DataFrame, wanted: str, usual: str) -> pl.DataFrame:
    """Each concept's `headword`, and its other names in that `language` as `variants`."""
    order = (
        wanted != _LANGUAGE,
        _FIELD != "label",
        "distance",
        usual != _LANGUAGE,
        _LANGUAGE != "en",
    )
    return (
        facts.filter(_FIELD.is_in(NAMES))
        .sort(*order, _LANGUAGE, _VALUE, "stated")
        .filter(_LANGUAGE.first().over("node") == _LANGUAGE)
        .group_by("node")
        .agg(
            pl.col("language", "stated").first(),
            headword=_VALUE.first(),
            variants=_VALUE.unique(maintain_order=True).slice(1),
        )
    )


def _texts(facts: pl.DataFrame, column: str, fields: Sequence[str]) -> pl.DataFrame:
    """Join each concept's texts: those in its headword's language, or else in one other."""
    kind = pl.struct(_LANGUAGE, _FIELD, "distance").hash()
    rank = _FIELD.cast(pl.Enum(fields))
    texts = facts.filter(_FIELD.is_in(fields))
    lone = texts["node"].is_unique()  # most, and they need no choosing
    joined = (
        texts.filter(~lone)
        .sort(pl.col("wanted") != _LANGUAGE, rank, _LANGUAGE != "en", _LANGUAGE, "distance", _VALUE)
        .filter(kind == kind.first().over("node"))
        .group_by("node")
        .agg(_VALUE.str.strip_chars().unique(maintain_order=True).str.join("; ").alias(column))
    )
    return pl.concat(
        [texts.filter(lone).select("node", _VALUE.str.strip_chars().alias(column)), joined]
    )
