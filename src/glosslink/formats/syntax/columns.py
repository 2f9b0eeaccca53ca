"""Finding a table's columns by the names that people give them."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import polars as pl

from glosslink.data.lexicon import Problem
from glosslink.errors import GlosslinkError
from glosslink.formats.source import Unrecognised

HEADER_LINES = 30  # how far down the header may be
OTHER = "other:"  # starts the name of a column that is none of the known ones
Rows = Sequence[Sequence[str]]


class Layout(NamedTuple):
    """Where a table's data starts, its header, and what was assumed to find those."""

    start: int  # the number of rows above the data
    header: Sequence[str]
    assumed: Sequence[Problem] = ()


@dataclass(frozen=True)
class Columns:
    """The columns of a kind of table, each with the names it goes by, best first."""

    names: Mapping[str, Sequence[str]]
    required: Sequence[str]
    hint: str = ""  # for a table that lacks a required one
    # Applied to each batch of rows.
    finish: Callable[[pl.DataFrame], pl.DataFrame] = pl.DataFrame.clone
    others: bool = False  # whether to read the other columns too
    errors: bool = False  # whether a spreadsheet's #REF! is kept as text, and not made empty
    # For columns that reading may change, the name under which to give their original text too.
    filed: Mapping[str, str] = field(default_factory=dict)
    # Where columns may stand, counted from 1, in a table whose header does not name them.
    numbers: Mapping[str, Sequence[int]] = field(default_factory=dict)
    # Whether a short and a long column without a header are read as the two required ones.
    bare: bool = False
    dispensable: Sequence[str] = ()  # required ones that a table of only known columns may lack
    report: Callable[[Sequence[Problem]], None] = lambda _: None  # gets what is assumed or skipped

    def find(self, header: Sequence[str]) -> dict[str, int]:
        """The index in the header of each known column that it has."""
        places = {plain(cell): index for index, cell in reversed(list(enumerate(header)))}
        found = {}
        for column, names in self.names.items():
            if name := next(filter(places.__contains__, map(plain, names)), None):
                found[column] = places.pop(name)
        return found

    def has_required(self, header: Sequence[str]) -> bool:
        return self.find(header).keys() >= set(self.required)

    def fit(self, header: Sequence[str]) -> tuple[bool, int]:
        """A key to rank headers by: whether it has all required columns, and how many known
        ones."""
        return self.has_required(header), len(self.find(header))

    def select(self, header: Sequence[str], place: str) -> dict[str, int]:
        """As `find`, with the `others` too. A missing or repeated column raises an error."""
        found, names = self.find(header), [plain(cell) for cell in header]
        spared = self.dispensable if len(found) == len(header) else ()
        if missing := [column for column in self.required if column not in (*found, *spared)]:
            has = ", ".join(header)[:200]
            raise Unrecognised(
                f"{place}: no column {' or '.join(map(repr, missing))}", f" among: {has}{self.hint}"
            )
        for index in found.values():
            if names.count(names[index]) > 1:
                raise GlosslinkError(f"{place}: two columns are named '{header[index].strip()}'")
        return found | self.rest(header)

    def rest(self, header: Sequence[str]) -> dict[str, int]:
        """The indices of the unknown columns, if `others` is set. Unnamed ones are numbered."""
        known = self.find(header).values()
        found: dict[str, int] = {}
        for index, cell in enumerate(header if self.others else ()):
            if index not in known:
                name = OTHER + cell.strip()
                if name in (OTHER, *found):
                    name = f"{OTHER}{cell.strip() or 'column'} {index + 1}"
                found[name] = index
        return found

    def header(self, rows: Rows) -> int | None:
        """The index of the first row that names the required columns, or of the closest."""
        fits = []
        for row in rows:
            fits.append(self.fit(row))
            if all(fits[-1]):
                return len(fits) - 1
        return fits.index(max(fits)) if any(named for _, named in fits) else None

    def numbered(self, header: Sequence[str]) -> list[str]:
        """The header, with the names of the columns that have `numbers` in their places."""
        cells = list(header)
        for column, numbers in self.numbers.items():
            if number := next((n for n in numbers if 0 < n <= len(cells)), None):
                cells[number - 1] = self.names[column][0]
        return cells

    def headless(self, rows: Rows, word: str) -> Layout | None:
        """Make up a header for a table without one, from `numbers` or by the rule of `bare`; None
        if neither applies. `word`, such as "line", goes before a row's number in messages."""
        filled = (sum(bool(cell.strip()) for cell in row) for row in rows)
        start = next((index for index, cells in enumerate(filled) if cells > 1), len(rows))
        data = [row for row in rows[start:] if any(row)]
        full = [row for row in data if len(row) > 1]
        if not full or 2 * len(full) < sum(map(any, rows)):
            return None
        titles = [number for number, row in enumerate(rows[:start], 1) if any(row)]
        assumed = [Problem(f"{word} {n}", "no entry", "skipped, as a title") for n in titles]
        ((width, _),) = Counter(map(len, full)).most_common(1)
        if self.numbers:
            return Layout(start, self.numbered([str(n + 1) for n in range(width)]), assumed)
        short, long = (sum(len(row[i]) for row in full) for i in (0, 1))
        two = width == 2 or not any(any(row[2:]) for row in full)
        if not (self.bare and two and len(full) == len(data) > 1 and long > 2 * short):
            return None
        order = f"read as {', then '.join(self.required)}"
        assumed.append(Problem(f"{word} {start + 1}", "no header", order))
        return Layout(start, [*self.required, *[""] * (width - 2)], assumed)

    def report_unread(self, place: str) -> None:
        """Report that one of a file's tables was skipped, as it lacks the required columns."""
        missing = " or ".join(self.required)
        self.report([Problem(place, "other table", f"skipped, as it lacks a column for {missing}")])

    def of_frame(self, frame: pl.DataFrame | pl.LazyFrame, name: str) -> pl.DataFrame:
        """The known columns as text, and each row's `place`."""
        schema = frame.collect_schema()
        found = self.select(schema.names(), name)
        dtypes = schema.dtypes()
        texts = {c: as_text(pl.nth(i), dtypes[i]) for c, i in found.items()}
        if isinstance(frame, pl.DataFrame):
            try:
                return self.finish(frame.select(place=row_places("row"), **texts))
            except pl.exceptions.PolarsError as error:
                raise GlosslinkError(
                    f"{name}: cannot be read as a table of text: {error}"
                ) from error
        rows = frame.select(**texts).with_row_index("place", 1)
        rows = rows.with_columns(place=pl.format("row {}", "place"))
        return pl.concat(map(self.finish, chain([rows.head(0).collect()], rows.collect_batches())))


