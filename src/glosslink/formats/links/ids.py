"""Finding the senses that a file of links names."""

import logging

import polars as pl

from glosslink.candidates import SIDES
from glosslink.errors import GlosslinkError, by_row
from glosslink.lexicon import Lexicon

log = logging.getLogger(__name__)

_LOCAL = r"(?:^|[#/])([^#/]+)$"


def with_own_ids(table: pl.DataFrame, left: Lexicon, right: Lexicon, name: str) -> pl.DataFrame:
    """The rows whose senses exist, under the dictionaries' ids. The others are reported."""
    given, faults = len(table), []
    for side, lexicon in zip(SIDES, (left, right), strict=True):
        column = pl.col(f"{side}_id")
        table = table.with_columns(resolve(table[f"{side}_id"], lexicon))
        unknown = ~column.is_in(lexicon.senses["id"].implode()).fill_null(True)
        message = pl.format("left out, as {} has no sense '{}'", pl.lit(lexicon.name), column)
        faults.append(table.filter(unknown).select("place", message=message))
        table = table.filter(~unknown)
    if given and table.is_empty():
        raise GlosslinkError(
            f"{by_row(name, pl.concat(faults))}\n{name}: no row has known ids; "
            "check that the left dictionary is given first"
        )
    if len(table) < given:
        log.warning(by_row(name, pl.concat(faults)))
    return table


def resolve(ids: pl.Series, lexicon: Lexicon) -> pl.Series:
    """Other tools put a dictionary's plain ids at the end of IRIs: Q42 is also .../entity/Q42."""
    own = lexicon.senses["id"]
    strange = ids.filter(~ids.is_in(own.implode()) & ids.str.contains("[:#]")).unique()
    if strange.is_empty():
        return ids
    plain = own.filter(~own.str.contains("/")).to_frame("own")
    plain = plain.with_columns(local=pl.col("own").str.strip_prefix("#")).unique(
        "local", keep="none"
    )
    found = strange.to_frame("given").with_columns(local=pl.col("given").str.extract(_LOCAL))
    found = found.join(plain, on="local")
    return ids.replace(found["given"], found["own"])
