"""The judge on a real server."""

import os
import shutil
from pathlib import Path

import pytest
from conftest import require
from small_judge import serving

import glosslink
from glosslink import GlosslinkError, Judge

DATA = ["harbour.csv", "pocket.ttl", "gold.csv"]


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    program = os.environ.get("LLAMA_SERVER") or shutil.which("llama-server") or "llama-server"
    program = require(Path(program), "install llama.cpp, or set LLAMA_SERVER")
    with serving(program, tmp_path_factory.mktemp("llama"), key="right") as address:
        yield address


def test_a_wrong_key_is_named(url, folder, monkeypatch):
    monkeypatch.setenv("GLOSSLINK_JUDGE_KEY", "wrong")
    with pytest.raises(GlosslinkError, match="refused the key"):
        glosslink.link(*DATA[:2], judge=Judge(url, "small"))


def test_a_weak_judge_does_no_harm(url, folder, monkeypatch):
    monkeypatch.setenv("GLOSSLINK_JUDGE_KEY", "right")
    judge = Judge(url, "small", share=0.35, options={"temperature": 0})
    judged = glosslink.evaluate(DATA, judge=judge)
    assert judge.tally.answered
    assert judged.pooled.f >= glosslink.evaluate(DATA, model="standard").pooled.f - 0.005
