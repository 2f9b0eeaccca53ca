"""TermBase eXchange: 2008 and version 3, with data categories as attributes or as elements."""

import re
from collections.abc import Iterator

from glosslink.data.lexicon import Problem
from glosslink.data.normalising import language_code, variety_distance
from glosslink.formats.dictionaries import terminology
from glosslink.formats.dictionaries.entries import Rows
from glosslink.formats.dictionaries.records import ReadOptions, Records
from glosslink.formats.source import Source
from glosslink.formats.syntax import xml
from glosslink.formats.syntax.xml import XML, Element

SECTIONS = ("langSet", "langSec")
TERMS = ("tig", "ntig", "termSec")
TEXTS = {
    **{"definition": "definition", "explanation": "note", "context": "example"},
    **{"example": "example", "subjectField": "domain", "partOfSpeech": "pos"},
    "descrip": "remark",  # one with no type, which is how Weblate explains a term
}
LINKS = {
    **dict.fromkeys(("broaderConceptGeneric", "superordinateConceptGeneric"), "hypernym"),
    **dict.fromkeys(("broaderConceptPartitive", "superordinateConceptPartitive"), "holo_part"),
    **{"relatedConceptBroader": "hypernym", "relatedConceptNarrower": "hyponym"},
    **{"subordinateConceptGeneric": "hyponym", "subordinateConceptPartitive": "mero_part"},
    **{"relatedConcept": "also", "associatedConcept": "also", "antonymConcept": "antonym"},
}
STATUSES = ("administrativeStatus", "normativeAuthorization", "usageStatus", "status")
# Termbases put these codes of countries where the language belongs.
COUNTRIES = {"dk": "da", "cz": "cs", "gr": "el", "jp": "ja", "cn": "zh", "ua": "uk"}
_RETIRED = re.compile(r"deprecated|superseded|obsolete|forbidden|not\s*recommended", re.I)


def read(source: Source, options: ReadOptions) -> Records:
    concepts, facts = Rows(*terminology.CONCEPT), Rows(*terminology.FACT)
    usual, problems = "", list[Problem]()
    for number, entry in enumerate(xml.elements(source, "termEntry", "conceptEntry")):
        node, usual = f"_:{number}", _language(entry.getroottree().getroot(), "")
        concepts.add(node, entry.get("id", ""), xml.place(entry))
        for fact in _concept(entry, usual, options, problems):
            facts.add(node, *fact)
    code = language_code(usual) or usual
    return terminology.records(concepts.table(), facts.table(), options, code, problems)


def _concept(
    entry: Element, usual: str, options: ReadOptions, problems: list[Problem]
) -> Iterator[tuple[str, str, str]]:
    """Yield the field, value and language of each fact about a concept, its terms included."""
    terms: dict[str, list[tuple[int, bool, str, str]]] = {}
    yield from _facts(_categories(entry), usual)
    for section in xml.named(entry, *SECTIONS):
        language = _language(section, usual)
        yield from _facts(_categories(section), language)
        for group in xml.named(section, *TERMS):
            notes = _categories(group)
            text = next((xml.text(note).strip() for kind, note in notes if kind == "term"), "")
            status = " ".join(xml.text(note) for kind, note in notes if kind in STATUSES)
            if _RETIRED.search(status):
                problems.append(Problem(xml.place(group), "deprecated term", f"'{text}' skipped"))
                notes = [note for note in notes if note[0] == "definition"]
            elif text:
                code = language_code(language) or language
                far = variety_distance(options.variety, language) if code == options.language else 0
                name = far, "preferred" not in status.lower(), text, language
                terms.setdefault(code, []).append(name)
            yield from _facts(notes, language)
    for names in terms.values():
        # Where no term of the nearest variety is marked as preferred, its first is the headword.
        for rank, (*_, text, tag) in enumerate(sorted(names, key=lambda name: name[:2])):
            yield "synonym" if rank else "label", text, tag


def _categories(level: Element) -> list[tuple[str, Element]]:
    """The elements at this level and inside its groups, each with the name of its data category."""
    found = []
    for child in level[:]:
        if (name := xml.name(child)) in ("termGrp", "descripGrp", "termNoteGrp", "adminGrp"):
            found += _categories(child)
        else:
            kind = name if name == "term" else child.get("type") or name
            found.append((kind[0].lower() + kind[1:], child))
    return found


def _facts(notes: list[tuple[str, Element]], language: str) -> Iterator[tuple[str, str, str]]:
    for kind, note in notes:
        if kind in TEXTS:
            yield TEXTS[kind], xml.text(note), _language(note, language)
        elif kind in LINKS:
            yield LINKS[kind], note.get("target") or xml.text(note), ""


def _language(element: Element, inherited: str) -> str:
    tag = element.get(f"{XML}lang") or element.get("lang") or inherited
    return COUNTRIES.get(tag.lower(), tag)
