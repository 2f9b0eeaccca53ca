"""The Global WordNet Association's formats: WN-LMF, and its twin in JSON."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import chain
from typing import Any

from glosslink.data.lexicon import EXACT_MATCH
from glosslink.formats.dictionaries.entries import Collector, Entry, Sense, in_language, joined
from glosslink.formats.source import Source
from glosslink.formats.syntax import json, xml
from glosslink.formats.syntax.xml import Children, Element

# The letters that mean something else, or nothing, in other dictionaries.
LETTERS = {"s": "adjective", "c": "conjunction", "p": "adposition", "t": "", "x": "", "u": ""}
_OWN, _EXTERNAL = ("LexicalEntry", "Synset"), ("ExternalLexicalEntry", "ExternalSynset")


def read_xml(source: Source, out: Collector) -> None:
    holder, lexicon, language = None, "", ""
    for element in _extended(source, out):
        if (parent := element.getparent()) is not holder and parent is not None:
            holder, lexicon, language = parent, parent.get("id", ""), parent.get("language", "")
        if (kind := xml.name(element)).endswith("Synset"):
            _synset(element, language, out)
            continue
        parts = xml.children(element)
        lemma = parts["Lemma"][0] if "Lemma" in parts else element
        pos = lemma.get("partOfSpeech", "")
        entry = Entry(
            xml.place(element),
            lemma.get("writtenForm", ""),
            [_sense(sense) for sense in parts.get("Sense", ())],
            element.get("id", ""),
            LETTERS.get(pos, pos),
            language,
            lexicon=lexicon,
            refers=kind != "LexicalEntry",
        )
        if "Form" in parts:  # one in the lemma's own script is an inflection
            entry.variants = [
                form.get("writtenForm", "")
                for form in parts["Form"]
                if form.get("script") not in (None, lemma.get("script"))
            ]
        out.add(entry, kind == "LexicalEntry")
        for sense in parts.get("ExternalSense", ()):
            for relation in _relations(xml.children(sense)):
                out.relations.add(sense.get("id", ""), *relation)


def _extended(source: Source, out: Collector) -> Iterator[Element]:
    """Yield the entries and synsets, each with what the file's lexicon extensions add to it. Last
    come the additions to entries and synsets that are not in the file."""
    added: dict[str, list[Element]] = {}
    # The name is in a start tag and an end tag, so a chunk's end cannot hide both.
    if any(b"LexiconExtension" in chunk.replace(b"\0", b"") for chunk in source.chunks()):
        for element in xml.elements(source, *_OWN, *_EXTERNAL):
            if xml.name(element) in _EXTERNAL and (parent := element.getparent()) is not None:
                holder = parent.makeelement(parent.tag, dict(parent.attrib))
                holder.append(copy := deepcopy(element))
                added.setdefault(copy.get("id", ""), []).append(copy)
    for element in xml.elements(source, *_OWN):
        for addition in added.pop(element.get("id", ""), ()) if added else ():
            _extend(element, addition)
        yield element
    for element in chain.from_iterable(added.values()):
        if xml.inside(element, "Definition", "Example", "Form", "Sense"):
            message = f"'{element.get('id')}' is not in this file; put its Lexicon there too"
            out.skip(xml.place(element), "extension without base", message)
        yield element


def _extend(element: Element, addition: Element) -> None:
    element.extend(addition[:])
    senses = {sense.get("id"): sense for sense in xml.named(element, "Sense")}
    for external in xml.named(element, "ExternalSense"):
        if (sense := senses.get(external.get("id"))) is not None:
            sense.extend(external[:])


def _sense(element: Element) -> Sense:
    sense = Sense(element.get("id", ""), concept=element.get("synset", ""))
    if len(element):
        parts = xml.children(element)
        sense.example, sense.relations = _examples(parts), _relations(parts)
    return sense


def _synset(element: Element, language: str, out: Collector) -> None:
    parts, synset = xml.children(element), element.get("id", "")
    stated: dict[str, list[tuple[str, str]]] = {}
    for definition in parts.get("Definition", ()):
        found = definition.get("sourceSense", ""), definition.text or ""
        stated.setdefault(definition.get("language", language), []).append(found)
    text = _assign_definitions(synset, in_language(stated, language) or [], out)
    out.concepts.add(synset, text, _examples(parts), element.get("lexfile", ""))
    for relation, target in _relations(parts):
        out.relations.add(synset, relation, target)
    _interlingual(synset, element.get("ili", ""), out)


def _interlingual(synset: str, ili: str, out: Collector) -> None:
    """Note a synset's id in the Interlingual Index. `in` only proposes a new one."""
    if ili not in ("", "in"):
        out.relations.add(synset, EXACT_MATCH, f"ili:{ili.removeprefix('ili:')}")


def _assign_definitions(synset: str, definitions: list[tuple[str, str]], out: Collector) -> str:
    """Give each of a synset's definitions to the sense that it names as its `sourceSense`. Return
    the text for the other senses: the definitions that name no sense, or else all of them."""
    if len(definitions) == 1 and not definitions[0][0]:
        return definitions[0][1].strip()
    all_texts = joined(text for _, text in definitions)
    if not (senses := {sense for sense, _ in definitions} - {""}):
        return all_texts
    for sense in senses:
        out.definitions.add(sense, joined(text for own, text in definitions if own == sense))
    out.filed.add(synset, all_texts)
    return joined(text for sense, text in definitions if not sense) or all_texts


def _examples(parts: Children) -> str:
    return joined([example.text for example in parts["Example"]]) if "Example" in parts else ""


def _relations(parts: Children) -> list[tuple[str, str]]:
    found = []
    for kind in ("SenseRelation", "SynsetRelation"):
        for link in parts.get(kind, ()):
            found.append((link.get("relType", ""), link.get("target", "")))
    return found


def read_json(source: Source, out: Collector) -> None:
    def relations(node: Any) -> list[tuple[str, str]]:
        links = json.many(node.get("relations"))
        return [(json.text(link.get("relType")), json.text(link.get("target"))) for link in links]

    for out.place, path, node in json.records(
        source, "@graph.*", "@graph.*.entry.*", "@graph.*.synset.*"
    ):
        own = json.text(node.get("@id"))
        if len(path) == 2:
            out.lexicons[str(path[1])] = own, json.text(node.get("language"))
        elif path and path[2] == "synset":
            stated = [
                (json.text(one.get("sourceSense")) if isinstance(one, dict) else "", text)
                for one in json.many(node.get("definition"))
                if (text := json.text(one, "gloss"))
            ]
            definition = _assign_definitions(own, stated, out)
            example, lexfile = (
                json.text(node.get("example"), "value"),
                json.text(node.get("lexfile")),
            )
            out.concepts.add(own, definition, example, lexfile)
            for relation in relations(node):
                out.relations.add(own, *relation)
            _interlingual(own, json.text(node.get("ili")), out)
        elif path:
            senses = [
                Sense(
                    json.text(sense.get("@id")),
                    example=json.text(sense.get("example"), "value"),
                    concept=json.text(sense.get("synsetRef")),
                    relations=relations(sense),
                )
                for sense in json.many(node.get("sense"))
            ]
            headword, pos = (
                json.text(node.get("lemma"), "writtenForm"),
                json.text(node.get("partOfSpeech")),
            )
            out.add(
                Entry(out.place, headword, senses, own, LETTERS.get(pos, pos), lexicon=str(path[1]))
            )
