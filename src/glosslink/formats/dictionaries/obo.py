"""The OBO flat file format, 1.0 to 1.4."""

import re
from collections.abc import Iterator
from functools import cache

import polars as pl

from glosslink.data.lexicon import Problem
from glosslink.data.normalising import language_code
from glosslink.errors import GlosslinkError
from glosslink.formats.dictionaries import terminology
from glosslink.formats.dictionaries.entries import Rows
from glosslink.formats.dictionaries.records import ReadOptions, Records
from glosslink.formats.source import Source

SCOPES = {
    "EXACT": "synonym",
    "BROAD": "broad_synonym",
    "NARROW": "narrow_synonym",
    "RELATED": "related_synonym",
}
TAGS = {"name": "label", "is_a": "hypernym", "namespace": "domain"}
RELATIONS = {"part_of": "holo_part", "BFO:0000050": "holo_part", "has_part": "mero_part"}
PURL = "http://purl.obolibrary.org/obo/"  # with it, an id is the IRI that the term has in OWL
_SIGN = re.compile(r"\A\s*format-version:|^[ \t]*\[Term\]\s*\n(?:.*\n){0,9}?[ \t]*id:", re.M)
_CLAUSE = re.compile(r"([^\s:]+)\s*:\s*(.*)")
_QUOTED = re.compile(r'"(?:[^"\\]++|\\.)*+"')
_MARKS = re.compile(r'\\.|"')
# What may follow a quoted text. The first pattern is a complete ending: a synonym's scope and type,
# references, and then qualifiers, a comment or nothing. The second is a fallback that asks only for
# the start of references, which may have brackets inside.
_ENDINGS = {
    tag: [
        re.compile(rf"({types})\s*+{rest}")
        for rest in (r"(?:\[[^\[\]]*+\]\s*+)?(?:\{|(?<=[\s\]])!|$)", r"\[")
    ]
    for tag, types in (("def", ""), ("synonym", r'(?:\s*+[^\s"\[{!]++){0,3}+'))
}
_TRAILER = re.compile(r"\s(?:!|\{[\w:/#.-]+=).*")  # a comment, or qualifiers
_ESCAPES = {"n": " ", "t": " ", "W": " "}


def recognise(source: Source) -> bool:
    return bool(_SIGN.search(source.head, 0, 100_000))


def read(source: Source, options: ReadOptions) -> Records:
    concepts, facts = Rows(*terminology.CONCEPT), Rows(*terminology.FACT)
    problems: list[Problem] = []
    for start, clauses in _terms(source, problems):
        own = next((_plain(value) for _, tag, value in clauses if tag == "id"), "")
        if not own:
            raise GlosslinkError(f"{source.name}, line {start}: a term without an id")
        concepts.add(own, own, f"line {start}")
        for number, tag, value in clauses:
            if fact := _fact(tag, value):
                facts.add(own, *fact)
            elif tag == "def" or tag.endswith("synonym"):
                if not _QUOTED.match(value):
                    raise GlosslinkError(
                        f"{source.name}, line {number}: expected a text between quotes: "
                        "damaged or cut off"
                    )
                facts.add(own, *_text(tag, value, f"line {number}", problems))
    # Stanzas with one id are about one term.
    terms = concepts.table().unique("node", keep="first", maintain_order=True)
    prefix, local = (pl.col("id").str.extract(r"^([A-Za-z]\w*):(\w+)$", part) for part in (1, 2))
    spaces = dict(re.findall(r"(?m)^idspace:[ \t]*(\S+)[ \t]+(\S+)", source.head))
    iri = prefix.replace_strict(spaces, default=PURL + prefix + "_", return_dtype=pl.String) + local
    iri = pl.when(~iri.is_in(pl.col("id").implode())).then(iri)
    return terminology.records(terms.with_columns(alias=iri), facts.table(), options, "", problems)


def _terms(
    source: Source, problems: list[Problem]
) -> Iterator[tuple[int, list[tuple[int, str, str]]]]:
    """Each [Term] stanza's line, and the line, tag and value of its clauses."""
    start, clauses = 0, list[tuple[int, str, str]]()
    for number, line in source.lines():
        if line.startswith("[") and "]" in line:
            if start:
                yield start, clauses
            start, clauses = number if line.startswith("[Term]") else 0, []
            if not start and not line.startswith("[Typedef]"):  # which only names a relation
                problems.append(Problem(f"line {number}", "no concept", f"{line[:40]} skipped"))
        elif start and not line.startswith("!"):
            if not (clause := _CLAUSE.match(line)):
                raise GlosslinkError(f"{source.name}, line {number}: expected 'tag: value'")
            clauses.append((number, clause[1], clause[2]))
    if start:
        yield start, clauses


def _fact(tag: str, value: str) -> tuple[str, str, str] | None:
    if tag in TAGS:
        return TAGS[tag], _plain(value), ""
    if tag == "is_obsolete" and _plain(value).lower() == "true":
        return "deprecated", "true", ""
    if tag == "relationship" and len(words := _plain(value).split()) > 1:
        return RELATIONS.get(words[0], words[0]), words[1], ""
    return None


def _text(tag: str, value: str, place: str, problems: list[Problem]) -> tuple[str, str, str]:
    """The field, text and language of a definition or a synonym.

    Editors forget to escape quotes, so the text ends at the first quote that a usual ending
    follows. If there is none, everything but the references is taken for text.
    """
    ends = [mark.end() for mark in _MARKS.finditer(value, 1) if mark[0] == '"']
    endings = _ENDINGS["def" if tag == "def" else "synonym"]
    found = next(filter(None, (ending.match(value, e) for ending in endings for e in ends)), None)
    text = value[1 : found.start() - 1] if found else re.sub(r"\[[^\[\]]*\]$", "", value[1:])
    if not found or found.start() > ends[0]:
        problems.append(Problem(place, "unescaped quote", "read as a part of the text"))
    if tag == "def":
        return "definition", _unescaped(text), ""
    # Old files have the scope in the tag. After it may come a type, such as `Spanish`.
    words = [tag.partition("_")[0].upper(), *(found[1].split() if found else ())]
    field = next((SCOPES[word] for word in words if word in SCOPES), SCOPES["RELATED"])
    return field, _unescaped(text), _language(words[-1])


@cache
def _language(kind: str) -> str:
    """The language whose English name this type of synonym is, if any."""
    if kind in SCOPES or not (code := language_code(kind)):
        return ""
    from langcodes import Language

    return code if Language.get(code).display_name().lower() == kind.lower() else ""


def _plain(value: str) -> str:
    return _unescaped(_TRAILER.sub("", value)).strip()


def _unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    return re.sub(r"\\(.)", lambda sign: _ESCAPES.get(sign[1], sign[1]), text)
