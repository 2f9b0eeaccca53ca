"""Links as relations of DMLex's Linking Module, in which roles give the direction."""

import json
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from glosslink.data.candidates import SIDES
from glosslink.formats.links import terms
from glosslink.formats.links.terms import Provenance
from glosslink.formats.syntax import xml

# Each relation's type, and the roles of its left and its right sense.
RELATIONS = {
    "exact": ("exact", "left", "right"),
    "broader": ("hierarchy", "broader", "narrower"),
    "narrower": ("hierarchy", "narrower", "broader"),
    "related": ("related", "left", "right"),
}
TYPES = {
    "exact": ("the two senses are the same", ("left", "right")),
    "hierarchy": ("the broader sense includes the narrower one", ("broader", "narrower")),
    "related": ("the senses overlap, and neither contains the other", ("left", "right")),
}
_SINGULARS = {"entries": "entry", "partsOfSpeech": "partOfSpeech"}
_NO_XML = map(chr, [*range(32), 0xFFFE, 0xFFFF])
_ESCAPES = xml.ESCAPES | dict.fromkeys(_NO_XML, " ")


def write(links: pl.DataFrame, path: Path, format: str, provenance: Provenance) -> None:
    resource = {"title": str(provenance), "langCode": provenance.language or "und"}
    links = terms.with_iris(links, provenance)
    entries = {"entries": _entries(links)} if format == "dmlex.xml" else {}
    parts = entries | {
        "relations": relations(links),
        "relationTypes": pl.DataFrame(relation_types()),
    }
    write_resource(resource, parts, path, format)


def relation_types() -> list[dict[str, Any]]:
    return [
        {
            "type": kind,
            "scopeRestriction": "any",
            "description": description,
            "memberTypes": [{"role": role, "type": "sense", "min": 1, "max": 1} for role in roles],
        }
        for kind, (description, roles) in TYPES.items()
    ]


def write_resource(
    resource: dict[str, str], parts: Mapping[str, pl.DataFrame], path: Path, format: str
) -> None:
    """Write a DMLex resource as JSON or XML. Each of the `parts` is a table shaped like its list in
    JSON, and they come in the order that the XML schemas want. Nulls are left out.

    Polars builds the text, since `json.dumps` takes about twenty times as long.
    """
    with path.open("w", encoding="utf-8", newline="\n") as file:
        if format == "dmlex.json":
            file.write(json.dumps(resource, ensure_ascii=False)[:-1])
            node = pl.struct(pl.all()).struct.json_encode().str.replace_all(r',"\w+":null', "")
            for name, nodes in parts.items():
                file.write(f',\n"{name}": [')
                # DMLex's JSON lists these as bare codes.
                item = '"' + pl.first() + '"' if name == "translationLanguages" else node
                file.writelines(_lines(nodes, "\n" + item, ","))
                file.write("\n]")
            file.write("}\n")
            return
        root = {"xmlns": "http://docs.oasis-open.org/lexidma/ns/dmlex-1.0"} | resource
        stated = pl.concat_str(_attribute(key, pl.lit(value)) for key, value in root.items())
        file.write(f"<lexicographicResource{pl.select(stated).item()}>\n")
        for name, nodes in parts.items():
            file.writelines(_lines(nodes, "  " + _element(name, nodes.schema, pl.col) + "\n"))
        file.write("</lexicographicResource>\n")


def _lines(nodes: pl.DataFrame, line: pl.Expr, separator: str = "") -> Iterator[str]:
    for number, some in enumerate(nodes.iter_slices(20_000)):
        if number:
            yield separator
        yield some.select(line.str.join(separator)).item()


def _entries(links: pl.DataFrame) -> pl.DataFrame:
    """An entry for each linked sense. The XML schemas want a relation's members in the same
    document, and forbid two entries that are alike."""
    note = partial(terms.note, links)
    words = {"left": [note("headword")], "right": [note("right_headword"), note("headword")]}
    senses = pl.concat(
        links.select(
            id=side,
            headword=pl.coalesce(*words[side], f"{side}_id"),
            pos=note("pos"),
            definition=note(f"{side}_definition"),
            side=pl.lit(side),
        )
        for side in SIDES
    ).unique("id", keep="first", maintain_order=True)
    entry = ["headword", "side", "pos"]
    turn = pl.int_range(pl.len()).over(*entry, "definition")
    text = pl.col("definition").replace("", None)
    sense = pl.struct(
        "id", definition=listed(pl.when(text.is_not_null()).then(pl.struct(text=text)))
    )
    entries = (
        senses.with_columns(sense=sense)
        .group_by(*entry, turn=turn, maintain_order=True)
        .agg("sense")
    )
    return entries.select(
        homographNumber=pl.int_range(1, pl.len() + 1).over("headword"),
        headword="headword",
        partsOfSpeech=listed(pl.col("pos").replace("", None)),
        sense="sense",
    )


def listed(value: pl.Expr) -> pl.Expr:
    """A list of the value, or an empty one for null."""
    return pl.concat_list(value).list.drop_nulls()


def relations(links: pl.DataFrame) -> pl.DataFrame:
    notes = (terms.note(links, name) for name in ("status", "reviewer", "judge"))
    kind, *roles = (
        pl.col("relation").replace_strict([*RELATIONS], names, return_dtype=pl.String)
        for names in zip(*RELATIONS.values(), strict=True)
    )
    return links.select(
        type=kind,
        description=pl.concat_str(notes, separator=" by ", ignore_nulls=True).replace("", None),
        members=pl.concat_list(
            pl.struct(ref=side, role=role) for side, role in zip(SIDES, roles, strict=True)
        ),
    )


def _element(plural: str, fields: Mapping[str, Any], field: Callable[[str], pl.Expr]) -> pl.Expr:
    """The XML of an item of the list named `plural`. DMLex's XML mirrors its JSON: lists become
    repeated elements, and most other values become attributes."""
    name, inside, plain = _SINGULARS.get(plural, plural.removesuffix("s")), [], []
    for key, kind in fields.items():
        if isinstance(kind, pl.List):
            if isinstance(kind.inner, pl.Struct):
                item = _element(key, kind.inner.to_schema(), pl.element().struct.field)
            else:
                item = _element(key, {"tag": kind.inner}, lambda _: pl.element())
            inside.append(field(key).list.eval(item).list.join(""))
        elif key in ("description", "headword", "text"):
            inside.append(pl.format(f"<{key}>{{}}</{key}>", field(key).str.replace_many(_ESCAPES)))
        else:
            plain.append(_attribute(key, field(key)))
    end = [pl.lit(">"), *inside, pl.lit(f"</{name}>")] if inside else [pl.lit("/>")]
    return pl.concat_str(pl.lit(f"<{name}"), *plain, *end, ignore_nulls=True)


def _attribute(key: str, value: pl.Expr) -> pl.Expr:
    text = value.cast(pl.String).str.replace_many(_ESCAPES | {'"': "&quot;"})
    return pl.format(f' {key}="{{}}"', text)
