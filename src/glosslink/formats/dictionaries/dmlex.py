"""DMLex, as XML or JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from glosslink.formats.dictionaries.entries import Collector, Entry, Sense, joined
from glosslink.formats.source import Source
from glosslink.formats.syntax import json, xml
from glosslink.formats.syntax.xml import Children, Element

TRANSLATIONS = ("headwordExplanation", "headwordTranslation")
SUPER, SUB = ("super", "supersense"), ("sub", "subsense")  # roles in a relation


def read_xml(source: Source, out: Collector) -> None:
    def texts(parts: Children, *names: str) -> str:
        found = []
        for name in names:
            for element in parts.get(name, ()):
                found.append(xml.text((xml.named(element, "text") or [element])[0]))
        return joined(found) if found else ""

    def tags(parts: Children, name: str) -> str:
        return joined([element.get("tag") for element in parts[name]]) if name in parts else ""

    def sense(element: Element) -> Sense:
        parts = xml.children(element)
        found = Sense(
            element.get("id", ""),
            texts(parts, "definition"),
            texts(parts, "example"),
            tags(parts, "label"),
            indicator=texts(parts, "indicator"),
            place=xml.place(element),
        )
        return _translated(found, texts(parts, *TRANSLATIONS))

    for element in xml.elements(source, "entry", "relation"):
        parts, resource = xml.children(element), element.getparent()
        if xml.name(element) == "relation":
            members = [(m.get("role", ""), m.get("ref", "")) for m in parts.get("member", ())]
            _relate(element.get("type", ""), members, out)
            continue
        entry = Entry(
            xml.place(element),
            texts(parts, "headword"),
            [sense(child) for child in parts.get("sense", ())],
            element.get("id", ""),
            tags(parts, "partOfSpeech"),
            resource.get("langCode", "") if resource is not None else "",
            tags(parts, "label"),
        )
        out.add(entry)


def read_json(source: Source, out: Collector) -> None:
    def sense(node: Any) -> Sense:
        found = Sense(
            json.text(node.get("id")),
            json.text(node.get("definitions", node.get("definition")), "text"),
            json.text(node.get("examples"), "text"),
            json.text(node.get("labels"), "tag"),
            indicator=json.text(node.get("indicator")),
        )
        return _translated(found, json.text([node.get(f"{n}s") for n in TRANSLATIONS], "text"))

    resource = 0  # a file may hold several, and each may state its language last
    for out.place, path, node in _records(source):
        if path and path[0] == "relations":
            members = json.many(node.get("members"))
            roles = [(json.text(m.get("role")), json.text(m.get("ref"))) for m in members]
            _relate(json.text(node.get("type")), roles, out)
        elif path or "headword" in node:
            # An entry on a line of its own is in the language of the resource before it.
            holder = str(resource if path else max(resource - 1, 0))
            out.lexicons.setdefault(holder, ("", ""))
            entry = Entry(
                out.place,
                json.text(node.get("headword")),
                [sense(child) for child in json.many(node.get("senses"))],
                json.text(node.get("id")),
                json.text(node.get("partsOfSpeech", node.get("pos")), "tag"),
                labels=json.text(node.get("labels"), "tag"),
                lexicon=holder,
            )
            out.add(entry)
        else:
            out.filed_language = json.text(node.get("langCode"))  # ids are made with the last one
            out.lexicons[str(resource)] = "", out.filed_language
            resource += 1


def _records(source: Source) -> Iterator[json.Record]:
    """Yield a resource's entries and relations one by one, and then the resource itself. A resource
    on a single line arrives with them still inside, so they are taken out here."""
    for record in json.records(source, "entries.*", "relations.*"):
        for kind in () if record.path else ("entries", "relations"):
            for node in json.many(record.value.get(kind)):
                yield json.Record(record.place, (kind,), node)
        yield record


def _translated(sense: Sense, translations: str) -> Sense:
    """If the sense has no definition, use its translations as one."""
    if sense.definition.strip():
        sense.translation = translations
    elif translations:
        sense.definition, sense.filed_definition = (
            joined([sense.indicator, translations]),
            sense.indicator,
        )
    return sense


def _relate(kind: str, members: Sequence[tuple[str, str]], out: Collector) -> None:
    """The first member is related to each of the others. Members are (role, id)."""
    roles = dict(members)
    parent = next(filter(None, map(roles.get, SUPER)), "")
    for role, ref in members:
        if parent and role in SUB:
            out.parents.add(ref, parent)
    for role, ref in members[1:]:
        out.relations.add(members[0][1], role if role and role != members[0][0] else kind, ref)
