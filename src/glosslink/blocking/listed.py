"""Pairing the senses or headwords that the user lists."""

import logging
from io import BytesIO
from pathlib import Path

import polars as pl
from pydantic import Field, model_validator

from glosslink.blocking import BlockingStage
from glosslink.blocking.forms import ENDS, Forms, compatible, sense_pairs
from glosslink.data import headwords
from glosslink.data.candidates import IDS, SIDES
from glosslink.data.lexicon import Lexicon
from glosslink.data.normalising import tidy
from glosslink.errors import GlosslinkError, by_row
from glosslink.formats import archives
from glosslink.formats.links import reading
from glosslink.formats.links.ids import with_own_ids
from glosslink.formats.links.tables import COLUMNS as LINK_COLUMNS
from glosslink.formats.links.tables import unescaped
from glosslink.formats.source import Source
from glosslink.formats.syntax import tables
from glosslink.formats.syntax.columns import Columns

log = logging.getLogger(__name__)

IN_PLACE = "the table of candidates"
COLUMNS = Columns(
    {
        **{side: LINK_COLUMNS.names[side] for side in IDS},
        **{side: [f"{side} headword", f"{side} lemma", f"{side} word"] for side in SIDES},
    },
    required=(),
)


class Listed(BlockingStage):
    """The pairs in a file. Their entries' other pairs are scored as context, but never linked."""

    name: str = "listed"
    file: Path | None = Field(
        default=None,
        description="A table with left_id and right_id, or left_headword and right_headword; "
        "or links in any format",
    )
    rows: str = Field(default="", description="Such a table as JSON Lines, in place of a file")

    @model_validator(mode="after")
    def _has_list(self) -> "Listed":
        if not self.file and not self.rows:
            raise ValueError("it needs a file, or a table with rows")
        return self

    def pairs(self, left: Lexicon, right: Lexicon) -> pl.DataFrame:
        table, name = self._read(), str(self.file or IN_PLACE)
        sides = Forms.both(left, right, undefined=False)
        by_id = set(IDS) <= set(table.columns)
        if by_id:
            table = with_own_ids(table, left, right, name)
        rows = table.with_row_index("row")
        matches = _by_id(rows, *sides) if by_id else _by_headword(rows, *sides)
        if matches.is_empty():
            raise GlosslinkError(f"{name}: none of its rows pairs two senses that have definitions")
        if len(unused := rows.join(matches, on="row", how="anti")):
            log.warning(by_row(name, unused, "left out, as it pairs no senses with definitions"))
        spelling = pl.min_horizontal("loose", "loose_right")
        pairs = sense_pairs(matches.select(*ENDS, spelling=spelling).unique(), *sides)
        if not by_id:
            return pairs
        listed = pairs.join(
            table.select(IDS).unique().with_columns(context=False), on=IDS, how="left"
        )
        return listed.with_columns(pl.col("context").fill_null(True))

    def _read(self) -> pl.DataFrame:
        given = Source(IN_PLACE, lambda: BytesIO(self.rows.encode()))
        source = archives.find(self.file) if self.file else given
        if self.file and reading.format_of(source) not in (None, *tables.NOTATIONS):
            return reading.read(self.file).filter(pl.col("relation") != "none")
        table = tables.read(source, COLUMNS) if tables.notation(source, COLUMNS) else pl.DataFrame()
        for columns in (IDS, SIDES):
            if set(columns) <= set(table.columns):
                return table.select("place", tidy(unescaped(pl.col(columns))))
        raise GlosslinkError(
            f"{source.name}: expected the columns left_id and right_id, "
            "or left_headword and right_headword"
        )


def _by_id(rows: pl.DataFrame, left: Forms, right: Forms) -> pl.DataFrame:
    own, other = (
        side.senses.select("id", "form").join(side.table, on="form") for side in (left, right)
    )
    rows = rows.select("row", *IDS).join(own, left_on="left_id", right_on="id")
    return rows.join(other, left_on="right_id", right_on="id")


def _by_headword(rows: pl.DataFrame, left: Forms, right: Forms) -> pl.DataFrame:
    def keys(side: str, forms: Forms) -> pl.Expr:
        language = forms.table["language"].mode().sort().head(1).str.join().item()
        return headwords.key(headwords.written(pl.col(side)), pl.lit(language)).alias(side)

    rows = rows.select("row", keys("left", left), keys("right", right))
    rows = rows.join(left.table, left_on="left", right_on="key")
    return compatible(rows.join(right.table, left_on="right", right_on="key"), ["pos"])
