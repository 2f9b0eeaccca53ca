"""Adding cells and sheets to an Excel workbook. The rest of its XML is left as it is, so that its
numbers, dates, formulas, formats and pictures all stay."""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl
from lxml import etree

from glosslink.errors import GlosslinkError
from glosslink.formats.source import Source
from glosslink.formats.syntax import sheets, workbook

COLOURS = ("FFDDEBF7", "FFFFF2CC")  # light blue and light yellow, for blocks in turn
_BOOK, _LINKS, _STYLES = "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"
_DATA = re.compile(rb"<((?:\w+:)?)sheetData\s*(?:/>|>(.*)</\1sheetData>)", re.S)
_ROW = re.compile(rb"<(?:\w+:)?row\b([^>]*?)(?:/>|>(.*?)</(?:\w+:)?row>)", re.S)
_CELL = rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)\d+"[^>]*'
_FILLED, _EMPTY = re.compile(_CELL + rb"(?<!/)>"), re.compile(_CELL + rb"/>")
_NUMBER = re.compile(rb"""\s(?:r|spans)=["']([^"']*)["']""")


class Block(NamedTuple):
    """Columns to add, and which of the `COLOURS` they have."""

    header: Sequence[str]
    cells: pl.DataFrame
    colour: int | None = None


class Workbook:
    def __init__(self, data: bytes) -> None:
        source = Source("the workbook", lambda: BytesIO(data))
        self._paths = workbook.sheet_paths(source)
        with ZipFile(BytesIO(data)) as archive:
            self._parts = {name: archive.read(name) for name in archive.namelist()}
        self._styles: dict[tuple[int | None, bool], int] = {}

    @classmethod
    def with_title(cls, name: str, title: Sequence[Sequence[str]], comments: str) -> "Workbook":
        """A new workbook of one sheet, which has only these rows of text."""
        import xlsxwriter

        with xlsxwriter.Workbook(data := BytesIO(), {"in_memory": True}) as book:
            book.set_properties({"comments": comments})
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(len(title) + 1, 0)
            sheet.autofilter(len(title), 0, len(title), 0)
            for number, row in enumerate(title):
                for index, text in enumerate(row):
                    if text:
                        sheet.write_string(number, index, text)
        return cls(data.getvalue())

    def free_column(self, sheet: str) -> int:
        """The index of the first column to the right of all the sheet's values."""
        used = set(_FILLED.findall(self._parts[self._paths[sheet]]))
        return max(map(workbook.column_number, used), default=0)

    def add_columns(
        self, sheet: str, blocks: Sequence[Block], column: int, row: int, headed: bool = True
    ) -> None:
        """Put the blocks side by side from this column. Their cells start in this row, and if they
        are `headed`, their headers are in the row above. Both are counted from 0."""
        height, header = len(blocks[0].cells), [name for one in blocks for name in one.header]
        if row + height > sheets.SHEET_ROWS + 1:
            raise GlosslinkError(f"a sheet has no room for {height:,} rows; write .csv or .parquet")
        parts, start = [], column
        for names, cells, colour in blocks:
            found = sheets.cells(sheets.fitted(cells), row + 1, start, self._style(colour, False))
            if headed:
                top = pl.DataFrame([names], orient="row")
                found = pl.concat([sheets.cells(top, row, start, self._style(colour, True)), found])
            parts.append(found)
            start += cells.width
        added = dict(enumerate(pl.select(pl.concat_str(parts)).to_series(), row + 1 - headed))
        old = self._parts[path := self._paths[sheet]]
        data = _DATA.search(old)
        assert data is not None
        mark = b"<%bsheetData/>" % data[1]
        root = _parsed(old[: data.start()] + mark + old[data.end() :])
        _widen(root, column, header, row + height)
        before, _, after = _written(root).partition(mark)
        rows = b"".join(_rows(data[2] or b"", added, column, data[1]))
        self._parts[path] = b"%b<%bsheetData>%b</%bsheetData>%b" % (
            *(before, data[1], rows, data[1], after),
        )

    def add_sheet(self, name: str, table: pl.DataFrame) -> None:
        """Add a last sheet, or several if the table is too long for one. A name that is taken gets
        a number."""
        for part in list(table.iter_slices(sheets.SHEET_ROWS)) or [table]:
            names = (f"{name} {n}" if n > 1 else name for n in range(1, len(self._paths) + 2))
            free = next(one for one in names if one not in map(str.lower, self._paths))
            self._add_empty(free)
            self.add_columns(free, [Block(part.columns, part)], 0, 1)

    def save(self, path: Path) -> None:
        with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as book:
            for name, part in self._parts.items():
                book.writestr(name, part)

    def _add_empty(self, name: str) -> None:
        """List a sheet in the three parts that must know it, each time in a copy of an entry."""
        types, book, links = (
            _parsed(self._parts[p]) for p in ("[Content_Types].xml", _BOOK, _LINKS)
        )
        model = book.findall(".//{*}sheet")[-1]
        number = 1 + max(int(one.get("sheetId", 0)) for one in book.iter("{*}sheet"))
        path, id = f"xl/worksheets/added{number}.xml", f"added{number}"
        link = next(key for key in map(str, model.attrib) if key.endswith("}id"))
        model.addnext(book.makeelement(model.tag, {"name": name, "sheetId": str(number), link: id}))
        kind = f"{etree.QName(link).namespace}/worksheet"
        _child(links, "Relationship", Id=id, Type=kind, Target=path.removeprefix("xl/"))
        content = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"
        _child(types, "Override", PartName=f"/{path}", ContentType=content)
        self._parts |= {"[Content_Types].xml": _written(types), _BOOK: _written(book)}
        self._parts[_LINKS], self._paths[name] = _written(links), path
        self._parts[path] = (
            f'<worksheet xmlns="{etree.QName(book).namespace}"><dimension ref="A1"/><sheetViews>'
            '<sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" state="frozen" '
            'activePane="bottomLeft"/></sheetView></sheetViews><sheetData/>'
            '<autoFilter ref="A1"/></worksheet>'
        ).encode()

    def _style(self, colour: int | None, bold: bool) -> int:
        """The number of a cell format, which is added on first use."""
        if _STYLES not in self._parts or (colour is None and not bold):
            return 0
        if (colour, bold) not in self._styles:
            root = _parsed(self._parts[_STYLES])
            fonts, fills, formats = (
                root.findall(f"{{*}}{n}")[0] for n in ("fonts", "fills", "cellXfs")
            )
            style = _child(formats, "xf", numFmtId="0", fontId="0", fillId="0", borderId="0")
            if bold:
                fonts.append(font := deepcopy(fonts[0]))
                if font.find("{*}b") is None:
                    font.insert(0, _child(font, "b"))
                style.attrib.update({"fontId": str(len(fonts) - 1), "applyFont": "1"})
            if colour is not None:
                pattern = _child(_child(fills, "fill"), "patternFill", patternType="solid")
                _child(pattern, "fgColor", rgb=COLOURS[colour % len(COLOURS)])
                style.attrib.update({"fillId": str(len(fills) - 1), "applyFill": "1"})
            for group in (fonts, fills, formats):
                group.set("count", str(len(group)))
            self._parts[_STYLES], self._styles[colour, bold] = _written(root), len(formats) - 1
        return self._styles[colour, bold]


