"""The main flows, in Chromium."""

import html
import resource

import polars as pl
from browsing import chromium, click, poll, press, shows, visits  # noqa: F401
from playwright.sync_api import expect
from reviewing import POCKET, create, dictionary, example_project, links, listed, servers, standing  # noqa: F401


def test_a_whole_review_with_one_key_and_its_export(project, visit):
    page, seen = visit(project), 0
    for done in range(12):
        shows(page, "#counts", f"{done} of 12 entries")
        seen += page.locator("#left .chip.proposed").count()  # learning may change what comes
        accepted = page.url
        press(page, "Enter")
        expect(page).not_to_have_url(accepted)  # a key pressed sooner would not count
    shows(page, "#blank", "The review is finished")
    assert len(links(project)) == seen
    press(page, "e")
    with page.expect_download() as download:
        click(page, "Download")
    assert {*pl.read_csv(download.value.path())["status"]} == {"reviewed"}
    expect(page.locator("#progress[title*=learned]")).to_be_attached()
    press(page, "z")
    shows(page, "#counts", "11 of 12 entries")


def test_editing_by_keyboard_at_full_speed(project, visit):
    page = visit(project, "bank")
    shows(page, "#verdict", "Both definitions have")
    expect(page.locator("#left mark").last).to_have_text("river")
    press(page, "2 ArrowDown x ArrowDown n")
    shows(page, "#left", "no counterpart")
    shows(page, "#gutter", "left is wider")
    shows(page, "#gutter", "rejected")
    assert links(project) == {("bank-1", "bank-n2"): "broader"}
    assert (standing(project)["bank-2", "bank-n1"], standing(project)["bank-3", None]) == (
        "none",
    ) * 2
    press(page, "z z Shift+Z ArrowUp ArrowUp ArrowRight ArrowDown m")
    shows(page, "#verdict", "Left 1 is wider than right 1")
    assert links(project) == {("bank-1", "bank-n1"): "broader"}
    assert {*standing(project)} == {
        ("bank-1", "bank-n1"),
        ("bank-1", "bank-n2"),
        ("bank-2", "bank-n1"),
    }
    press(page, "c")
    page.keyboard.type("Ask about 1 & 2\n")
    shows(page, "#notes", "Ask about 1 & 2")
    press(page, "s")
    shows(page, "#toast", "Skipped bank")
    assert project.entry("bank").state == "skipped"


def test_editing_by_mouse_and_linking_across_headwords(project, visit):
    page = visit(project, "bank")
    page.get_by_role("option", name="mass of cloud").click()
    page.get_by_role("option", name="An institution").click()
    click(page, "Related")
    click(page, "Only this")
    shows(page, "#gutter", "rejected")
    assert links(project) == {("bank-3", "bank-n1"): "related"}
    page.get_by_role("searchbox").fill("qua")
    page.locator("#queue").get_by_text("quay").click()
    shows(page, "#right", "no such entry")
    click(page, "Other headword…")
    page.get_by_role("combobox", name="Headword").fill("wh")
    page.locator("dialog select").select_option("narrower")
    click(page, "Link")
    shows(page, "#right", "wharf")
    shows(page, "#gutter", "right is wider")
    assert links(project)["quay-1", "wharf-n1"] == "narrower"


def test_filters_and_bulk(project, visit):
    page, seen = visit(project), project.bulk(0.8)
    page.get_by_label("Part of speech").select_option("adjective")
    expect(page.locator("#queue .word")).to_have_text(["current"])
    page.get_by_label("Relation").select_option("related")
    shows(page, "#blank", "Nothing left in this list")
    click(page, "Back to the queue")
    click(page, "Bulk accept")
    page.get_by_role("slider").fill("80")
    shows(page, "dialog", f"{seen.precision:.0%}expected precision")
    assert links(project) == {}
    click(page, f"Accept {seen.links} links")
    shows(page, "#toast", "Accepted in bulk")
    assert len(links(project)) == seen.links
    press(page, "b")
    click(page, "Spot-check them")
    expect(page.locator("#queue .word")).to_have_count(len(listed(project, "bulk")))
    shows(page, "#gutter", "same · bulk")
    press(page, "b")
    shows(page, "dialog", "the list's filters do not apply")
    page.locator("dialog").get_by_role("button", name="Undo").click()
    shows(page, "#toast", "Undid")
    assert links(project) == {}


