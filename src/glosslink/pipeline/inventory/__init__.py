"""One inventory of meanings from several dictionaries: a layer on top of their pairwise links."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import polars as pl

from glosslink.base.notebook import as_html
from glosslink.data import lineage
from glosslink.data.labels import INVERSE_NAMES
from glosslink.errors import GlosslinkError
from glosslink.formats import inventories
from glosslink.formats.files import HasInputs, check_outputs, replacing
from glosslink.formats.links import check_output, tables, terms
from glosslink.formats.source import PathLike
from glosslink.formats.syntax import sheets
from glosslink.formats.syntax.columns import optional
from glosslink.pipeline import gaps as states

_RETIRED = dict.fromkeys(("meaning", "successor", "headword", "definition"), pl.String)


@dataclass(frozen=True, eq=False, repr=False)
class Inventory(HasInputs):
    """The senses of several dictionaries, grouped into meanings.

    `relations` says which meanings are `broader` than others, or `related` to them. `conflicts`
    has the decisions that contradict each other, and the links that had to be cut. `retired` has
    the ids of a previous inventory that are no longer used, each with its `successor`.
    """

    _senses: pl.DataFrame
    relations: pl.DataFrame
    conflicts: pl.DataFrame
    _pairs: pl.DataFrame  # all that were compared or decided, by the numbers of their senses
    _obstacles: pl.DataFrame
    dictionaries: Sequence[str]
    model: str
    inputs: Sequence[Path]  # no output may replace these
    retired: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=_RETIRED))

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
        return self._senses.select(*inventories.COLUMNS, optional("edition"))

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

    def links(self, dictionary: str) -> pl.DataFrame:
        """This dictionary's links, with it on the left: `left_id`, the other one's name as `right`,
        `right_id`, `relation`, `confidence` and `status`."""
        pairs = self._pairs_of(named_among(dictionary, self.dictionaries))
        return pairs.filter(pl.col("relation") != "none").drop("sense").sort(pl.all())

    def gaps(self, dictionary: str) -> pl.DataFrame:
        """The meanings in which this dictionary has no sense. The `state` of each is `absent`,
        `could not be compared`, or `linked` to one of its senses in another meaning. An absent one
        has a `confidence`: the probability that the dictionary has no sense to link to it. The sure
        gaps come first, and among them those that most other dictionaries have."""
        name = named_among(dictionary, self.dictionaries)
        own = self._senses.filter(dictionary=name)
        others = (
            self._senses.join(own, "meaning", "anti", maintain_order="left")
            .filter((pl.col("headword") != "") | (pl.col("definition") != ""))
            .with_columns(subject="meaning", other=pl.lit(name))
            .join(self._obstacles, ["dictionary", "id", "other"], "left", maintain_order="left")
        )
        pairs = self._pairs_of(name).select(
            "sense", "confidence", nearest_id="left_id", linked=pl.col("relation") != "none"
        )
        found = others.group_by("meaning", maintain_order=True).agg(
            pl.col("dictionary").n_unique().alias("dictionaries"),
            _listed("headword", ", "),
            _listed("pos", ", "),
            pl.col("definition").replace("", None).first(ignore_nulls=True),
            _listed("dictionary", ", ").alias("found_in"),
        )
        assessed = states.assessed(others, own, pairs).rename({"subject": "meaning"})
        found = found.join(assessed, "meaning", maintain_order="left").select(
            "meaning",
            "dictionaries",
            pl.col("gap_confidence").alias("confidence"),
            *("headword", "pos", "definition", "found_in", "has_headword"),
            *("nearest_id", "nearest_definition", "state", "reason"),
        )
        sure = pl.col("confidence")
        state = pl.col("state").cast(pl.Enum(states.STATES))
        defined = pl.col("definition").is_not_null()
        order = [sure >= states.SURE, pl.col("dictionaries"), defined, sure]
        return found.sort(state, *order, descending=[False] + [True] * 4, maintain_order=True)

    def after(self, previous: pl.DataFrame, *, steady: bool = False) -> "Inventory":
        """A copy whose meanings have the ids of an earlier inventory's table. If `steady`, it is
        the same edition for as long as it has just those ids."""
        edition = inventories.edition(previous) + 1
        ids, retired = lineage.carry(previous, self._senses, edition)
        if steady and retired.is_empty() and ids.n_unique() == previous["meaning"].n_unique():
            edition -= 1
        names = pl.DataFrame({"was": self._senses["meaning"], "now": ids}).unique()
        ends = ["left_meaning", "right_meaning"]
        return replace(
            self,
            _senses=self._senses.with_columns(meaning=ids, edition=pl.lit(edition)),
            relations=self.relations.with_columns(pl.col(ends).replace(*names)).sort(ends),
            retired=retired,
        )

    def _pairs_of(self, name: str) -> pl.DataFrame:
        """The pairs of one dictionary, turned so that it is on the left, with the other `sense`."""
        senses = self._senses.select("sense", right="dictionary", right_id="id")
        own = senses.filter(right=name).select(one="sense", left_id="right_id")
        relation = pl.col("relation").replace(INVERSE_NAMES)
        turned = self._pairs.with_columns(relation, one="other", other="one")
        pairs = pl.concat(side.join(own, "one") for side in (self._pairs, turned))
        return pairs.rename({"other": "sense"}).join(senses, "sense")[
            "left_id", "right", "right_id", "relation", "confidence", "status", "sense"
        ]

    def write(
        self,
        path: PathLike | None = None,
        *,
        relations: PathLike | None = None,
        conflicts: PathLike | None = None,
        retired: PathLike | None = None,
        gaps: tuple[str, PathLike] | None = None,
        base_iri: str | None = None,
    ) -> None:
        """Write the inventory in the format that the name asks for, and as tables its `relations`,
        its `conflicts`, its `retired` ids and the `gaps` of a dictionary, given as its name and a
        file. If anything fails, existing files stay as they were."""
        base = terms.base_iri(base_iri)
        provenance = inventories.Sources(self.model, base=base, names=self.dictionaries)
        lists = [(relations, self.relations), (conflicts, self.conflicts), (retired, self.retired)]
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
            book |= {"retired": self.retired} if len(self.retired) else {}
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


def _listed(column: str, separator: str) -> pl.Expr:
    return pl.col(column).replace("", None).unique(maintain_order=True).str.join(separator)
