import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
from hypothesis import settings

from glosslink.learning import datasets

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def require(path, reason):
    if not path.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{path} is absent: {reason}")
    return path.resolve()


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """glosslink's cache starts empty. Downloaded models stay where they are."""
    from huggingface_hub.constants import HF_HOME

    os.environ |= {"HF_HOME": HF_HOME, "XDG_CACHE_HOME": str(tmp_path_factory.mktemp("cache"))}


@pytest.fixture(autouse=True)
def quiet_log():
    """A command that runs in the tests' process turns progress on."""
    yield
    logging.getLogger("glosslink").setLevel(logging.NOTSET)
    logging.getLogger("glosslink").handlers.clear()


@pytest.fixture(scope="session")
def shared():
    folder = ROOT / os.environ.get("GLOSSLINK_SHARED", "../shared")
    return require(folder, "set GLOSSLINK_SHARED to the folder of benchmark data")


@pytest.fixture(scope="session")
def whole_pair(shared, tmp_path_factory):
    """WordNet and GCIDE."""
    require(Path("/usr/share/wordnet/data.noun"), "install wordnet-base")
    require(Path("/usr/share/dictd/gcide.dict.dz"), "install dict-gcide")
    folder = tmp_path_factory.mktemp("pair")
    subprocess.run([sys.executable, shared / "scale/make_pair.py", folder], check=True)
    return folder / "wordnet.tsv", folder / "gcide.tsv"


@pytest.fixture(scope="session")
def whole(shared, whole_pair):
    """The same as candidates, with a sample of model-made labels."""
    (data,) = datasets.load([*whole_pair, shared / "whole/labels/wordnet-gcide.csv"])
    return data


@pytest.fixture(scope="session")
def mwsa(shared):
    """A language's two dictionaries as data frames, rebuilt from its pairs."""

    def rebuild(language):
        (dataset,) = datasets.load(shared / f"mwsa/train/{language}.tsv")
        return [
            dataset.pairs.select("headword", "pos", definition=f"{side}_definition")
            .unique(maintain_order=True)
            .with_columns(id=pl.format(f"https://example.org/{side}/{{}}", pl.int_range(pl.len())))
            for side in ("left", "right")
        ]

    return rebuild


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A working folder with the examples in it."""
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def save(folder):
    def write(name, content):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write


@pytest.fixture
def cli(folder):
    def run(arguments, status=0):
        command = [sys.executable, "-m", "glosslink", *arguments.split()]
        result = subprocess.run(command, capture_output=True, encoding="utf-8")
        assert result.returncode == status, result.stderr
        assert "Traceback" not in result.stderr
        return result

    return run
