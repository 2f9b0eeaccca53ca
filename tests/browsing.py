"""What the tests of the page share."""

import re
import shutil
from pathlib import Path

import pytest
from conftest import require
from playwright.sync_api import expect, sync_playwright

OFFLINE = ("quic", "background-networking", "component-update", "sync", "gpu")
expect.set_options(timeout=20_000)


def installed(name):
    return require(Path(shutil.which(name) or name), f"install {name}")


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        flags = [f"--disable-{feature}" for feature in OFFLINE]
        yield playwright.chromium.launch(executable_path=installed("chromium"), args=flags)


@pytest.fixture(name="visit")
def visits(chromium, serve):
    """Opens the page in a browser of its own. None may throw, or ask anything of another server."""
    contexts, faults = [], []

    def open(project, headword=None, server=None, name="editor-1"):
        contexts.append(chromium.new_context(viewport={"width": 1366, "height": 680}))
        page = contexts[-1].new_page()
        page.server = server or serve("--project", project.path)
        own = page.server.origin
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: own in request.url or faults.append(request.url))
        # This also keeps interception on. A request can slip past a route that has to switch it on.
        page.route(re.compile(f"^(?!{re.escape(own)})"), lambda route: route.abort())
        page.goto(page.server.address + (f"#{project.entry(headword).number}" if headword else ""))
        if name:
            sign_in(page, name)
        return page

    yield open
    for context in contexts:
        context.close()
    assert faults == []


def sign_in(page, name="editor-1"):
    page.get_by_label("Your name").fill(name)
    press(page, "Enter")
    expect(page.locator("#entry")).to_be_visible()


def poll(page):
    """Have the page ask for the status now, and not in a few seconds."""
    page.evaluate("dispatchEvent(new Event('focus'))")


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def shows(page, selector, text):
    """Once the commands given so far are done: until then, the text may be an earlier one's."""
    idle = page.locator("html:not(:has(body[aria-busy=true]))")
    expect(idle.locator(selector)).to_contain_text(text)


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()
