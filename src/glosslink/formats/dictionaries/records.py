"""What a reader is asked for, and what it gives."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import polars as pl

from glosslink.data.lexicon import RELATION_FIELDS, Lexicon, Problem, no_senses_in
from glosslink.data.normalising import kindred, language_code, variety_distance
from glosslink.formats.dictionaries import articles
from glosslink.formats.dictionaries.sieve import Sieve
from glosslink.formats.syntax.columns import OTHER, optional

# These problems concern whole parts of a file, and are listed after those of single senses.
_OF_PARTS = ("other table", "other language")
FOUND_AT = "found_at"  # a column of senses: their place in the file


@dataclass(frozen=True)
class ReadOptions:
    language: str = ""
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)  # the user's, for each field
    keep: Sequence[str] = ()  # further properties or columns
    sieve: Sieve | None = None
    split_senses: bool = False
    variety: str = ""  # the language's tag as it was given, perhaps with a script or a region
    others: bool = False  # whether to keep a table's unknown columns, and each sense's `FOUND_AT`
    usual: str = ""  # the language to read a concept in if it has that, without dropping the others

    def sifted(self, senses: pl.DataFrame) -> pl.DataFrame:
        return senses if self.sieve is None else self.sieve.sift(senses)


@dataclass(frozen=True)
class Records:
    """The senses of a file, or of a piece of one, as `Lexicon.of` takes them."""

    table: pl.DataFrame
    entries: int = 0
    problems: Sequence[Problem] = ()
    relations: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=RELATION_FIELDS))
    other_languages: Collection[str] = ()  # of the senses that were not asked for

    @classmethod
    def joined(cls, pieces: Mapping[str, "Records"]) -> "Records":
        """Join the records of several pieces. Each place gets its piece's name, and the refs that
        readers made up get its number, so that they stay unique."""
        if len(pieces) == 1:
            return next(iter(pieces.values()))
        tables, relations, problems = [], [], list[Problem]()
        for number, (name, piece) in enumerate(pieces.items()):
            refs = optional("ref", "parent", "source").str.replace("^_:", f"_:{number}.")
            tables.append(piece.table.with_columns(refs, place=f"{name}, " + pl.col("place")))
            relations.append(piece.relations.with_columns(refs))
            problems += [replace(one, place=f"{name}, {one.place}") for one in piece.problems]
        entries = sum(piece.entries for piece in pieces.values())
        others = {language for piece in pieces.values() for language in piece.other_languages}
        return cls(
            pl.concat(tables, how="diagonal"), entries, problems, pl.concat(relations), others
        )

    def lexicon(self, name: str, format: str, options: ReadOptions) -> Lexicon:
        """Apply the options for language and numbered senses, and build the dictionary."""
        if self.other_languages and not self.entries:
            raise no_senses_in(options.language, name, self.other_languages)
        table, foreign = _in_language(self.table, options)
        problems = [*self.problems, *foreign]
        if "definition" in table.columns and options.split_senses:
            table, undivided = articles.split(table)
            problems += undivided
        elif "definition" in table.columns:
            problems += articles.unsplit(table)
        keep = [*options.keep]
        if options.others:
            table = table.with_columns(pl.col("place").alias(FOUND_AT))
            keep += [FOUND_AT, *(column for column in table.columns if column.startswith(OTHER))]
        found = Lexicon.of(name, format, table, self.entries, problems, self.relations, keep)
        ordered = tuple(sorted(found.problems, key=lambda problem: problem.kind in _OF_PARTS))
        return replace(found, problems=ordered, other_languages=self.other_languages)


def other_language(tag: str, senses: int) -> Problem:
    return Problem(f"all senses in '{tag}'", "other language", f"{senses:,} left out")


def _in_language(table: pl.DataFrame, options: ReadOptions) -> tuple[pl.DataFrame, list[Problem]]:
    """Drop the senses in other varieties of the wanted language, if the file has the wanted one.
    Senses in other languages are reported here too, but `Lexicon.only` drops them."""
    if not options.language or "language" not in table.columns:
        return table, []
    tags = table["language"].cast(pl.String).str.strip_chars()
    counts = dict(tags.drop_nulls().value_counts(name="senses").rows())
    own = [tag for tag in counts if language_code(tag) == options.language]
    distances = {tag: variety_distance(options.variety, tag) for tag in own}
    nearest = min(distances.values(), default=0)
    # A sense whose tag has only the language belongs to all its varieties.
    others = [tag for tag in own if distances[tag] > nearest and re.search("[-_]", tag)]
    foreign = [tag for tag in counts if language_code(tag) not in {*kindred(options.language), ""}]
    problems = [other_language(tag, counts[tag]) for tag in sorted(others + foreign)]
    return table.filter(~tags.is_in(others).fill_null(False)) if others else table, problems
