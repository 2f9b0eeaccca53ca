"""What the senses of other dictionaries lend to those that they are linked to."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import polars as pl

from glosslink.data.labels import RELATIONS
from glosslink.errors import GlosslinkError
from glosslink.formats.syntax.columns import OTHER, plain

FIELDS = ("id", "concept_id", "definition", "example", "synonyms", "labels", "translation")
ON_REQUEST = ("headword", "pos")
BETWEEN = " | "  # what several links lend to one cell
_ALIASES = {"synset": "conceptid", "synsetid": "conceptid", "concept": "conceptid"}
_OF_LINK = ("relation", "confidence", "status")

Names = str | Collection[str]


@dataclass(frozen=True)
class Terms:
    """Which links lend, and which `fields`: by default, all that a source has."""

    fields: Collection[str] | None = None
    relations: Collection[str] = ("exact",)
    reviewed: bool = False
    min_confidence: float = 0

    @classmethod
    def of(
        cls, fields: Names | None, relations: Names, reviewed: bool, min_confidence: float
    ) -> "Terms":
        """From what a user gives, checked. A text may list several names, with commas between."""
        if unknown := [name for name in _listed(relations) if name not in RELATIONS]:
            raise GlosslinkError(f"'{unknown[0]}' is not a relation: {', '.join(RELATIONS)}")
        if not 0 <= min_confidence <= 1:
            raise GlosslinkError(f"{min_confidence:g} is not a confidence: give one from 0 to 1")
        return cls(_listed(fields or ()) or None, _listed(relations), reviewed, min_confidence)


def offers(sources: Mapping[str, pl.DataFrame], terms: Terms) -> dict[str, pl.DataFrame]:
    """For each source's senses, as a `Lexicon` has them: their ids, then the wanted fields."""
    found = {name: _fields(senses) for name, senses in sources.items()}
    known = {_key(field): field for table in found.values() for field in table.columns}
    if unknown := [field for field in terms.fields or () if _key(field) not in known]:
        raise GlosslinkError(
            f"no dictionary has a field '{unknown[0]}'; there are {', '.join(known.values())}"
        )

    def wanted(table: pl.DataFrame) -> list[pl.Series]:
        if terms.fields is None:
            return [one for one in table if one.count() and one.name not in ON_REQUEST]
        keys = dict.fromkeys(map(_key, terms.fields))
        return [one for key in keys for one in table if _key(one.name) == key]

    return {
        name: pl.DataFrame([table["id"].alias(f"{OTHER}id"), *wanted(table)])
        for name, table in found.items()
    }


def borrowed(
    rows: pl.DataFrame, links: pl.DataFrame, offered: Mapping[str, pl.DataFrame], terms: Terms
) -> list[pl.DataFrame]:
    """For each source, its columns to add to a table: one for each field, and those of the link.

    `rows` has a row for each of the table's, with the list of its senses' ids as `left_id`. `links`
    has `left_id`, the source's name as `right`, `right_id`, `relation`, `confidence` and `status`.
    Where several links lend to a row, the surest comes first, and the confidence is the lowest.
    """
    links = links.filter(
        pl.col("relation").is_in([*terms.relations]),
        pl.col("confidence").fill_null(0) >= terms.min_confidence,
        (pl.col("status") == "reviewed") | (not terms.reviewed),
    )
    rows = rows.select("left_id").with_row_index(row := f"{OTHER}row")
    links = links.join(rows.explode("left_id"), "left_id")
    links = links.sort("confidence", "right_id", descending=[True, False], nulls_last=True)

    def listed(texts: pl.Expr) -> pl.Expr:
        return texts.str.join(BETWEEN).replace("", None)

    def per_link(name: str) -> pl.Expr:
        one = pl.col(name).n_unique() == 1
        return pl.when(one).then(pl.col(name).first()).otherwise(listed(pl.col(name)))

    found = []
    for name, offer in offered.items():
        id, *fields = offer.columns
        own = links.filter(right=name).select(row, *_OF_LINK, pl.col("right_id").alias(id))
        own = own.unique([row, id], keep="first", maintain_order=True)
        lent = own.join(offer, id, maintain_order="left").group_by(row)
        cells = lent.agg(
            *(listed(pl.col(field).unique(maintain_order=True)) for field in fields),
            *([per_link("relation")] if {*terms.relations} != {"exact"} else []),
            pl.col("confidence").min().round(4),
            per_link("status"),
        )
        cells = rows.select(row).join(cells, row, "left", maintain_order="left").drop(row)
        found.append(cells.select(pl.all().name.prefix(f"{name}_")))
    return found


def _fields(senses: pl.DataFrame) -> pl.DataFrame:
    """All that the senses can lend, with null where there is nothing. A source's own column that is
    named like a field adds to that field."""
    concept, headword = pl.col("concept"), pl.col("headword")
    words = headword.unique().sort().implode().over("concept")
    others = pl.when(concept == "").then(pl.lit([], pl.List(pl.String))).otherwise(words)
    aliases = pl.when(concept == pl.col("id")).then("variants").otherwise(others)
    synonyms = aliases.list.set_difference(pl.concat_list(headword)).list.sort().list.join("; ")
    senses = senses.with_columns(concept_id=concept, synonyms=synonyms)
    blank = pl.Series([""]).new_from_index(0, len(senses))
    found = {name: [senses.get_column(name, default=blank)] for name in (*FIELDS, *ON_REQUEST)}
    names = {_key(name): name for name in ("synonyms", "translation")}
    for column in senses:
        if column.name.startswith(OTHER):
            name = column.name.removeprefix(OTHER)
            name = f"own_{name}" if name in (*_OF_LINK, *FIELDS[:2]) else name
            found.setdefault(names.get(_key(name), name), []).append(column)
    return pl.select(
        pl.concat_str((part.replace("", None) for part in parts), separator="; ", ignore_nulls=True)
        .replace("", None)
        .alias(name)
        for name, parts in found.items()
    )


def _listed(names: Names) -> list[str]:
    text = names if isinstance(names, str) else ",".join(names)
    return [name.strip() for name in text.split(",") if name.strip()]


def _key(field: str) -> str:
    """A field's name, in any case and number."""
    key = plain(field).removesuffix("s") or field
    return _ALIASES.get(key, key)
