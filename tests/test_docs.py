"""The docs' examples run, and their reference is the code's."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

from glosslink.cli import reference


@pytest.mark.parametrize(
    "page", ["README.md", "docs/usage.md", "docs/formats.md", "docs/links.md", "docs/training.md"]
)
def test_examples_run(page, folder):
    (folder / "examples").symlink_to(folder)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    blocks = re.findall(r"```(\w+)\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)
    ran = 0
    for language, code in blocks:
        if named := re.match(r"# (\S+\.(?:toml|yaml|py))\n", code):
            Path(named[1]).write_text(code)
        elif language == "python" or code.startswith("glosslink"):
            command = [sys.executable, "-c"] if language == "python" else ["sh", "-ec"]
            subprocess.run([*command, code], check=True, env=os.environ | {"PATH": path})
            ran += 1
    assert ran


def test_the_reference_is_current():
    stored = (ROOT / "docs/settings.md").read_text("utf-8")
    assert stored == reference.page(), "run: glosslink reference > docs/settings.md"
    assert "| None |" not in stored, "a setting lacks its description"
