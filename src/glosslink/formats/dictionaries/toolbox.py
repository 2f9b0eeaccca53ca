"""Toolbox's standard format with the markers of MDF, also as FLEx exports it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from glosslink.formats.dictionaries.entries import Collector, Entry, Sense, joined
from glosslink.formats.source import Source
from glosslink.formats.syntax.lines import lines

# MDF ends a marker with a letter for its language. FLEx adds a writing system's name instead.
LANGUAGES = "enrv"  # English, national, regional and vernacular, in order of preference
RELATIONS = {"sy": "synonym", "an": "antonym", "cf": "also"}
FUNCTIONS = {"syn": "synonym", "ant": "antonym", "gen": "hypernym", "spec": "hyponym", "cf": "also"}
_SIGN = re.compile(r"^[ \t]*\\lx[ \t].*\n(?:.*\n){0,9}?[ \t]*\\\w", re.M)
_FIELD = re.compile(r"\\(\S+)\s*(.*)")
_MEANING = re.compile(r"([dg])(?:([enrv])|_(\S+))|(de|ge)_(\S+)")
_STYLE = re.compile(r"\|\w+\{([^{}]*)\}|\b(?:f[vnrelsbi]|u[cbi]|sc):(?=\S)|\|[bir](?=\W|$)")
Field = tuple[int, str, str]  # line, marker and value


@dataclass(slots=True)
class Block:
    """The fields of one sense."""

    line: int
    number: str
    pos: str
    fields: list[tuple[str, str]] = field(default_factory=list)

    def values(self, *markers: str) -> list[str]:
        return [value for marker, value in self.fields if marker.partition("_")[0] in markers]

    def definition(self) -> str:
        """In the best language, the definition or else the gloss."""
        texts: dict[tuple[int, str, str], list[str]] = {}
        for marker, value in self.fields:
            if found := _MEANING.fullmatch(marker):
                kind, system = marker[0], found[2] or found[3] or found[5]
                english = re.fullmatch("en|eng|english", system)
                rank = 0 if english else LANGUAGES.find(system) if found[2] else len(LANGUAGES)
                text = value.replace("_", " ") if kind == "g" else value
                texts.setdefault((rank, system, kind), []).append(text)
        return joined(texts[min(texts)]) if texts else ""


def recognise(source: Source) -> bool:
    return bool(_SIGN.search(source.head))


def read(source: Source, out: Collector) -> None:
    record: list[Field] = []
    for found in _fields(source):
        if found[1] == "lx":
            _add(record, out)
            record = [found]
        elif record:
            record.append(found)
    _add(record, out)


def _fields(source: Source) -> Iterator[Field]:
    """A line without a marker continues the field before it."""
    start, marker, parts = 0, "", list[str]()
    for number, line in lines(source):
        if found := _FIELD.match(line):
            yield start, marker, _STYLE.sub(r"\1", " ".join(parts)).strip()
            start, marker, parts = number, found[1].lower(), [found[2]]
        else:
            parts.append(line)
    yield start, marker, _STYLE.sub(r"\1", " ".join(parts)).strip()


def _add(record: list[Field], out: Collector) -> None:
    for index, fields in enumerate(_entries(record)):
        (line, _, lexeme), own = fields[0], Block(0, "", "", [found[1:] for found in fields])
        listed = [word.strip() for value in own.values("va") for word in re.split("[;,]", value)]
        names = [*own.values("lc"), lexeme, *listed]
        headword, *variants = dict.fromkeys(filter(None, names)) or [""]
        senses = _senses(fields)
        # A variant's record only points to its main entry, as FLEx's `\se` does to a derivative.
        if not senses and not index and not own.values("mn"):
            senses = [Sense(pos=joined(own.values("ps")))]
        if headword or any(sense.definition for sense in senses):  # else an unfilled template
            out.add(Entry(f"line {line}", headword, senses, variants=variants), counts=not index)


def _entries(record: list[Field]) -> list[list[Field]]:
    """The filled fields of the main entry, and of each sub-entry. A sense number that goes on from
    the main entry's, and not from the sub-entry's, leads back to the main entry."""
    entries = [record[:1]] if record else []
    current, last = 0, {0: 0}
    for found in record[1:]:
        _, marker, value = found
        if marker.partition("_")[0] == "se" and value and not _repeats(marker, entries[-1]):
            current = len(entries)
            entries.append([])
        elif marker == "sn" and value.isdecimal() and len(value) < 9:
            if last.get(current, 0) != int(value) - 1 == last[0] != 0:
                current = 0
            last[current] = int(value)
        if value or marker == "sn":
            entries[current].append(found)
    return entries


def _repeats(marker: str, entry: list[Field]) -> bool:
    """Whether it only gives the sub-entry just begun in a named writing system."""
    return marker != "se" and entry[-1][1].startswith("se") and entry[-1][1] != marker


def _senses(fields: list[Field]) -> list[Sense]:
    """A part of speech covers the senses after it, or else belongs to the one that lacks it."""
    blocks = [Block(fields[0][0], "", "")]
    shared, tag = "", next((m for _, m, _ in fields if m.partition("_")[0] == "ps"), "ps")
    for line, marker, value in fields:
        block = blocks[-1]
        if marker == "sn":
            blocks.append(Block(line, value.rstrip(".)"), shared))
        elif marker != tag:
            block.fields.append((marker, value))
        elif block.pos and block.definition():
            blocks.append(Block(line, "", shared := value))
        else:
            block.pos = value
            shared = shared if block.number or block.definition() else value
    senses: list[Sense] = []
    above, below = "", list[Sense]()
    for block in blocks:
        if not (definition := block.definition()) and not block.number:
            continue
        sense = Sense(
            definition=definition,
            example=joined(block.values("xv")),
            labels=joined(value for m, value in block.fields if m in ("sd", "sd_eng", "ue")),
            pos=block.pos,
            place=f"line {block.line}",
            relations=list(_relations(block)),
        )
        if above and re.match(rf"{re.escape(above)}\D", block.number):  # 1.1 or 1a, under 1
            below.append(sense)
        else:
            above, below = block.number, []
            sense.subsenses = below
            senses.append(sense)
    return senses


def _relations(block: Block) -> Iterator[tuple[str, str]]:
    """A lexical function is `\\lf Syn = word`, or has its word in the `\\lv` after it."""
    function = ""
    for marker, value in block.fields:
        if (marker := marker.partition("_")[0]) == "lf":
            function, _, value = (part.strip() for part in value.partition("="))
            function = FUNCTIONS.get(function.lower(), function.lower())
        if relation := function if marker in ("lf", "lv") else RELATIONS.get(marker):
            yield from ((relation, word) for word in re.split("[;,]", value) if word)
