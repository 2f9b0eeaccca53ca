"""Wikidata's JSON. An item is one sense, with its label as headword and its aliases as variants."""

from typing import Any

from glosslink.data.normalising import variety_distance
from glosslink.formats.dictionaries.entries import Collector, Entry, Sense, in_language
from glosslink.formats.source import Source
from glosslink.formats.syntax import json

CATEGORIES = {
    **{"Q1084": "noun", "Q147276": "noun", "Q24905": "verb"},
    **{"Q34698": "adjective", "Q380057": "adverb", "Q36224": "pronoun"},
    **{"Q4833830": "adposition", "Q161873": "adposition", "Q36484": "conjunction"},
    **{"Q83034": "interjection", "Q63116": "numeral", "Q576271": "determiner"},
}
RELATIONS = {
    **{"P279": "hypernym", "P31": "instance_hypernym", "P361": "holo_part", "P527": "mero_part"},
    **{"P5137": "item", "P5973": "synonym", "P5974": "antonym", "P6593": "hypernym"},
}
EXAMPLE, SUBJECT_SENSE, STYLE = "P5831", "P6072", "P6191"


def read(source: Source, out: Collector) -> None:
    language, items = out.options.language or "en", 0
    variety = out.options.variety.lower().replace("_", "-")
    for out.place, _, entity in json.records(source, "entities.*"):
        own = json.text(entity.get("id"))
        if entity.get("type") == "item":
            out.add(_item(entity, own, language, variety))
            items += 1
        elif entity.get("type") == "lexeme":
            out.add(_lexeme(entity, own, variety if "-" in variety else out.options.language))
        elif "entities" not in entity:
            out.skip(own or out.place, "neither item nor lexeme")
    if items and not out.options.language:
        out.skip("all items", "language assumed", "read in English; choose another with --lang")


def _item(item: Any, own: str, language: str, variety: str) -> Entry:
    def terms(kind: str, *tags: str) -> list[str]:
        found = item.get(kind) or {}  # an empty map may be written []
        return [json.text(term, "value") for tag in tags for term in json.many(found.get(tag))]

    def nearest(kind: str) -> list[str]:
        """The tags to look under: the nearest variety's, if any, and then the language's."""
        if "-" not in variety:
            return [language]
        tags = sorted(tag for tag in item.get(kind) or {} if tag.partition("-")[0] == language)
        best = sorted(tags, key=lambda tag: variety_distance(variety, tag))[:1]
        return [*dict.fromkeys([*best, language])]

    # `mul` holds the names that are the same in all languages.
    names = terms("labels", *nearest("labels"), "mul") + terms(
        "aliases", *nearest("aliases"), "mul"
    )
    description = json.text(terms("descriptions", nearest("descriptions")[0]))
    sense = Sense(own, description, concept=own, relations=_relations(item))
    return Entry(
        own, names[0] if names else "", [sense], own, language=language, variants=names[1:]
    )


def _lexeme(lexeme: Any, own: str, wanted: str) -> Entry:
    lemmas = {tag: json.text(term, "value") for tag, term in (lexeme.get("lemmas") or {}).items()}
    tag = in_language({tag: tag for tag in lemmas}, wanted) or ""
    examples = [
        (_value(qualifier, "id"), _value(claim.get("mainsnak"), "text"))
        for claim in _claims(lexeme, EXAMPLE)
        for qualifier in json.many((claim.get("qualifiers") or {}).get(SUBJECT_SENSE))
    ]
    category = json.text(lexeme.get("lexicalCategory"))
    senses = [
        Sense(
            json.text(sense.get("id")),
            json.text(in_language(sense.get("glosses") or {}, tag), "value"),
            json.text([text for target, text in examples if target == sense.get("id")]),
            json.text([_value(claim.get("mainsnak"), "id") for claim in _claims(sense, STYLE)]),
            relations=_relations(sense),
            filed_pos=category,
        )
        for sense in json.many(lexeme.get("senses") or None)
    ]
    pos, language = CATEGORIES.get(category, category), tag.partition("-")[0]
    return Entry(own, lemmas.pop(tag, ""), senses, own, pos, language, variants=[*lemmas.values()])


def _claims(entity: Any, property: str) -> list[Any]:
    claims = json.many((entity.get("claims") or {}).get(property))
    return [claim for claim in claims if claim.get("rank") != "deprecated"]


def _value(snak: Any, key: str) -> str:
    value = (snak or {}).get("datavalue", {}).get("value")
    if isinstance(value, dict) and key not in value and "numeric-id" in value:  # in older dumps
        return f"Q{value['numeric-id']}"
    return json.text(value, key)


def _relations(entity: Any) -> list[tuple[str, str]]:
    return [
        (relation, _value(claim.get("mainsnak"), "id"))
        for property, relation in RELATIONS.items()
        for claim in _claims(entity, property)
    ]
