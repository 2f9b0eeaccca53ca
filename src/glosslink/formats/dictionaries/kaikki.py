"""Wiktionary as wiktextract gives it, and kaikki.org serves it."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from glosslink.formats.dictionaries.entries import Collector, Entry, Sense
from glosslink.formats.source import Source
from glosslink.formats.syntax import json

RELATIONS = {"synonyms", "antonyms", "hypernyms", "hyponyms", "holonyms", "meronyms"}
LABELS = ("tags", "raw_tags", "topics")
SHORT_FORMS = ("abbreviation", "acronym", "initialism")
_SHORTENED = re.compile(rf"(?:\([^()]*\) )?(?:\w+ )?(?:{'|'.join(SHORT_FORMS)}) (?:of|for) ", re.I)
_TARGET = re.compile(r"\bof ([^:;,.(]+)")
_ASIDE = re.compile(r"\[[^\[\]]*\]|\{\{[^{}]*\}\}")
# After "Clipping of refrigerator": words behind a stop, a quoted gloss, or a long aside.
_DEFINED = re.compile(
    r"""[^:;,.(—–]*(?:[:;.—–]\s+\S*\w|,\s+(?:\S+ ){2}|\([“"]|\((?:[^\s)]+ ){2})"""
)


def read(source: Source, out: Collector) -> None:
    for out.place, _, word in json.records(source):
        if "word" not in word:
            out.skip(out.place, "redirect" if "redirect" in word else "no entry")
            continue
        headword = json.text(word["word"])
        variants = [
            json.text(form.get("form"))
            for form in json.many(word.get("forms"))
            if {"alternative", "variant"} & set(json.many(form.get("tags")))
        ]
        pos, language = json.text(word.get("pos")), json.text(word.get("lang_code"))
        out.add(Entry(out.place, headword, _senses(word), "", pos, language, variants=variants))


def _senses(word: Any) -> list[Sense]:
    """A word's senses, nested. A record's `glosses` are those of its ancestors and then its own,
    and an ancestor may have no record."""
    records, shared = json.many(word.get("senses")), list(_relations(word))
    top: list[Sense] = []
    children: dict[tuple[str, ...], list[Sense]] = {}
    for record in records:
        path, index = (
            tuple(map(json.text, json.many(record.get("glosses")))),
            record.get("sense_index"),
        )
        own = [link for link in shared if len(records) == 1 or (index and link[2] == index)]
        below: list[Sense] = []
        # A sub-sense whose parent is only a heading for it makes little sense alone.
        glosses = path[-1:] if path[:-1] in children else path
        definition = " ".join(_without_copies(glosses))
        target = _target(record, definition)
        if expansion := _expansion(record, json.text(word["word"]), definition, target):
            definition, target = expansion, ""
        sense = Sense(
            json.text(record.get("id")),
            definition,
            json.text(record.get("examples"), "text"),
            json.text([record[key] for key in LABELS if key in record]),
            translation=json.text(record.get("translations"), "word"),
            see=target,
            relations=[link[:2] for link in (*_relations(record), *own)],
            subsenses=below,
            filed_definition=" ".join(glosses),
        )
        children.get(path[:-1], top).append(sense)
        if path:
            children[path] = below
    return top


def _without_copies(glosses: tuple[str, ...]) -> Iterable[str]:
    """Drop repeated glosses. One may come twice: with the residue of a template, and cleaned."""
    if len(glosses) < 2:
        return glosses
    kept: dict[str, str] = {}
    for gloss in glosses:
        words = " ".join(re.findall(r"\w+", _ASIDE.sub("", gloss).casefold())) + " "
        copies = [kept.pop(earlier) for earlier in list(kept) if earlier.startswith(words)]
        kept[words] = min([gloss, *copies], key=len)
    return kept.values()


def _target(record: Any, gloss: str) -> str:
    """The word that a sense merely points to, as "plural of goose" does; or else an empty string. A
    variant or short form whose gloss goes on to define it does not merely point."""
    tags, inflected = json.many(record.get("tags")), _is_inflected(record)
    if not (inflected or record.get("alt_of") or "alt-of" in tags):
        return ""
    named = _TARGET.search(gloss)
    word = json.text(record.get("form_of") or record.get("alt_of"), "word")
    word = word or (named[1].strip() if named else gloss)
    rest = gloss.partition(f" {word.partition('; ')[0]}")[2]
    return "" if not inflected and _DEFINED.match(rest) else word


def _expansion(record: Any, headword: str, gloss: str, target: str) -> str:
    """What an abbreviation stands for, which other dictionaries give as its definition. It is empty
    if the sense is no abbreviation."""
    if not target or sum(map(str.isalnum, target)) <= sum(map(str.isalnum, headword)):
        return ""
    tagged = any(tag in SHORT_FORMS for tag in json.many(record.get("tags")))
    if not (_SHORTENED.match(gloss) or (tagged and not _is_inflected(record))):
        return ""
    _, first, rest = gloss.partition(f" {target.partition('; ')[0]}")
    return (first + rest).strip() or target


def _is_inflected(record: Any) -> bool:
    return bool(record.get("form_of")) or "form-of" in json.many(record.get("tags"))


def _relations(node: Any) -> Iterator[tuple[str, str, Any]]:
    """Each relation, its word, and the index of the sense that it belongs to."""
    for key in filter(RELATIONS.__contains__, node):
        for link in json.many(node[key]):
            yield key[:-1], json.text(link.get("word")), link.get("sense_index")
