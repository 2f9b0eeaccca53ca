"""Links as relations of DMLex's Linking Module, in which roles give the direction."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape, quoteattr

import polars as pl

from glosslink.data.candidates import SIDES
from glosslink.formats.links import terms
from glosslink.formats.links.terms import Provenance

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
_json = json.JSONEncoder(ensure_ascii=False).encode
_NO_XML = re.compile(r"[\x00-\x1f\ufffe\uffff]")


def write(links: pl.DataFrame, path: Path, format: str, provenance: Provenance) -> None:
    resource = {"title": str(provenance), "langCode": provenance.language or "und"}
    links = terms.with_iris(links, provenance)
    entries = {"entries": _entries(links)} if format == "dmlex.xml" else {}
    parts = entries | {"relations": relations(links), "relationTypes": relation_types()}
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
    resource: dict[str, str], parts: Mapping[str, Iterable[dict[str, Any]]], path: Path, format: str
) -> None:
    """The `parts` are as JSON has them, in the order that the XML schemas want."""
    with path.open("w", encoding="utf-8", newline="\n") as file:
        if format == "dmlex.json":
            file.write(_json(resource)[:-1])
            for name, nodes in parts.items():
                file.write(f',\n"{name}": [')
                file.writelines(f"{',' * bool(n)}\n{_json(node)}" for n, node in enumerate(nodes))
                file.write("\n]")
            file.write("}\n")
            return
        namespace = {"xmlns": "http://docs.oasis-open.org/lexidma/ns/dmlex-1.0"}
        file.write(f"<lexicographicResource{_attributes(namespace | resource)}>\n")
        for name, nodes in parts.items():
            file.writelines(f"  {_element(name, node)}\n" for node in nodes)
        file.write("</lexicographicResource>\n")


def _entries(links: pl.DataFrame) -> Iterator[dict[str, Any]]:
    """The XML schemas want each member in the same document, and no two entries alike."""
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
    entries = senses.group_by(*entry, turn=turn, maintain_order=True).agg("id", "definition")
    number = pl.int_range(1, pl.len() + 1).over("headword")
    rows = entries.select("headword", "pos", "id", "definition", number=number)
    for headword, pos, ids, definitions, homograph in rows.iter_rows():
        yield {
            "homographNumber": homograph,
            "headword": headword,
            "partsOfSpeech": [pos] if pos else [],
            "sense": [
                {"id": id, "definition": [{"text": text}] if text else []}
                for id, text in zip(ids, definitions, strict=True)
            ],
        }


def relations(links: pl.DataFrame) -> Iterator[dict[str, Any]]:
    notes = (terms.note(links, name) for name in ("status", "reviewer", "judge"))
    note = pl.concat_str(notes, separator=" by ", ignore_nulls=True)
    rows = links.select("left", "right", "relation", note=note)
    for left, right, relation, description in rows.iter_rows():
        kind, *roles = RELATIONS[relation]
        members = [
            {"ref": ref, "role": role} for ref, role in zip((left, right), roles, strict=True)
        ]
        yield {
            "type": kind,
            **({"description": description} if description else {}),
            "members": members,
        }


def _element(plural: str, node: dict[str, Any] | str) -> str:
    """DMLex's XML is its JSON, with lists as repeated elements and other values as attributes."""
    name, inside, plain = _SINGULARS.get(plural, plural.removesuffix("s")), "", {}
    for key, value in ({"tag": node} if isinstance(node, str) else node).items():
        if isinstance(value, list):
            inside += "".join(_element(key, item) for item in value)
        elif key in ("description", "headword", "text"):
            inside += f"<{key}>{escape(_NO_XML.sub(' ', value))}</{key}>"
        else:
            plain[key] = value
    start = name + _attributes(plain)
    return f"<{start}>{inside}</{name}>" if inside else f"<{start}/>"


def _attributes(values: dict[str, Any]) -> str:
    return "".join(f" {key}={quoteattr(_NO_XML.sub(' ', str(v)))}" for key, v in values.items())
