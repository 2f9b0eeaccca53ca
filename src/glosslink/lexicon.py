"""A dictionary as a table of senses, whatever format it came in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b

import polars as pl

from glosslink.errors import GlosslinkError
from glosslink.normalising import headword_key, language_code, part_of_speech, tidy

FIELDS = ("id", "headword", "pos", "definition", "example", "language")


@dataclass(frozen=True)
class Problem:
    place: str  # a line, a row or an IRI
    kind: str
    message: str


@dataclass(frozen=True)
class Lexicon:
    """`senses` has the text columns in `FIELDS` and the headword's `key`. Ids are unique."""

    name: str
    format: str
    senses: pl.DataFrame
    entries: int
    problems: Sequence[Problem] = ()

    @classmethod
    def of(
        cls,
        name: str,
        format: str,
        records: pl.DataFrame,
        entries: int | None = None,
        problems: Sequence[Problem] = (),
    ) -> "Lexicon":
        """Check a reader's `records`: each sense's `place`, any of `FIELDS`, and perhaps the id of
        its `entry`. Give the number of `entries` where some have no senses."""
        senses = _normalise(records)
        found = list(problems)

        def report(rows: pl.DataFrame, kind: str, message: pl.Expr) -> None:
            found.extend(
                Problem(place, kind, text) for place, text in rows.select("place", message).rows()
            )

        report(senses.filter(key=""), "missing headword", pl.repeat("skipped", pl.len()))
        senses = senses.filter(pl.col("key") != "")
        if senses.is_empty() and not entries:
            raise GlosslinkError(f"{name}: there are no entries in it")

        senses = _identify(senses)
        shared = senses.filter(pl.col("id").is_duplicated()).sort("example", maintain_order=True)
        if len(shared):
            repeat = ~pl.struct(
                "id", "headword", "pos", "definition", "language", "entry"
            ).is_first_distinct()
            report(
                shared.filter(repeat),
                "repeated sense",
                pl.format("id '{}' again, with the same text: read once", "id"),
            )
            shared = shared.filter(~repeat)
            clash = shared["id"].is_duplicated()
            shared = shared.with_columns(
                given="id",
                id=pl.when(clash).then(pl.col("id") + "~" + _digests(shared)).otherwise("id"),
            )
            report(
                shared.filter(clash),
                "duplicate id",
                pl.format("'{}' names several senses: this one is '{}'", "given", "id"),
            )
            senses = pl.concat([senses.filter(pl.col("id").is_unique()), shared.drop("given")])

        report(
            senses.filter(definition=""),
            "empty definition",
            pl.format("'{}' ({}) cannot be linked", "headword", "id"),
        )
        entries = entries or senses.select("key", "pos", "language").n_unique()
        return cls(name, format, senses.drop("place", "entry"), entries, tuple(found))

    @property
    def senses_with_definition(self) -> int:
        return int((self.senses["definition"] != "").sum())

    @property
    def languages(self) -> list[str]:
        return sorted(set(self.senses["language"].unique()) - {""})

    def only(self, language: str) -> "Lexicon":
        """The senses in this language, and those that state none."""
        senses = self.senses.filter(pl.col("language").is_in([language, ""]))
        if senses.is_empty():
            stated = ", ".join(self.languages) or "none"
            raise GlosslinkError(f"{self.name}: no senses in '{language}'; its languages: {stated}")
        key = headword_key(pl.col("headword"), pl.lit(language))
        return replace(self, senses=senses.with_columns(language=pl.lit(language), key=key))


def _normalise(records: pl.DataFrame) -> pl.DataFrame:
    texts = {
        name: tidy(pl.col(name)) if name in records.columns else pl.lit("")
        for name in (*FIELDS, "entry")
    }
    senses = records.select("place", **texts)
    return senses.with_columns(
        pl.col("pos").replace({tag: part_of_speech(tag) for tag in senses["pos"].unique()}),
        pl.col("language").replace(
            {tag: language_code(tag) for tag in senses["language"].unique()}
        ),
    ).with_columns(key=headword_key(pl.col("headword"), pl.col("language")))


def _identify(senses: pl.DataFrame) -> pl.DataFrame:
    """Give the senses without an id one from their content."""
    unnamed = senses.filter(id="")
    if unnamed.is_empty():
        return senses
    made = unnamed["key"].str.replace_all(" ", "_") + "-" + _digests(unnamed)
    return pl.concat([senses.filter(pl.col("id") != ""), unnamed.with_columns(id=made)])


def _digests(senses: pl.DataFrame) -> pl.Series:
    content = senses.select(
        pl.concat_str("headword", "pos", "definition", "language", "entry", separator="\t")
    )
    digests = [blake2b(text.encode(), digest_size=5).hexdigest() for text in content.to_series()]
    return pl.Series(digests, dtype=pl.String)
