"""TEI Lex-0 and the dictionary module of TEI P5."""

import re
from collections.abc import Collection
from copy import deepcopy
from itertools import takewhile
from typing import cast

from glosslink.formats.dictionaries.entries import Collector, Entry, Sense, joined
from glosslink.formats.source import Source
from glosslink.formats.syntax import xml
from glosslink.formats.syntax.xml import XML, Children, Element

ENTRIES = ("entry", "entryFree")
GROUPS = ("superEntry", "hom", "re")  # these pass on a headword, or have one of their own
INNER = (*ENTRIES, *GROUPS)
HOLDERS = (*INNER, "sense", "dictScrap")
HEAD_FORMS = ("lemma", "headword")
NO_SPELLINGS = ("inflected", "flexion", "determiner", "paradigm", "root", "scheme", "base")
EXAMPLES = ("example", "eg", "quote", None)
TRANSLATIONS = ("trans", "translation", "translationEquivalent")
ASIDE = ("usg", "note", "cit", "bibl")  # inside a definition
# A form of such a type, or with such grammar of its own, is no variant of the headword.
OTHER_WORDS = re.compile(
    r"infl|flex|plur|pl$|past|pres|pret|participle|compar|superl|conjug|declen|deriv|compound"
    r"|phrase|colloc",
    re.I,
)
INFLECTION = ("tns", "tense", "mood", "per", "person", "case", "number", "degree")
READINGS = ("corr", "reg", "expan", "lem")  # of a choice, these are read
BREAKS = ("lb", "pb", "cb")
UNREAD = ("del", "fw", "am", "surplus")
_EDITS = tuple(f"{{*}}{name}" for name in ("choice", "app", "pc", *BREAKS, *UNREAD))
_JOINT, _KEPT = "\ufdd0", "\ufdd1"  # noncharacters, for a break within a word and a strong hyphen
_BROKEN = re.compile(rf"(?<!\s)\s*(?:[-‐\u00ad¬⸗]\s*)?{_JOINT}\s*|{_KEPT}")
_ID, _LANG = f"{XML}id", f"{XML}lang"


def read(source: Source, out: Collector) -> None:
    holder, host = None, Entry("", "", ())
    for element in xml.elements(source, *ENTRIES, "superEntry"):
        if element.getparent() is not holder:
            holder, host.language = element.getparent(), _language(element.getparent())
        _entry(element, host, out)
        for inner in element.iterdescendants("{*}sense", "{*}entry", "{*}re"):
            parent = cast(Element, inner.getparent())
            if parent is not element and (kind := xml.name(parent)) not in HOLDERS:
                out.skip(xml.place(inner), "misplaced", f"skipped, as it lies inside '{kind}'")


def _entry(element: Element, host: Entry, out: Collector) -> None:
    """Add an entry, and then the entries inside it. `host` is the entry that it lies in. One
    without a form of its own, such as a homograph, takes its host's headword."""
    kind, parts = xml.name(element), _parts(element)
    entry = Entry(
        xml.place(element), host.headword, senses := [], element.get(_ID, ""), _pos(parts)
    )
    entry.language = element.get(_LANG, host.language)
    entry.labels, entry.variants = _labels(parts), host.variants
    filed = written = host.headword if host.filed_headword is None else host.filed_headword
    spellings = {}
    for orth in _orths(parts):
        if spelling := _spelling(orth, written):
            spellings[orth] = spelling
    if spellings:
        first, *others = spellings
        entry.headword = filed = spellings[first]
        entry.variants = ()
        if others or len(first) or written:  # otherwise the plain text is right as it is
            own = [e for e in spellings if not _is_other_word(e)] if others else []
            entry.headword, *entry.variants = [
                _spelling(_edited(e), host.headword) for e in own or spellings
            ]
        # The headword's language counts, since a sense's `xml:lang` is that of its definition.
        entry.language = _language(first, element) or entry.language
    elif (kind == "re" or element.get("type") == "relatedEntry") and not entry.pos:
        # With a word class, it is another use of its host.
        entry.headword, filed, entry.variants = "", "", ()
    # A phrase or a derivative need not be of its host's word class.
    entry.pos = entry.pos or (host.pos if filed == written else "")
    entry.filed_headword = None if filed == entry.headword else filed
    inner = _inner_entries(parts)
    for sense in parts.get("sense", ()):
        senses += _senses(sense, inner)
    if "def" in parts or (not senses and _translations(parts)):
        senses.insert(0, _meaning(parts, entry.place))
    entry.refers = bool(inner)
    out.add(entry, kind in ENTRIES)
    for child in inner:
        _entry(child, entry, out)


