"""TEI Lex-0 and the dictionary module of TEI P5."""

import re
from collections.abc import Iterable
from itertools import takewhile

from glosslink.formats.dictionaries.entries import Collector, Entry, Sense, joined
from glosslink.formats.dictionaries.tei_text import edited, mended, text
from glosslink.formats.source import Source
from glosslink.formats.syntax import xml
from glosslink.formats.syntax.xml import XML, Element

ENTRIES = ("entry", "entryFree")
GROUPS = ("superEntry", "hom", "re")  # these pass on a headword, or have one of their own
HOLDERS = (*ENTRIES, *GROUPS, "sense", "dictScrap")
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
_ID, _LANG = f"{XML}id", f"{XML}lang"
Children = dict[str, list[Element]]


def read(source: Source, out: Collector) -> None:
    holder, host = None, Entry("", "", ())
    for element in xml.elements(source, *ENTRIES, "superEntry"):
        if element.getparent() is not holder:
            holder, host.language = element.getparent(), _language(element.iterancestors())
        _entry(element, host, out)
        for inner in element.iterdescendants("{*}sense", "{*}entry"):
            if (kind := xml.name(next(inner.iterancestors()))) not in HOLDERS:
                out.skip(xml.place(inner), "misplaced", f"skipped, as it lies inside '{kind}'")


def _entry(element: Element, host: Entry, out: Collector) -> None:
    """An entry without a form of its own, such as a homograph, has its host's headword."""
    kind, parts = xml.name(element), _parts(element)
    entry = Entry(xml.place(element), host.headword, (), element.get(_ID, ""))
    entry.language = element.get(_LANG, host.language)
    entry.labels, entry.variants = _labels(parts), host.variants
    entry.filed_headword = written = (
        host.headword if host.filed_headword is None else host.filed_headword
    )
    if spellings := [e for e in _spellings(parts) if _spelling(e, written)]:
        own = [e for e in spellings if not _is_other_word(e)] if spellings[1:] else []
        entry.headword, *entry.variants = (
            _spelling(edited(e), host.headword) for e in own or spellings
        )
        entry.filed_headword = _spelling(spellings[0], written)
        # A sense's own language is that of its definition.
        within = takewhile(
            lambda e: e is not element, (spellings[0], *spellings[0].iterancestors())
        )
        entry.language = _language(within) or entry.language
    elif (kind == "re" or element.get("type") == "relatedEntry") and not _pos(parts):
        # With a word class, it is another use of its host.
        entry.headword, entry.filed_headword, entry.variants = "", "", ()
    # A phrase or a derivative need not be of its host's word class.
    entry.pos = _pos(parts) or (host.pos if entry.filed_headword == written else "")
    if entry.filed_headword == entry.headword:
        entry.filed_headword = None
    inner: list[Element] = []
    entry.senses = [found for sense in parts.get("sense", ()) for found in _senses(sense, inner)]
    if "def" in parts or (not entry.senses and _translations(parts)):
        entry.senses = [_meaning(parts, entry.place), *entry.senses]
    out.add(entry, counts=kind in ENTRIES)
    for child in (*_inner_entries(parts), *inner):
        _entry(child, entry, out)


def _senses(element: Element, inner: list[Element]) -> list[Sense]:
    """Entries inside the sense are added to `inner`."""
    parts = _parts(element)
    inner.extend(_inner_entries(parts))
    sense = _meaning(parts, xml.place(element))
    sense.id, sense.pos = element.get(_ID, ""), _pos(parts)
    sense.subsenses = [found for child in parts.get("sense", ()) for found in _senses(child, inner)]
    if not (sense.subsenses and _only_translates(element, parts)):
        return [sense]
    for below in sense.subsenses:
        below.pos = below.pos or sense.pos
    return list(sense.subsenses)


def _only_translates(element: Element, parts: Children) -> bool:
    """WikDict wraps the senses that have the same translations in one that has nothing else."""
    inner = [_parts(child) for child in parts["sense"]]
    return (
        _ID not in element.attrib
        and parts.keys() <= {"sense", "cit", "gramGrp"}
        and {cit.get("type") in TRANSLATIONS for cit in parts.get("cit", ())} == {True}
        and all("def" in child and not _translations(child) for child in inner)
    )


