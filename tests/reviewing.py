"""What the tests of review share."""

import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2
import polars as pl
import pytest
from conftest import ROOT

from glosslink.formats.projects import contents
from glosslink.project.project import Project
from glosslink.project.queue import Filter

POCKET = "https://example.org/pocket/"
MODEL = ROOT / "tests/stored/format-1/model"  # its proposals stay when the shipped models change
TOKEN = "a-token-for-the-tests"


def create(left, right, path="p", **options):
    return Project.create(path, left, right, reviewer="editor-1", **{"model": MODEL} | options)


@cache
def _example():
    with TemporaryDirectory() as scratch:
        files = ROOT / "examples/harbour.csv", ROOT / "examples/pocket.ttl"
        return create(*files, Path(scratch, "p")).path.read_bytes()


@pytest.fixture(name="project")
def example_project(folder):
    (folder / "harbour.glosslink").write_bytes(_example())
    return Project("harbour.glosslink", "editor-1")


THREE = {
    "mine": [
        "1 bank: the land beside a river",
        "2 bank: a business that lends money",
        "3 crane: a tall wading bird",
        "4 tide: the rise and fall of the sea",
    ],
    "yours": [
        "1 bank: land beside a river",
        "2 bank: a company which takes deposits",
        "3 crane: a tall wading bird",
        "4 tide: the rise and fall of the sea",
        "5 net: a mesh for fishing",
    ],
    "theirs": [
        "1 bank: the sloping land beside a river",
        "2 bank: an institution for savings",
        "3 crane: lifting machine",
        "4 net: a mesh for fishing",
        "5 wharf: a landing place",
    ],
}


def several(*names, **options):
    """A project of `THREE`, or of some. It links definitions by the words that they share."""
    for name, senses in THREE.items():
        dictionary(*senses).write_csv(f"{name}.csv")
    files = [f"{name}.csv" for name in names or THREE]
    return Project.create(
        "p.glosslink", *files, reviewer="editor-1", model="word-overlap", **options
    )


@pytest.fixture(name="three")
def project_of_three(folder):
    return several()


def pair(project, left, right, headword="bank"):
    (found,) = (
        it for it in project.entry(headword).pairs if (it.left_id, it.right_id) == (left, right)
    )
    return found


def meanings(project, headword="bank"):
    return {" ".join(ids) for ids in project.entry(headword).meanings}


@pytest.fixture(name="serve")
def servers(folder):
    """Starts `glosslink review`. The process has the `address` that it printed, and its
    `origin` and `port`."""
    started = []

    def start(*arguments, port=0):
        command = [sys.executable, "-m", "glosslink", "review", *arguments, "--no-browser"]
        command += ["--port", str(port), "--reviewer", "editor-1"]
        server = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        started.append(server)
        line = server.stdout.readline()
        assert line, server.stderr.read()
        server.address = line.split()[-1]
        server.origin, _, server.token = server.address.partition("/?token=")
        server.port = int(server.origin.split(":")[2])
        return server

    yield start
    for server in started:
        server.terminate()
        assert "Traceback" not in server.communicate()[1]


def client_of(server):
    headers = {"Authorization": f"Bearer {server.token}", "X-Reviewer": "editor-1"}
    return httpx2.Client(base_url=server.origin, headers=headers, trust_env=False)


def listed(project, *arguments, **wanted):
    return [item.headword for item in project.queue(Filter(*arguments, **wanted)).entries]


def standing(project):
    """The decisions, by pair, with the example's IRIs cut short."""
    table = contents.decisions(project.path).with_columns(
        pl.col("right_id").str.strip_prefix(POCKET)
    )
    return {(left, right): relation for left, right, relation, _ in table.rows()}


def links(project):
    return {pair: relation for pair, relation in standing(project).items() if relation != "none"}


def dictionary(*senses):
    """From texts such as `id headword: definition`."""
    rows = [(*head.split(), text) for head, text in (sense.split(": ", 1) for sense in senses)]
    return pl.DataFrame(rows, ["id", "headword", "definition"], orient="row")


def copy_of(path, folder):
    return Project(shutil.copy(path, folder), "editor-1")
