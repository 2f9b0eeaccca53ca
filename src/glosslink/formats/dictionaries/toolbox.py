"""Toolbox's standard format with the markers of MDF, also as FLEx exports it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain

from glosslink.formats.dictionaries.entries import Collector, Entry, Sense, joined
from glosslink.formats.source import Source

# MDF ends a marker with a letter for its language. FLEx adds a writing system's name instead.
LANGUAGES = "enrv"  # English, national, regional and vernacular, in order of preference
LABELS = ("sd", "sd_eng", "ue")
RELATIONS = {"sy": "synonym", "an": "antonym", "cf": "also"}
FUNCTIONS = {"syn": "synonym", "ant": "antonym", "gen": "hypernym", "spec": "hyponym", "cf": "also"}
_SIGN = re.compile(r"^[ \t]*\\lx[ \t].*\n(?:.*\n){0,9}?[ \t]*\\\w", re.M)
_FIELD = re.compile(r"\\(\S+)\s*(.*)")
_MEANING = re.compile(r"([dg])(?:([enrv])|_(\S+))|(de|ge)_(\S+)")
_STYLE = re.compile(r"\|\w+\{([^{}]*)\}|\b(?:f[vnrelsbi]|u[cbi]|sc):(?=\S)|\|[bir](?=\W|$)")
Field = tuple[int, str, str, str]  # line, marker, the same without a writing system, and value
Rank = tuple[int, str, str]


@dataclass(slots=True)
class Block:
    """The fields of one sense."""

    line: int
    number: str
    pos: str
    fields: list[Field] = field(default_factory=list)
    meanings: dict[Rank, list[str]] = field(default_factory=dict)

    def add(self, found: Field) -> None:
        _, marker, _, value = found
        if rank := _rank(marker):
            text = value.replace("_", " ") if marker[0] == "g" else value
            self.meanings.setdefault(rank, []).append(text)
        else:
            self.fields.append(found)

    def definition(self) -> str:
        return joined(self.meanings[min(self.meanings)]) if self.meanings else ""


@lru_cache(maxsize=1000)
def _rank(marker: str) -> Rank | None:
    """A sort key for the marker of a definition or a gloss, or None for any other marker. The
    preferred language comes first, and within a language the definition."""
    if not (found := _MEANING.fullmatch(marker)):
        return None
    system = found[2] or found[3] or found[5]
    if system in ("en", "eng", "english"):
        return 0, system, marker[0]
    return LANGUAGES.find(system) if found[2] else len(LANGUAGES), system, marker[0]


def recognise(source: Source) -> bool:
    return bool(_SIGN.search(source.head, 0, 100_000))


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
    """Yield the fields that have a value, or that start an entry or a sense. A line without a
    marker continues the field before it."""
    start, marker, parts = 0, "", list[str]()
    for number, line in chain(source.lines(), [(0, "\\end")]):
        if not (found := _FIELD.match(line)):
            parts.append(line)
            continue
        value = " ".join(parts)
        if "|" in value or ":" in value:
            value = _STYLE.sub(r"\1", value)
        if (value := value.strip()) or marker in ("lx", "sn"):
            yield start, marker, marker.partition("_")[0], value
        start, marker, parts = number, found[1].lower(), [found[2]]


def _values(fields: list[Field], kind: str) -> list[str]:
    return [found[3] for found in fields if found[2] == kind]


def _add(record: list[Field], out: Collector) -> None:
    for index, fields in enumerate(_entries(record)):
        line, _, _, lexeme = fields[0]
        listed = [word.strip() for text in _values(fields, "va") for word in re.split("[;,]", text)]
        names = [*_values(fields, "lc"), lexeme, *listed]
        headword, *variants = dict.fromkeys(filter(None, names)) or [""]
        senses = _senses(fields)
        # A variant's record only points to its main entry, as FLEx's `\se` does to a derivative.
        if not senses and not index and not _values(fields, "mn"):
            senses = [Sense(pos=joined(_values(fields, "ps")))]
        if headword or any(sense.definition for sense in senses):  # else an unfilled template
            entry = Entry(f"line {line}", headword, senses, variants=variants)
            out.add(entry, counts=not index)


def _entries(record: list[Field]) -> list[list[Field]]:
    """Divide a record's fields between the main entry and its sub-entries. A sense number that
    continues the main entry's numbering, and not the sub-entry's, returns to the main entry."""
    entries = [record[:1]] if record else []
    current, last = 0, {0: 0}
    for found in record[1:]:
        _, marker, kind, value = found
        if kind == "se" and not _repeats(marker, entries[-1]):
            current = len(entries)
            entries.append([])
        elif marker == "sn" and value.isdecimal() and len(value) < 9:
            if last.get(current, 0) != int(value) - 1 == last[0] != 0:
                current = 0
            last[current] = int(value)
        entries[current].append(found)
    return entries


def _repeats(marker: str, entry: list[Field]) -> bool:
    """Whether a marker only repeats the sub-entry just begun, in another writing system."""
    return marker != "se" and entry[-1][1].startswith("se") and entry[-1][1] != marker


def _blocks(fields: list[Field]) -> list[Block]:
    """Divide an entry's fields into senses.

    A part of speech applies to the senses after it, unless the sense before it still lacks one. If
    it stands between two definitions of the same kind, those are two senses.
    """
    blocks = [Block(fields[0][0], "", "")]
    shared, tag = "", next((found[1] for found in fields if found[2] == "ps"), "ps")
    # Where the last field of these kinds is a part of speech, each follows its definition.
    follows = next((f[1] for f in reversed(fields) if f[1] == tag or _rank(f[1])), "") == tag
    before: set[Rank] = set()  # the kinds of definition that came before the block's part of speech
    for found in fields:
        (line, marker, _, value), block = found, blocks[-1]
        if marker == "sn":
            blocks.append(Block(line, value.rstrip(".)"), shared))
        elif _rank(marker) in before:
            pos, block.pos = ("", block.pos) if follows else (block.pos, "")
            blocks.append(Block(line, "", shared := pos))
            blocks[-1].add(found)
        elif marker != tag:
            block.add(found)
        elif block.pos and block.definition():
            blocks.append(Block(line, "", shared := value))
        else:
            block.pos, before = value, {*block.meanings}
            shared = shared if block.number or block.definition() else value
        before = before if block is blocks[-1] else set()
    return blocks


def _senses(fields: list[Field]) -> list[Sense]:
    senses: list[Sense] = []
    above, below = "", list[Sense]()
    for block in _blocks(fields):
        if not (definition := block.definition()) and not block.number:
            continue
        sense = Sense(
            definition=definition,
            example=joined(_values(block.fields, "xv")),
            labels=joined([found[3] for found in block.fields if found[1] in LABELS]),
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
    for _, _, kind, value in block.fields:
        if kind == "lf":
            function, _, value = (part.strip() for part in value.partition("="))
            function = FUNCTIONS.get(function.lower(), function.lower())
        if relation := function if kind in ("lf", "lv") else RELATIONS.get(kind):
            yield from ((relation, word) for word in re.split("[;,]", value) if word)
