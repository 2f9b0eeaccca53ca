"""The docs' examples run, and their table of settings is the code's."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

from glosslink.config import Config


@pytest.mark.parametrize("page", ["README.md", "docs/usage.md", "docs/training.md"])
def test_examples_run(page, folder):
    (folder / "examples").symlink_to(folder)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    blocks = re.findall(r"```(\w+)\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)
    ran = 0
    for language, code in blocks:
        if language == "toml":
            Path(code.split()[1]).write_text(code)  # the block's first line names its file
        elif language == "python" or code.startswith("glosslink"):
            command = [sys.executable, "-c"] if language == "python" else ["sh", "-ec"]
            subprocess.run([*command, code], check=True, env=os.environ | {"PATH": path})
            ran += 1
    assert ran


def test_the_settings_reference_is_current():
    page = (ROOT / "docs/settings.md").read_text("utf-8")
    rows = [
        f"| `{section}.{name}` | `{json.dumps(field.default)}` | {field.description} |"
        for section, settings in Config()
        if section in ("scorer", "matcher")
        for name, field in type(settings).model_fields.items()
        if name != "name"
    ]
    assert re.findall(r"^\| `\w+\.\w+` .*", page, re.M) == rows
