"""The JSON in which MWSA's annotated entries are published."""

import logging
from itertools import product

import polars as pl

from glosslink.errors import GlosslinkError
from glosslink.formats.source import Source
from glosslink.formats.syntax import json

log = logging.getLogger(__name__)


def recognise(source: Source) -> bool:
    return "resource_1_senses" in json.keys(source)


def rows(source: Source) -> pl.DataFrame:
    """The `place` and `cells` of every pair, as the shared task's TSV has them."""
    found = []
    for place, _, entry in json.records(source, "body.*"):
        try:
            found += [(place, cells) for cells in _pairs(entry, f"{source.name}, {place}")]
        except AttributeError as error:
            raise GlosslinkError(f"{source.name}, {place}: not shaped as MWSA's JSON is") from error
    return pl.DataFrame(found, {"place": pl.String, "cells": pl.List(pl.String)}, orient="row")


def _pairs(entry: dict[str, object], place: str) -> list[list[str]]:
    def spaced(value: object, key: str) -> str:
        return " ".join(json.text(value, key).split())

    sides = [
        dict.fromkeys(
            spaced(sense, "#text") for sense in json.many(entry.get(f"resource_{n}_senses"))
        )
        for n in (1, 2)
    ]
    labels = dict.fromkeys(product(*sides), "none")
    for link in json.many(entry.get("alignment")):
        pair = spaced(link, "sense_source"), spaced(link, "sense_target")
        if pair in labels:
            labels[pair] = spaced(link, "semantic_relationship")
        elif all(pair):
            log.warning("%s: a link is left out, as it names a sense that the entry lacks", place)
    head = [spaced(entry, "lemma"), spaced(entry, "part-of-speech_tag")]
    return [[*head, *pair, label] for pair, label in labels.items()]
