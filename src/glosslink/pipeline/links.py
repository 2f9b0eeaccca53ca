"""The result of a run: links, the senses left without one, and a summary."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from glosslink.data.candidates import SIDES
from glosslink.data.labels import RELATIONS
from glosslink.data.lexicon import Lexicon
from glosslink.formats import whole
from glosslink.formats.files import check_outputs, located, replacing
from glosslink.formats.links import Provenance, check_output
from glosslink.formats.links.tables import FORMATS as TABLES
from glosslink.formats.links.writing import FORMATS, write_as
from glosslink.formats.source import PathLike
from glosslink.pipeline.run import Decisions

DOUBTFUL = 0.8  # a link with a lower confidence deserves a look
GAPS = (
    *("side", "id", "headword", "pos", "definition", "reason"),
    *("nearest_id", "nearest_definition", "confidence"),
)


@dataclass(frozen=True)
class Link:
    left_id: str
    right_id: str
    relation: str  # broader: the left sense is wider
    confidence: float  # that the senses are linked at all
    relation_confidence: float  # that the relation is right, if they are
    headword: str
    pos: str
    left_definition: str
    right_definition: str


@dataclass(frozen=True)
class Summary:
    shared_entries: int
    left_only_entries: int | None  # None for a large file, of which they were not kept
    right_only_entries: int | None
    candidate_pairs: int
    threshold: float
    relations: dict[str, int]
    doubtful: int
    unmet_bounds: list[str]  # headwords with a sense that has fewer links than its lower bound


class Links:
    """The links between two dictionaries, in order of headword."""

    def __init__(
        self,
        left: Lexicon,
        right: Lexicon,
        decisions: Decisions,
        model: str,
        inputs: Iterable[object] = (),
    ) -> None:
        self.inputs = located([left.name, right.name, *inputs])  # no output may replace these
        self.left, self.right, self.model, self._decisions = left, right, model, decisions
        self._table = self.to_polars()

    def __len__(self) -> int:
        return len(self._table)

    def __iter__(self) -> Iterator[Link]:
        return (Link(*row) for row in self._table.select(*Link.__annotations__).iter_rows())

    def __repr__(self) -> str:
        return f"<{len(self):,} links from {self.left.name} to {self.right.name}>"

    def to_polars(self, with_none: bool = False) -> pl.DataFrame:
        """The links, or `with_none` all the pairs that were compared. After earlier decisions, a
        last column has each row's `status`: reviewed, bulk or proposed."""
        pairs, columns = self._decisions.pairs, [pl.col(name) for name in Link.__annotations__]
        if "known" in pairs.columns:
            proposed = pl.when(pl.col("known").is_null()).then(pl.lit("proposed"))
            status = proposed.when("bulk").then(pl.lit("bulk")).otherwise(pl.lit("reviewed"))
            columns.append(status.alias("status"))
        if not with_none:
            pairs = pairs.filter(pl.col("relation") != "none")
        return pairs.sort("key", "pos", "left_id", "right_id").select(columns)

    def unmatched(self) -> pl.DataFrame:
        """Each side's senses that have no link, with the `reason`, the nearest candidate and that
        pair's `confidence`. The surest gaps come first, and senses without a candidate last."""
        reason = (
            pl.when("candidate")
            .then(pl.lit("no counterpart"))
            .when(key="")
            .then(pl.lit("no headword"))
            .when(definition="")
            .then(pl.lit("no definition"))
            .when(pl.col("see") != "")
            .then(pl.lit("cross-reference"))
            .otherwise(pl.lit("no shared entry"))
        )
        sides, gaps = self._senses(whole(self.left), whole(self.right)), []
        for side, other in (SIDES, SIDES[::-1]):
            senses = sides[side].join(self._table, left_on="id", right_on=f"{side}_id", how="anti")
            nearest = (
                self._decisions.pairs.select(
                    "confidence", id=f"{side}_id", nearest_id=f"{other}_id"
                )
                .sort(-pl.col("confidence"), "nearest_id")
                .unique("id", keep="first")
                .join(
                    sides[other].select(nearest_id="id", nearest_definition="definition"),
                    "nearest_id",
                )
            )
            gaps.append(
                senses.select(
                    "id", "key", "headword", "pos", "definition", side=pl.lit(side), reason=reason
                ).join(nearest, "id", "left")
            )
        return (
            pl.concat(gaps)
            .sort("confidence", "side", "key", "pos", "id", nulls_last=True)
            .select(GAPS)
        )

    @cached_property
    def summary(self) -> Summary:
        entries = [
            senses.group_by(pl.struct("key", "pos", "language").hash()).agg(
                pl.col("candidate").any()
            )["candidate"]
            for senses in self._senses(self.left, self.right).values()
        ]
        return Summary(
            shared_entries=int(min(entry.sum() for entry in entries)),
            left_only_entries=None if self.left.sifted else int((~entries[0]).sum()),
            right_only_entries=None if self.right.sifted else int((~entries[1]).sum()),
            candidate_pairs=len(self._decisions.pairs),
            threshold=self._decisions.threshold,
            relations={name: int((self._table["relation"] == name).sum()) for name in RELATIONS},
            doubtful=int((self._table["confidence"] < DOUBTFUL).sum()),
            unmet_bounds=self._decisions.unmet,
        )

    def write(
        self,
        path: PathLike | None = None,
        *,
        unmatched: PathLike | None = None,
        with_none: bool = False,
    ) -> None:
        """Write the links in the format that the name asks for, the unmatched senses as a table,
        or both. If anything fails, existing files stay as they were."""
        outputs = [(path, self.to_polars(with_none), FORMATS)] if path is not None else []
        outputs += [(unmatched, self.unmatched(), TABLES)] if unmatched is not None else []
        check_outputs([path, unmatched], self.inputs)
        language = "".join(self.left.languages) if len(self.left.languages) == 1 else ""
        provenance = Provenance(self.model, self.left.name, self.right.name, language)
        with ExitStack() as drafts:
            for target, table, formats in outputs:
                format = check_output(target, formats)
                write_as(table, drafts.enter_context(replacing(target)), format, provenance)

    def _senses(self, *lexicons: Lexicon) -> dict[str, pl.DataFrame]:
        return {
            side: lexicon.senses.with_columns(  # hashes take less time and memory than ids
                candidate=pl.col("id")
                .hash()
                .is_in(self._decisions.pairs[f"{side}_id"].hash().unique().implode())
            )
            for side, lexicon in zip(SIDES, lexicons, strict=True)
        }
