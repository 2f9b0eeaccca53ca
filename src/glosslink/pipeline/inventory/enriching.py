"""One dictionary, given back with what the others can add to it, and with its gaps."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from glosslink.base.notebook import as_html
from glosslink.data.lexicon import Lexicon
from glosslink.formats import Dictionary
from glosslink.formats.dictionaries import verbatim
from glosslink.formats.dictionaries.records import FOUND_AT, ReadOptions
from glosslink.formats.dictionaries.verbatim import Original, Sheet
from glosslink.formats.files import HasInputs, check_outputs, replacing
from glosslink.formats.frames import Input
from glosslink.formats.inventories import Sources, enriched
from glosslink.formats.links import check_output, tables, terms
from glosslink.formats.source import PathLike
from glosslink.models.model import Model
from glosslink.pipeline.inventory import Inventory, lending, merging
from glosslink.pipeline.judge.settings import Judge


@dataclass(frozen=True, eq=False, repr=False)
class Enriched(HasInputs):
    """A dictionary's own table, with columns that were borrowed from others, and its gaps."""

    _original: Original
    _added: Sequence[pl.DataFrame]
    _gaps: pl.DataFrame
    lent: Mapping[str, int]  # for each source, the number of rows that it has added to
    _provenance: Sources
    inputs: Sequence[Path]  # no output may replace these

    def __len__(self) -> int:
        return len(self._added[0])

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any:
        return self.to_polars().__arrow_c_stream__(requested_schema)

    def __repr__(self) -> str:
        return f"<{len(self):,} rows, enriched from {', '.join(self.lent)}>"

    def _repr_html_(self) -> str:
        return as_html(repr(self)[1:-1], self.to_polars())

    def to_polars(self) -> pl.DataFrame:
        """The dictionary's rows and columns, followed by each source's columns."""
        return enriched.joined(self._original, self._added)

    def gaps(self) -> pl.DataFrame:
        """The meanings that the dictionary lacks, as `Inventory.gaps` lists them."""
        return self._gaps.clone()

    def write(self, path: PathLike, *, gaps: PathLike | None = None) -> None:
        """Write the table in the format that the name asks for, and the `gaps` as another. A
        workbook has them as its last sheet. If anything fails, existing files stay as they were."""
        check_outputs([path, gaps], self.inputs)
        with ExitStack() as drafts:
            if gaps is not None:
                format, draft = check_output(gaps, tables.FORMATS), replacing(gaps)
                tables.write(self._gaps, drafts.enter_context(draft), format, self._provenance)
            format = check_output(path, tables.FORMATS)
            target = drafts.enter_context(replacing(path))
            enriched.write(
                self._original, self._added, self._gaps, target, format, self._provenance
            )


def enrich(
    sources: Mapping[str, Dictionary],
    wanted: lending.Terms,
    model: Model,
    lang: str | None,
    known: Sequence[Input],
    inputs: Sequence[object],
    judge: Judge | None,
) -> Enriched:
    """Link the dictionaries, and enrich the first."""
    options = reading(merging.reading(model.config, lang))
    lexicons, (name, *others) = merging.read(sources, options), sources
    offered = lending.offers({other: lexicons[other].senses for other in others}, wanted)
    found = merging.merge(lexicons, model, known, [*inputs, *sources.values()], judge)
    return of(name, lexicons[name], table(sources[name], options), offered, found, wanted)


def reading(options: ReadOptions) -> ReadOptions:
    """The options to read all that may be borrowed, and where each sense stands in its table."""
    return replace(options, others=True)


def table(source: Dictionary, options: ReadOptions) -> Original | None:
    return None if isinstance(source, Lexicon) else verbatim.read(source, options)


def of(
    name: str,
    lexicon: Lexicon,
    original: Original | None,
    offered: Mapping[str, pl.DataFrame],
    inventory: Inventory,
    wanted: lending.Terms,
) -> Enriched:
    """Enrich one of an inventory's dictionaries. Without its `original` table, one is made."""
    senses, own = lexicon.senses, list[pl.DataFrame]()
    if original is None:
        original = _under_ids(lexicon)
        rows = pl.DataFrame({"left_id": original.sheets[0].places}).select(pl.concat_list(pl.all()))
    else:
        places = pl.concat(sheet.places for sheet in original.sheets).to_frame(FOUND_AT)
        ids = senses.group_by(FOUND_AT).agg(left_id=pl.col("id").sort())
        rows = places.join(ids, FOUND_AT, "left", maintain_order="left")
        if (lexicon.origins["given"].str.strip_chars() != lexicon.origins["id"]).any():
            made = pl.col("left_id").list.join(lending.BETWEEN).alias(f"{name}_id")
            own = [rows.select(made)]
    blocks = lending.borrowed(rows, inventory.links(name), offered, wanted)
    lent = {source: block[:, -1].count() for source, block in zip(offered, blocks, strict=True)}
    taken, added = [column for sheet in original.sheets for column in sheet.cells.columns], []
    for block in (*own, *blocks):
        block.columns = verbatim.distinct(block.columns, taken)
        taken += block.columns
        added.append(block)
    provenance = Sources(inventory.model, names=inventory.dictionaries)
    return Enriched(original, added, inventory.gaps(name), lent, provenance, inventory.inputs)


def _under_ids(lexicon: Lexicon) -> Original:
    """A row for each sense, in the order of the file. The places are their ids."""
    senses = lexicon.senses
    if len(lexicon.origins):
        senses = senses.join(lexicon.origins["id", "row"], "id").sort("row")
    more = ["example", "labels", "concept_id"]
    cells = senses.with_columns(concept_id="concept")["id", "headword", "pos", "definition", *more]
    cells = terms.without_empty(cells, more).select(pl.all().replace("", None))
    return Original([Sheet(cells.columns, cells, cells["id"])], made=True)