def _senses(element: Element, inner: list[Element]) -> list[Sense]:
    """Read a sense with its sub-senses. A mere wrapper gives only those. Entries inside the sense
    are appended to `inner`."""
    parts = _parts(element)
    inner += _inner_entries(parts)
    sense = _meaning(parts, xml.place(element))
    sense.id, sense.pos = element.get(_ID, ""), _pos(parts)
    if "sense" not in parts:
        return [sense]
    sense.subsenses = below = []
    for child in parts["sense"]:
        below += _senses(child, inner)
    if not _only_translates(element, parts):
        return [sense]
    for one in below:
        one.pos = one.pos or sense.pos
    return below


def _only_translates(element: Element, parts: Children) -> bool:
    """Whether a sense only wraps sub-senses that share translations, as WikDict's do."""
    return (
        _ID not in element.attrib
        and parts.keys() <= {"sense", "cit", "gramGrp"}
        and {cit.get("type") in TRANSLATIONS for cit in parts.get("cit", ())} == {True}
        and all("def" in one and not _translations(one) for one in map(_parts, parts["sense"]))
    )


def _meaning(parts: Children, place: str) -> Sense:
    sense, filed = Sense(), ""
    sense.place, sense.labels = place, _labels(parts)
    if definitions := parts.get("def"):
        sense.definition = filed = joined([xml.text(d, ASIDE) for d in definitions])
        if len(definitions) > 1 or len(definitions[0]):
            sense.definition = joined([_text(d, ASIDE) for d in definitions])
    if glosses := parts.get("gloss"):
        sense.indicator, filed = (
            joined(map(_text, glosses)),
            filed or joined(map(xml.text, glosses)),
        )
    translations = _translations(parts) if "cit" in parts or "trans" in parts else ""
    if sense.definition:
        sense.translation = translations
    elif translations:
        sense.definition = joined([sense.indicator, translations])
    if filed != sense.definition:
        sense.filed_definition = filed
    if "cit" in parts or "eg" in parts:
        sense.example = _examples(parts)
    if "xr" in parts:
        sense.relations = [
            (xr.get("type", "see"), ref.get("target", "").lstrip("#") or _text(ref))
            for xr in parts["xr"]
            for ref in xml.named(xr, "ref", "ptr")
        ]
    return sense


def _examples(parts: Children) -> str:
    quotes = []
    for citation in (*parts.get("cit", ()), *parts.get("eg", ())):
        if citation.get("type") in EXAMPLES:
            quotes += xml.named(citation, "quote", "q")
    return joined(map(_text, quotes))


def _translations(parts: Children) -> str:
    """Join the headword's translations, leaving out those of its examples."""
    holders = [cit for cit in parts.get("cit", ()) if cit.get("type") in TRANSLATIONS]
    words = []
    for holder in (*holders, *parts.get("trans", ())):
        for child in xml.named(holder, "quote", "q", "form", "def", "tr"):
            for word in xml.named(child, "orth") or [child]:
                words.append(_text(word, (*ASIDE, "gramGrp", "pron")))
    return joined(words)


def _parts(element: Element) -> Children:
    """The children, with those of a `dictScrap` as if they were the element's own."""
    parts = xml.children(element)
    for scrap in parts.pop("dictScrap", ()):
        for name, children in xml.children(scrap).items():
            parts.setdefault(name, []).extend(children)
    return parts


def _inner_entries(parts: Children) -> list[Element]:
    if parts.keys().isdisjoint(INNER):
        return []
    return [child for kind in INNER for child in parts.get(kind, ())]


def _orths(parts: Children) -> list[Element]:
    """The elements that spell the headword, and then its variants."""
    forms = parts.get("form", [])
    if len(forms) > 1:
        forms = sorted(forms, key=lambda form: form.get("type") not in HEAD_FORMS)
    orths = [*parts.get("orth", ())]
    for form in forms:
        orths += xml.inside(form, "orth", without=INNER)
    # Failing those, an entry may be for an inflected form, or have its phrase in a bare `form`.
    return [*filter(_is_spelling, orths)] or orths[:1] or forms[:1]


