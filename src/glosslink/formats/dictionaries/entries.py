"""What the readers of nested formats have in common: entries go in, and records come out."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import Any

import polars as pl

from glosslink.data.lexicon import RELATION_FIELDS, Problem
from glosslink.data.normalising import kindred, language_code
from glosslink.formats.dictionaries.records import ReadOptions, Records, other_language

BATCH = 10_000  # rows


@dataclass(slots=True)
class Sense:
    id: str = ""
    definition: str = ""
    example: str = ""
    labels: str = ""
    translation: str = ""  # where that does not stand in for the definition
    pos: str = ""  # where it is not the entry's
    indicator: str = ""
    see: str = ""
    concept: str = ""
    place: str = ""
    relations: Sequence[tuple[str, str]] = ()
    subsenses: Sequence["Sense"] = ()
    # A reader that corrects a field also gives the file's own text, since ids are made from that.
    filed_definition: str | None = None
    filed_pos: str | None = None


@dataclass(slots=True)
class Entry:
    place: str
    headword: str
    senses: Sequence[Sense]
    id: str = ""
    pos: str = ""
    language: str = ""
    labels: str = ""
    variants: Sequence[str] = ()
    lexicon: str = ""
    filed_headword: str | None = None
    refers: bool = False  # whether its senses are in other entries, so that it needs none


class Rows:
    """Collects rows of text, and packs them into a Polars table in batches to save memory."""

    def __init__(self, *columns: str) -> None:
        self.schema = dict.fromkeys(columns, pl.String)
        self.parts = [pl.DataFrame(schema=self.schema)]
        self._cells: list[str | None] = []  # tuples would keep the garbage collector busy
        self._full = BATCH * len(columns)

    def add(self, *row: str | None) -> None:
        self._cells += row
        if len(self._cells) >= self._full:
            self._pack()

    def table(self) -> pl.DataFrame:
        """Take out the rows so far."""
        self._pack()
        parts, self.parts = self.parts, self.parts[:1]
        return pl.concat(parts)

    def _pack(self) -> None:
        if self._cells:
            width = len(self.schema)
            columns = [self._cells[start::width] for start in range(width)]
            self.parts.append(pl.DataFrame(columns, self.schema, orient="col"))
            self._cells = []


class Collector:
    """Collects the entries that a reader finds, in the language asked for, and makes `Records`."""

    def __init__(self, options: ReadOptions) -> None:
        self.options, self.entries, self._numbers = options, 0, count()
        # Readers of JSON set this to the record in hand, to name it if it is malformed.
        self.place = "the start"
        self.problems: list[Problem] = []
        self.relations = Rows(*RELATION_FIELDS)
        self.concepts = Rows("concept", "definition", "example", "labels")
        # These override the definition of the sense's concept.
        self.definitions = Rows("ref", "definition")
        self.filed = Rows("concept", "filed_definition")
        self.parents = Rows("ref", "parent")  # where a file states them apart from the senses
        self.lexicons: dict[str, tuple[str, str]] = {}  # each one's name and language
        self.filed_language: str | None = None  # of all senses
        self._other_languages = Counter[str]()  # how many senses were left out in each
        self._kept: list[tuple[pl.DataFrame, pl.DataFrame]] = []  # senses, and their relations
        self._own_relations = Rows(*RELATION_FIELDS)
        self._senses = Rows(
            *("place", "ref", "id", "definition", "example", "labels", "pos", "indicator", "see"),
            *("concept", "parent", "filed_definition", "filed_pos", "translation"),
            *("entry", "headword", "language", "variants", "lexicon", "filed_headword"),
        )

    def add(self, entry: Entry, counts: bool = True) -> None:
        """Add an entry's senses. Pass `counts=False` for a sub-entry, which is not counted."""
        wanted = self.options.language
        if wanted and (language := language_code(entry.language)) not in {*kindred(wanted), ""}:
            self._other_languages[language] += len(entry.senses)
            return
        if not entry.senses and not entry.refers:
            self.skip(entry.place, "entry without sense", f"'{entry.headword}' skipped")
        self.entries += counts
        self._add_senses(entry, entry.senses, "", entry.pos)
        if len(self._senses.parts) > 1:
            self._sift()

    def skip(self, place: str, kind: str, message: str = "skipped") -> None:
        self.problems.append(Problem(place, kind, message))

    def records(self) -> Records:
        self._sift()
        senses, relations = map(pl.concat, zip(*self._kept, strict=True))
        handle, language = pl.col("lexicon"), pl.col("language").replace("", None)
        names, languages = ({k: v[i] for k, v in self.lexicons.items()} for i in (0, 1))
        senses = senses.with_columns(
            handle.replace(names),
            pl.lit(self.filed_language, pl.String).alias("filed_language"),
            language.fill_null(
                handle.replace_strict(languages, default="", return_dtype=pl.String)
            ),
        )
        senses = _fill(senses, self.definitions.table(), "ref")
        senses = _fill(senses, self.filed.table(), "concept")
        senses = _fill(senses, concepts := self.concepts.table(), "concept")
        senses = _fill(senses, self.parents.table(), "ref")
        relations = pl.concat([relations, self.relations.table()])
        problems = self.problems + [
            other_language(*n) for n in sorted(self._other_languages.items())
        ]
        if self.options.sieve is None and not self._other_languages:  # else senses are missing
            problems += wordless(concepts.filter(pl.col("definition") != ""), senses)
        return Records(senses, self.entries, problems, relations, {*self._other_languages})

    def _sift(self) -> None:
        senses = self._senses.table().with_columns(pl.col("variants").str.split("\n"))
        senses, relations = self.options.sifted(senses), self._own_relations.table()
        self._kept.append(
            (senses, relations.filter(pl.col("source").is_in(senses["ref"].implode())))
        )

    def _add_senses(self, entry: Entry, senses: Iterable[Sense], parent: str, pos: str) -> None:
        variants = "\n".join(entry.variants) if entry.variants else None
        for s in senses:
            ref = s.id or f"_:{next(self._numbers)}"
            self._senses.add(
                s.place or entry.place,
                ref,
                s.id,
                s.definition,
                s.example,
                joined([entry.labels, s.labels]) if entry.labels else s.labels,
                s.pos or pos,
                s.indicator,
                s.see,
                s.concept,
                parent,
                s.filed_definition,
                s.filed_pos,
                s.translation,
                entry.id,
                entry.headword,
                entry.language,
                variants,
                entry.lexicon,
                entry.filed_headword,
            )
            for relation, target in s.relations:
                self._own_relations.add(ref, relation, target)
            if s.subsenses:
                self._add_senses(entry, s.subsenses, ref, s.pos or pos)


