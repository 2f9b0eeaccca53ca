"""Giving a dictionary back with what its linked senses have in others."""

import csv
import json
from datetime import datetime
from itertools import product
from pathlib import Path

import openpyxl
import polars as pl
import pyoxigraph as ox
import pytest
from typer.testing import CliRunner

import glosslink
from glosslink import GlosslinkError
from glosslink.cli import app

TIDE = "the regular rise and fall of the sea"
QUAY = "a stone platform where ships tie up"
FEAST = "a season or festival in the church year"
CRANE = "a large wading bird with long legs"
MINE = f"""id,headword,definition,note
m3,tide,{TIDE},=1+1
m1,crane,"{CRANE}", 007
m2,quay,{QUAY},"two
lines"
"""
OTHER = f"""id,headword,definition,example,labels,translation,synset,etymology
o1,tide,{TIDE},=the tide is out,nautical,Gezeiten,s1,Old English
o2,flood,{TIDE},,,,s1,
o3,tide,{FEAST},,,,s2,
o4,quay,{QUAY},moored at the quay,,Kai,s3,French
"""


@pytest.fixture
def files(save):
    return save("mine.csv", MINE), save("other.csv", OTHER)


def rows(name, encoding="utf-8-sig", **dialect):
    with Path(name).open(encoding=encoding, newline="") as file:
        return list(csv.reader(file, **dialect))


def lent(found, column="other_id"):
    return dict(found.to_polars()["id", column].drop_nulls().rows())


def test_her_table_comes_back_with_what_was_borrowed(files):
    arguments = ["enrich", *files, "-o", "rich.csv", "--gaps-output", "gaps.csv"]
    assert "2 from other" in CliRunner().invoke(app, arguments).stderr
    header, tide, crane, _ = found = rows("rich.csv")
    assert [row[:4] for row in found] == rows("mine.csv")
    added = dict(zip(header[4:], tide[4:], strict=True))
    assert 0.5 < float(added.pop("other_confidence")) <= 1
    assert added == {
        "other_id": "o1",
        "other_concept_id": "s1",
        "other_definition": TIDE,
        "other_example": "'=the tide is out",
        "other_synonyms": "flood",
        "other_labels": "nautical",
        "other_translation": "Gezeiten",
        "other_etymology": "Old English",
        "other_status": "proposed",
    }
    assert not any(crane[4:])
    assert pl.read_csv("gaps.csv")["definition", "state"].rows() == [(FEAST, "absent")]


def test_she_chooses_the_links_that_lend(files, save):
    known = save("known.csv", "left_id,right_id,relation\nm3,o1,exact\nm3,o3,related\n")
    assert lent(glosslink.enrich(*files, known=known)) == {"m3": "o1", "m2": "o4"}
    assert lent(glosslink.enrich(*files, known=known, reviewed=True)) == {"m3": "o1"}
    assert lent(glosslink.enrich(*files, known=known, min_confidence=1)) == {"m3": "o1"}
    found = glosslink.enrich(*files, known=known, relations=["exact", "related"])
    assert lent(found)["m3"] == "o1 | o3"
    assert lent(found, "other_relation") == {"m3": "exact | related", "m2": "exact"}
    assert lent(found, "other_status") == {"m3": "reviewed", "m2": "proposed"}


def test_she_chooses_the_fields(files):
    CliRunner().invoke(app, ["enrich", *files, "-o", "a.csv", "--fields", "Examples,etymology"])
    expected = ["example", "etymology", "confidence", "status"]
    assert rows("a.csv")[0][4:] == [f"other_{name}" for name in expected]


