"""A dictionary as a table of senses, whatever format it came in."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import polars as pl

from glosslink.base.notebook import as_html
from glosslink.data import ids, markup, placeholders, sampling
from glosslink.data.headwords import sense_keys
from glosslink.data.ids import FILED
from glosslink.data.normalising import (
    cldr_code,
    kindred,
    language_code,
    macrolanguage,
    part_of_speech,
    tidied,
    tidy,
)
from glosslink.errors import GlosslinkError, OtherLanguage

FIELDS = (
    *("id", "headword", "pos", "definition", "example", "labels", "language"),
    "parent",  # the id of the sense that this one is a sub-sense of
    "concept",  # the id of its synset or item, which synonyms share
    "indicator",  # a short hint, where that stands in for the definition
    "see",  # the word that the sense merely points to, as "plural of goose" does
    "lexicon",  # its part of a file that has several
)
RELATION_FIELDS = dict.fromkeys(("source", "relation", "target"), pl.String)
# Two relations by which readers give a concept's `equivalents`.
TRANSLATION, EXACT_MATCH = "translation_name", "exact_match"
ANONYMOUS = r"^_:[0-9a-f]{20,32}$"  # the RDF parser's label for `[]`, which is new in each run
CORPUS = ("headword", "definition")  # the columns from which the meanings of words are learnt
# Above this many entries, a dictionary's relations take too much memory to be used as evidence.
GRAPH_ENTRIES = 2_000_000
_MARKED_UP = ("headword", "definition", "example", "labels", "indicator")
_READING_ONLY = {"place", "entry", "ref", "row", *FILED.values()}  # columns that only reading needs


@dataclass(frozen=True, slots=True)
class Problem:
    """Something in a file that was skipped, assumed or cannot be linked."""

    place: str  # a line, a row or an IRI
    kind: str
    message: str


def _no_relations() -> pl.DataFrame:
    return pl.DataFrame(schema=RELATION_FIELDS)


def _no_text() -> pl.DataFrame:
    return pl.DataFrame(schema=dict.fromkeys(CORPUS, pl.String))


@dataclass(frozen=True)
class Lexicon:
    """A dictionary as it was read.

    `senses` has the text columns in `FIELDS`, the headword's `variants` and its `key`. Ids are
    unique. `relations` join senses or concepts by their ids; a target may also be a headword, or
    something outside the dictionary. `equivalents` have the same columns, and give a concept's
    names in other languages, and the ids that it is stated to match exactly.

    `origins` traces each `id` back to the file. It has the reader's `row`, the sense's `given` id
    and its `entry`'s id as the file spells them (or empty), and the `FILED` columns of uncorrected
    text. Its `alias` is another name, such as a sense key, that a file of links may use.
    """

    name: str
    format: str
    senses: pl.DataFrame
    entries: int
    problems: Sequence[Problem] = ()
    relations: pl.DataFrame = field(default_factory=_no_relations)
    origins: pl.DataFrame = field(default_factory=pl.DataFrame)
    equivalents: pl.DataFrame = field(default_factory=_no_relations, kw_only=True)
    encoding: str = field(default="", kw_only=True)  # of a file of text
    other_languages: Collection[str] = field(default=(), kw_only=True)  # in the file, but not read
    of_synsets: bool = field(default=False, kw_only=True)  # its concepts' senses were merged
    unwritten: int = field(default=0, kw_only=True)  # how many definitions were placeholders
    sifted: bool = False  # whether senses that cannot pair were left out
    # The text of some senses that sifting left out, which `corpus` still needs.
    passed: pl.DataFrame = field(default_factory=_no_text)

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
        """Build a dictionary from a reader's `records`: normalise the text, make the ids unique,
        and list the problems.

        A record has a `place`, and any of `FIELDS`, `keep`, `variants` and `entry` (the entry's
        id). Parents and relations may name a sense that has no id by its `ref`. A reader that
        corrects a field also gives the original in its `FILED` column, since ids are made from
        that. Pass `entries` if the file has entries of its own to count.
        """
        senses = _normalise(records, keep)
        if senses.is_empty() and not entries:
            raise GlosslinkError(f"{name}: there are no entries in it")
        senses, repeats = _make_unique(_identify(senses))
        written = _interpret(senses, records.columns)
        senses = placeholders.cleared(written)
        unwritten = int((senses["definition"] != written["definition"]).sum())
        relations = _no_relations() if relations is None else relations
        senses, relations = _name_concepts(*_resolve(senses, relations))
        problems = (*problems, *repeats, *_unusable(senses), *_listed_twice(senses))
        entries = entries or _count_entries(senses)
        own = senses[[name for name in senses.columns if name not in _READING_ONLY]]
        origins = _origins(senses, records)
        found = cls(name, format, own, entries, problems, origins=origins, unwritten=unwritten)
        return found.with_relations(relations)

    def with_relations(self, rows: pl.DataFrame) -> "Lexicon":
        """With these rows as its `relations` and its `equivalents`."""
        equal = rows["relation"].is_in([TRANSLATION, EXACT_MATCH])
        return replace(self, relations=rows.filter(~equal), equivalents=rows.filter(equal))

    def _repr_html_(self) -> str:
        return as_html(f"{self.name}: {len(self.senses):,} senses", self.senses[FIELDS[:4]])

    @property
    def senses_with_definition(self) -> int:
        return len(self.senses.filter(pl.col("definition") != "", indicator=""))

    @property
    def lacks_definitions(self) -> bool:
        """Whether it has none, or leaves most blank. Placeholders mark an unfinished dictionary,
        and not a list of terms."""
        empty, size = int((self.senses["definition"] == "").sum()), len(self.senses)
        return 0 < empty == size or 2 * (empty - self.unwritten) > size

    @property
    def is_vocabulary(self) -> bool:
        """Whether it lists concepts with their names, as a thesaurus, ontology or termbase does."""
        own = self.senses["concept"].equals(self.senses["id"])
        return own and self.format != "wikidata" and not self.of_synsets

    @property
    def has_graph(self) -> bool:
        """Whether it has relations, and is small enough for them to be evidence."""
        return not self.relations.is_empty() and self.entries <= GRAPH_ENTRIES

    @cached_property
    def languages(self) -> list[str]:
        stated = self.senses.select(pl.col("language").unique()).to_series()
        return sorted(filter(None, stated.to_list()))

    @property
    def lexicons(self) -> list[str]:
        return sorted(set(self.senses["lexicon"].unique()) - {""})

    def corpus(self) -> pl.DataFrame:
        """The `headword`s and `definition`s to learn words from: all, or a bounded sample."""
        senses = pl.concat([self.senses[CORPUS], self.passed])
        return senses.filter(sampling.chosen(senses["headword"]), pl.col("definition") != "")

    def as_filed(self) -> "Lexicon":
        """A copy with the file's uncorrected text, which a project may have stored."""
        if self.origins.is_empty():
            return self
        filed = self.origins.select(
            "id", **{name: FILED[name] for name in ("headword", "pos", "definition")}
        )
        return replace(self, senses=sense_keys(self.senses.update(filed, on="id")))

    def only(self, language: str) -> "Lexicon":
        """A copy with the senses in this language, which those that state none now join."""
        senses = self.senses
        if not {*self.languages} <= kindred(language):
            senses = senses.filter(pl.col("language").is_in([*kindred(language), ""]))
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


