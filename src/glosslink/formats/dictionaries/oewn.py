"""The source of the Open English Wordnet: a folder of YAML files, of entries and of synsets."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from glosslink.formats.dictionaries.entries import Collector, Entry, Sense
from glosslink.formats.dictionaries.wordnet import LETTERS
from glosslink.formats.source import Source
from glosslink.formats.syntax import json

# The lists on a sense or a synset that are no relations.
FIELDS = ("definition", "example", "members", "wikidata", "source", "subcat", "sent")
_FILES = re.compile(r"(?:^|/)(?:entries-[^/]+|(?:noun|verb|adj|adv)\.[^/]+)\.ya?ml(?:\.\w+)?$")
_SIGN = re.compile(r"""\A\s*\d{8}-[a-z]: *\n|^ +synset: ['"]?\d{8}-[a-z]['"]? *$""", re.M)


def recognise(source: Source) -> bool:
    """Whether it is one of the folder's files."""
    return bool(_SIGN.search(source.head, 0, 2**16))


def among(files: Mapping[str, Source]) -> dict[str, Source]:
    """The wordnet's files in a folder or an archive, if it has both entries and synsets."""
    found = {PurePath(name).name: file for name, file in files.items() if _FILES.search(name)}
    return found if len({name.startswith("entries-") for name in found}) == 2 else {}


def read(files: Mapping[str, Source], out: Collector) -> None:
    from glosslink.formats.syntax import yaml

    for name, source in files.items():
        # A source caches the start of its file. Reading a copy lets that memory go afterwards.
        for line, key, node in yaml.items(replace(source)):
            out.place = f"{name}, line {line}"
            if name.startswith("entries-"):
                for tag, entry in node.items():
                    pos = tag.partition("-")[0]  # homographs are n-1 and n-2
                    senses = [_sense(sense) for sense in entry["sense"]]
                    out.add(Entry(out.place, json.text(key), senses, pos=LETTERS.get(pos, pos)))
                continue
            synset, lexfile = json.text(key), name.partition(".y")[0]
            definition, example = (json.text(node.get(field), "text") for field in FIELDS[:2])
            out.concepts.add(synset, definition, example, lexfile)
            for relation in _relations(node):
                out.relations.add(synset, *relation)


def _sense(node: Any) -> Sense:
    own, synset = json.text(node["id"]), json.text(node["synset"])
    return Sense(own, concept=synset, relations=_relations(node))


def _relations(node: Any) -> list[tuple[str, str]]:
    return [
        (relation, json.text(target))
        for relation, targets in node.items()
        if isinstance(targets, list) and relation not in FIELDS
        for target in targets
    ]
