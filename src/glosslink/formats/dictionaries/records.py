"""What a reader is asked for, and what it gives."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import polars as pl

from glosslink.data.lexicon import RELATION_FIELDS, Lexicon, Problem, no_senses_in
from glosslink.formats.dictionaries import articles
from glosslink.formats.dictionaries.sieve import Sieve


@dataclass(frozen=True)
class Wishes:
    language: str = ""
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)  # names for a table's
    keep: Sequence[str] = ()  # further properties or columns
    sieve: Sieve | None = None
    split_senses: bool = False

    def sifted(self, senses: pl.DataFrame) -> pl.DataFrame:
        return senses if self.sieve is None else self.sieve.sift(senses)


@dataclass(frozen=True)
class Records:
    """The senses of a file, or of a piece of one, as `Lexicon.of` takes them."""

    table: pl.DataFrame
    entries: int = 0
    problems: Sequence[Problem] = ()
    relations: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=RELATION_FIELDS))
    other_languages: Collection[str] = ()  # of the senses that were not wished for

    @classmethod
    def joined(cls, pieces: Mapping[str, "Records"]) -> "Records":
        """Pieces by their names, which go into the places and the made-up refs."""
        if len(pieces) == 1:
            return next(iter(pieces.values()))
        tables, relations, problems = [], [], list[Problem]()
        for number, (name, piece) in enumerate(pieces.items()):
            refs = pl.col("^(ref|parent|source)$").str.replace("^_:", f"_:{number}.")
            tables.append(piece.table.with_columns(refs, place=f"{name}, " + pl.col("place")))
            relations.append(piece.relations.with_columns(refs))
            problems += [replace(one, place=f"{name}, {one.place}") for one in piece.problems]
        entries = sum(piece.entries for piece in pieces.values())
        others = {language for piece in pieces.values() for language in piece.other_languages}
        return cls(
            pl.concat(tables, how="diagonal"), entries, problems, pl.concat(relations), others
        )

    def lexicon(self, name: str, format: str, wishes: Wishes) -> Lexicon:
        if self.other_languages and not self.entries:
            raise no_senses_in(wishes.language, name, self.other_languages)
        table, problems = self.table, self.problems
        if "definition" in table.columns and wishes.split_senses:
            table = articles.split(table)
        elif "definition" in table.columns:
            problems = [*problems, *articles.unsplit(table)]
        found = Lexicon.of(name, format, table, self.entries, problems, self.relations, wishes.keep)
        return replace(found, other_languages=self.other_languages)
