"""Files of links, out and in."""

from functools import partial
from io import BytesIO

import polars as pl

from glosslink.formats.links import reading
from glosslink.formats.links.reading import is_links
from glosslink.formats.links.terms import Provenance
from glosslink.formats.links.writing import check_output, write
from glosslink.formats.source import PathLike, Source

__all__ = ["Provenance", "check_output", "is_links", "read", "write"]


def recognise(text: str) -> bool:
    return bool(reading.format_of(Source("text", partial(BytesIO, text.encode()))))


def read(path: PathLike, name: str = "") -> pl.DataFrame:
    return reading.read(name).rename({"relation": "label"}) if name else reading.read(path)