def test_a_column_of_hers_is_never_replaced(files):
    glosslink.enrich(*files, fields=["id"]).write("once.csv")
    twice = glosslink.enrich("once.csv", "other.csv", fields=["id"])
    assert lent(twice) == lent(twice, "other_id_2") == {"m3": "o1", "m2": "o4"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_a_spreadsheets_csv_keeps_its_title_separator_and_odd_rows(files, save, encoding):
    lines = ["Glossaire été;;", "id;headword;definition", f'a;tide ;"{TIDE}"', ";;", "b;été;", ""]
    lines += [f"c;quay;{QUAY}", ""]
    save("own.csv", "\r\n".join(lines).encode(encoding))
    glosslink.enrich("own.csv", "other.csv", fields=["id"]).write("rich.csv")
    found = Path("rich.csv").read_bytes().decode("utf-8-sig").split("\r\n")
    assert [new[: len(old)] for old, new in zip(lines, found, strict=True)] == lines
    assert [row[3] for row in rows("rich.csv", delimiter=";")[2:]] == ["o1", "", "", "", "o4"]


@pytest.mark.parametrize("delimiter", ",\t")
def test_any_cells_return_verbatim(files, delimiter):
    notes = ["".join(signs) for signs in product(["", *'a ,;"\n\t='], repeat=3)]
    notes = [note for note in notes if not {"\n", delimiter} <= {*note}]  # these look like rows
    own = [["headword", "note", "definition"]]
    own += [[f"word{n}", note, f"text {n}"] for n, note in enumerate(notes)] + [["quay", "", QUAY]]
    with Path("own.txt").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(own)
    glosslink.enrich("own.txt", "other.csv", fields=["id"]).write("rich.csv")
    found = rows("rich.csv")
    assert [row[:3] for row in found] == own
    assert [row[-3] for row in found[1:]] == [""] * len(notes) + ["o4"]


@pytest.mark.parametrize("ending", ["jsonl", "parquet", "md", "yaml", "frame"])
def test_other_tables_keep_their_rows_and_columns(files, save, ending):
    own = pl.DataFrame({"word": ["tide", "crane", "quay"], "meaning": [TIDE, CRANE, QUAY]})
    own = own.with_columns(rank=pl.Series([3, 1, 2]).cast(str if ending == "md" else int))
    own.write_ndjson("own.jsonl")
    own.write_parquet("own.parquet")
    save(
        "own.md", "\n".join(f"|{'|'.join(map(str, r))}|" for r in [own.columns, "---", *own.rows()])
    )
    save(
        "own.yaml", "".join(f"- word: {w}\n  meaning: {m}\n  rank: {r}\n" for w, m, r in own.rows())
    )
    found = glosslink.enrich(own if ending == "frame" else f"own.{ending}", "other.csv")
    found.write("rich.parquet")
    assert pl.read_parquet("rich.parquet")[:, :3].cast(own.schema).equals(own)
    assert found.to_polars()["other_id"].to_list() == ["o1", None, "o4"]


def test_other_formats_give_a_table_under_her_ids(folder):
    found = glosslink.enrich("pocket.ttl", "harbour.csv", "lakeside.xml").to_polars()
    assert sorted(found["id"]) == sorted(glosslink.read("pocket.ttl").senses["id"])
    bank = found.row(by_predicate=pl.col("id").str.ends_with("bank-n2"), named=True)
    assert bank["harbour_example"] == "We fished from the bank."
    assert (bank["lakeside_concept_id"], bank["lakeside_synonyms"]) == ("shore", "riverside")


def test_a_workbook_sets_the_additions_apart_and_lists_the_gaps(files):
    glosslink.enrich(*files).write("rich.xlsx")
    senses, gaps = openpyxl.load_workbook("rich.xlsx")
    assert [[cell.value for cell in row[:4]] for row in senses] == rows("mine.csv")
    assert {cell.data_type for cell in (senses["D2"], senses["H2"])} == {"s"}
    assert senses["H2"].value == "=the tide is out"
    assert [cell.fill.patternType for cell in senses[2][3:5]] == [None, "solid"]
    assert (gaps.title, gaps["F2"].value) == ("gaps", FEAST)
    assert len(glosslink.read("rich.xlsx").senses) == 3


def test_her_workbook_keeps_its_types_formats_and_other_sheets(files):
    book = openpyxl.Workbook()
    own = [["My words", None, None, None], ["headword", "definition", "added", "length"]]
    own += [
        ["crane", CRANE, 0.5, None],
        [None] * 4,
        ["tide", TIDE, datetime(2020, 1, 2), "=LEN(B5)"],
    ]
    for row in own:
        book.active.append(row)
    book.active["A5"].font = openpyxl.styles.Font(italic=True)
    book.create_sheet("Gaps")["A1"] = "my own notes"
    book.save("own.xlsx")
    glosslink.enrich("own.xlsx", "other.csv", fields=["id"]).write("rich.xlsx")
    senses, notes, gaps = openpyxl.load_workbook("rich.xlsx")
    assert [[cell.value for cell in row[:4]] for row in senses] == own
    assert [cell.value for cell in senses["F"]] == [None, "other_id", None, None, "o1"]
    assert senses["A5"].font.italic
    assert (notes["A1"].value, gaps.title) == ("my own notes", "gaps 2")


def test_a_project_lends_as_it_was_decided(files):
    project = glosslink.Project.create("p.glosslink", *files)
    assert glosslink.enrich("p.glosslink").to_polars().equals(glosslink.enrich(*files).to_polars())
    project.decide(("m3", "o1", "exact"), ("m2", None, "none"))
    found = glosslink.enrich(project)
    assert lent(found, "other_status") == {"m3": "reviewed"}
    assert found.gaps().filter(headword="quay")["state", "confidence"].rows() == [("absent", 1)]
    assert lent(glosslink.enrich("other.csv", "p.glosslink"), "mine_note") == {"o1": "=1+1"}
    with pytest.raises(GlosslinkError, match="uses that file already"):
        found.write("other.csv")


def test_a_project_follows_its_files_or_does_without(files, save, caplog):
    glosslink.Project.create("p.glosslink", *files)
    save("mine.csv", MINE.replace("m3", "m9").replace(QUAY, "a key"))
    assert lent(glosslink.enrich("p.glosslink")) == {"m9": "o1"}
    assert "1 sense(s) are new or changed" in caplog.text
    for name in files:
        Path(name).unlink()
    assert lent(glosslink.enrich("p.glosslink")) == {"m3": "o1", "m2": "o4"}
    assert "the project's copy is used" in caplog.text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("mine.csv -o a.csv", "two or more"),
        ("mine.csv other.csv -o mine.csv", "uses that file already"),
        ("mine.csv other.csv -o a.ttl", "must end in"),
        ("mine.csv other.csv -o a.csv --fields colour", "no dictionary has a field 'colour'"),
        ("mine.csv other.csv -o a.csv --relations same", "not a relation"),
        ("mine.csv other.csv -o a.csv --min-confidence 80", "not a confidence"),
        ("harbour.csv p.glosslink -o a.csv", "not one of its dictionaries"),
        ("mine.csv p.glosslink harbour.csv -o a.csv", "give a project alone"),
        ("p.glosslink -o a.csv --model best", "linked already"),
        ("p.glosslink -o mine.csv", "uses that file already"),
    ],
)
def test_bad_arguments(files, arguments, message):
    if "p.glosslink" in arguments:
        glosslink.Project.create("p.glosslink", *files)
    error = CliRunner().invoke(app, ["enrich", *arguments.split()]).exception
    assert isinstance(error, GlosslinkError)
    assert message in str(error)
    assert not Path("a.csv").exists()
    assert Path("mine.csv").read_text() == MINE


