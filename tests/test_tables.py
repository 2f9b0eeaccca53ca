import csv
import io

import pandas as pd
import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from glosslink import GlosslinkError, read

ROWS = [
    ["id", "headword", "pos", "definition"],
    ["1", "niño", "noun", 'persona pequeña; también "crío", según la región'],
    ["2", "cañón", "noun", "pieza de artillería, o paso estrecho entre montañas"],
]


def text(rows=ROWS, **options):
    out = io.StringIO()
    csv.writer(out, **options).writerows(rows)
    return out.getvalue()


def senses(name):
    return [list(row) for row in read(name).senses.select(ROWS[0]).rows()]


@pytest.mark.parametrize(
    "content",
    [
        *(text(delimiter=separator) for separator in ",;\t|"),
        *(text(lineterminator=end) for end in ("\n", "\r")),
        *(text().encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        text(quoting=csv.QUOTE_ALL, delimiter="\t"),
        text().rstrip(),
        "\n".join(map("\t".join, ROWS)),
        'My "glossary", by headword\n\n' + text(),
        *(f"```csv\n{text()}```{end}" for end in ("", "\n")),
        text([ROWS[0], [], ROWS[1], ["", "", "", ""], ROWS[0], ROWS[2]]),
        text([["ID", " Lemma ", "Part of speech", "MEANING"], *ROWS[1:]]),
        text([[*row[::-1], "note", ""] for row in ROWS]),
        text().replace("noun", "N.").replace("ñ", "n\u0303"),
        text().replace("pieza de", "pieza\r\nde"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(save, content):
    assert senses(save("table.txt", content)) == ROWS[1:]


@pytest.mark.parametrize("ending", ['ends so"', "ends so"])
def test_quotes_in_unquoted_tsv_are_text(save, ending):
    definitions = ['"starts so', "plain", ending]
    name = save("a.tsv", "headword\tdefinition\n" + "".join(f"w\t{d}\n" for d in definitions))
    assert read(name).senses["definition"].to_list() == definitions


@pytest.mark.parametrize("cell", ["a\tb\nc", "a\nb\tc\nd", "a\tb\nc\td"])
def test_a_quoted_cell_of_a_tsv_may_hold_a_tab_and_a_line_break(save, cell):
    name = save("a.tsv", f'headword\tdefinition\nw\t"{cell}"\nv\tplain\n')
    assert read(name).senses["definition"].to_list() == [" ".join(cell.split()), "plain"]


@settings(
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
    max_examples=60,
)
@given(
    st.lists(st.text('ab ,;|"\né', max_size=12), min_size=1, max_size=5), st.sampled_from(",;\t")
)
def test_any_definition_survives_quoting(save, definitions, separator):
    rows = [[n, "w", "noun", definition] for n, definition in enumerate(definitions)]
    found = senses(save("a.csv", text([ROWS[0], *rows], delimiter=separator)))
    assert [row[3] for row in found] == [" ".join(d.split()) for d in definitions]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (" \n", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" * 9, "unknown format"),
        ("Dear editor,\nhello.\n", "unknown format"),
        ('{"colours": [],\n"size": 1}', "unknown format"),
        ("headword,definition\n", "no entries"),
        ("id,headword,note\n1,cat,x\n", "line 1: no column 'definition'"),
        ("headword,definition,definition\na,b,c\n", "two columns"),
        ('headword,definition\na,b\nc,"cut', "line 3: a quoted field"),
        ("headword,definition,example\na,b,c\nd,cu", "line 3: the file seems cut off"),
        ("headword,definition\nслово,значение".encode()[:-1], "line 2: damaged or cut off"),
        ("headword,definition,pos\na,b, and c,noun\n", "line 2: 4 fields"),
        pytest.param("headword,definition\na," + "b" * 1_000_001, "line 2: a line of", id="long"),
    ],
)
def test_a_bad_table_is_refused_with_its_place(save, content, message):
    with pytest.raises(GlosslinkError, match=f"^bad.csv.*{message}"):
        read(save("bad.csv", content))


def test_problems_have_their_lines(save):
    rows = '1,a,"two\nlines"\n1,b,other\n2,c,\n3,,lost\n4,d,twice\n4,d,twice\n'
    lexicon = read(save("a.csv", "id,headword,definition\n" + rows))
    assert sorted((problem.place, problem.kind) for problem in lexicon.problems) == [
        ("line 2", "duplicate id"),
        ("line 4", "duplicate id"),
        ("line 5", "empty definition"),
        ("line 6", "missing headword"),
        ("line 8", "repeated sense"),
    ]
    assert (lexicon.senses["id"].n_unique(), lexicon.senses_with_definition) == (5, 4)


def test_a_missing_id_comes_from_content_and_not_position():
    frame = pl.DataFrame({"headword": ["a", "a", "b"], "definition": ["one", "two", "one"]})
    ids = set(read(frame).senses["id"])
    assert len(ids) == 3
    assert set(read(frame.reverse().head(2)).senses["id"]) < ids


@pytest.mark.parametrize("library", [pl, pd])
def test_a_frame_may_have_numbers_and_nulls(library):
    frame = library.DataFrame({"ID": [7, 8], "Term": ["a", "b"], "Gloss": ["one", None]})
    assert read(frame).senses["id", "definition"].rows() == [("7", "one"), ("8", "")]
    with pytest.raises(GlosslinkError, match="no column 'definition'"):
        read(frame, columns={"definition": "Text", "example": "Gloss"})


def test_a_long_field_reads_without_changing_the_programs_csv_limit(tmp_path):
    path, long = tmp_path / "long.csv", "word " * 40_000
    path.write_text(f'headword,definition\noar,"{long}\nend"\n')
    usual = csv.field_size_limit(1000)
    try:
        assert read(path).senses["definition"].to_list() == [f"{long}end"]
        assert csv.field_size_limit() == 1000
    finally:
        csv.field_size_limit(usual)
