"""A dictionary as a table of senses, whatever format it came in."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b

import polars as pl

from glosslink.base.notebook import as_html
from glosslink.data import sampling
from glosslink.data.headwords import sense_keys
from glosslink.data.normalising import language_code, part_of_speech, tidy
from glosslink.errors import GlosslinkError

FIELDS = (
    *("id", "headword", "pos", "definition", "example", "labels", "language"),
    "parent",  # the id of the sense that this one is a sub-sense of
    "concept",  # the id of its synset or item, which synonyms share
    "indicator",  # a short hint, where that stands in for the definition
    "see",  # the word that the sense merely points to, as "plural of goose" does
    "lexicon",  # its part of a file that has several
)
RELATION_FIELDS = dict.fromkeys(("source", "relation", "target"), pl.String)
CORPUS = ("headword", "definition")
_CONTENT = ("headword", "pos", "definition", "language", "entry")


@dataclass(frozen=True, slots=True)
class Problem:
    place: str  # a line, a row or an IRI
    kind: str
    message: str


def _no_text() -> pl.DataFrame:
    return pl.DataFrame(schema=dict.fromkeys(CORPUS, pl.String))


@dataclass(frozen=True)
class Lexicon:
    """`senses` has the text columns in `FIELDS`, the headword's `variants` and its `key`. Ids are
    unique. `relations` join senses or concepts by their ids; a target may also be a headword, or
    something outside the dictionary. `origins` says how the file has each `id`: the reader's `row`,
    and the `given` id and that of the `entry`, as they were spelled, or else empty."""

    name: str
    format: str
    senses: pl.DataFrame
    entries: int
    problems: Sequence[Problem] = ()
    relations: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=RELATION_FIELDS))
    origins: pl.DataFrame = field(default_factory=pl.DataFrame)
    sifted: bool = False  # whether senses that cannot pair were left out
    passed: pl.DataFrame = field(default_factory=_no_text)  # those of them that `corpus` may want

    @classmethod
    def of(
        cls,
        name: str,
        format: str,
        records: pl.DataFrame,
        entries: int | None = None,
        problems: Sequence[Problem] = (),
        relations: pl.DataFrame | None = None,
        keep: Collection[str] = (),
    ) -> "Lexicon":
        """Check a reader's `records`: each sense's `place`, any of `FIELDS` or `keep`, and perhaps
        its `variants` and the id of its `entry`. Parents and relations may name a sense that has no
        id by its `ref`. Give the number of `entries` where the file has its own."""
        senses = _normalise(records, keep)
        if senses.is_empty() and not entries:
            raise GlosslinkError(f"{name}: there are no entries in it")
        senses, repeats = _make_unique(_identify(senses))
        relations = pl.DataFrame(schema=RELATION_FIELDS) if relations is None else relations
        senses, relations = _resolve(senses, relations)
        return cls(
            name,
            format,
            senses.drop("place", "entry", "ref", "row", strict=False),
            entries or _count_entries(senses),
            (*problems, *repeats, *_shortcomings(senses)),
            relations,
            _origins(senses, records),
        )

    def _repr_html_(self) -> str:
        return as_html(f"{self.name}: {len(self.senses):,} senses", self.senses[FIELDS[:4]])

    @property
    def senses_with_definition(self) -> int:
        return len(self.senses.filter(pl.col("definition") != "", indicator=""))

    @property
    def languages(self) -> list[str]:
        return sorted(set(self.senses["language"].unique()) - {""})

    @property
    def lexicons(self) -> list[str]:
        return sorted(set(self.senses["lexicon"].unique()) - {""})

    def corpus(self) -> pl.DataFrame:
        """The `headword`s and `definition`s to learn words from: all, or a bounded sample."""
        senses = pl.concat([self.senses[CORPUS], self.passed])
        return senses.filter(sampling.chosen(senses["headword"]), pl.col("definition") != "")

    def only(self, language: str) -> "Lexicon":
        """The senses in this language, and those that state none."""
        senses = self.senses.filter(pl.col("language").is_in([language, ""]))
        if senses.is_empty() and self.languages:
            raise no_senses_in(language, self.name, self.languages)
        unstated = (senses["language"] == "").any()
        senses = senses.with_columns(language=pl.lit(language))
        return replace(self, senses=sense_keys(senses, language) if unstated else senses)

    def part(self, lexicon: str) -> "Lexicon":
        """One of the lexicons or sheets that the file holds."""
        if lexicon not in self.lexicons:
            has = ", ".join(self.lexicons) or "none with a name"
            raise GlosslinkError(f"{self.name}: it has no part '{lexicon}'; it has {has}")
        senses = self.senses.filter(lexicon=lexicon)
        entries = _count_entries(senses)
        return replace(self, name=f"{self.name}#{lexicon}", senses=senses, entries=entries)


def no_senses_in(language: str, name: str, stated: Collection[str]) -> GlosslinkError:
    return GlosslinkError(
        f"{name}: no senses in '{language}'; its languages: {', '.join(sorted(stated))}"
    )


def _count_entries(senses: pl.DataFrame) -> int:
    named = senses.select(pl.col("headword").str.to_lowercase(), "pos", "language")
    return named.filter(pl.col("headword") != "").n_unique()


def _normalise(records: pl.DataFrame, keep: Collection[str]) -> pl.DataFrame:
    names = [*FIELDS, "entry", "ref", *(name for name in keep if name in records.columns)]
    texts = {
        name: tidy(pl.nth(records.get_column_index(name)))
        if name in records.columns
        else pl.lit("")
        for name in names
    }
    variants = pl.lit([], pl.List(pl.String))
    if "variants" in records.columns:
        listed = pl.col("variants").list.eval(tidy(pl.element())).list.filter(pl.element() != "")
        variants = listed.fill_null(variants)
    senses = records.select("place", **texts, variants=variants).with_row_index("row")
    undefined = pl.col("definition") == ""
    senses = senses.with_columns(
        pl.col("pos").replace({tag: part_of_speech(tag) for tag in senses["pos"].unique()}),
        pl.col("language").replace(
            {tag: language_code(tag) for tag in senses["language"].unique()}
        ),
        definition=pl.when(undefined).then("indicator").otherwise("definition"),
        indicator=pl.when(undefined).then("indicator").otherwise(pl.lit("")),
        ref=pl.when(pl.col("ref") == "").then("id").otherwise("ref"),
    )
    return sense_keys(senses)


def _identify(senses: pl.DataFrame) -> pl.DataFrame:
    """Give the senses without an id one from their content. Those that read alike are numbered."""
    unnamed = senses.filter(id="")
    if unnamed.is_empty():
        return senses
    made = unnamed["key"].str.replace_all(" ", "_") + "-" + _digests(unnamed)
    turn = pl.int_range(1, pl.len() + 1).over("id", order_by=["example", "labels"])
    numbered = pl.when(turn > 1).then(pl.format("{}~{}", "id", turn)).otherwise("id")
    unnamed = unnamed.with_columns(id=made)
    if made.is_duplicated().any():
        unnamed = unnamed.with_columns(id=numbered)
    return pl.concat([senses.filter(pl.col("id") != ""), unnamed])


def _make_unique(senses: pl.DataFrame) -> tuple[pl.DataFrame, list[Problem]]:
    """Drop repeated senses, and tell apart different ones that share an id."""
    shared = senses.filter(pl.col("id").is_duplicated()).sort("example", maintain_order=True)
    if shared.is_empty():
        return senses, []
    first = pl.struct("id", digest=_digests(shared)).is_first_distinct()
    repeated, shared = shared.filter(~first), shared.filter(first)
    clash = shared["id"].is_duplicated()
    longer = pl.col("id") + "~" + _digests(shared)
    shared = shared.with_columns(given="id", id=pl.when(clash).then(longer).otherwise("id"))
    return pl.concat([senses.filter(pl.col("id").is_unique()), shared.drop("given")]), [
        *_problems(
            repeated, "repeated sense", "id '{}' again, with the same text: read once", "id"
        ),
        *_problems(
            shared.filter(clash), "duplicate id", "'{}' is not unique: now '{}'", "given", "id"
        ),
    ]


def _resolve(senses: pl.DataFrame, relations: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Put ids in the place of refs."""
    if relations.is_empty() and (senses["parent"] == "").all():
        return senses, relations
    relations = relations.select(tidy(pl.all())).filter(pl.all_horizontal(pl.all() != ""))
    renamed = senses.filter(pl.col("ref") != pl.col("id"), pl.col("ref") != "").unique(
        "ref", keep="first"
    )
    if len(renamed):
        refs, ids = renamed["ref"], renamed["id"]
        senses = senses.with_columns(pl.col("parent").replace(refs, ids))
        relations = relations.with_columns(pl.col("source", "target").replace(refs, ids))
    return senses, relations.unique(maintain_order=True)