def test_merged_ontolex_keeps_each_field_with_its_source(files):
    glosslink.merge(*files).write("a.ttl")
    (store := ox.Store()).load(path="a.ttl")
    query = """PREFIX dct: <http://purl.org/dc/terms/> SELECT ?id ?text {
        ?sense dct:source ?source ;
        ?field [ <http://www.w3.org/1999/02/22-rdf-syntax-ns#value> ?text ; dct:source ?source ] .
        ?source dct:identifier ?id }"""
    found = {row["text"].value for row in store.query(query) if row["id"].value == "o1"}
    assert found == {"=the tide is out", "nautical", "Gezeiten"}


def test_merged_dmlex_keeps_each_field_with_its_source(files):
    glosslink.merge(*files).write("a.dmlex.json")
    entries = json.loads(Path("a.dmlex.json").read_bytes())["entries"]
    (sense,) = [s for entry in entries for s in entry["senses"] if "mine#m3" in s["labels"]]
    assert {*sense["labels"]} == {"mine#m3", "other#o1", "other: nautical"}
    assert sense["examples"] == [{"text": "=the tide is out", "sourceIdentity": "other"}]
    assert sense["headwordTranslations"] == [{"text": "Gezeiten", "labels": ["other"]}]


@pytest.mark.parametrize("ending", ["ttl", "dmlex.json", "dmlex.xml"])
def test_a_merged_dictionary_lends_in_its_turn(files, ending):
    glosslink.merge(*files).write(f"all.{ending}")
    found = glosslink.enrich("mine.csv", f"all.{ending}")
    assert lent(found, "all_example")["m2"] == "moored at the quay"
    assert lent(found, "all_translation")["m2"] == "Kai"