def in_different_languages(left: Lexicon, right: Lexicon) -> bool:
    """Whether both state their languages, and have none in common."""
    own, other = ({*map(macrolanguage, lexicon.languages)} for lexicon in (left, right))
    return bool(own and other and own.isdisjoint(other))


def are_terms(left: Lexicon, right: Lexicon) -> bool:
    """Whether their senses are told apart by names, more than by definitions under a headword."""
    undefined = left.lacks_definitions or right.lacks_definitions
    return undefined or (left.is_vocabulary and right.is_vocabulary)


def no_senses_in(language: str, name: str, stated: Collection[str]) -> OtherLanguage:
    return OtherLanguage(
        f"{name}: no senses in '{language}'; its languages: {', '.join(sorted(stated))}"
    )


def _count_entries(senses: pl.DataFrame) -> int:
    """Count the distinct combinations of headword, part of speech and language."""
    headwords = senses["headword"]
    named = pl.DataFrame([headwords.str.to_lowercase(), senses["pos"], senses["language"]])
    return named.hash_rows().filter(headwords != "").n_unique()


def _normalise(records: pl.DataFrame, keep: Collection[str]) -> pl.DataFrame:
    """Give the records every field, with tidy text, standard tags and keys. Columns that need no
    change are not copied, to save memory."""
    given = records.columns
    names = dict.fromkeys([*FIELDS, "entry", "ref", *(name for name in keep if name in given)])
    tidies = tidied(records[[name for name in (*names, *FILED.values()) if name in given]])
    blank = pl.Series([""]).new_from_index(0, len(records))
    texts = {name: tidies.get(name, blank) for name in names}
    if "indicator" in given:
        undefined, hint = texts["definition"] == "", texts["indicator"]
        texts["definition"] = hint.zip_with(undefined, texts["definition"])
        texts["indicator"] = hint.zip_with(undefined, blank)
    ref = texts["ref"]
    texts["ref"] = ref.zip_with(ref != "", texts["id"]) if "ref" in given else texts["id"]
    texts |= {filed: texts[name] for name, filed in FILED.items()}
    for filed in tidies.keys() & FILED.values():
        texts[filed] = tidies[filed].zip_with(records[filed].is_not_null(), texts[filed])
    codes = {"pos": part_of_speech, FILED["pos"]: part_of_speech}
    codes |= {"language": language_code, FILED["language"]: cldr_code}
    texts |= {name: _recoded(texts[name], code) for name, code in codes.items()}
    variants = pl.lit([], pl.List(pl.String))
    if "variants" in given:
        listed = pl.lit(records["variants"]).list.eval(tidy(pl.element()))
        variants = listed.list.filter(pl.element() != "").fill_null(variants)
    senses = pl.DataFrame({"place": records["place"], **texts}).with_row_index("row")
    return sense_keys(senses.with_columns(variants=variants))


