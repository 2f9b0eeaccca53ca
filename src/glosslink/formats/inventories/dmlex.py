"""A merged dictionary in DMLex. A definition's type names the dictionaries that it comes from."""

from pathlib import Path

import polars as pl

from glosslink.formats.inventories.published import Sources
from glosslink.formats.links import dmlex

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
    # The schemas forbid a sense to have the same definition twice.
    definitions = (
        senses.filter(pl.col("definition") != "")
        .group_by("meaning", text="definition", maintain_order=True)
        .agg(definitionType=pl.col("dictionary").unique(maintain_order=True).str.join(" + "))
    )
    tags = definitions["definitionType"].unique().sort()
    senses = senses.unique("sense", keep="first", maintain_order=True)
    parts = {
        "entries": _entries(senses, definitions),
        "definitionTypeTags": pl.DataFrame({"tag": tags, "description": "from " + tags}),
        "relations": _relations(senses, relations),
        "relationTypes": pl.DataFrame([SYNONYMS, *dmlex.relation_types()]),
    }
    dmlex.write_resource(resource, parts, path, format)


def _entries(senses: pl.DataFrame, definitions: pl.DataFrame) -> pl.DataFrame:
    """Group the senses into entries. The schemas forbid two senses with the same text in one entry,
    so the second goes into a homograph."""
    texts = definitions.group_by("meaning").agg(
        definitions=pl.struct("text", "definitionType"), first=pl.col("text").first()
    )
    senses = senses.select("entry", "headword", "pos", "meaning", id="sense")
    senses = senses.join(texts, "meaning", "left", maintain_order="left")
    senses = senses.with_columns(
        pl.col("definitions").fill_null([]), turn=pl.int_range(pl.len()).over("entry", "first")
    )
    entries = (
        senses.group_by("headword", "pos", "entry", "turn")
        .agg(senses=pl.struct("id", "definitions"))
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
