"""A merged dictionary in DMLex. A definition's type names the dictionaries that it comes from."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from glosslink.formats.inventories.published import Sources
from glosslink.formats.links import dmlex

SYNONYMS = {
    "type": "synonyms",
    "scopeRestriction": "sameResource",
    "description": "the senses have one meaning",
    "memberTypes": [{"role": "synonym", "type": "sense", "min": 2}],
}


def write(
    senses: pl.DataFrame, relations: pl.DataFrame, path: Path, format: str, sources: Sources
) -> None:
    languages = senses["language"].replace("", None).drop_nulls().unique()
    resource = {"title": str(sources), "langCode": languages[0] if len(languages) == 1 else "und"}
    # The schemas allow a sense no text twice.
    definitions = (
        senses.filter(pl.col("definition") != "")
        .group_by("meaning", text="definition", maintain_order=True)
        .agg(definitionType=pl.col("dictionary").unique(maintain_order=True).str.join(" + "))
    )
    tags = definitions["definitionType"].unique().sort()
    senses = senses.unique("sense", keep="first", maintain_order=True)
    parts = {
        "entries": _entries(senses, definitions),
        "definitionTypeTags": ({"tag": tag, "description": f"from {tag}"} for tag in tags),
        "relations": _relations(senses, relations),
        "relationTypes": iter([SYNONYMS, *dmlex.relation_types()]),
    }
    dmlex.write_resource(resource, parts, path, format)


def _entries(senses: pl.DataFrame, definitions: pl.DataFrame) -> Iterator[dict[str, Any]]:
    """Nor do they allow an entry two senses that read alike, so the second is a homograph's."""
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
    rows = entries.select("headword", "pos", "senses", number=number)
    for headword, pos, own, homograph in rows.iter_rows():
        yield {
            "headword": headword,
            "homographNumber": str(homograph),
            "partsOfSpeech": [pos] if pos else [],
            "senses": own,
        }


def _relations(senses: pl.DataFrame, relations: pl.DataFrame) -> Iterator[dict[str, Any]]:
    """DMLex has no concepts, so a meaning's first sense stands for it."""
    meanings = senses.group_by("meaning", maintain_order=True).agg("sense")
    for (synonyms,) in meanings.filter(pl.col("sense").list.len() > 1).select("sense").iter_rows():
        yield {"type": "synonyms", "members": [{"ref": id, "role": "synonym"} for id in synonyms]}
    firsts = meanings["meaning"], meanings["sense"].list.first()
    yield from dmlex.relations(
        relations.with_columns(
            pl.col(f"{side}_meaning").replace(*firsts).alias(side) for side in ("left", "right")
        )
    )
