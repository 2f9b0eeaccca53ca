"""No output destroys a file, and none that fails leaves anything behind."""

import os
import shutil
import signal
import subprocess
import sys
import zipfile
from functools import partial
from pathlib import Path

import pytest
from typer import Typer

import glosslink
from glosslink import GlosslinkError, Project
from glosslink.cli import commands, naisc
from glosslink.cli.guard import guard
from glosslink.formats import files
from glosslink.formats.links.writing import FORMATS

STORED = Path(__file__).parent / "stored"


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
    shutil.copy(STORED / "project-1/harbour.glosslink", "p")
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


def test_links_keep_all_that_they_were_made_from(folder, save, monkeypatch):
    shutil.copy("gold.csv", "listed.csv")
    config = save("a.dmlex.json", '{"blocking": {"name": "listed", "file": "listed.csv"}}')
    links = glosslink.link("harbour.csv", "pocket.ttl", known="gold.csv", config=config)
    before = snapshot(folder)
    monkeypatch.chdir(folder.parent)
    for name in ("harbour.csv", "gold.csv", "listed.csv", config):
        for write in (links.write, partial(glosslink.write_report, links)):
            with pytest.raises(GlosslinkError, match="uses that file already"):
                write(folder / name)
    assert snapshot(folder) == before


@pytest.mark.parametrize("output", ["own.toml", "mine/link.txt", "p"])
def test_commands_keep_their_settings_their_model_and_projects(folder, save, output):
    shutil.copytree(STORED / "format-1/model", "mine")
    shutil.copy(STORED / "project-1/harbour.glosslink", "p")
    save("own.toml", "[matcher]\nthreshold = 0.5\n")
    before = snapshot(folder)
    for app, arguments in [
        (commands.app, "classify pairs.tsv --config own.toml -o"),
        (naisc.app, "harbour.csv pocket.ttl -c own.toml -o"),
    ]:
        with pytest.raises(GlosslinkError, match="choose another name"):
            app([*arguments.split(), output, "--model", "mine"], standalone_mode=False)
    assert snapshot(folder) == before


def refused(line, message, folder):
    app, before = naisc.app if line.startswith("naisc") else commands.app, snapshot(folder)
    with pytest.raises(GlosslinkError, match=message):
        app(line.removeprefix("naisc").split(), standalone_mode=False)
    assert snapshot(folder) == before


JUDGE = "--judge-model m --judge-requests"


@pytest.mark.parametrize(
    "line",
    [
        f"link harbour.csv pocket.ttl --config own.jsonl {JUDGE} own.jsonl",
        f"merge harbour.csv b=own.jsonl pocket.ttl {JUDGE} own.jsonl",
        f"classify pairs.tsv --config own.jsonl {JUDGE} own.jsonl",
        f"review harbour.csv pocket.ttl --project new --config own.jsonl {JUDGE} own.jsonl",
        f"update p --left own.jsonl {JUDGE} own.jsonl",
        f"link harbour.csv pocket.ttl -o new.jsonl {JUDGE} new.jsonl",
        "link harbour.csv pocket.ttl --config lists.toml --unmatched gold.csv",
        "link harbour.csv pocket.ttl --judge-model m --judge-guidelines gold.csv -o gold.csv",
        "merge harbour.csv pocket.ttl --config own.jsonl --conflicts own.jsonl",
        "classify pairs.tsv --model mine -o mine/link.txt",
        "naisc harbour.csv pocket.ttl --model mine -o mine/link.txt",
        "diff gold.csv own.jsonl -o gold.csv",
        "resource vectors pairs.tsv mine/link.txt -o mine/link.txt",
    ],
)
def test_no_command_writes_over_its_input(folder, save, line):
    shutil.copytree(STORED / "format-1/model", "mine")
    shutil.copy(STORED / "project-1/harbour.glosslink", "p")
    save("own.jsonl", "[matcher]\nthreshold = 0.5\n")
    save("lists.toml", '[blocking]\nname = "listed"\nfile = "gold.csv"\n')
    refused(line, "uses that file already", folder)


@pytest.mark.parametrize(
    "line",
    [
        "report gold.csv -o clinic.csv",
        "report gold.csv -o linked.html",
        f"link harbour.csv pocket.ttl {JUDGE} new.toml",
        "link harbour.csv pocket.ttl -o new.html",
        "classify pairs.tsv -o new.xlsx",
        "naisc harbour.csv pocket.ttl -o clinic.csv",
        "naisc harbour.csv pocket.ttl --xml -o new.nt",
        "resource vectors pairs.tsv -o clinic.csv",
        "resource relations gold.csv -o clinic.csv",
        "review harbour.csv pocket.ttl --project new.csv",
        "serve . --jobs new.csv",
    ],
)
def test_an_ending_that_the_command_does_not_write_is_refused(folder, line):
    Path("linked.html").symlink_to("clinic.csv")
    refused(line, "must end in", folder)


def test_a_report_from_python_is_html_by_name_too(folder):
    with pytest.raises(GlosslinkError, match=r"must end in \.html"):
        glosslink.write_report("gold.csv", "clinic.csv")
    glosslink.write_report("gold.csv", "REPORT.HTM")


def test_a_command_that_checks_nothing_cannot_write_over_its_input(folder):
    app = Typer()

    @app.command()
    def careless(sources: list[Path]):
        with files.replacing("gold.csv") as draft:
            draft.write_text("lost")

    guard(app)
    with pytest.raises(GlosslinkError, match="uses that file already"):
        app(["harbour.csv", "gold.csv"], standalone_mode=False)
    app(["harbour.csv"], standalone_mode=False)
    assert Path("gold.csv").read_text() == "lost"


def test_sigterm_leaves_no_draft(folder):
    before = sorted(folder.iterdir())
    code = """import signal
from glosslink.formats.files import replacing
with replacing("gold.csv") as one, replacing("new.csv") as other:
    one.write_text("half"), other.write_text("half")
    signal.raise_signal(signal.SIGTERM)"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 128 + signal.SIGTERM
    assert sorted(folder.iterdir()) == before
    assert Path("gold.csv").read_text() != "half"


def test_a_full_disk_is_one_message_in_any_format(folder):
    before = sorted(folder.iterdir())
    code = """import resource, polars, glosslink
from glosslink.formats.links.writing import FORMATS
from glosslink.formats.links.writing import write
ids = polars.int_range(2000).hash().cast(str)
rows = polars.select(left_id=ids, right_id=ids, relation=polars.lit("exact"), confidence=0.5)
resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))
for table in (rows, rows.head(9)):
    for format in FORMATS:
        try: write(table, "a." + format)
        except glosslink.GlosslinkError as error: print(error)"""
    run = subprocess.run([sys.executable, "-Bc", code], capture_output=True, text=True)
    assert (run.stderr, run.stdout.count("cannot write it: File too large")) == (
        "",
        2 * len(FORMATS),
    )
    assert sorted(folder.iterdir()) == before


def test_a_draft_inherits_from_its_folder(folder, monkeypatch):
    """On Windows, the mode 700 gives a new folder an access list of its own."""
    modes, mkdir = [], os.mkdir
    monkeypatch.setattr(os, "mkdir", lambda path, mode: modes.append(mode) or mkdir(path, mode))
    folder.chmod(0o2775)
    with files.replacing("a") as draft:
        draft.touch()
        assert draft.parent.stat().st_mode & 0o2077 == 0o2000
    assert modes == [0o777]