def _meaning(parts: Children, place: str) -> Sense:
    citations = [*parts.get("cit", ()), *parts.get("eg", ())]
    definitions, glosses = parts.get("def", ()), parts.get("gloss", ())
    definition, indicator = joined(text(d, ASIDE) for d in definitions), joined(map(text, glosses))
    if not definition and (translations := _translations(parts)):
        definition = joined([indicator, translations])
    filed = joined(xml.text(d, ASIDE) for d in definitions) or joined(map(xml.text, glosses))
    return Sense(
        definition=definition,
        indicator=indicator,
        filed_definition=None if filed == definition else filed,
        example=joined(
            text(quote)
            for citation in citations
            if citation.get("type") in EXAMPLES
            for quote in citation.iterchildren("{*}quote", "{*}q")
        ),
        labels=_labels(parts),
        place=place,
        relations=[
            (xr.get("type", "see"), ref.get("target", "").lstrip("#") or text(ref))
            for xr in parts.get("xr", ())
            for ref in xr.iterchildren("{*}ref", "{*}ptr")
        ],
    )


def _translations(parts: Children) -> str:
    """Those inside an example translate the example."""
    holders = [cit for cit in parts.get("cit", ()) if cit.get("type") in TRANSLATIONS]
    return joined(
        text(word, (*ASIDE, "gramGrp", "pron"))
        for holder in (*holders, *parts.get("trans", ()))
        for child in holder.iterchildren("{*}quote", "{*}q", "{*}form", "{*}def", "{*}tr")
        for word in child.findall("{*}orth") or [child]
    )


def _parts(element: Element) -> Children:
    """The children, with those of a `dictScrap` as if they were the element's own."""
    parts = xml.children(element)
    for scrap in parts.pop("dictScrap", ()):
        for name, children in xml.children(scrap).items():
            parts.setdefault(name, []).extend(children)
    return parts


def _inner_entries(parts: Children) -> list[Element]:
    return [child for kind in (*ENTRIES, *GROUPS) for child in parts.get(kind, ())]


def _spellings(parts: Children) -> list[Element]:
    """The headword, then its variants."""
    forms = sorted(parts.get("form", ()), key=lambda form: form.get("type") not in HEAD_FORMS)
    orths = [*parts.get("orth", ()), *(orth for form in forms for orth in form.iter("{*}orth"))]
    whole = [orth for orth in orths if _is_spelling(orth)]
    # Failing those, an entry may be for an inflected form, or have its phrase in a bare `form`.
    return whole or orths[:1] or forms[:1]


def _spelling(element: Element, host: str) -> str:
    given = element.get("expand") or element.get("value")
    return (given or mended(_spelled_out(element, host))).strip(" \t\n,;:")


def _is_other_word(orth: Element) -> bool:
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
        if xml.name(form) != "form":
            return xml.name(form) in (*ENTRIES, *GROUPS, "dictScrap")
        if form.get("type") in NO_SPELLINGS:
            return False
    return True


def _spelled_out(element: Element, host: str) -> str:
    """Sub-entries shorten their host's headword to a sign."""
    parts = [element.text or ""]
    for child in element:
        name, inner = xml.name(child), _spelled_out(child, host)
        if name in ("oRef", "ref") and not any(map(str.isalpha, inner)):
            inner = host
        parts += ["" if name in ("pron", "gramGrp", "usg", "lbl") else inner, child.tail or ""]
    whole = "".join(parts)
    return whole.replace("_", "~").replace("~", host) if host else whole


def _pos(parts: Children) -> str:
    if parts.keys().isdisjoint(("gramGrp", "form", "pos")):
        return ""
    groups = [*parts.get("gramGrp", ())]
    for form in parts.get("form", ()):
        if form.get("type") not in NO_SPELLINGS:
            groups += form.iterchildren("{*}gramGrp")
    tags = [*parts.get("pos", ()), *(tag for g in groups for tag in g.iter("{*}pos", "{*}gram"))]
    return joined(
        tag.get("norm") or tag.get("expand") or tag.get("value") or xml.text(tag)
        for tag in tags
        if xml.name(tag) == "pos" or tag.get("type") == "pos"
    )


def _labels(parts: Children) -> str:
    inside = [usg for d in parts.get("def", ()) if len(d) for usg in d.iter("{*}usg")]
    return joined(usg.get("expand") or text(usg) for usg in (*parts.get("usg", ()), *inside))


def _language(elements: Iterable[Element]) -> str:
    return next(filter(None, (element.get(_LANG) for element in elements)), "")