def _origins(senses: pl.DataFrame, records: pl.DataFrame) -> pl.DataFrame:
    def spelled(name: str) -> pl.Expr:
        text = pl.lit(records[name]).gather("row") if name in records.columns else pl.lit("")
        return text.cast(pl.String).fill_null("")

    return senses.select("id", "row", given=spelled("id"), entry=spelled("entry"))


def _shortcomings(senses: pl.DataFrame) -> list[Problem]:
    named, sense = senses.filter(pl.col("key") != ""), ("headword", "id")
    return [
        *_problems(senses.filter(key=""), "missing headword", "{} cannot be linked", "id"),
        *_problems(
            named.filter(definition=""), "empty definition", "'{}' ({}) cannot be linked", *sense
        ),
        *_problems(
            named.filter(pl.col("indicator") != ""),
            "indicator only",
            "'{}' ({}) is compared by its indicator",
            *sense,
        ),
        *_problems(
            named.filter(pl.col("see") != "", pl.col("definition") != ""),
            "cross-reference",
            "'{}' ({}) only points to '{}', and is not linked",
            *sense,
            "see",
        ),
    ]


def _digests(senses: pl.DataFrame) -> pl.Series:
    content = senses.select(pl.concat_str(_CONTENT, separator="\t")).to_series()
    digests = [blake2b(text.encode(), digest_size=5).hexdigest() for text in content]
    return pl.Series(digests, dtype=pl.String)


def _problems(rows: pl.DataFrame, kind: str, message: str, *columns: str) -> list[Problem]:
    if rows.is_empty():
        return []
    texts = rows.select("place", message=pl.format(message, *columns))
    return [Problem(place, kind, text) for place, text in texts.iter_rows()]
