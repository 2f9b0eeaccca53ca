"""LIFT, which FLEx and WeSay export."""

from collections.abc import Iterable

from glosslink.formats.dictionaries.entries import Collector, Entry, Sense, in_language, joined
from glosslink.formats.source import Source
from glosslink.formats.syntax import xml
from glosslink.formats.syntax.xml import Element


def read(source: Source, out: Collector) -> None:
    for element in xml.elements(source, "entry"):
        if element.get("dateDeleted"):
            out.skip(xml.place(element), "deleted entry")
            continue
        parts = xml.children(element)
        # The citation form is the headword where there is one. Other writing systems are variants.
        forms = _forms([*parts.get("citation", ()), *parts.get("lexical-unit", ())])
        forms = [form for form in forms if "audio" not in form.get("lang", "")]
        forms.sort(key=lambda form: any(w in form.get("lang", "").lower() for w in ("ipa", "etic")))
        language = forms[0].get("lang", "").partition("-")[0] if forms else ""
        headword, *variants = [*map(_text, forms + _forms(parts.get("variant", ())))] or [""]
        kinds = (
            t.get("value", "") for t in parts.get("trait", ()) if t.get("name") == "morph-type"
        )
        affix = any(
            kind.lower().endswith("fix") for kind in kinds
        )  # prefix, infixing interfix, ...
        senses = [_sense(sense, language, affix) for sense in parts.get("sense", ())]
        out.add(
            Entry(
                xml.place(element),
                headword,
                senses,
                element.get("id", ""),
                "",
                language,
                variants=variants,
            )
        )
        for link in parts.get("relation", ()):
            out.relations.add(element.get("id", ""), link.get("type", ""), link.get("ref", ""))


def _sense(element: Element, language: str, affix: bool) -> Sense:
    """An affix's `grammatical-info` is the class of the words that it attaches to."""
    parts = xml.children(element)
    pos = joined(info.get("value") for info in parts.get("grammatical-info", ()))
    return Sense(
        element.get("id", ""),
        _in_one_language(_forms(parts.get("definition", ())), language)
        or _in_one_language(parts.get("gloss", ()), language),
        _in_one_language(_forms(parts.get("example", ())), language),
        joined(trait.get("value") for trait in parts.get("trait", ())),
        "affix" if affix else pos,
        filed_pos=pos,
        place=xml.place(element),
        relations=[
            (link.get("type", ""), link.get("ref", "")) for link in parts.get("relation", ())
        ],
        subsenses=[_sense(child, language, affix) for child in parts.get("subsense", ())],
    )


def _forms(holders: Iterable[Element]) -> list[Element]:
    return [form for holder in holders for form in holder.iterchildren("{*}form") if _text(form)]


def _text(form: Element) -> str:
    return xml.text(form, ("annotation", "trait")).strip()


def _in_one_language(forms: Iterable[Element], language: str) -> str:
    texts: dict[str, list[str]] = {}
    for form in forms:
        if text := _text(form):
            texts.setdefault(form.get("lang", ""), []).append(text)
    return joined(in_language(texts, language) or ())
