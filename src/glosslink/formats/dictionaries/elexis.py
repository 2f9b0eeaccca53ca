"""The JSON of ELEXIS's dictionary service: single entries, or whole dictionaries by id."""

from typing import Any

from glosslink.formats.dictionaries.entries import Collector, Entry, Sense, in_language
from glosslink.formats.source import Source
from glosslink.formats.syntax import json


def read(source: Source, out: Collector) -> None:
    for out.place, path, node in json.records(source, "entries.*", "*.entries.*"):
        if path[:1] == ("meta",):  # a list of the entries' ids
            continue
        if path or "canonicalForm" in node:
            out.add(entry(node, out.place, str(path[0]) if len(path) == 3 else ""))
            continue
        for name, dictionary in ({"": node} if "entries" in node else node).items():
            if isinstance(dictionary, dict):
                out.lexicons[name] = name, json.text(dictionary.get("meta"), "sourceLanguage")


def entry(node: Any, place: str, lexicon: str = "") -> Entry:
    language = json.text(node.get("language"))
    written = (node.get("canonicalForm") or {}).get("writtenRep")
    if isinstance(written, dict) and len(written) == 1:
        language = language or next(iter(written))

    def local(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return value.get("@value") or in_language(value, language)

    headword, *variants = [*map(json.text, json.many(local(written)))] or [""]
    senses = [
        Sense(
            json.text(sense, "@id", "id"),
            json.text([*map(local, json.many(sense.get("definition")))]),
            labels=json.text(sense.get("usage")),
            indicator=json.text(local(sense.get("indicator"))),
            relations=[("reference", json.text(r)) for r in json.many(sense.get("reference"))],
        )
        for sense in json.many(node.get("senses"))
    ]
    own, pos = json.text(node, "@id", "id"), json.text(node.get("partOfSpeech"))
    return Entry(
        place, headword, senses, own, pos, language, json.text(node.get("usage")), variants, lexicon
    )
