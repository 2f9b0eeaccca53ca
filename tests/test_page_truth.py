"""What the page says and selects is so, also after a refusal, an outage or a colleague's work."""

import polars as pl
from browsing import chromium, click, poll, press, shows, sign_in, visits  # noqa: F401
from playwright.sync_api import expect
from reviewing import POCKET, example_project, links, servers  # noqa: F401

from glosslink.project.project import Project
from glosslink.project.queue import Filter


def test_after_a_refusal_the_key_decides_the_same_pair(project, visit):
    page = visit(project, "bank")
    press(page, "ArrowDown")
    shows(page, "#verdict", "Left 2")
    Project(project.path, "editor-2").decide(("bank-1", POCKET + "bank-n2", "broader"))
    press(page, "4")
    shows(page, "#alert", "Not saved")
    press(page, "Escape 4")
    shows(page, "#gutter", "related")
    assert links(project) == {("bank-1", "bank-n2"): "broader", ("bank-2", "bank-n1"): "related"}

    swapped = pl.col("id").replace({"bank-1": "bank-2", "bank-2": "bank-1"})
    project.update(left=pl.read_csv("harbour.csv").with_columns(swapped))
    press(page, "3")
    shows(page, "#alert", "new edition")
    press(page, "Escape 3")
    shows(page, "#gutter", "right is wider")
    assert links(project) == {("bank-2", "bank-n2"): "broader", ("bank-1", "bank-n1"): "narrower"}


def test_a_comment_outlasts_the_server_as_a_draft(project, visit, serve):
    page = visit(project, "bank")
    page.server.kill()
    page.server.wait()
    press(page, "c H m Enter")
    click(page, "Show what is saved")
    shows(page, "#saved", "Not confirmed")
    restarted = serve("--project", project.path, port=page.server.port)
    page.context.new_page().goto(restarted.address)
    click(page, "Show what is saved")
    shows(page, "#saved", "Draft not saved")
    page.reload()
    shows(page, "#notes", "Your draft, not saved · Hm")
    press(page, "c Enter")
    shows(page, "#notes", "editor-1")
    shows(page, "#saved", "✓ Saved")
    assert [action.text for action in project.history()] == ["Hm"]


def test_a_saved_accept_is_never_called_not_saved(project, visit):
    page = visit(project, "bank")
    page.route("**/next?*", lambda route: route.abort(), times=1)
    press(page, "Enter")
    shows(page, "#alert", "Cannot read the project")
    shows(page, "#heading", "reviewed")
    press(page, "Enter")
    expect(page.locator("h1")).not_to_contain_text("bank")
    expect(page.locator("#alert")).to_be_empty()
    assert len(project.history()) == 1


def test_undo_shows_what_it_undid(project, visit):
    project.decide((None, POCKET + "dock-n2", "none"))
    project.decide(("bank-3", POCKET + "bank-n1", "broader"))
    page = visit(project, "tide")
    press(page, "z")
    shows(page, "#toast", "Undid “left is wider” on bank")
    shows(page, "#verdict", "Left 3 is not linked to right 1")
    press(page, "z")
    shows(page, "#toast", "Undid “no counterpart” on dock")
    shows(page, "#right.active [aria-selected=true]", "weed")


def test_the_link_dialog_is_for_the_sense_chosen_and_for_other_entries(project, visit):
    page, held = visit(project, "bank"), []
    page.set_viewport_size({"width": 1280, "height": 560})
    page.route("**/decide?", lambda route: held.append(route), times=1)
    press(page, "2 ArrowDown l b a")  # all before the first is saved
    expect(page.locator("#saved")).to_contain_text("Saving")
    held[0].continue_()
    shows(page, "dialog", "Link left 2")
    shows(page, "#results", "No other headword")
    press(page, "Backspace Backspace w")
    shows(page, "#results", "wharf")
    for part in ("footer button", "#results", "header"):
        expect(page.locator(f"dialog {part}")).to_be_in_viewport(ratio=1)
    press(page, "Enter")
    shows(page, "#right", "wharf")
    assert ("bank-2", "wharf-n1") in links(project)


def test_a_spot_check_visits_each_entry_and_skips_none(project, visit):
    project.accept_bulk(project.bulk(0.5))
    page = visit(project)
    press(page, "b")
    click(page, "Spot-check them")
    first, second, third, *_ = project.queue(Filter("bulk")).entries
    shows(page, "h1", first.headword)
    # A colleague takes the first off the list, where it keeps its place until it is left.
    Project(project.path, "editor-2").accept(project.entry(first.number))
    poll(page)
    shows(page, "#alert", "This entry has changed")
    press(page, ".")
    shows(page, "h1", second.headword)
    press(page, "Enter")
    shows(page, "h1", third.headword)

    page.goto(f"{page.server.origin}/#{project.entry('tide').number}")
    shows(page, "h1", "tide")
    press(page, "s")
    shows(page, "#toast", "tide stays as it is: bulk-accepted")
    assert project.history("skip") == []


def test_a_colleagues_comment_appears_on_the_open_entry(project, visit):
    page = visit(project, "bank")
    Project(project.path, "editor-2").comment(project.entry("bank"), "Mind the lake.")
    poll(page)
    shows(page, "#notes", "Mind the lake.")


def test_a_blind_reviewers_own_list_is_the_others_work(project, visit):
    project.accept(project.entry("bank"))
    page = visit(project, name=None)
    page.get_by_label("Review blind").click()
    sign_in(page, "editor-2")
    expect(page.locator("#queue .word")).to_have_text(["bank"])
    press(page, "/ t Enter")
    shows(page, "h1", "tide")
    click(page, "Clear filters")
    expect(page.locator("#queue .word")).to_have_text(["bank"])
    shows(page, "#counts", "0 of 12")
