"""The page of a project with three dictionaries, in Chromium."""

import polars as pl
from browsing import chromium, click, press, shows, visits  # noqa: F401
from playwright.sync_api import expect
from reviewing import meanings, pair, project_of_three, servers  # noqa: F401

RIVER, MONEY = "mine:1 yours:1 theirs:1", "mine:2 yours:2 theirs:2"


def sense(page, name):
    return page.locator("#meanings .sense", has_text=name)


def meaning(page, name):
    return page.locator(".meaning", has=page.locator(".sense", has_text=name))


def counts(page, *sizes):
    expect(page.locator(".meaning")).to_have_count(len(sizes))
    for row, size in zip(page.locator(".meaning").all(), sizes, strict=True):
        expect(row.locator(".sense")).to_have_count(size)


def test_meanings_are_put_right_by_mouse(three, visit):
    page = visit(three, "bank")
    counts(page, 3, 1, 1, 1)
    sense(page, "theirs 1").click(modifiers=["Shift"])
    shows(page, "#verdict", pair(three, "mine:1", "theirs:1").reasons[-1])
    expect(sense(page, "theirs 1").locator("mark").first).to_contain_text("land")
    sense(page, "yours 2").click()
    meaning(page, "mine 2").get_by_role("button", name="Move here").click()
    counts(page, 3, 2, 1)
    meaning(page, "theirs 2").get_by_role("button", name="Join").click()
    counts(page, 3, 3)
    assert meanings(three) == {RIVER, MONEY}

    sense(page, "theirs 2").locator(".grip").drag_to(meaning(page, "mine 1"))
    shows(page, "#toast", "theirs 2 takes the place of theirs 1")
    counts(page, 3, 2, 1)
    sense(page, "theirs 2").locator(".grip").drag_to(page.get_by_text("Drop a sense here"))
    counts(page, 2, 2, 1, 1)
    meaning(page, "theirs 1").locator("header .grip").drag_to(meaning(page, "mine 1"))
    counts(page, 3, 2, 1)
    meaning(page, "mine 2").get_by_role("button", name="Join").click()
    shows(page, "#toast", "mine 1 and mine 2 cannot share a meaning")

    sense(page, "theirs 2").click()
    sense(page, "yours 2").click(modifiers=["Shift"])
    click(page, "Left is wider")
    shows(page, "#verdict", "yours 2 is wider than theirs 2")
    expect(meaning(page, "mine 2")).to_contain_text("✓ wider than meaning 3")
    sense(page, "mine 2").click(modifiers=["Shift"])
    shows(page, "#verdict", "Follows from other decisions by editor-1")
    sense(page, "mine 1").click()
    meaning(page, "mine 1").get_by_role("button", name="Split off").click()
    counts(page, 1, 2, 2, 1)
    click(page, "Accept entry")
    shows(page, "#toast", "Accepted bank")
    assert meanings(three) == {"mine:1", "yours:1 theirs:1", "mine:2 yours:2", "theirs:2"}
    assert three.entry("bank").state == "done"


def test_keys_filters_and_export(three, visit):
    page = visit(three, "bank")
    press(page, "ArrowRight t")
    counts(page, 2, 1, 1, 1, 1)
    press(page, "z")
    counts(page, 3, 1, 1, 1)
    sense(page, "mine 1").click()
    press(page, "Shift+ArrowDown Shift+ArrowDown m")
    counts(page, 2, 1, 2, 1)
    assert "mine:1 yours:2" in meanings(three)
    press(page, "Shift+ArrowUp Shift+ArrowDown Shift+ArrowDown Shift+ArrowDown u")
    counts(page, 3, 1, 2)
    press(page, "l")
    page.get_by_label("Dictionary").select_option(label="theirs")
    page.get_by_role("combobox", name="Headword").fill("wha")
    shows(page, "#results", "a landing place")
    press(page, "Enter")
    expect(meaning(page, "mine 1")).to_contain_text("a landing place")

    page.get_by_label("Gaps").select_option(label="Gaps in theirs")
    expect(page.locator("#queue .word")).to_have_count(3)
    page.get_by_label("From the headword").fill("c")
    page.get_by_label("To the headword").fill("n")
    press(page, "Enter")
    expect(page.locator("#queue .word")).to_have_text(["crane"])
    shows(page, "#heading", "crane")

    for contents, column in (
        ("The inventory of meanings", "meaning"),
        ("Links of yours and theirs", "left_id"),
    ):
        click(page, "Export")
        page.get_by_label("Contents").select_option(label=contents)
        page.get_by_label("Format").select_option(".csv")
        with page.expect_download() as download:
            click(page, "Download")
        assert pl.read_csv(download.value.path())[column].count()
