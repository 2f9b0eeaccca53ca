"""Every control of the page by a real click, and every key, in Chromium and in Firefox."""

import polars as pl
import pytest
from browsing import chromium  # noqa: F401
from drivers import in_chromium, in_firefox
from reviewing import POCKET, example_project, links, servers  # noqa: F401

from glosslink.project.project import Project

# Keeps the name of each control that the page has had, until it gets a real click.
WATCH = """
const CONTROLS = "button, input, select, textarea, .sense, .chip:not(.none), .pill, #results [id]";
const ALIKE = "li, span, .differences [title^=Select], #queue [title]";
const name = (it) => it.matches(ALIKE) ? it.tagName + it.classList[0]
    : (it.ariaLabel || it.labels?.[0]?.firstChild.data || it.labels?.[0]?.textContent
        || it.textContent || it.type).replace(/[0-9]|editor-|blind$/g, "");
const [seen, clicked] = [new Set(), new Set()];
const look = () => document.querySelectorAll(CONTROLS).forEach(
    (it) => it.checkVisibility() && !it.disabled && seen.add(name(it)));
const changes = { subtree: true, childList: true, attributes: true };
new MutationObserver(look).observe(document.body, changes);
look();
addEventListener("mousedown", ({ target, isTrusted }) => {
    const control = target.closest(CONTROLS) ?? target.closest("label")?.control;
    if (control && isTrusted) clicked.add(name(control));
    document.body.dataset.unclicked = [...seen].filter((it) => !clicked.has(it)).join("|");
}, true);
"""


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, chromium, tmp_path_factory):  # noqa: F811
    firefox = request.param == "firefox"
    with in_firefox(tmp_path_factory.mktemp("firefox")) if firefox else in_chromium(chromium) as it:
        yield it


@pytest.fixture
def server(project, serve, browser):
    """The page is open on `bank`. `net` is in dispute, and `crane` has two changes."""
    project.accept(project.entry("crane"))
    for name, relation in (("editor-2", "exact"), ("editor-3", "related")):
        Project(project.path, name).decide(("net-1", POCKET + "net-n2", relation))
    texts = pl.col("definition").str.replace_many({"tall": "high", "large": "big"})
    project.update(left=pl.read_csv("harbour.csv").with_columns(texts))
    server = serve("--project", project.path)
    browser.go(f"{server.address}#{project.entry('bank').number}")
    browser.shows("dialog", "Who is reviewing?")
    return server


