"""Lexonomy's name-value hierarchy: indented `name: value` lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from glosslink.errors import GlosslinkError
from glosslink.formats.dictionaries.entries import Collector, Entry, Sense, joined
from glosslink.formats.source import MAX_DEPTH, MAX_LINE, Source

ENTRIES = ("entry", "hw", "headword", "lemma")
PHRASES = ("entry", "subentry", "phrase", "idiom")  # entries inside an entry
SENSES = ("sense", "subsense", "meaning")
DEFINITIONS = ("definition", "def", "gloss", "explanation")
EXAMPLES = ("example", "ex")
LABELS = ("label", "domain", "register", "usage")
TAGS = ("pos", "partofspeech", "part_of_speech", "lempos")
RELATIONS = ("synonym", "antonym", "hypernym", "hyponym")
_NAME = re.compile(r"[\w.-]+\s*")  # a node without a value may lack the colon
_SIGN = re.compile(
    rf"(?:\s|#[^\n]*)*+(?:lexicographicResource|{'|'.join(ENTRIES)}):[^\n]*\n\s*(?:#[^\n]*\s*)*"
    rf"(?:[\w.-]+:|(?:{'|'.join(SENSES)})\s*\n)",
    re.I,
)


@dataclass(slots=True)
class Node:
    line: int
    indent: int
    name: str
    value: str
    children: list["Node"] = field(default_factory=list)

    def all(self, *names: str) -> list["Node"]:
        return [child for child in self.children if child.name in names]

    def text(self, *names: str) -> str:
        return joined(child.value or child.text("text") for child in self.all(*names))


def recognise(source: Source) -> bool:
    return bool(_SIGN.match(source.head))


def read(source: Source, out: Collector) -> None:
    for node in _nodes(source):
        if node.name in ENTRIES:
            _add_entry(node, out)
        elif node.name == "langcode":
            out.lexicons[""] = "", node.value


def _add_entry(node: Node, out: Collector) -> None:
    senses = _senses(node, "")
    if node.text(*DEFINITIONS):  # a glossary
        senses.insert(0, Sense(definition=node.text(*DEFINITIONS), example=node.text(*EXAMPLES)))
    # Where the headword has a line of its own, the entry's value is an id.
    headword = node.text("headword") or node.text("lemma")
    entry = Entry(
        f"line {node.line}",
        headword or node.value,
        senses,
        node.value if headword else node.text("id"),
        node.text(*TAGS),
        labels=node.text(*LABELS),
        variants=[child.value for child in node.all("variant")],
        refers=any(_phrases(node)),
    )
    out.add(entry, counts=node.name in ENTRIES)
    for phrase in _phrases(node):
        _add_entry(phrase, out)


def _phrases(node: Node) -> Iterator[Node]:
    for child in node.children:
        yield from [child] if child.name in PHRASES else _phrases(child)


def _senses(node: Node, pos: str) -> list[Sense]:
    """The senses under a node, also through nodes that only group them."""
    senses = []
    for child in node.children:
        if child.name not in SENSES:
            if child.children and child.name not in PHRASES:
                senses += _senses(
                    child, child.value if child.name in TAGS else child.text(*TAGS) or pos
                )
            continue
        sense = Sense(
            child.text("id"),
            child.text(*DEFINITIONS),
            child.text(*EXAMPLES),
            child.text(*LABELS),
            child.text(*TAGS) or pos,
            child.text("indicator")
            or (child.value if any(map(str.isalpha, child.value[1:])) else ""),
            place=f"line {child.line}",
            relations=[(link.name, link.value) for link in child.all(*RELATIONS)],
            subsenses=_senses(child, ""),
        )
        senses.append(sense)
    return senses


def _nodes(source: Source) -> Iterator[Node]:
    """The nodes at the top, or those directly under a `lexicographicResource`."""
    path: list[Node] = []
    with source.text() as stream:
        for number, line in enumerate(iter(partial(stream.readline, MAX_LINE), ""), 1):
            if not (text := line.lstrip()) or text.startswith("#"):
                continue
            name, colon, value = text.partition(":")
            named = colon or (_NAME.fullmatch(name) and line[0].isspace())
            if not named or len(path) > MAX_DEPTH:
                fault = f"nested over {MAX_DEPTH} deep" if named else "expected 'name: value'"
                raise GlosslinkError(f"{source.name}, line {number}: {fault}")
            node = Node(number, len(line) - len(text), name.strip().lower(), value.strip())
            while path and path[-1].indent >= node.indent:
                ended = path.pop()
                if not path:
                    yield ended
            if path:
                path[-1].children.append(node)
            if node.name != "lexicographicresource":
                path.append(node)
    yield from path[:1]
