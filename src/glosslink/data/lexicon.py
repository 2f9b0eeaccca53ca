"""A dictionary as a table of senses, whatever format it came in."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import polars as pl

from glosslink.base.notebook import as_html
from glosslink.data import ids, markup, sampling
from glosslink.data.headwords import sense_keys
from glosslink.data.ids import FILED
from glosslink.data.normalising import cldr_code, kindred, language_code, part_of_speech, tidy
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
_MARKED_UP = ("headword", "definition", "example", "labels", "indicator")


@dataclass(frozen=True, slots=True)
class Problem:
    place: str  # a line, a row or an IRI
    kind: str
    message: str


def _no_text() -> pl.DataFrame:
    return pl.DataFrame(schema=dict.fromkeys(CORPUS, pl.String))


@dataclass(frozen=True)
class Lexicon:
    """A dictionary as it was read.

    `senses` has the text columns in `FIELDS`, the headword's `variants` and its `key`. Ids are
    unique. `relations` join senses or concepts by their ids; a target may also be a headword, or
    something outside the dictionary. `origins` says how the file has each `id`: the reader's `row`,
    and the `given` id and that of the `entry`, as they were spelled, or else empty; and the
    `FILED` text, before it was turned into what `senses` has. Files of links may name a sense by
    its `alias`, such as a sense key.
    """

    name: str
    format: str
    senses: pl.DataFrame
    entries: int
    problems: Sequence[Problem] = ()
    relations: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=RELATION_FIELDS))
    origins: pl.DataFrame = field(default_factory=pl.DataFrame)
    encoding: str = field(default="", kw_only=True)  # of a file of text
    other_languages: Collection[str] = field(default=(), kw_only=True)  # that its file has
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
        id by its `ref`. Give the number of `entries` where the file has its own. A reader that
        mends a field also gives it as `FILED`, for the sake of the sense's id."""
        senses = _normalise(records, keep)
        if senses.is_empty() and not entries:
            raise GlosslinkError(f"{name}: there are no entries in it")
        senses, repeats = _make_unique(_identify(senses))
        senses = _interpret(senses, records.columns)
        relations = pl.DataFrame(schema=RELATION_FIELDS) if relations is None else relations
        senses, relations = _resolve(senses, relations)
        return cls(
            name,
            format,
            senses.drop("place", "entry", "ref", "row", *FILED.values(), strict=False),
            entries or _count_entries(senses),
            (*problems, *repeats, *_shortcomings(senses), *_listed_twice(senses)),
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

    def as_filed(self) -> "Lexicon":
        """With the text as the file has it, which is how a project may have stored it."""
        if self.origins.is_empty():
            return self
        filed = self.origins.select(
            "id", **{name: FILED[name] for name in ("headword", "pos", "definition")}
        )
        return replace(self, senses=sense_keys(self.senses.update(filed, on="id")))

    def only(self, language: str) -> "Lexicon":
        """The senses in this language, and those that state none."""
        senses = self.senses.filter(pl.col("language").is_in([*kindred(language), ""]))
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
    filed = [
        pl.when(pl.col(name).is_not_null()).then(tidy(pl.col(name))).alias(name)
        for name in FILED.values()
        if name in records.columns
    ]
    senses = records.select("place", *filed, **texts, variants=variants).with_row_index("row")
    classes = {tag: part_of_speech(tag) for tag in _distinct(senses, "pos")}
    tags = _distinct(senses, "language")
    undefined = pl.col("definition") == ""
    senses = senses.with_columns(
        pl.col("pos").replace(classes),
        _filed(senses, "pos").replace(classes),
        pl.col("language").replace({tag: language_code(tag) for tag in tags}),
        _filed(senses, "language").replace({tag: cldr_code(tag) for tag in tags}),
        definition=pl.when(undefined).then("indicator").otherwise("definition"),
        indicator=pl.when(undefined).then("indicator").otherwise(pl.lit("")),
        ref=pl.when(pl.col("ref") == "").then("id").otherwise("ref"),
    )
    return sense_keys(senses).with_columns(_filed(senses, name) for name in FILED)


def _filed(senses: pl.DataFrame, name: str) -> pl.Expr:
    stated = [FILED[name]] if FILED[name] in senses.columns else []
    return pl.coalesce(*stated, name).alias(FILED[name])


def _distinct(senses: pl.DataFrame, name: str) -> set[str]:
    return {*senses[name].unique(), *senses.select(_filed(senses, name).unique()).to_series()}


def _interpret(senses: pl.DataFrame, given: Collection[str]) -> pl.DataFrame:
    """Markup becomes text, and WordNet's satellites become adjectives."""
    headwords = senses["headword"]
    senses = senses.with_columns(
        markup.as_text(senses[name]) for name in _MARKED_UP if name in given
    )
    senses = senses if headwords.equals(senses["headword"]) else sense_keys(senses)
    listed = senses["variants"].explode(empty_as_null=False).unique()
    if not (texts := markup.as_text(listed)).equals(listed):
        plain = pl.element().replace(dict(zip(listed, texts, strict=True)))
        senses = senses.with_columns(pl.col("variants").list.eval(plain))
    # Elsewhere `s` is a substantive, but then nothing else is, and adjectives have another tag.
    tags = set(senses["pos"].unique())
    satellites = ["satellite", *["s"] * ("noun" in tags or "adjective" not in tags)]
    return senses.with_columns(pl.col("pos").replace(satellites, "adjective"))


def _identify(senses: pl.DataFrame) -> pl.DataFrame:
    """Give the senses without an id one from their content."""
    unnamed = senses.filter(id="")
    if unnamed.is_empty():
        return senses
    return pl.concat(
        [senses.filter(pl.col("id") != ""), unnamed.with_columns(id=ids.made(unnamed))]
    )


def _make_unique(senses: pl.DataFrame) -> tuple[pl.DataFrame, list[Problem]]:
    """Drop repeated senses, and tell apart different ones that share an id."""
    shared = senses.filter(pl.col("id").is_duplicated()).sort("example", maintain_order=True)
    if shared.is_empty():
        return senses, []
    first = pl.struct("id", digest=ids.digests(shared)).is_first_distinct()
    repeated, shared = shared.filter(~first), shared.filter(first)
    clash = shared["id"].is_duplicated()
    longer = pl.col("id") + "~" + ids.digests(shared)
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
        refs, own = renamed["ref"], renamed["id"]
        senses = senses.with_columns(pl.col("parent").replace(refs, own))
        relations = relations.with_columns(pl.col("source", "target").replace(refs, own))
    return senses, relations.unique(maintain_order=True)


def _origins(senses: pl.DataFrame, records: pl.DataFrame) -> pl.DataFrame:
    def spelled(name: str) -> pl.Expr:
        text = pl.lit(records[name]).gather("row") if name in records.columns else pl.lit("")
        return text.cast(pl.String).fill_null("")

    names = {"given": spelled("id"), "entry": spelled("entry"), "alias": spelled("alias")}
    return senses.select("id", "row", *FILED.values(), **names)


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


def _listed_twice(senses: pl.DataFrame) -> list[Problem]:
    meaning = ["concept", "headword", "pos", "language", "lexicon", "definition"]
    named = senses.filter(pl.col("concept") != "").select(*meaning, "id", "place")
    twice = named.filter(pl.struct(meaning).hash().is_duplicated()).group_by(
        meaning, maintain_order=True
    )
    rows = twice.agg(pl.col("place").first(), pl.col("id").sort().str.join(" and "))
    message = "{} are one meaning of '{}', listed twice: {}"
    return _problems(rows, "repeated concept", message, "id", "headword", "concept")


def _problems(rows: pl.DataFrame, kind: str, message: str, *columns: str) -> list[Problem]:
    if rows.is_empty():
        return []
    texts = rows.select("place", message=pl.format(message, *columns))
    return [Problem(place, kind, text) for place, text in texts.iter_rows()]
