"""The tables in a Markdown document. The prose around them is passed over."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, pairwise
from typing import Any

import polars as pl

from glosslink.errors import GlosslinkError
from glosslink.formats.source import Source
from glosslink.formats.syntax.columns import Columns, without_headers

# The line under a header, such as `|---|:--:|`. Org mode and psql cross it with a plus.
_RULE = r"\|?(?:[ \t]*:?-+:?[ \t]*[|+])++(?:[ \t]*:?-+:?)?[ \t]*"
_SIGN = re.compile(rf"\|[^|\n]*+\n[ \t>]*+{_RULE}$", re.M)
_IS_RULE = re.compile(_RULE).fullmatch
_BAR = re.compile(r"(?<!\\)\|")
_INLINE = re.compile(r"[*_`\[\\~]|<\w+:")


@dataclass
class _Table:
    line: int  # of its header
    header: list[str]
    rows: list[tuple[int, list[str]]]


def recognise(source: Source) -> bool:
    return bool(_SIGN.search(source.head))


def is_ruled(source: Source, line: int) -> bool:
    """Whether this line has a rule such as `|---|` under it, which makes it a table's header."""
    below = "".join(source.head.split("\n", line + 1)[line : line + 1])
    return bool(_IS_RULE(below.strip("> \t")))


def headers(source: Source) -> Iterator[list[str]]:
    return (table.header for table in tables(source))


def read(source: Source, columns: Columns, open_ended: str) -> pl.DataFrame:
    """The known columns of each table that has them, as text, and each row's `place`."""
    if not (found := list(tables(source))):
        raise GlosslinkError(f"{source.name}: expected a table with a header")
    if not any(columns.has_required(table.header) for table in found):
        for table in found:
            table.header = columns.numbered(table.header)
    nearest = max(found, key=lambda table: columns.fit(table.header))
    parts = []
    for table in found:
        if table is nearest or columns.has_required(table.header):
            parts.append(columns.finish(_columns(table, source.name, columns, open_ended)))
        else:
            columns.report_unread(f"line {table.line}")
    return pl.concat(parts, how="diagonal")


def _columns(table: _Table, name: str, columns: Columns, open_ended: str) -> pl.DataFrame:
    found, width = columns.select(table.header, f"{name}, line {table.line}"), len(table.header)
    long = [line for line, cells in table.rows if any(cells[width:])]
    if long and found.get(open_ended) != width - 1:
        raise GlosslinkError(
            f"{name}, line {long[0]}: more cells than the header has; write | in a text as \\|"
        )

    def filed(index: int) -> list[str]:
        end = index + 1 if index < width - 1 else None
        return [" | ".join(filter(None, cells[index:end])) for _, cells in table.rows]

    texts = {column: [*map(_text, filed(index))] for column, index in found.items()}
    texts |= {columns.filed[c]: filed(index) for c, index in found.items() if c in columns.filed}
    texts["place"] = [f"line {line}" for line, _ in table.rows]
    rejoined = pl.Series("rejoined", [any(cells[width:]) for _, cells in table.rows], pl.Boolean)
    rows = pl.DataFrame(texts, dict.fromkeys(texts, pl.String)).with_columns(rejoined)
    return without_headers(rows, table.header, found)


def tables(source: Source) -> Iterator[_Table]:
    """Find the tables. A line is a row if it follows its table directly, or starts with a bar."""
    table, last = None, 0
    unquoted = ((number, text.lstrip("> ")) for number, text in source.lines())
    for (number, text), (_, below) in pairwise(chain(unquoted, [(0, "")])):
        if not _BAR.search(text) and not _IS_RULE(text):
            continue
        if _IS_RULE(text):
            last = number
        elif _IS_RULE(below) and (table is None or number > last + 1):
            if table:
                yield table
            table = _Table(number, [*map(_text, _cells(text))], [])
        elif table and (number == last + 1 or text.startswith("|")):
            last = number
            if any(cells := _cells(text)):
                table.rows.append((number, cells))
    if table:
        yield table


def _cells(line: str) -> list[str]:
    cells = [cell.strip().replace("\\|", "|") for cell in _BAR.split(line.removeprefix("|"))]
    return cells[:-1] if not cells[-1] else cells


def _text(cell: str) -> str:
    """A cell without emphasis and links' addresses. HTML stays, as it does in any other table."""
    if not _INLINE.search(cell):
        return cell
    return "".join(
        html.escape(token.content, False) if token.type == "code_inline" else token.content
        for token in _parser().parseInline(cell)[0].children or []
        if token.type != "image"
    )


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt().enable("strikethrough").disable("entity")