def _spelling(element: Element, host: str) -> str:
    given = element.get("expand") or element.get("value")
    return (given or _unbroken(_expanded(element, host))).strip(" \t\n,;:")


def _is_other_word(orth: Element) -> bool:
    """Whether a spelling is no variant, but an inflected form, a derivative or a phrase."""
    forms = list(takewhile(lambda e: xml.name(e) == "form", orth.iterancestors()))
    if any(OTHER_WORDS.match(e.get("type", "")) for e in (orth, *forms)):
        return True
    if not forms or forms[0].get("type"):
        return False
    further = forms[1:] or next(forms[0].itersiblings("{*}form", preceding=True), None) is not None
    grammar = (*forms[0], *forms[0].iterfind("{*}gramGrp/*"))
    return bool(further) and any({xml.name(e), e.get("type")} & {*INFLECTION} for e in grammar)


def _is_spelling(orth: Element) -> bool:
    if orth.get("extent", "full") != "full" and not (orth.get("expand") or orth.get("value")):
        return False
    for form in orth.iterancestors():
        if (name := xml.name(form)) != "form":
            return name in INNER or name == "dictScrap"
        if form.get("type") in NO_SPELLINGS:
            return False
    return True


def _expanded(element: Element, host: str) -> str:
    """A form's text, with the host's headword in place of a `~` or an `<oRef/>`."""
    found = element.text or ""
    for child in element[:]:
        name, inner = xml.name(child), _expanded(child, host)
        if name in ("oRef", "ref") and not any(map(str.isalpha, inner)):
            inner = host
        found += ("" if name in ("pron", "gramGrp", "usg", "lbl") else inner) + (child.tail or "")
    return found.replace("_", "~").replace("~", host) if host else found


def _pos(parts: Children) -> str:
    if "gramGrp" not in parts and "form" not in parts and "pos" not in parts:
        return ""
    groups, found = [*parts.get("gramGrp", ())], []
    for form in parts.get("form", ()):
        if form.get("type") not in NO_SPELLINGS:
            groups += xml.named(form, "gramGrp")
    tags = [*parts.get("pos", ())]
    for group in groups:
        tags += xml.inside(group, "pos", "gram")
    for tag in tags:
        if tag.get("type") == "pos" or xml.name(tag) == "pos":
            found.append(tag.get("norm") or tag.get("expand") or tag.get("value") or xml.text(tag))
    return joined(found)


def _labels(parts: Children) -> str:
    labels = parts.get("usg", [])
    for definition in parts.get("def", ()):
        if len(definition):
            labels = [*labels, *xml.inside(definition, "usg")]
    return joined([usg.get("expand") or _text(usg) for usg in labels]) if labels else ""


def _language(element: Element | None, within: Element | None = None) -> str:
    """The nearest `xml:lang` on the element or its ancestors below `within`."""
    while element is not None and element is not within:
        if language := element.get(_LANG):
            return language
        element = element.getparent()
    return ""


def _edited(element: Element) -> Element:
    """The element as its editor means it to be read: with one reading of each choice, without
    deleted text, and with line breaks inside words marked for `_unbroken`."""
    if not len(element) or next(element.iterdescendants(*_EDITS), None) is None:
        return element
    copy = deepcopy(element)
    for edit in list(copy.iterdescendants(*_EDITS)):
        if (name := xml.name(edit)) in BREAKS:
            edit.text = _JOINT if edit.get("break") == "no" else " "
        elif name in UNREAD:
            edit.clear(keep_tail=True)
        elif name == "pc":
            if edit.get("force") == "strong":
                edit.text = (edit.text or "") + _KEPT
        elif len(edit):
            chosen = min(edit, key=lambda option: xml.name(option) not in READINGS)
            edit[:], edit.text, chosen.tail = [chosen], None, None
    return copy


def _unbroken(text: str) -> str:
    """Rejoin the words that the end of a line or a page broke."""
    return _BROKEN.sub("", text) if _JOINT in text or _KEPT in text else text


def _text(element: Element, without: Collection[str] = ()) -> str:
    return _unbroken(xml.text(_edited(element), without))