def _rows(data: bytes, added: dict[int, str], column: int, prefix: bytes) -> Iterator[bytes]:
    """The XML of each row, with the `added` cells after its own. Empty cells that only have a
    format give way to them."""
    own: dict[int, tuple[bytes, bytes]] = {}
    number = 0
    for attributes, cells in _ROW.findall(data):
        stated = [value for value in _NUMBER.findall(attributes) if value.isdigit()]
        number = int(stated[0]) if stated else number + 1
        own[number] = _NUMBER.sub(b"", attributes), cells

    def kept(cell: re.Match[bytes]) -> bytes:
        return cell[0] if workbook.column_number(cell[1]) <= column else b""

    for number in sorted(own.keys() | added.keys()):
        attributes, cells = own.get(number, (b"", b""))
        if more := added.get(number, "").encode():
            cells = _EMPTY.sub(kept, cells) if b"/>" in cells else cells
            cells += re.sub(rb"</?", rb"\g<0>" + prefix, more) if prefix else more
        yield b'<%brow r="%d"%b>%b</%brow>' % (prefix, number, attributes, cells, prefix)


def _widen(root: etree._Element, column: int, header: Sequence[str], height: int) -> None:
    """Give the new columns their widths, and extend the sheet's dimension and filter over them."""
    from xlsxwriter.utility import xl_col_to_name

    last = xl_col_to_name(column + len(header) - 1)
    for element in (*root.findall("{*}dimension"), *root.findall("{*}autoFilter")):
        first, _, end = element.get("ref", "A1").partition(":")
        element.set("ref", f"{first}:{last}{max([height, *map(int, re.findall('[0-9]+', end))])}")
    if (widths := root.find("{*}cols")) is None:
        root.findall("{*}sheetData")[0].addprevious(widths := _child(root, "cols"))
    for old in list(widths):
        if int(old.get("min", 0)) > column:
            widths.remove(old)
        elif int(old.get("max", 0)) > column:
            old.set("max", str(column))
    for index, name in enumerate(header, column + 1):
        width = str(max(sheets.width(name), min(len(name) + 4, 40)))
        _child(widths, "col", min=str(index), max=str(index), width=width, customWidth="1")


def _child(parent: etree._Element, name: str, **attributes: str) -> etree._Element:
    return etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, name), attributes)


def _parsed(part: bytes) -> etree._Element:
    return etree.fromstring(part, etree.XMLParser(resolve_entities=False, remove_comments=True))


def _written(root: etree._Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)
