"""The MWSA shared task's format: headword, part of speech, two definitions and a label."""

from dataclasses import dataclass

import polars as pl
from rapidfuzz.distance import Levenshtein

from glosslink.errors import GlosslinkError
from glosslink.formats.delimited import read_lines
from glosslink.formats.links import probability
from glosslink.normalising import headword_key, tidy
from glosslink.relations import LABELS

FIELDS = ("headword", "pos", "left_definition", "right_definition", "label", "confidence")


@dataclass(frozen=True)
class PairFile:
    """`rows` has every pair's `line`, its four fields as `given`, and `FIELDS`."""

    name: str
    rows: pl.DataFrame

    @classmethod
    def read(cls, text: str, name: str) -> "PairFile":
        lines = read_lines(text, name).filter(pl.col("text").str.contains(r"\S"))
        cells = pl.col("text").str.split("\t")
        rows = lines.select(
            "line",
            fields=cells.list.len(),
            surplus=cells.list.slice(len(FIELDS)).list.join("").str.contains(r"\S"),
            given=cells.list.head(4),
            **{field: tidy(cells.list.get(i, null_on_oob=True)) for i, field in enumerate(FIELDS)},
        )
        # The published files have no header, but people add one, and a title above it.
        named = pl.col("headword").str.contains(r"(?i)^(?:(?:head)?word|lemma)$")
        named &= pl.col("pos").str.contains(r"(?i)^(?:pos|part.of.speech)$")
        if len(header := rows.head(10).filter(named)):
            rows = rows.filter(pl.col("line") > header["line"][0])
        if len(odd := rows.filter((pl.col("fields") < 4) | pl.col("surplus"))):
            raise GlosslinkError(
                f"{name}, line {odd['line'][0]}: found {odd['fields'][0]} field(s); expected "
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

    def labels(self) -> pl.DataFrame:
        """Each row's `label` and `confidence`, or nulls. One slip in a label's spelling passes."""
        if (self.rows["label"] == "").all():
            raise GlosslinkError(f"{self.name}: no row has a label in its fifth column")
        labels: dict[str, str | None] = {"": None}
        for line, given in (
            self.rows.unique("label", keep="first").sort("line")["line", "label"].rows()
        ):
            near = [label for label in LABELS if Levenshtein.distance(label, given.lower()) <= 1]
            if given and not near:
                expected = ", ".join(LABELS)
                raise GlosslinkError(
                    f"{self.name}, line {line}: label '{given}' is not one of {expected}"
                )
            labels[given] = near[0] if near else None
        places = self.rows.with_columns(place=pl.format("line {}", "line"))
        return places.select(
            pl.col("label").replace_strict(labels, return_dtype=pl.String),
            confidence=probability(places, self.name),
        )


def as_text(rows: pl.DataFrame, confidence: bool) -> str:
    """Labelled rows, each field exactly as it was given."""
    columns = [*FIELDS[:4], "relation", *(["confidence"] if confidence else [])]
    return rows.select(columns).write_csv(separator="\t", include_header=False, quote_style="never")
