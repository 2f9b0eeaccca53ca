"""The rows that Polars spells are those that XlsxWriter would have written."""

import random

import openpyxl
import polars as pl
import xlsxwriter

from glosslink.formats.syntax import sheets

PIECES = [*"a é😀&<>\"'=\t\r\n\x00\x1f\ufffe{}$", "_x0041_", "</t>", "http://a.example", "1"]


def cells(path):
    book = openpyxl.load_workbook(path, read_only=True)
    found = {
        sheet.title: [[(c.value, c.data_type) for c in row] for row in sheet] for sheet in book
    }
    book.close()
    return found


def test_cells_are_as_the_library_writes_them(tmp_path, monkeypatch):
    draw = random.Random(0)
    texts = ["".join(draw.choices(PIECES, k=draw.randrange(6))) for _ in range(298)]
    table = pl.DataFrame(
        {
            "row": range(300),
            "text": [*texts, "😀" * 20_000, None],
            "number": draw.choices([None, 0.0, 1e-7, -0.25, 3e20], k=300),
            "truth": draw.choices([None, True, False], k=300),
        }
    )
    monkeypatch.setattr(sheets, "SHEET_ROWS", 200)
    sheets.write({"all": table}, tmp_path / "own.xlsx", "")
    with xlsxwriter.Workbook(tmp_path / "reference.xlsx", {"constant_memory": True}) as book:
        for name, part in (("all", table[:200]), ("all 2", table[200:])):
            sheet = book.add_worksheet(name)
            for row, values in enumerate([part.columns, *part.rows()]):
                for column, value in enumerate(values):
                    put = sheet.write_string if value and isinstance(value, str) else sheet.write
                    put(row, column, value)
    assert cells(tmp_path / "own.xlsx") == cells(tmp_path / "reference.xlsx")
