"""Links as a value: from a run, a file or a data frame."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from glosslink.base.notebook import as_html
from glosslink.data.candidates import IDS
from glosslink.data.lexicon import Lexicon
from glosslink.errors import GlosslinkError
from glosslink.formats.exchange import arranged
from glosslink.formats.files import HasInputs, check_outputs, located, replacing
from glosslink.formats.frames import Input, named
from glosslink.formats.links import (
    MappingSet,
    Provenance,
    check_output,
    curies,
    ids,
    reading,
    terms,
)
from glosslink.formats.links.tables import FORMATS as TABLES
from glosslink.formats.links.writing import FORMATS, write_as
from glosslink.formats.source import PathLike
from glosslink.formats.syntax.columns import optional
from glosslink.pipeline import known
from glosslink.pipeline.outcome import Outcome, Summary

_SHOWN = ("headword", "left_definition", "relation", "right_headword", "right_definition")


@dataclass(frozen=True)
class Link:
    """Two senses and their relation. What a file does not say is None."""

    left_id: str
    right_id: str
    relation: str  # broader: the left sense is wider
    confidence: float  # that the senses are linked at all
    relation_confidence: float  # that the relation is right, if they are
    headword: str
    pos: str
    left_definition: str
    right_definition: str
    right_headword: str


@dataclass(frozen=True, eq=False)
class Links(HasInputs):
    """The links between two dictionaries, and any rejections that were stated with them.

    It serves wherever a file of links does. Only `left`, `right`, `summary` and `unmatched` need
    it to come from `link`.
    """

    _rows: pl.DataFrame
    provenance: Provenance
    inputs: Sequence[Path]  # no output may replace these
    outcome: Outcome | None = None
    _filtered: bool = False

    @classmethod
    def of(cls, outcome: Outcome, model: str, inputs: Sequence[object]) -> "Links":
        names, languages = (outcome.left.name, outcome.right.name), outcome.left.languages
        language = languages[0] if len(languages) == 1 else ""
        prefixes = curies.declared(outcome.left, outcome.right)
        provenance = Provenance(model, *names, language, prefixes=prefixes)
        return cls(outcome.rows(with_none=False), provenance, located([*names, *inputs]), outcome)

    @classmethod
    def read(cls, source: Input) -> "Links":
        """From a file in any format of links, or from a data frame."""
        if isinstance(source, Links):
            return source
        rows, _ = arranged(reading.read(named(source), others=True))
        return cls(rows, Provenance(), located([source]))

    def filter(self, *conditions: Any, **values: Any) -> "Links":
        """The rows that pass, as in Polars: `filter(pl.col("confidence") > 0.9, pos="noun")`."""
        try:
            return replace(self, _rows=self._rows.filter(*conditions, **values), _filtered=True)
        except pl.exceptions.PolarsError as error:
            cause = str(error).partition("\n")[0]
            raise GlosslinkError(f"cannot filter the links: {cause}") from error

    def join(self, other: Input) -> "Links":
        """These and the `other` links of the same dictionaries, which win where they disagree."""
        later = Links.read(other)
        old, new = ids.alike(self._rows, later._rows)
        old, linked = old.join(new, IDS, "anti", nulls_equal=True), pl.col("relation") != "none"
        # A new mark of "no counterpart" removes the sense's old links, and a new link its old mark.
        for side, far in (IDS, IDS[::-1]):
            alone = pl.col(far).is_null()
            for own, others in ((linked, alone), (alone, linked)):
                old = old.filter(~(own & pl.col(side).is_in(new.filter(others)[side].implode())))
        rows = pl.concat([old, new], how="diagonal_relaxed")
        provenance = self.provenance if self.provenance.left else later.provenance
        if self.provenance != later.provenance:
            provenance = replace(provenance, model="")
        rows = rows.select(pl.exclude("right_headword"), optional("right_headword"))
        return Links(rows, provenance, [*self.inputs, *later.inputs])

    def __len__(self) -> int:
        return len(self.to_polars())

    def __iter__(self) -> Iterator[Link]:
        rows: Iterator[Any] = self.to_polars().iter_rows(named=True)
        return (Link(*map(row.get, Link.__annotations__)) for row in rows)

    def __eq__(self, other: object) -> bool:
        """Whether both state the same relations, in whatever order and with whatever confidence."""
        if not isinstance(other, Links):
            return NotImplemented
        own, others = (t[*IDS, "relation"].sort(IDS) for t in ids.alike(self._rows, other._rows))
        return own.equals(others)

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any:
        return self._rows.__arrow_c_stream__(requested_schema)

    def __repr__(self) -> str:
        left, right = self.provenance.left, self.provenance.right
        return f"<{len(self):,} links from {left} to {right}>" if left else f"<{len(self):,} links>"

    def _repr_html_(self) -> str:
        rows = self.to_polars()
        if {"left_definition", "right_definition"} <= {*rows.columns}:
            rows = rows.select(optional(name) for name in (*_SHOWN, "confidence", "status"))
        return as_html(repr(self)[1:-1], rows)

    def to_polars(self, with_none: bool = False) -> pl.DataFrame:
        """The links. `with_none` adds the rejections and, unless the links were filtered, all other
        pairs that were compared. After earlier decisions or a judge, each row has a `status`."""
        if not with_none:
            return self._rows.filter(pl.col("relation") != "none")
        return (
            self.outcome.rows(True) if self.outcome and not self._filtered else self._rows.clone()
        )

    @property
    def model(self) -> str:
        return self.provenance.model

    @property
    def left(self) -> Lexicon:
        return self._run().left

    @property
    def right(self) -> Lexicon:
        return self._run().right

    @cached_property
    def summary(self) -> Summary:
        """The counts of the run that made these links."""
        return self._run().summary(self.to_polars())

    def unmatched(self) -> pl.DataFrame:
        """Each side's senses that have no link, with the `reason`, the nearest candidate and that
        pair's `confidence`. The `state` is `absent`, with a `gap_confidence`, or `could not be
        compared`. The surest gaps under shared headwords come first."""
        return self._run().unmatched(self.to_polars())

    def write(
        self,
        path: PathLike | None = None,
        *,
        unmatched: PathLike | None = None,
        with_none: bool = False,
        base_iri: str | None = None,
        set_id: str | None = None,
        license: str | None = None,
        prefixes: Mapping[str, str] | None = None,
    ) -> None:
        """Write the links in the format that the name asks for, the unmatched senses as a table,
        or both. If anything fails, existing files stay as they were. The IRIs that are made for
        plain ids start with `base_iri`. For SSSOM, `set_id` and `license` are web addresses, and
        `prefixes` has the IRI of each prefix."""
        mapping_set = MappingSet.checked(path, set_id, license, prefixes)
        provenance = replace(
            self.provenance, base=terms.base_iri(base_iri), mapping_set=mapping_set
        )
        outputs = [(path, self.to_polars(with_none), FORMATS)] if path is not None else []
        outputs += [(unmatched, self.unmatched(), TABLES)] if unmatched is not None else []
        check_outputs([path, unmatched], self.inputs)
        with ExitStack() as drafts:
            for target, table, formats in outputs:
                format = check_output(target, formats)
                if format == "sssom.tsv" and self.outcome:
                    table = known.with_credit(table, self.outcome.decisions.pairs)
                write_as(table, drafts.enter_context(replacing(target)), format, provenance)

    def _run(self) -> Outcome:
        if self.outcome is None:
            raise GlosslinkError("links that were read or joined do not know their dictionaries")
        return self.outcome
