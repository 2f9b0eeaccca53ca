"""A project's file: its formats, and what crashes leave."""

import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import polars as pl
import pytest
from conftest import ROOT
from reviewing import copy_of, create, example_project, listed, standing  # noqa: F401

from glosslink import GlosslinkError
from glosslink.formats.projects import contents, store
from glosslink.project.project import Project

STORED, STORED_2 = ROOT / "tests/stored/project-1", ROOT / "tests/stored/project-2"


def test_files_that_must_not_be_opened_or_replaced(project, cli, save):
    whole = project.path.read_bytes()
    refused = cli("review harbour.csv pocket.ttl --project harbour.glosslink --port 0", 1)
    assert "exists already" in refused.stderr
    for name in (project.path, "harbour.csv"):
        with pytest.raises(GlosslinkError, match="choose another name"):
            project.export(name)
    assert project.path.read_bytes() == whole
    with closing(sqlite3.connect(save("later", whole))) as db:
        db.execute("PRAGMA user_version = 99")
    faults = {
        "later": "format 99",
        "absent": "no such project",
        "harbour.csv": "not a glosslink project",
        save("empty", ""): "not a glosslink project",
        save("cut", whole[:20_000]): "malformed",
    }
    for name, message in faults.items():
        with pytest.raises(GlosslinkError, match=f"{name}: .*{message}"):
            Project(name)


def test_a_project_of_format_1_opens_whole_and_updates(folder, caplog):
    project = copy_of(STORED / "harbour.glosslink", folder)
    status = pl.when("bulk").then(pl.lit("bulk")).otherwise("status")
    expected = pl.read_csv(STORED / "links.csv").with_columns(status=status)
    assert project.to_polars()[expected.columns].equals(expected)
    lists = [listed(project, state) for state in ("changed", "disputed", "skipped", "commented")]
    assert (lists, len(project.history())) == ([["bank"], ["net"], ["knot"], ["knot"]], 11)
    assert project.entry("bank").changes[0].again
    before = standing(project)
    project.update(right="pocket.ttl")
    assert standing(project) == before
    assert "standard may have changed" in caplog.text
    project.decide(("dock-2", None, None))
    assert [pair for pair in standing(project) if "dock-2" in pair] == []


def test_a_project_of_format_2_opens_whole_and_updates(folder):
    project = copy_of(STORED_2 / "harbour.glosslink", folder)
    expected = pl.read_csv(STORED_2 / "links.csv")
    assert project.to_polars()[expected.columns].equals(expected)
    lists = [listed(project, state) for state in ("changed", "skipped", "commented")]
    assert (lists, len(project.history())) == ([["bank"], ["knot"], ["knot"]], 23)
    assert (listed(project, "disputed"), len(listed(project, "bulk"))) == (
        ["net", "quay", "wharf"],
        7,
    )
    assert listed(project, "judge-differs") == ["sail"]
    assert listed(Project(project.path, "editor-2", blind=True), "done") == [
        "current",
        "net",
        "quay",
    ]
    assert [change.kind for change in project.entry("bank").changes] == ["deleted", "reworded"]
    assert [(pair.judge, pair.opinion) for pair in project.entry("sail").pairs] == [
        ("stand-in", "exact"),
        ("stand-in", "related"),
    ]
    assert (project.agreement().overall.pairs, project.agreement().blind.pairs) == (3, 2)
    before = standing(project)
    project.update(right="pocket.ttl")
    assert standing(project) == before
    assert project.undo().kind == "bulk" and listed(project, "bulk") == []


@pytest.mark.parametrize("stored", [STORED, STORED_2])
def test_an_upgrade_gives_the_present_schema_and_spellings(project, stored):
    def shape(path):
        with store.transaction(path) as db:
            return db.execute(
                """SELECT m.name, iif(m.type = 'table', NULL, sql), c.name, c.type, dflt_value
                FROM sqlite_master AS m LEFT JOIN pragma_table_info(m.name) AS c ORDER BY 1, cid"""
            ).fetchall()

    with closing(sqlite3.connect(shutil.copy(stored / "harbour.glosslink", "old"))) as db, db:
        db.execute("UPDATE entries SET spelling = 'łodz\u2019' WHERE headword = 'quay'")
    assert listed(Project("old"), "all", search="lodz'") == ["quay"]
    assert shape("old") == shape(project.path)


@pytest.mark.parametrize("stored", [STORED, STORED_2])
def test_reading_the_decisions_of_an_earlier_format_leaves_the_file_alone(folder, stored):
    old = Path(shutil.copy(stored / "harbour.glosslink", "old"))
    read = contents.decisions(old)
    assert old.read_bytes() == (stored / "harbour.glosslink").read_bytes()
    assert contents.decisions(Project(old).path).equals(read)


# The system kills it at the last write of the commit, the first that is beyond the file's old end.
KILLED_UPDATE = """
import os, resource, signal, glosslink, polars as pl
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (os.path.getsize("harbour.glosslink"),) * 2)
glosslink.Project("harbour.glosslink").update(left=pl.read_csv("harbour.csv").head(9))
"""


def test_what_a_killed_update_leaves_harms_nothing(project):
    project.accept(project.entry("tide"))
    before, whole = project.to_polars(), project.path.read_bytes()
    assert subprocess.run([sys.executable, "-Bc", KILLED_UPDATE]).returncode == -signal.SIGXFSZ
    assert project.path.read_bytes() != whole
    project.path.rename("moved")
    with pytest.raises(GlosslinkError, match="put moved-journal beside it"):
        Project("moved").export("links.csv")
    with pytest.raises(GlosslinkError, match="left from a crash"):
        create("harbour.csv", "pocket.ttl", project.path)
    store.journal(project.path).rename("moved-journal")
    assert Project("moved").to_polars().equals(before)


def test_a_project_opens_by_its_plain_path_and_asks_for_a_full_flush(project):
    odd = Project(shutil.copy(project.path, "file:a?mode=memory#%20"))
    with store.transaction(odd.path) as db:
        assert store.value(db, "PRAGMA fullfsync") == 1
    assert odd.names == project.names and store.recognise(odd.path)


WRITER = "import sqlite3; sqlite3.connect('harbour.glosslink', 0).execute('BEGIN IMMEDIATE')"


def test_an_export_keeps_the_locks_of_a_save_in_the_same_process(project):
    with store.transaction(project.path, write=True):
        project.export("links.csv")
        other = subprocess.run([sys.executable, "-c", WRITER], capture_output=True, text=True)
    assert "database is locked" in other.stderr


def test_a_project_is_recognised_even_if_cut_short(project, save):
    with closing(sqlite3.connect("other")) as db:
        db.execute("CREATE TABLE t (n)")
    names = [save("cut", project.path.read_bytes()[:20_000]), "other", "harbour.csv", save("0", "")]
    assert [*map(store.recognise, names)] == [True, False, False, False]
