"""TEI Lex-0 and the dictionary module of TEI P5."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from glosslink.formats.dictionaries.entries import Collector, Entry, Sense, joined
from glosslink.formats.source import Source
from glosslink.formats.syntax import xml
from glosslink.formats.syntax.xml import XML, Element

ROOTS = ("TEI", "teiCorpus", "TEI.2", "entry", "entryFree", "body")
ENTRIES = ("entry", "entryFree")
GROUPS = ("superEntry", "hom", "re")  # these pass on a headword, or have one of their own
HOLDERS = (*ENTRIES, *GROUPS, "sense", "dictScrap")
HEAD_FORMS = ("lemma", "headword")
NO_SPELLINGS = ("inflected", "flexion", "determiner", "paradigm", "root", "scheme", "base")
EXAMPLES = ("example", "eg", "quote", None)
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
    spellings = list(_spellings(parts, host.headword))
    if spellings:
        entry.headword, *entry.variants = (text for text, _ in spellings)
        # A sense's own language is that of its definition.
        within = takewhile(
            lambda e: e is not element, (spellings[0][1], *spellings[0][1].iterancestors())
        )
        entry.language = _language(within) or entry.language
    elif (kind == "re" or element.get("type") == "relatedEntry") and not _pos(parts):
        entry.headword, entry.variants = "", ()  # with a word class, it is another use of its host
    # A phrase or a derivative need not be of its host's word class.
    entry.pos = _pos(parts) or (host.pos if entry.headword == host.headword else "")
    inner: list[Element] = []
    entry.senses = [_sense(sense, inner) for sense in parts.get("sense", ())]
    if "def" in parts:
        entry.senses = [_meaning(parts, entry.place), *entry.senses]
    out.add(entry, counts=kind in ENTRIES)
    for child in (*_inner_entries(parts), *inner):
        _entry(child, entry, out)


def _sense(element: Element, inner: list[Element]) -> Sense:
    """Entries inside the sense are added to `inner`."""
    parts = _parts(element)
    inner.extend(_inner_entries(parts))
    sense = _meaning(parts, xml.place(element))
    sense.id, sense.pos = element.get(_ID, ""), _pos(parts)
    sense.subsenses = [_sense(child, inner) for child in parts.get("sense", ())]
    return sense


def _meaning(parts: Children, place: str) -> Sense:
    citations = [*parts.get("cit", ()), *parts.get("eg", ())]
    return Sense(
        definition=joined(
            xml.text(d, ("usg", "note", "cit", "bibl")) for d in parts.get("def", ())
        ),
        indicator=joined(map(xml.text, parts.get("gloss", ()))),
        example=joined(
            xml.text(quote)
            for citation in citations
            if citation.get("type") in EXAMPLES
            for quote in citation.iterchildren("{*}quote", "{*}q")
        ),
        labels=_labels(parts),
        place=place,
        relations=[
            (xr.get("type", "see"), ref.get("target", "").lstrip("#") or xml.text(ref))
            for xr in parts.get("xr", ())
            for ref in xr.iterchildren("{*}ref", "{*}ptr")
        ],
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


def _spellings(parts: Children, host: str) -> Iterator[tuple[str, Element]]:
    """The headword, then its variants, each with its element."""
    forms = sorted(parts.get("form", ()), key=lambda form: form.get("type") not in HEAD_FORMS)
    orths = [*parts.get("orth", ()), *(orth for form in forms for orth in form.iter("{*}orth"))]
    whole = [orth for orth in orths if _is_spelling(orth)]
    # Failing those, an entry may be for an inflected form, or have its phrase in a bare `form`.
    for element in whole or orths[:1] or forms[:1]:
        given = element.get("expand") or element.get("value")
        if text := (given or _spelled_out(element, host)).strip(" \t\n,;:"):
            yield text, element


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
        name, text = xml.name(child), _spelled_out(child, host)
        if name in ("oRef", "ref") and not any(map(str.isalpha, text)):
            text = host
        parts += ["" if name in ("pron", "gramGrp", "usg", "lbl") else text, child.tail or ""]
    text = "".join(parts)
    return text.replace("_", "~").replace("~", host) if host else text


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
    return joined(usg.get("expand") or xml.text(usg) for usg in (*parts.get("usg", ()), *inside))


def _language(elements: Iterable[Element]) -> str:
    return next(filter(None, (element.get(_LANG) for element in elements)), "")
