"""LIFT, which FLEx and WeSay export."""

from collections.abc import Iterable

from glosslink.formats.dictionaries.entries import Collector, Entry, Sense, in_language, joined
from glosslink.formats.source import Source
from glosslink.formats.syntax import xml
from glosslink.formats.syntax.xml import Element

Form = tuple[str, str]  # a writing system, and the text in it


def read(source: Source, out: Collector) -> None:
    for element in xml.elements(source, "entry"):
        if element.get("dateDeleted"):
            out.skip(xml.place(element), "deleted entry")
            continue
        parts = xml.children(element)
        entry = Entry(xml.place(element), "", senses := [], element.get("id", ""))
        # The citation form is the headword where there is one. Other writing systems are variants.
        spellings, phonetic = list[Form](), list[Form]()
        for form in _forms([*parts.get("citation", ()), *parts.get("lexical-unit", ())]):
            if "audio" not in form[0]:
                (phonetic if _is_phonetic(form[0]) else spellings).append(form)
        if spellings := spellings + phonetic:
            entry.language = spellings[0][0].partition("-")[0]
        if "variant" in parts:
            spellings += _forms(parts["variant"])
        if spellings:
            entry.headword, *entry.variants = [text for _, text in spellings]
        affix = "trait" in parts and any(map(_is_affix, parts["trait"]))
        for sense in parts.get("sense", ()):
            senses.append(_sense(sense, entry.language, affix))
        out.add(entry)
        for link in parts.get("relation", ()):
            out.relations.add(entry.id, link.get("type", ""), link.get("ref", ""))


def _is_phonetic(system: str) -> bool:
    return "ipa" in system.lower() or "etic" in system.lower()


def _is_affix(trait: Element) -> bool:
    """Whether a trait marks its entry as an affix: a prefix, an infixing interfix, and so on."""
    return trait.get("name") == "morph-type" and trait.get("value", "").lower().endswith("fix")


def _sense(element: Element, language: str, affix: bool) -> Sense:
    parts, sense = xml.children(element), Sense(element.get("id", ""))
    sense.place = xml.place(element)
    if "definition" in parts:
        sense.definition = _in_one_language(_forms(parts["definition"]), language)
    if sense.definition and "gloss" in parts:
        glosses = _forms([element], "gloss")
        sense.translation = joined(text for system, text in glosses if system != language)
    elif "gloss" in parts:
        sense.definition = _in_one_language(_forms([element], "gloss"), language)
    if "example" in parts:
        sense.example = _in_one_language(_forms(parts["example"]), language)
    if "grammatical-info" in parts:
        sense.pos = _values(parts["grammatical-info"])
    if affix:  # its `grammatical-info` is the class of the words that it attaches to
        sense.pos, sense.filed_pos = "affix", sense.pos
    if "trait" in parts:
        sense.labels = _values(parts["trait"])
    if "relation" in parts:
        sense.relations = [
            (link.get("type", ""), link.get("ref", "")) for link in parts["relation"]
        ]
    if "subsense" in parts:
        sense.subsenses = [_sense(child, language, affix) for child in parts["subsense"]]
    return sense


def _values(elements: Iterable[Element]) -> str:
    return joined([element.get("value") for element in elements])


def _forms(holders: Iterable[Element], name: str = "form") -> list[Form]:
    found = []
    for holder in holders:
        for form in xml.named(holder, name):
            if text := xml.text(form, ("annotation", "trait")).strip():
                found.append((form.get("lang", ""), text))
    return found


def _in_one_language(forms: list[Form], language: str) -> str:
    if len(forms) == 1:
        return forms[0][1]
    texts: dict[str, list[str]] = {}
    for system, text in forms:
        texts.setdefault(system, []).append(text)
    return joined(in_language(texts, language) or ())
