"""XML, one element at a time. Nothing that the text names is ever fetched."""

import codecs
import re
from collections.abc import Collection, Iterator
from threading import Lock
from typing import Any

from lxml import etree

from glosslink.errors import GlosslinkError
from glosslink.formats.source import Source

Element = etree._Element
Children = dict[str, list[Element]]  # by local name
XML = "{http://www.w3.org/XML/1998/namespace}"
ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}  # for text that is written as XML
DECLARATION = re.compile(r"\s*<\?xml\s[^>]*>")
_ROOT = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*+<(?:[\w.-]+:)?([\w.-]+)"
    r"(?:\s|/?>(?!\s*\{| +<\w+:/))",
    re.S,
)
_FEED = 2**16  # bytes
# A parser takes the GIL for each element, so two at once would spend their time handing it over.
_PARSING = Lock()


class _Nothing(etree.Resolver):
    """Resolves every external entity to nothing, so that no file or address is opened."""

    def resolve(self, url: Any, public_id: Any, context: Any) -> Any:
        return self.resolve_string("", context)


def root(source: Source) -> str | None:
    """The local name of the root element, if the file is XML."""
    return found[1] if (found := _ROOT.match(source.head)) else None


def elements(source: Source, *names: str) -> Iterator[Element]:
    """Yield the outermost elements with these local names, freeing the earlier ones."""
    check_declaration(source)
    # Ids are not collected, since one invalid `xml:id` would then make the whole file fail.
    parser = etree.XMLPullParser(
        ("start", "end"),
        tag=[f"{{*}}{name}" for name in names],
        collect_ids=False,
        resolve_entities="internal",
        remove_comments=True,
        remove_pis=True,
    )
    parser.resolvers.add(_Nothing())
    try:
        with source.binary() as stream:
            data, depth = stream.read(_FEED).lstrip(), 0
            while data:
                with _PARSING:
                    parser.feed(data)
                last = None
                for event, element in parser.read_events():
                    depth += 1 if event == "start" else -1
                    if not depth:
                        yield (last := element)
                if last is not None:
                    _drop_before(last)
                data = stream.read(_FEED)
        parser.close()
    except etree.XMLSyntaxError as error:
        cause = re.split(r", (?:line \d|use XML_|see xmlCtxt|try XML_)", error.msg)[0].strip()
        raise GlosslinkError(
            f"{source.name}, line {error.lineno}: not valid XML, or cut off: {cause}"
        ) from error


def declared_encoding(source: Source) -> str | None:
    found = re.match(r"\s*<\?xml[^>]*encoding\s*=\s*.([\w.-]+)", source.head)
    return found[1] if found else None


def check_declaration(source: Source) -> None:
    """Refuse UTF-8 that declares another encoding, since a parser would garble it."""
    declared = declared_encoding(source)
    if not declared or re.fullmatch("(?i)utf-?8", declared) or source.sample.isascii():
        return
    try:
        codecs.utf_8_decode(source.sample)
    except UnicodeDecodeError:
        return
    raise GlosslinkError(
        f"{source.name}, line 1: it declares the encoding {declared}, but is UTF-8"
    )


def name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def place(element: Element) -> str:
    return f"line {element.sourceline}"


def children(element: Element) -> Children:
    """An element's children, grouped by local name."""
    found: Children = {}
    for child in element[:]:  # quicker than an iterator
        if (kind := str(child.tag).rpartition("}")[2]) in found:
            found[kind].append(child)
        else:
            found[kind] = [child]
    return found


def named(element: Element, *names: str) -> list[Element]:
    """The children with these local names."""
    return [child for child in element[:] if name(child) in names]


def inside(element: Element, *names: str, without: Collection[str] = ()) -> list[Element]:
    """The descendants with these local names, except inside the elements named in `without`."""
    found = []
    for child in element[:]:
        if (kind := str(child.tag).rpartition("}")[2]) in names:
            found.append(child)
        if len(child) and kind not in without:
            found += inside(child, *names, without=without)
    return found


def text(element: Element, without: Collection[str] = ()) -> str:
    """All the text inside, but for that of elements named in `without`."""
    if not len(element):
        return element.text or ""
    found = element.text or ""
    for child in element[:]:
        found += " " if name(child) in without else text(child, without)
        found += child.tail or ""
    return found


def _drop_before(element: Element) -> None:
    while (parent := element.getparent()) is not None:
        del parent[: parent.index(element)]
        element = parent
