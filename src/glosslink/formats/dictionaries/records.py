"""What a reader is asked for, and what it gives."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import polars as pl

from glosslink import headwords
from glosslink.errors import NothingShared
from glosslink.lexicon import RELATION_FIELDS, Lexicon, Problem, no_senses_in


@dataclass(frozen=True)
class Wishes:
    language: str = ""
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)  # names for a table's
    keep: Sequence[str] = ()  # further properties or columns
    sieve: pl.Series | None = None  # the `headwords.outline` of each name that is wanted

    def sifted(self, senses: pl.DataFrame) -> pl.DataFrame:
        """The senses with a wanted `headword`, or one of their `variants`."""
        if self.sieve is None or self.sieve.is_empty():
            return senses
        listed = pl.concat_list("headword", pl.col("^variants$").fill_null([]))
        names = senses.select(name=listed).with_row_index().explode("name")
        outlines = names.select(headwords.outline(pl.col("name"))).to_series()
        places = self.sieve.search_sorted(outlines).clip(0, len(self.sieve) - 1)
        kept = senses[names["index"].filter(self.sieve.gather(places) == outlines).unique().sort()]
        return kept.with_columns(pl.col(pl.String) + "")  # a copy lets go of the other senses' text


def sieve(lexicon: Lexicon) -> pl.Series:
    """Lets through every sense that can pair with one of this dictionary."""
    names = pl.concat([lexicon.senses["headword"], lexicon.senses["variants"].explode()])
    outlines = names.drop_nulls().unique().to_frame().select(headwords.outline(pl.first()))
    return outlines.to_series().unique().sort()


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
        if wishes.sieve is not None and self.table.is_empty():
            raise NothingShared(f"{name} shares no headword with the other dictionary")
        return Lexicon.of(
            name, format, self.table, self.entries, self.problems, self.relations, wishes.keep
        )