def _recoded(tags: pl.Series, code: Callable[[str], str]) -> pl.Series:
    """Replace each tag by its code, calling `code` once for each distinct tag."""
    changes = {tag: new for tag in tags.unique() if (new := code(tag)) != tag}
    return tags.replace(changes) if changes else tags


def _interpret(senses: pl.DataFrame, given: Collection[str]) -> pl.DataFrame:
    """Turn markup into plain text, and WordNet's satellites (`s`) into adjectives."""
    headwords = senses["headword"]
    texts = [markup.as_text(senses[name]) for name in _MARKED_UP if name in given]
    tags = set(senses["pos"].unique())
    satellites = tags & {"satellite", "s"}
    if "adjective" in tags and "noun" not in tags:  # then `s` stands for substantive
        satellites.discard("s")
    if satellites:
        texts.append(senses["pos"].replace(list(satellites), "adjective"))
    senses = senses.with_columns(texts)
    senses = senses if headwords.equals(senses["headword"]) else sense_keys(senses)
    if "variants" in given:
        listed = senses["variants"].explode(empty_as_null=False).unique()
        if not (plain := markup.as_text(listed)).equals(listed):
            read = pl.element().replace(dict(zip(listed, plain, strict=True)))
            senses = senses.with_columns(pl.col("variants").list.eval(read))
    return senses


def _identify(senses: pl.DataFrame) -> pl.DataFrame:
    """Give the senses without an id one from their content."""
    if (named := senses["id"] != "").all():
        return senses
    unnamed = senses.filter(~named)
    return pl.concat([senses.filter(named), unnamed.with_columns(id=ids.made(unnamed))])


def _make_unique(senses: pl.DataFrame) -> tuple[pl.DataFrame, list[Problem]]:
    """Drop repeated senses, and tell apart different ones that share an id."""
    if senses["id"].n_unique() == len(senses):
        return senses, []
    shared = senses.filter(pl.col("id").is_duplicated()).sort("example", maintain_order=True)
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
    """Where parents and relations name a sense by its reader's `ref`, put in the sense's id."""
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


def _name_concepts(
    senses: pl.DataFrame, relations: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Name each concept that is a blank node in RDF after its first sense's id."""
    if not (anonymous := senses["concept"].str.contains(ANONYMOUS)).any():
        return senses, relations
    labels, names = senses.filter(anonymous).group_by("concept").agg(pl.min("id") + "-concept")
    return (
        senses.with_columns(pl.col("concept").replace(labels, names)),
        relations.with_columns(pl.col("source", "target").replace(labels, names)).sort(pl.all()),
    )


def _origins(senses: pl.DataFrame, records: pl.DataFrame) -> pl.DataFrame:
    rows = senses["row"]

    def as_given(name: str) -> pl.Series | pl.Expr:
        if name not in records.columns:
            return pl.lit("")
        text = records[name].cast(pl.String)
        text = text if len(rows) == len(text) and rows.is_sorted() else text[rows]
        return text.fill_null("") if text.has_nulls() else text

    names = {"given": as_given("id"), "entry": as_given("entry"), "alias": as_given("alias")}
    return senses["id", "row", *FILED.values()].with_columns(**names)


def _unusable(senses: pl.DataFrame) -> list[Problem]:
    """Report the senses that cannot be linked, or that are compared by an indicator alone."""
    named, defined, hinted, pointing = (
        senses[name] != "" for name in ("key", "definition", "indicator", "see")
    )
    sense, only_points = ["headword", "id"], "'{}' ({}) only points to '{}', and is not linked"
    faults = (  # which senses, the kind of problem, its message, and the columns that go into that
        (~named, "missing headword", "{} cannot be linked", ["id"]),
        (named & ~defined, "empty definition", "'{}' ({}) cannot be linked", sense),
        (named & hinted, "indicator only", "'{}' ({}) is compared by its indicator", sense),
        (named & pointing & defined, "cross-reference", only_points, [*sense, "see"]),
    )
    return [
        problem
        for rows, kind, message, columns in faults
        for problem in _problems(senses.filter(rows), kind, message, *columns)
    ]


def _listed_twice(senses: pl.DataFrame) -> list[Problem]:
    """Report the senses that have different ids, but the same concept, headword and definition."""
    meaning = ["concept", "headword", "pos", "language", "lexicon", "definition"]
    named = senses.filter(pl.col("concept") != "").select(*meaning, "id", "place")
    twice = named.filter(pl.struct(meaning).hash().is_duplicated()).group_by(
        meaning, maintain_order=True
    )
    rows = twice.agg(pl.col("place").first(), pl.col("id").sort().str.join(" and "))
    message = "{} are one meaning of '{}', listed twice: {}"
    return _problems(rows, "repeated concept", message, "id", "headword", "concept")


def _problems(rows: pl.DataFrame, kind: str, message: str, *columns: str) -> list[Problem]:
    """A problem for each row, with the values of `columns` in the braces of `message`."""
    texts = rows.select("place", message=pl.format(message, *columns))
    return [Problem(place, kind, text) for place, text in texts.iter_rows()]