def optional(*names: str) -> pl.Expr:
    """Those of the named columns that a table has. An expression on a missing one is skipped."""
    return pl.selectors.by_name(*names, require_all=False).as_expr()


def row_places(word: str) -> pl.Expr:
    return pl.lit(f"{word} ") + (pl.int_range(pl.len()) + 1).cast(pl.String)


def without_headers(
    table: pl.DataFrame, header: Sequence[str], found: Mapping[str, int]
) -> pl.DataFrame:
    """Drop the rows that repeat the header, as printed and concatenated tables have."""
    return table.filter(
        ~pl.all_horizontal(pl.col(c).fill_null("") == header[i] for c, i in found.items())
    )


@lru_cache(maxsize=1000)
def plain(name: str) -> str:
    """A column's name reduced for comparison, so that `Word(s):` and `WORD` are equal."""
    return re.sub(r"\(s\)|[\W_]", "", name.casefold())


def as_text(column: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    if isinstance(dtype, pl.List) and not dtype.inner.is_nested():
        return column.cast(pl.List(pl.String)).list.join("; ")
    if dtype.is_nested() or dtype == pl.Duration:
        return pl.struct(v=column).struct.json_encode().str.extract(r'(?s)^\{"v":(?:null|(.*))\}$')
    if dtype.is_float():  # pandas makes floats of integers if one is missing
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return column.cast(pl.String)
