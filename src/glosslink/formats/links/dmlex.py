"""Links as relations of DMLex's Linking Module, in which roles give the direction."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape, quoteattr

import polars as pl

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


def write(links: pl.DataFrame, path: Path, format: str, provenance: Provenance) -> None:
    resource = {"title": str(provenance), "langCode": provenance.language or "und"}
    relations = _relations(terms.with_iris(links, provenance))
    types = [
        {
            "type": kind,
            "scopeRestriction": "any",
            "description": description,
            "memberTypes": [{"role": role, "type": "sense", "min": 1, "max": 1} for role in roles],
        }
        for kind, (description, roles) in TYPES.items()
    ]
    with path.open("w", encoding="utf-8", newline="\n") as file:
        if format == "dmlex.json":
            file.write(
                json.dumps(resource | {"relationTypes": types}, ensure_ascii=False)[:-1]
                + ', "relations": ['
            )
            for number, relation in enumerate(relations):
                file.write(f"{',' if number else ''}\n{json.dumps(relation, ensure_ascii=False)}")
            file.write("\n]}\n")
            return
        namespace = {"xmlns": "http://docs.oasis-open.org/lexidma/ns/dmlex-1.0"}
        file.write(f"<lexicographicResource{_attributes(namespace | resource)}>\n")
        file.writelines(f"  {_element('relation', relation)}\n" for relation in relations)
        file.writelines(f"  {_element('relationType', kind)}\n" for kind in types)
        file.write("</lexicographicResource>\n")


def _relations(links: pl.DataFrame) -> Iterator[dict[str, Any]]:
    notes = terms.note(links, "status"), terms.note(links, "reviewer")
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


def _element(name: str, node: dict[str, Any]) -> str:
    """DMLex's XML is its JSON with lists as repeated elements."""
    inside = (
        f"<description>{escape(node['description'])}</description>" if "description" in node else ""
    )
    lists = {key: value for key, value in node.items() if isinstance(value, list)}
    inside += "".join(_element(key[:-1], item) for key, items in lists.items() for item in items)
    plain = _attributes({k: v for k, v in node.items() if k not in lists and k != "description"})
    return f"<{name}{plain}>{inside}</{name}>" if inside else f"<{name}{plain}/>"


def _attributes(values: dict[str, Any]) -> str:
    return "".join(f" {name}={quoteattr(str(value))}" for name, value in values.items())
