"""A dictionary as a table of senses, whatever format it came in."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b

import polars as pl

from glosslink.errors import GlosslinkError
from glosslink.normalising import headword_key, language_code, part_of_speech, tidy

FIELDS = (
    *("id", "headword", "pos", "definition", "example", "labels", "language"),
    "parent",  # the id of the sense that this one is a sub-sense of
    "concept",  # the id of its synset or item, which synonyms share
)
RELATION_FIELDS = dict.fromkeys(("source", "relation", "target"), pl.String)
_CONTENT = ("headword", "pos", "definition", "language", "entry")


@dataclass(frozen=True)
class Problem:
    place: str  # a line, a row or an IRI
    kind: str
    message: str


@dataclass(frozen=True)
class Lexicon:
    """`senses` has the text columns in `FIELDS`, the headword's `variants` and its `key`. Ids are
    unique. `relations` join senses or concepts by their ids; a target may also be a headword, or
    something outside the dictionary."""

    name: str
    format: str
    senses: pl.DataFrame
    entries: int
    problems: Sequence[Problem] = ()
    relations: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=RELATION_FIELDS))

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
        nameless = _problems(senses.filter(key=""), "missing headword", "skipped")
        senses = senses.filter(pl.col("key") != "")
        if senses.is_empty() and not entries:
            raise GlosslinkError(f"{name}: there are no entries in it")
        senses, repeats = _make_unique(_identify(senses))
        undefined = senses.filter(definition="")
        empty = _problems(undefined, "empty definition", "'{headword}' ({id}) cannot be linked")
        return cls(
            name,
            format,
            senses.drop("place", "entry"),
            entries or senses.select("key", "pos", "language").n_unique(),
            (*problems, *nameless, *repeats, *empty),
        )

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
    senses = records.select("place", **texts, variants=pl.lit([], pl.List(pl.String)))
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


def _make_unique(senses: pl.DataFrame) -> tuple[pl.DataFrame, list[Problem]]:
    """Drop repeated senses, and tell apart different ones that share an id."""
    shared = senses.filter(pl.col("id").is_duplicated()).sort("example", maintain_order=True)
    if shared.is_empty():
        return senses, []
    first = pl.struct("id", *_CONTENT).is_first_distinct()
    repeated, shared = shared.filter(~first), shared.filter(first)
    clash = shared["id"].is_duplicated()
    longer = pl.col("id") + "~" + _digests(shared)
    shared = shared.with_columns(given="id", id=pl.when(clash).then(longer).otherwise("id"))
    return pl.concat([senses.filter(pl.col("id").is_unique()), shared.drop("given")]), [
        *_problems(repeated, "repeated sense", "id '{id}' again, with the same text: read once"),
        *_problems(shared.filter(clash), "duplicate id", "'{given}' is not unique: now '{id}'"),
    ]


def _digests(senses: pl.DataFrame) -> pl.Series:
    content = senses.select(pl.concat_str(_CONTENT, separator="\t")).to_series()
    digests = [blake2b(text.encode(), digest_size=5).hexdigest() for text in content]
    return pl.Series(digests, dtype=pl.String)


def _problems(rows: pl.DataFrame, kind: str, message: str) -> list[Problem]:
    return [
        Problem(row["place"], kind, message.format(**row)) for row in rows.iter_rows(named=True)
    ]
