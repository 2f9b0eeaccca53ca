"""Markdown, Anki's exports, lists in YAML and JSON, and workbooks without a header."""

import json
from zipfile import ZipFile

import pytest
import yaml
from openpyxl import Workbook

from glosslink import GlosslinkError, read

ROWS = [
    ("creel", "a wicker basket for fish"),
    ("gaff", "a hook, on a pole, for landing fish"),
    ("weir", "a fence in a stream to catch fish"),
]
OBJECTS = [{"term": term, "definition": text} for term, text in ROWS]


def lines(pattern, rows=ROWS):
    return "".join(pattern.format(*row, n=n) + "\n" for n, row in enumerate(rows, 1))


def senses(name, **options):
    return read(name, **options).senses["headword", "definition"].rows()


def problems(name, **options):
    return [(problem.place, problem.kind) for problem in read(name, **options).problems]


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("a.xlsx")
    return "a.xlsx"


HEADER = "| Term | Definition |\n|---|---|\n"
TABLE = HEADER + lines("| {} | {} |")
SAME = {
    "markdown": [
        TABLE,
        f"# Fishing\n\n{'Some prose, and more.' + chr(10) * 40}\n{TABLE}\n## Notes\n\nUse a | b.\n",
        "Term | Definition\n:-- | --:\n" + lines("{} | {}") + "Prose at once.\n",
        f"---\nauthors:\n  - name: x\n---\n<!-- a note -->\n```md\n{TABLE}```\n",
        "<div>\n\n" + "".join(f"> {line}\n" for line in TABLE.splitlines()),
        "| **Term** | *Definition* | Note\n| - | - | - |\n" + lines("| **{}** | _{}_ |"),
        HEADER + lines('| <a id="x{n}"></a>[`{}`](https://example.org/a_(b)) | {} ![x](x.png)|'),
        lines("## {n}\n\n" + HEADER + "| {} | {} |\n"),
        HEADER + lines("| {} | {} |\n| | |\n"),
    ],
    "anki": [
        "#separator:tab\n#html:false\n" + lines("{}\t{}"),
        "#separator:Semicolon\n#html:true\n" + lines('{} [sound:{n}.mp3];"<b>{}</b>"'),
        "#separator:,\n#columns:Back,Term\n" + lines('"{1}",{0}'),
        "#separator:comma\nterm,definition\n" + lines('{},"{}"'),
        "#separator:tab\n#guid column:1\n#notetype column:2\n#deck column:3\n#tags column:7\n"
        + lines('"#g|{n}"\tBasic\tSea::Fish\t{}\t{}\t\tgear'),
    ],
    "yaml": [
        yaml.dump(OBJECTS),
        yaml.dump([None, *OBJECTS, False, {}], explicit_start=True),
        "# Fishing\n" + yaml.dump(OBJECTS, default_flow_style=None, width=999),
        lines("-\n  term: {}\n  id: null\n  definition: >\n    {}\n"),
        yaml.dump({"description": "Gear", "name": "Fishing", "terms": OBJECTS}),
        yaml.dump([{"slug": one["term"], "en": one} for one in OBJECTS]),
        yaml.dump([{"title": "A", "items": OBJECTS[:1]}, {"title": "B", "items": OBJECTS[1:]}]),
    ],
    "jsonl": [
        json.dumps([None, False, OBJECTS[0], {}, "", [], 0, *OBJECTS[1:], None], indent=1),
        "".join(f"{json.dumps(one)}\nnull\n" for one in OBJECTS),
        "".join(f"{json.dumps(one)}\n" for one in [*OBJECTS, False]),
        json.dumps({"title": "Fishing", "data": {"terms": [None, *OBJECTS]}}),
    ],
}


@pytest.mark.parametrize(("format", "text"), [(f, text) for f in SAME for text in SAME[f]])
def test_a_table_reads_the_same_in_any_notation(save, format, text):
    lexicon = read(save("words.txt", text))
    assert (lexicon.format, lexicon.problems) == (format, ())
    assert lexicon.senses["headword", "definition"].rows() == ROWS


def test_markdown_keeps_text_and_counts_other_tables(save):
    rows = "| a \\| b | 2 * 3, snake_case<br>`<b>` |\n| pipe | x | y |\n"
    name = save("a.md", f"| Version | Date |\n|-|-|\n| 1 | May |\n\n{HEADER}{rows}")
    assert senses(name) == [("a | b", "2 * 3, snake_case <b>"), ("pipe", "x | y")]
    assert problems(name) == [("line 8", "unquoted separator"), ("line 1", "other table")]


