"""The MWSA shared task's pairs: headword, part of speech, two definitions and a label. They come as
TSV, as the JSON in which the annotated entries are published, or as a data frame."""

import logging
from dataclasses import dataclass
from itertools import product

import polars as pl
from rapidfuzz.distance import Levenshtein

from glosslink.data.candidates import SIDES, Candidates
from glosslink.data.labels import LABELS
from glosslink.data.lexicon import FIELDS as SENSE_FIELDS
from glosslink.data.lexicon import Lexicon
from glosslink.data.normalising import headword_key, tidy
from glosslink.errors import GlosslinkError
from glosslink.formats import archives, frames
from glosslink.formats.dictionaries import tables
from glosslink.formats.links.reading import probability
from glosslink.formats.source import Source
from glosslink.formats.syntax import json
from glosslink.formats.syntax.columns import HEADER_LINES, Columns, optional
from glosslink.formats.syntax.delimited import read_rows

log = logging.getLogger(__name__)

FIELDS = ("headword", "pos", "left_definition", "right_definition", "label", "confidence")
_COLUMNS = Columns(
    {field: tables.NAMES.get(field, [field]) for field in FIELDS}
    | {"label": ["label", "relation"]},
    required=("headword", *FIELDS[2:4]),
)


@dataclass(frozen=True)
class PairFile:
    """A file of pairs. `rows` has each pair's `place`, its tidied `FIELDS`, and in `given` its
    first four cells exactly as the file has them."""

    name: str
    rows: pl.DataFrame

    @classmethod
    def read(cls, path: frames.Input) -> "PairFile":
        if isinstance(given := frames.named(path), frames.Table):
            name, lines = given.name, _of_frame(given)
        else:
            source = archives.find(given)
            is_json = "resource_1_senses" in json.keys(source)
            name, lines = source.name, _of_json(source) if is_json else _of_tsv(source)
        cells = pl.col("cells")
        rows = lines.select(
            "place",
            fields=cells.list.len(),
            surplus=cells.list.slice(len(FIELDS)).list.join("").str.contains(r"\S"),
            given=cells.list.head(4),
            **{field: tidy(cells.list.get(i, null_on_oob=True)) for i, field in enumerate(FIELDS)},
        )
        if len(odd := rows.filter((pl.col("fields") < 4) | pl.col("surplus"))):
            raise GlosslinkError(
                f"{name}, {odd['place'][0]}: found {odd['fields'][0]} field(s); expected "
                "headword, part of speech, two definitions and perhaps a label, between tabs"
            )
        if rows.is_empty():
            raise GlosslinkError(f"{name}: there are no pairs in it")
        return cls(name, rows.drop("fields", "surplus"))

    def as_given(self) -> pl.DataFrame:
        return self.rows.select(pl.col("given").list.get(i).alias(FIELDS[i]) for i in range(4))

    def pairs(self) -> pl.DataFrame:
        """The rows as candidate pairs. A sense is known by its definition."""
        return self.rows.select(
            *FIELDS[:4],
            entry=pl.struct("headword", "pos").rank("dense"),
            key=headword_key(pl.col("headword")),
            left_id=pl.concat_str("headword", "pos", "left_definition", separator="\t"),
            right_id=pl.concat_str("headword", "pos", "right_definition", separator="\t"),
        )

    def candidates(self) -> Candidates:
        """The pairs, and the two dictionaries rebuilt from them."""
        pairs = self.pairs()

        def lexicon(side: str) -> Lexicon:
            senses = (
                pairs.select(
                    "key", "headword", "pos", id=f"{side}_id", definition=f"{side}_definition"
                )
                .unique("id", maintain_order=True)
                .with_columns(variants=pl.lit([], pl.List(pl.String)))
            )
            blank = {name: pl.lit("") for name in SENSE_FIELDS if name not in senses.columns}
            return Lexicon(
                self.name, "pairs", senses.with_columns(**blank), pairs["entry"].n_unique()
            )

        return Candidates(pairs, *map(lexicon, SIDES))

    def labels(self) -> pl.Series:
        """Each row's label, or null. A label with one wrong letter is accepted."""
        if (self.rows["label"] == "").all():
            raise GlosslinkError(f"{self.name}: no row has a label in its fifth column")
        labels: dict[str, str | None] = {"": None}
        for place, given in self.rows.unique("label", keep="first", maintain_order=True)[
            "place", "label"
        ].rows():
            near = [label for label in LABELS if Levenshtein.distance(label, given.lower()) <= 1]
            if given and not near:
                expected = ", ".join(LABELS)
                raise GlosslinkError(
                    f"{self.name}, {place}: label '{given}' is not one of {expected}"
                )
            labels[given] = near[0] if near else None
        return self.rows["label"].replace_strict(labels, return_dtype=pl.String)

    def confidences(self) -> pl.Series:
        return self.rows.select(confidence=probability(self.rows, self.name)).to_series()


def _of_tsv(source: Source) -> pl.DataFrame:
    """The `place` and `cells` of each pair. The format has no quoting, header or title, but a
    spreadsheet may quote every field, and people add the other two."""
    rows = read_rows(source, "\t", quoted=False)
    if rows["cells"].list.join("\t").str.contains(r'^".*"\t"').all():
        rows = read_rows(source, "\t")
    rows = rows.select(place=pl.format("line {}", "line"), cells="cells")
    for skipped, (place, cells) in enumerate(rows.head(HEADER_LINES).rows()):
        if len(cells) < 3:
            continue
        if skipped:
            log.warning("%s: the text before %s is taken for a title", source.name, place)
        columns = tables.COLUMNS.find(cells)
        if {"headword", "definition"} <= columns.keys():
            raise GlosslinkError(f"{source.name}: this is a dictionary, not a file of pairs")
        is_header = {"headword", "pos"} <= columns.keys()
        return rows.slice(skipped + 1 if is_header else skipped)
    return rows


def _of_json(source: Source) -> pl.DataFrame:
    """The `place` and `cells` of every pair, as the shared task's TSV has them."""
    found = []
    for place, _, entry in json.records(source, "body.*"):
        try:
            found += [(place, cells) for cells in _json_pairs(entry, f"{source.name}, {place}")]
        except AttributeError as error:
            raise GlosslinkError(f"{source.name}, {place}: not shaped as MWSA's JSON is") from error
    return pl.DataFrame(found, {"place": pl.String, "cells": pl.List(pl.String)}, orient="row")


def _json_pairs(entry: dict[str, object], place: str) -> list[list[str]]:
    """The cells of every pair of senses in an entry. Pairs that it does not link are `none`."""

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


def _of_frame(table: frames.Table) -> pl.DataFrame:
    rows = _COLUMNS.of_frame(table.frame, table.name)
    cells = (pl.coalesce(optional(field), pl.lit("")) for field in FIELDS)
    return rows.select("place", cells=pl.concat_list(*cells))


def as_text(rows: pl.DataFrame, confidence: bool) -> str:
    """Labelled rows, each field exactly as it was given."""
    columns = [*FIELDS[:4], "relation", *(["confidence"] if confidence else [])]
    return rows.select(columns).write_csv(separator="\t", include_header=False, quote_style="never")
