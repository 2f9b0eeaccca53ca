"""LightGBM is for training only, and its absence is explained."""

import os
import sys
import tomllib
from pathlib import Path

import pytest
from conftest import ROOT
from packaging.requirements import Requirement
from reviewing import client_of, servers  # noqa: F401

ABSENT = "import sys; sys.modules['lightgbm'] = None"
NO_OPENMP = "import ctypes; ctypes.CDLL('./libomp.absent')"


def test_linking_merging_and_reviewing_do_not_import_it(cli, serve, save, monkeypatch):
    save("lightgbm.py", "open('imported', 'w').close()")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([".", *sys.path]))
    cli("link harbour.csv pocket.ttl -o links.csv")
    cli("merge harbour.csv pocket.ttl -o merged.csv")
    with client_of(serve("harbour.csv", "pocket.ttl", "--project", "p.glosslink")) as client:
        assert client.get("/api/entries/1").is_success
    assert not Path("imported").exists()


@pytest.mark.parametrize("command", ["train pairs.tsv -o model", "evaluate pairs.tsv --folds 2"])
@pytest.mark.parametrize(
    ("module", "code", "remedy"),
    [
        ("sitecustomize.py", ABSENT, "pip install '.[trees]'"),
        ("lightgbm.py", NO_OPENMP, "brew install libomp"),
    ],
    ids=["absent", "no OpenMP"],
)
def test_training_says_what_to_install(command, module, code, remedy, cli, save, monkeypatch):
    save(module, code)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([".", *sys.path]))
    assert remedy in cli(command, 1).stderr
    assert not Path("model").exists()


@pytest.mark.parametrize(
    ("system", "machine", "required"),
    [
        ("win32", "AMD64", True),
        ("darwin", "arm64", True),
        ("win32", "ARM64", False),
        ("linux", "x86_64", False),
    ],
)
def test_it_is_required_only_where_it_is_sure_to_have_a_wheel(system, machine, required):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    (marker,) = (
        r.marker for r in map(Requirement, project["dependencies"]) if r.name == "lightgbm"
    )
    assert marker.evaluate({"sys_platform": system, "platform_machine": machine}) == required
