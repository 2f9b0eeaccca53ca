"""No output destroys a file, and none that fails leaves anything behind."""

import shutil
import zipfile
from pathlib import Path

import pytest

import glosslink
from glosslink import GlosslinkError, Project
from glosslink.formats import files


def snapshot(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_a_projects_dictionaries_are_safe_from_any_folder(folder, monkeypatch):
    Path("work").mkdir()
    project = Project.create(folder / "work/p.csv", "harbour.csv", "pocket.ttl")
    shutil.copy("work/p.csv", "work/other.csv")
    before = snapshot(folder)
    monkeypatch.chdir("work")
    for name in ("../harbour.csv", folder / "pocket.ttl", "p.csv", "other.csv"):
        with pytest.raises(GlosslinkError, match="choose another name"):
            project.export(name)
        with pytest.raises(GlosslinkError, match="choose another name"):
            glosslink.write_report("p.csv", name)
    assert snapshot(folder) == before
    for _ in range(2):
        project.export("links.csv")


def test_nothing_is_written_over_a_project_or_its_journal(folder):
    shutil.copy(Path(__file__).parent / "stored/project-1/harbour.glosslink", "p")
    before = snapshot(folder)
    for name in ("p", "p-journal"):
        with pytest.raises(GlosslinkError, match="review project"), files.replacing(name) as draft:
            draft.write_text("new")
    assert snapshot(folder) == before


def test_an_input_is_safe_under_any_name(folder):
    Path("parts").mkdir()
    shutil.copy("harbour.csv", "parts/a.csv")
    shutil.copy("harbour.csv", "parts/b.csv")
    with zipfile.ZipFile("all.zip", "w") as archive:
        archive.write("harbour.csv")
    Path("soft.csv").symlink_to("harbour.csv")
    Path("hard.csv").hardlink_to("harbour.csv")
    for output, given in [
        ("parts/a.csv", "parts"),
        ("parts/a.csv", "parts#a.csv"),
        ("all.zip", "all.zip#harbour.csv#sheet"),
        ("soft.csv", "harbour.csv"),
        ("harbour.csv", "soft.csv"),
        ("hard.csv", "parts/../harbour.csv"),
    ]:
        with pytest.raises(GlosslinkError, match="uses that file already"):
            files.check_outputs([output], [given])
    files.check_outputs(["parts/b.csv", "parts/new.csv"], ["parts#a.csv"])
