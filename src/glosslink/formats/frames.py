"""Data frames in the place of files."""

import os
from dataclasses import dataclass
from typing import Any, Protocol

import polars as pl

from glosslink.errors import GlosslinkError
from glosslink.formats.source import PathLike


class Frame(Protocol):
    """A data frame from Polars, pandas or Arrow."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


@dataclass(frozen=True, eq=False)
class Table:
    """A data frame with a name, which messages use as they would a file's."""

    name: str
    frame: pl.DataFrame

    def __str__(self) -> str:
        return self.name


Input = PathLike | Frame | Table


def named(source: Input, name: str = "the data frame") -> PathLike | Table:
    """Return a path as it is, and a data frame as a `Table` with this name."""
    return source if isinstance(source, str | os.PathLike | Table) else table(source, name)


def table(frame: Any, name: str) -> Table:
    try:
        if type(frame).__module__.partition(".")[0] == "pandas":
            frame = _of_pandas(frame)
        return Table(name, pl.DataFrame(frame))
    except (TypeError, ValueError, ImportError, pl.exceptions.PolarsError) as error:
        raise GlosslinkError(f"{name}: cannot be read as a table of text: {error}") from error


def _of_pandas(frame: Any) -> list[pl.Series]:
    """A pandas frame's columns as text, since Polars' own conversion needs PyArrow. A named index
    counts as a column."""

    def cell(value: Any) -> Any:
        listed = isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0
        return "; ".join(map(str, value)) if listed else value

    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return [
        pl.Series(
            str(name),
            (column.map(cell) if column.dtype == object else column)
            .convert_dtypes()
            .astype("string")
            .to_numpy(object, na_value=None)
            .tolist(),
            pl.String,
        )
        for name, column in frame.reset_index(levels).items()
    ]
