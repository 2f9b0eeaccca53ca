"""A merged dictionary in DMLex. A definition's type names the dictionaries that it comes from.

An example names them as its source, and a translation in a label. DMLex gives a label no source and
a sense no other id, so both are labels that start with the dictionary's name.
"""

from pathlib import Path

import polars as pl

from glosslink.formats.inventories.published import Sources
from glosslink.formats.links import dmlex

# For each type of label: its column, the form of its tag, and its description.
LABEL_TYPES = {
    "id": ("id", "{}#{}", "a dictionary, and the id that the sense has there"),
    "label": ("labels", "{}: {}", "a dictionary, and the labels that the sense has there"),
}
SYNONYMS = {
    "type": "synonyms",
    "scopeRestriction": "sameResource",
    "description": "the senses have one meaning",
    "memberTypes": [{"role": "synonym", "type": "sense", "min": 2, "max": None}],
}


def write(
    senses: pl.DataFrame, relations: pl.DataFrame, path: Path, format: str, sources: Sources
) -> None:
    languages = senses["language"].replace("", None).drop_nulls().unique()
    resource = {"title": str(sources), "langCode": languages[0] if len(languages) == 1 else "und"}
    definitions = _sourced(senses, "meaning", "definition")
    labels = pl.concat(
        senses.filter(pl.col(column) != "").select(
            "sense", tag=pl.format(tag, "dictionary", column), typeTag=pl.lit(kind)
        )
        for kind, (column, tag, _) in LABEL_TYPES.items()
    ).unique(maintain_order=True)
    examples, translations = (_sourced(senses, "sense", c) for c in ("example", "translation"))
    kept = {
        "labels": labels.select("sense", "tag"),
        "examples": examples.select("sense", pl.struct("text", sourceIdentity="source")),
        "headwordTranslations": translations.select(
            "sense", pl.struct("text", labels=pl.concat_list("source"))
        ),
    }
    senses = senses.drop("labels").unique("sense", keep="first", maintain_order=True)
    for name, rows in kept.items():
        lists = rows.group_by("sense").agg(pl.col(rows.columns[1]).alias(name))
        senses = senses.join(lists, "sense", "left", maintain_order="left")
        senses = senses.with_columns(pl.col(name).fill_null([]))
    translated = len(translations) > 0  # only then does it use the Crosslingual Module
    parts = {
        "entries": _entries(senses, definitions, [*kept][1 : 2 + translated]),
        **({"translationLanguages": pl.DataFrame({"langCode": ["und"]})} if translated else {}),
        "definitionTypeTags": _source_tags(definitions),
        "labelTags": pl.concat(
            [labels["tag", "typeTag"].unique("tag", keep="first"), _source_tags(translations)],
            how="diagonal",
        ).sort("tag"),
        "labelTypeTags": pl.DataFrame(
            [{"tag": kind, "description": text} for kind, (_, _, text) in LABEL_TYPES.items()]
        ),
        "sourceIdentityTags": _source_tags(examples),
        "relations": _relations(senses, relations),
        "relationTypes": pl.DataFrame([SYNONYMS, *dmlex.relation_types()]),
    }
    dmlex.write_resource(resource, parts, path, format)


def _sourced(senses: pl.DataFrame, owner: str, column: str) -> pl.DataFrame:
    """Each `text` of a column with its `source`, once for its owner, as the schemas want."""
    return (
        senses.filter(pl.col(column) != "")
        .group_by(owner, text=column, maintain_order=True)
        .agg(source=pl.col("dictionary").unique(maintain_order=True).str.join(" + "))
    )


def _source_tags(texts: pl.DataFrame) -> pl.DataFrame:
    tags = texts["source"].unique().sort()
    return pl.DataFrame({"tag": tags, "description": "from " + tags})


def _entries(senses: pl.DataFrame, definitions: pl.DataFrame, more: list[str]) -> pl.DataFrame:
    """Group the senses into entries. The schemas forbid two senses with the same text in one entry,
    so the second goes into a homograph."""
    texts = definitions.group_by("meaning").agg(
        definitions=pl.struct("text", definitionType="source"), first=pl.col("text").first()
    )
    senses = senses.select("entry", "headword", "pos", "meaning", "labels", *more, id="sense")
    senses = senses.join(texts, "meaning", "left", maintain_order="left")
    senses = senses.with_columns(
        pl.col("definitions").fill_null([]), turn=pl.int_range(pl.len()).over("entry", "first")
    )
    entries = (
        senses.group_by("headword", "pos", "entry", "turn")
        .agg(senses=pl.struct("id", "labels", "definitions", *more))
        .sort("headword", "pos", "entry", "turn")
    )
    number = pl.int_range(1, pl.len() + 1).over("headword")
    return entries.select(
        "headword",
        homographNumber=number.cast(pl.String),
        partsOfSpeech=dmlex.listed(pl.col("pos").replace("", None)),
        senses="senses",
    )


def _relations(senses: pl.DataFrame, relations: pl.DataFrame) -> pl.DataFrame:
    """DMLex has no concepts, so a meaning's first sense stands for it."""
    meanings = senses.group_by("meaning", maintain_order=True).agg("sense")
    synonyms = meanings.filter(pl.col("sense").list.len() > 1).select(
        type=pl.lit("synonyms"),
        members=pl.col("sense").list.eval(pl.struct(ref=pl.element(), role=pl.lit("synonym"))),
    )
    firsts = meanings["meaning"], meanings["sense"].list.first()
    others = dmlex.relations(
        relations.with_columns(
            pl.col(f"{side}_meaning").replace(*firsts).alias(side) for side in ("left", "right")
        )
    )
    return pl.concat([others.clear(), synonyms, others], how="diagonal")
