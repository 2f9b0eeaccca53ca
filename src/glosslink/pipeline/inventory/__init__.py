"""One inventory of meanings from several dictionaries: a layer on top of their pairwise links."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from glosslink.base.notebook import as_html
from glosslink.data import headwords, spellings
from glosslink.errors import GlosslinkError
from glosslink.formats import inventories
from glosslink.formats.files import HasInputs, check_outputs, replacing
from glosslink.formats.links import check_output, tables, terms
from glosslink.formats.source import PathLike
from glosslink.formats.syntax import sheets


@dataclass(frozen=True, eq=False, repr=False)
class Inventory(HasInputs):
    """The senses of several dictionaries, grouped into meanings.

    `relations` says which meanings are `broader` than others, or `related` to them. `conflicts`
    has the decisions that contradict each other, and the links that had to be cut.
    """

    _senses: pl.DataFrame
    relations: pl.DataFrame
    conflicts: pl.DataFrame
    _nearest: pl.DataFrame
    dictionaries: Sequence[str]
    model: str
    inputs: Sequence[Path]  # no output may replace these

    def __len__(self) -> int:
        return self._senses["meaning"].n_unique()

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any:
        return self.to_polars().__arrow_c_stream__(requested_schema)

    def __repr__(self) -> str:
        return f"<{len(self):,} meanings of {', '.join(self.dictionaries)}>"

    def _repr_html_(self) -> str:
        return as_html(repr(self)[1:-1], self.to_polars())

    def to_polars(self) -> pl.DataFrame:
        """A row for each sense. Its `confidence` is null if no other dictionary has its meaning."""
        return self._senses.select(inventories.COLUMNS)

    def matrix(self) -> pl.DataFrame:
        """A row for each meaning, and a column with each dictionary's definitions."""
        meanings = self._senses.group_by("meaning", maintain_order=True)
        found = meanings.agg(_listed("headword", ", "), _listed("pos", ", "))
        for name in self.dictionaries:
            column = f"{name} (dictionary)" if name in found.columns else name
            own = self._senses.filter(dictionary=name).group_by("meaning")
            texts = own.agg(
                _listed("definition", " | ").replace("", "(no definition)").alias(column)
            )
            found = found.join(texts, "meaning", "left", maintain_order="left")
        return found

    def gaps(self, dictionary: str) -> pl.DataFrame:
        """The meanings that this dictionary lacks, those that most others have first, and then by
        `confidence`. That is the probability that the others' senses are one meaning, and that this
        dictionary's nearest sense is not linked to it."""
        name = named_among(dictionary, self.dictionaries)
        own = self._senses.filter(dictionary=name)
        others = self._senses.join(own, "meaning", "anti", maintain_order="left")
        defined = others.filter(pl.col("definition") != "", see="")
        shared = _spellings(defined).join(_spellings(own), "folded", "semi")["index"]
        defined = defined.with_columns(has_headword=pl.row_index().is_in(shared.implode()))
        meanings = defined.group_by("meaning", maintain_order=True)
        found = meanings.agg(
            pl.col("dictionary").n_unique().alias("dictionaries"),
            pl.col("confidence").mean(),
            _listed("headword", ", "),
            _listed("pos", ", "),
            pl.col("definition").first(),
            _listed("dictionary", ", ").alias("found_in"),
            pl.col("has_headword").any(),
        ).join(self._nearest.filter(dictionary=name), "meaning", "left", maintain_order="left")
        sure = pl.col("confidence").fill_null(1) * (1 - pl.col("likeness").fill_null(0))
        found = found.with_columns(confidence=sure.round(4)).drop("dictionary", "likeness")
        return found.sort("dictionaries", "confidence", descending=True, maintain_order=True)

    def write(
        self,
        path: PathLike | None = None,
        *,
        relations: PathLike | None = None,
        conflicts: PathLike | None = None,
        gaps: tuple[str, PathLike] | None = None,
        base_iri: str | None = None,
    ) -> None:
        """Write the inventory in the format that the name asks for, and as tables its `relations`,
        its `conflicts` and the `gaps` of a dictionary, given as its name and a file. If anything
        fails, existing files stay as they were."""
        base = terms.base_iri(base_iri)
        provenance = inventories.Sources(self.model, base=base, names=self.dictionaries)
        lists = [(relations, self.relations), (conflicts, self.conflicts)]
        lists += [(gaps[1], self.gaps(gaps[0]))] if gaps else []
        check_outputs([path, *(target for target, _ in lists)], self.inputs)
        with ExitStack() as drafts:
            for target, table in lists:
                if target is not None:
                    format = check_output(target, tables.FORMATS)
                    tables.write(table, drafts.enter_context(replacing(target)), format, provenance)
            if path is not None:
                format = check_output(path, inventories.FORMATS)
                self._write(drafts.enter_context(replacing(path)), format, provenance)

    def _write(self, path: Path, format: str, provenance: inventories.Sources) -> None:
        if format == "xlsx":
            book = {"senses": self.to_polars(), "matrix": self.matrix()}
            book |= {"relations": self.relations, "conflicts": self.conflicts}
            sheets.write(book, path, str(provenance))
        elif format in tables.FORMATS:
            tables.write(self.to_polars(), path, format, provenance)
        else:
            inventories.publish(self._senses, self.relations, path, format, provenance)


def named_among(dictionary: str, names: Sequence[str]) -> str:
    """A dictionary's name, given that or its file."""
    name = dictionary if dictionary in names else terms.dictionary_name(dictionary)
    if name not in names:
        raise GlosslinkError(f"no dictionary is named '{dictionary}'; there are {', '.join(names)}")
    return name


def _spellings(senses: pl.DataFrame) -> pl.DataFrame:
    """Each sense's `index`, with each `folded` spelling under which its headword can be paired."""
    names = senses.select("pos", "language", name=pl.concat_list("headword", "variants"))
    names = names.with_row_index().explode("name").filter(pl.col("name") != "")
    names = pl.concat([names, names.with_columns(name=headwords.as_written(names["name"]))])
    return spellings.folded(names.unique())["index", "folded"]


def _listed(column: str, separator: str) -> pl.Expr:
    return pl.col(column).replace("", None).unique(maintain_order=True).str.join(separator)
