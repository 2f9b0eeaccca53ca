"""The docs' examples run, and their reference is the code's."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from conftest import ROOT
from typer.main import get_command

import glosslink
from glosslink.cli import app, reference

PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text("utf-8")
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
}
EXAMPLE = re.compile(r"```(python\n|sh\nglosslink)")
# Their examples need fixtures, and run in their subjects' tests.
ELSEWHERE = (
    *("best", "extend", "naisc", "scale", "serve"),
    *("terminologies", "comparison", "neural", "systems"),
)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if EXAMPLE.search(PAGES[p]) and Path(p).stem not in ELSEWHERE]
)
def test_examples_run(page, folder):
    (folder / "examples").symlink_to(folder)
    # `review` waits for a person, so its project is made here.
    if re.search(r"(audit|export|update) harbour.glosslink", PAGES[page]):
        glosslink.Project.create("harbour.glosslink", "harbour.csv", "pocket.ttl")
    if "export all.glosslink" in PAGES[page]:
        glosslink.Project.create("all.glosslink", "harbour.csv", "pocket.ttl", "lakeside.xml")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    blocks = re.findall(r"```(\w+)\n(.*?)```", PAGES[page], re.S)
    ran = 0
    for language, code in blocks:
        if named := re.match(r"# (\S+\.(?:toml|yaml|py))\n", code):
            Path(named[1]).write_text(code)
        elif language == "python" or (language == "sh" and code.startswith("glosslink")):
            command = [sys.executable, "-c"] if language == "python" else ["sh", "-ec"]
            subprocess.run([*command, code], check=True, env=os.environ | {"PATH": path})
            ran += 1
    assert ran


@pytest.mark.parametrize("name", ["settings", "commands", "python", "features"])
def test_the_reference_is_current(name):
    stored = PAGES[f"docs/reference/{name}.md"]
    assert stored == reference.page(name, get_command(app)), "run: make reference"
    assert "| None |" not in stored, "a setting lacks its description"


def test_the_site_lists_every_page():
    listed = re.findall(r"[\w/-]+\.md", (ROOT / "mkdocs.yml").read_text("utf-8"))
    assert {f"docs/{page}" for page in listed} == {p for p in PAGES if p.startswith("docs/")}


@pytest.mark.parametrize("page", [page for page in PAGES if "/" not in page])
def test_links_outside_the_site_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", PAGES[page]):
        assert (ROOT / target).exists()


def test_the_changelog_starts_with_this_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert re.findall(r"^## (\S+)", PAGES["CHANGELOG.md"], re.M)[0] == project["version"]