def test_a_stale_tab_is_told_and_disagreements_show(project, visit):
    first = visit(project, "bank")
    second = visit(project, "bank", first.server, "编辑-2")
    press(second, "3")
    shows(second, "#verdict", "Decided by 编辑-2")
    press(first, "Enter")
    shows(first, "#alert", "Not saved: accepting bank. The entry was changed by 编辑-2")
    shows(first, "#gutter", "right is wider")
    press(first, "Enter Escape 1")
    shows(first, "#verdict", "编辑-2: right is wider")
    assert [action.kind for action in project.history()] == ["decide", "decide"]
    press(first, "v")
    shows(first, "dialog", "0.00Krippendorff's alpha")
    poll(second)
    shows(second, "#alert", "This entry has changed")


def test_a_failed_save_is_shown_and_can_be_tried_again(project, visit, serve):
    page = visit(project, "bank")
    unlimited = resource.prlimit(page.server.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(page.server.pid, resource.RLIMIT_FSIZE, (0, unlimited[1]))  # as a full disk
    press(page, "2")
    shows(page, "#alert", "Not saved: a decision on bank")
    expect(page.locator("#gutter")).not_to_contain_text("left is wider")
    assert standing(project) == {}
    resource.prlimit(page.server.pid, resource.RLIMIT_FSIZE, unlimited)
    click(page, "Try again R")
    shows(page, "#gutter", "left is wider")

    page.server.kill()
    page.server.wait()
    press(page, "4")
    shows(page, "#alert", "The server does not answer")
    restarted = serve("--project", project.path, port=page.server.port)
    press(page, "r")
    shows(page, "#alert", "open the whole address that it printed last")
    page.context.new_page().goto(restarted.address)
    press(page, "r")
    shows(page, "#gutter", "related")
    expect(page.locator("#alert")).to_be_empty()
    assert links(project) == {("bank-1", "bank-n2"): "related"}


def test_a_reworded_sense_shows_both_texts(project, visit):
    project.accept(project.entry("bank"), [("bank-1", POCKET + "bank-n2", "related")])
    project.update(
        left=pl.read_csv("harbour.csv").with_columns(
            pl.col("definition").str.replace("sloping", "raised")
        )
    )
    page = visit(project)
    shows(page, "#notes del", "sloping")
    shows(page, "#notes ins", "raised")
    press(page, "p Enter")
    shows(page, "#toast", "Accepted bank")
    assert links(project) == {("bank-1", "bank-n2"): "related"}


def test_markup_other_scripts_sub_senses_and_a_long_entry(folder, visit):
    markup = '<img src=x onerror="alert(1)"><b>bold</b>'
    many = [f"n{n} run: to move thing{n} with tool{n}" for n in range(59)]
    escaped = html.escape(markup)  # which a dictionary's reader turns back into the same text
    left = dictionary(f"1 eye: {escaped}", "2 eye: عضو الإبصار", *many)
    left = left.with_columns(
        parent=pl.when(id="2").then(pl.lit("1")), example=pl.when(id="1").then(pl.lit(escaped))
    )
    project = create(left, dictionary(f"1 eye: {escaped}", *many[::-1][:27]))
    project.comment(project.entry("eye"), markup)
    page = visit(project, "eye")
    expect(page.locator("main").get_by_text(markup, exact=True)).to_have_count(4)
    expect(page.locator("main img")).to_have_count(0)
    shows(page, "#left-1 .margin", "1.1")
    expect(page.locator("#left-1 .definition")).to_have_css("direction", "rtl")
    press(page, "/")
    page.keyboard.type("run\n")
    shows(page, "#left-name", "59 senses")
    press(page, "ArrowDown " * 70)
    for side in ("left", "right"):
        shows(page, f"#{side} [aria-selected=true]", "thing58")
        expect(page.locator(f"#{side} [aria-selected=true]")).to_be_in_viewport(ratio=1)