def test_every_control_answers_the_mouse(project, server, browser):
    def click(control, selector, text=""):
        """A control is a button's text, or a selector with any text. Then the page must show so."""
        browser.click(*(control if isinstance(control, tuple) else ("button", control)))
        browser.shows(selector, text)

    def inside(text, *shown):
        click(("dialog[open] button", text), *shown)

    def type(field, keys):
        click((field,), f"{field}:focus")
        browser.press(keys)

    def choose(menu, steps, selector, text=""):
        browser.choose(menu, steps)
        browser.shows(selector, text)

    browser.script(WATCH)
    inside("Close", "h1", "bank")
    click("No name", "dialog", "Reviewers")
    inside("Close", "body:not(:has(dialog[open]))")
    click("Skip", "dialog", "Who is reviewing?")
    type("dialog [type=text]", "")
    inside("Start", "#tools", "editor-1")

    # Letters that are typed into the search box are no commands.
    type("[name=search]", "s a n i t y")
    browser.shows("#queue", "No entry matches")
    click("Clear filters", "#total", "12 entries")
    type("[name=first]", "t")
    type("[name=last]", "t Enter")
    browser.shows("h1", "tide")
    click("Clear filters", "#total", "12 entries")
    choose("[name=pos]", 1, "#total", "1 entry")
    choose("[name=relation]", 4, "#blank", "Nothing left")
    click("Back to the queue", "#total", "12 entries")
    choose("[name=confidence]", 1, "[name=confidence].set")
    click("Clear filters", "#total", "12 entries")
    choose("[name=state]", 1, "#check", "0 of 12")
    click("Later", "#total", "most rewarding first")
    choose("[name=state]", 2, "#total", "1 entry")
    assert len(project.history()) == 4

    click("Decide as before", "#gutter", "✓ same")
    click("Read the next change", ".change", "Change 2 of 2")
    click("Next change", ".change", "Change 1 of 2")
    click("Accept entry", "#toast", "Accepted crane")
    click("Clear filters", "#total", "11 entries")
    click(("#queue button", "bank"), "h1", "bank")
    click((".pill", "same"), ".pill.selected")
    click(("#left .chip", "same as 1"), "#verdict", "Left 2 is the same as right 1")
    click("Details", ".reasons [aria-expanded=true]")
    click("Details", ".reasons [aria-expanded=false]")
    click(("#left .sense", "cloud"), "#verdict", "Left 3")
    click(("#right .sense", "Land that"), "#verdict", "Left 3 is not linked to right 2")
    click("Move", "#verdict", "Left 3 is the same as right 2")
    for name in ("Left is wider", "Right is wider", "Related", "No link", "Same"):
        click(name, "#choices [aria-pressed=true]", name)
    click(("#right .sense", "institution"), "#verdict", "right 1")
    click("Related", "#verdict", "Left 3 is related to right 1")
    click("Only this", "#right", "related to 3")
    browser.wait("return document.querySelectorAll('#left .chip').length === 1")
    click(("#choices button", "Clear"), "#verdict", "Proposed")
    click("Undo", "#toast", "Undid clearing")
    click("Redo", "#toast", "Redid clearing")
    click("No counterpart", ".chip", "no counterpart")
    click("Other headword", "dialog", "Link right 1")
    type("dialog [type=text]", "q")
    click(("#results li", "quay"), "#results [aria-selected=true]", "quay")
    browser.choose("dialog select", 3)
    inside("Link", "#left", "quay")
    assert links(project)["quay-1", "bank-n1"] == "related"

    click("Comment", "dialog", "Comment on bank")
    type("textarea", "H m")
    inside("Close", "#saved", "Draft not saved")
    click("Finish it", "dialog", "Comment on bank")
    inside("Save comment", "#notes", "editor-1")
    click("Read or reply", "dialog .comment", "Hm")
    inside("Close", "dialog:not([open]), #saved", "✓ Saved")
    click("Skip", "#toast", "Skipped bank")

    click("Export", "dialog", "1 entry has an open dispute")
    for label in ("Proposals", "in bulk", "Rejections"):
        browser.click("dialog label", label)
    browser.wait("return [...document.querySelectorAll('dialog input:checked')].length === 1")
    choose("dialog select[autofocus]", 9, "dialog", "It cannot hold")
    choose("dialog select", 1, "dialog", "keeps the ids")
    inside("Download", "body:not(:has(dialog[open]))")
    click("Export", "dialog", "See the disputes")
    inside("See the disputes", "h1", "net")
    click(("#right .sense", "fish"), "#verdict", "right 1")
    click("editor-2: same", "#verdict", "Left 1 is related to right 2")
    click("Close the dispute", "#verdict", "Decided by editor-1")
    assert project.progress().disputed == 0

    click("Bulk accept", "dialog", "90%")
    click(("[type=range]",), "dialog output", "7")
    inside("Accept", "#toast", "Accepted in bulk")
    click("Bulk accept", "dialog", "Accepted so far")
    inside("Spot-check", "#gutter", "bulk")
    click("Bulk accept", "dialog", "Accepted so far")
    choose("dialog select", 1, "dialog", "does not show that")
    inside("Undo", "#toast", "Undid accepting")
    click("Quality", "dialog", "The model guesses")
    inside("Check a sample", "#check", "Check a sample")
    click("Later", "#total", "most rewarding first")
    click("Keys", "dialog", "Moving about")
    inside("Close", "body:not(:has(dialog[open]))")
    click("◐", "[data-theme=dark]")

    click("editor-1", "dialog", "Krippendorff")
    type("dialog [type=text]", "Control+a a n o t h e r")
    inside("Give a second opinion", "#tools", "anotherblind")
    browser.shows("#total", "3 entries")
    click("another", "dialog", "hidden while you review blind")
    browser.click("dialog label", "Review blind")
    inside("Apply", "#tools button", "Report")

    click(("#queue button", "tide"), "h1", "tide")
    project.decide(("tide-1", None, "none"))
    browser.script("dispatchEvent(new Event('focus'))")
    click("Show the latest", "#left", "no counterpart")
    project.undo()
    click("Related", "#alert", "Not saved")
    click("Carry on", "#alert:empty, #saved", "✓ Saved")
    server.kill()
    server.wait()
    click("Related", "#alert", "Not confirmed")
    click("Try again", "#alert", "Not confirmed")
    click("Show what is saved", "#alert", "Not confirmed")
    tabs = browser.tabs()
    browser.click("button", "Report")
    browser.until(lambda: browser.tabs() > tabs)
    assert browser.script("return document.body.dataset.unclicked") == ""