def test_markdown_columns_are_named_or_numbered(save):
    name = save("a.md", "| Nr | Fachwort | Sinn |\n|-|-|-|\n" + lines("| {n} | {} | {} |"))
    with pytest.raises(GlosslinkError, match=r"line 1: no column .* among: Nr, Fachwort, Sinn"):
        read(name)
    assert senses(name, columns={"headword": "Fachwort", "definition": "Sinn"}) == ROWS
    assert senses(name, columns={"headword": "2", "definition": "3"}) == ROWS


def test_a_cell_may_quote_another_notation(save):
    assert len(senses(save("a.csv", "headword|definition\noar|a pole\n-|-\nnet|a mesh\n"))) == 3
    name = save("a.csv", f'headword,definition\ntable,"such as\n{TABLE}"\n')
    assert read(name).senses["headword"].to_list() == ["table"]
    name = save("a.txt", "- term: table\n  definition: |\n    | a | b |\n    |---|---|\n")
    assert senses(name) == [("table", "| a | b | |---|---|")]


def test_ankis_own_columns_are_ids_and_labels(save):
    name = save("a.txt", SAME["anki"][-1])
    assert read(name).senses["id", "labels"].row(0) == ("#g|1", "gear")
    turned = senses(name, columns={"headword": "5", "definition": "4"})
    assert turned == [row[::-1] for row in ROWS]


def test_records_under_languages_codes_are_in_those_languages(save):
    german = {"term": "Reuse", "def": "ein Korb zum Fischfang"}
    name = save("a.yml", yaml.dump([{"slug": "creel", "en": OBJECTS[0], "de": german}]))
    assert senses(name, lang="de") == [("Reuse", "ein Korb zum Fischfang")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (yaml.dump([*OBJECTS, "stray"]), "line 7: expected an object"),
        ("- term: a\n  definition: b: c\n", "line 2: not valid YAML"),
        ("creel: a basket, of wicker\ngaff: a hook, on a pole\n", "a list in JSON or YAML"),
    ],
)
def test_bad_yaml_is_refused(save, text, message):
    with pytest.raises(GlosslinkError, match=message):
        read(save("a.yml", text))


def test_a_workbook_needs_no_header(folder):
    name = workbook(Gear=[["Fishing"], [], *ROWS])
    assert senses(name) == ROWS
    assert problems(name) == [("sheet Gear, row 1", "no entry"), ("sheet Gear, row 3", "no header")]
    rows = [[None, n, term, None, text] for n, (term, text) in enumerate(ROWS)]
    name = workbook(A=rows[:1], Notes=[["by the editor"]], B=rows[1:])
    columns = {"headword": "3", "definition": "5"}
    assert senses(name, columns=columns) == ROWS
    assert problems(name, columns=columns) == [("sheet Notes", "other table")]
    with pytest.raises(GlosslinkError, match="no column 'headword' or 'definition'"):
        read(name)


def test_a_title_may_stand_over_a_table_without_a_header(save):
    name = save("a.txt", "Fishing\n\n" + lines("{}\t{}"))
    assert senses(name) == ROWS
    assert problems(name) == [("line 1", "no entry"), ("line 3", "no header")]


@pytest.mark.parametrize(
    "text",
    [
        lines('{},"{}"').replace("a wicker ", "a wicker\n"),
        lines("{};{};"),
        "```csv\n" + lines('{},"{}"') + "```\n",
        "```\n#separator:tab\n" + lines("{}\t{}") + "```\n",
    ],
)
def test_a_table_without_a_header_reads_the_same_however_it_was_saved(save, text):
    assert senses(save("a.txt", text)) == ROWS


@pytest.mark.parametrize("start", ["```json", "// gear"])
def test_what_keeps_json_from_being_read_is_named(save, start):
    with pytest.raises(GlosslinkError, match="line 1: JSON has no comments or code fences"):
        read(save("a.json", f"{start}\n{json.dumps(OBJECTS)}"))


def test_yaml_and_markdown_give_way_to_other_files_of_an_archive(folder):
    other = {"about.yml": "name: Gear\ndescription: words\n", "notes.md": HEADER + "| a | b |\n"}
    for files in ({"a.json": json.dumps(OBJECTS)} | other, {"README.md": "Gear", "a.md": TABLE}):
        with ZipFile("a.zip", "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        assert senses("a.zip") == ROWS