def wordless(defined: pl.DataFrame, senses: pl.DataFrame) -> list[Problem]:
    """Report each of the `defined` concepts that no sense belongs to."""
    lost = defined.select("concept").join(senses, "concept", "anti")["concept"].unique().sort()
    return [Problem(concept, "concept without word", "skipped") for concept in lost]


def joined(texts: Iterable[str | None]) -> str:
    """Join the distinct texts that are not blank with semicolons."""
    found: dict[str, None] = {}
    for text in texts:
        if text and (text := text.strip()):
            found[text] = None
    return "; ".join(found)


def in_language(texts: Mapping[str, Any], language: str) -> Any:
    """Pick from values by language tag: that in this language, else in English, else any."""
    if language in texts:
        return texts[language]
    return texts[_nearest(language, *texts)] if texts else None


@lru_cache(maxsize=1000)
def _nearest(language: str, *tags: str) -> str:
    own = language_code(language)
    return min(tags, key=lambda tag: (language_code(tag) != own, language_code(tag) != "en", tag))


def _fill(senses: pl.DataFrame, later: pl.DataFrame, on: str) -> pl.DataFrame:
    """Fill the senses' empty fields from the rows of `later` that match in the column `on`."""
    if later.is_empty():
        return senses
    later = later.filter(pl.col(on) != "").unique(on, keep="first")
    columns = [column for column in later.columns if column != on]
    both = senses.join(later, on=on, how="left", maintain_order="left")
    filled = (pl.col(c).replace("", None).fill_null(pl.col(f"{c}_right")) for c in columns)
    return both.with_columns(filled).select(senses.columns)