def test_a_definition_can_be_selected(server, browser):
    browser.press("Enter")
    browser.shows("h1", "bank")
    box = browser.place("#left .definition span", "a long mass")
    y = int(box["y"] + box["height"] / 2)
    browser.drag((int(box["left"]) + 1, y), (int(box["right"]) + 2, y))
    browser.press("Control+c")
    assert browser.script("return getSelection().toString()") == "a long mass of cloud or fog"


KEYS = [
    ("Enter", "h1", "bank"),
    ("ArrowDown", "#verdict", "Left 2 is the same as right 1"),
    ("j", "#verdict", "Left 3"),
    ("Shift+ArrowUp", "#verdict", "Left 2"),
    ("Shift+K", "#verdict", "Left 1"),
    ("Shift+ArrowDown", "#verdict", "Left 2"),
    ("ArrowUp", "#verdict", "Left 1"),
    ("Shift+J", "#verdict", "Left 2"),
    ("k", "#verdict", "Left 1 is the same as right 2"),
    ("]", "#verdict", "Left 1 is not linked to right 1"),
    ("[", "#verdict", "Left 1 is the same as right 2"),
    ("y", "#verdict", "Decided by"),
    ("2", "#verdict", "Left 1 is wider"),
    ("3", "#verdict", "Right 2 is wider"),
    ("x", "#verdict", "not linked"),
    ("4", "#verdict", "is related"),
    ("Delete", "#verdict", "not linked"),
    ("0", "#verdict", "Proposed"),
    ("z", "#verdict", "not linked"),
    ("Control+z", "#verdict", "is related"),
    ("Shift+Z", "#verdict", "not linked"),
    ("Control+y", "#verdict", "Proposed"),
    ("ArrowRight ArrowDown", "#right.active [aria-selected=true]", "institution"),
    ("m", "#verdict", "Left 1 is the same as right 1"),
    ("o", "#left:not(:has(.chip.proposed))"),
    ("ArrowLeft ArrowDown ArrowDown n", "#left", "no counterpart"),
    ("l w h Tab Enter", "#right", "wharf"),
    ("c H m Enter", "#notes", "editor-1"),
    ("s", "#toast", "Skipped bank"),
    ("/ n e t Enter", "h1", "net"),
    ("1", "#verdict", "Decided by editor-1"),
    ("d", "#heading:not(:has(.disputed))"),
    ("a", "#toast", "Accepted net"),
    ("/ c Enter", "h1", "crane"),
    ("p", "#gutter", "✓ same"),
    ("g", ".change", "Change 2 of 2"),
    (".", "h1", "current"),
    (",", "h1", "crane"),
    ("b", "dialog", "Accept in bulk"),
    ("Escape q", "dialog", "The model guesses"),
    ("Escape v", "dialog", "Reviewers"),
    ("Escape e", "dialog", "Export the links"),
    ("Escape ?", "dialog", "Moving about"),
]


def test_every_key_that_the_help_lists(project, server, browser):
    for keys, *shown in KEYS:
        browser.press(keys)
        browser.shows(*shown)
    listed = browser.script(
        "return [...document.querySelectorAll('.keys kbd')].map((it) => it.textContent)"
    )
    pressed = " ".join(keys for keys, *_ in KEYS)
    names = {
        "ArrowUp": "↑",
        "ArrowDown": "↓",
        "ArrowLeft": "←",
        "ArrowRight": "→",
        "Control": "Ctrl",
    }
    for name, sign in names.items():
        pressed = pressed.replace(name, sign)
    assert {key.lower() for key in listed} <= {*pressed.lower().split()} and len(listed) > 30
    assert {pair: it for pair, it in links(project).items() if "bank" in pair[0]} == {
        ("bank-1", "bank-n1"): "exact",
        ("bank-2", "wharf-n1"): "exact",
    }
