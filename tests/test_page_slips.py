"""Ordinary slips and mishaps on the page, none of which may lose, move or invent a decision."""

import polars as pl
import pytest
from browsing import chromium, click, poll, press, shows, sign_in, visits  # noqa: F401
from playwright.sync_api import expect
from reviewing import (  # noqa: F401
    POCKET,
    create,
    dictionary,
    example_project,
    links,
    servers,
    standing,
)

from glosslink.project.project import Project


def kinds(project):
    return [action.kind for action in project.history()]


def find(page, word):
    press(page, "/")
    page.keyboard.insert_text(word)
    press(page, "Enter")
    expect(page.locator("h1 bdi")).to_have_text(word)


def test_nobody_changes_anything_under_anothers_name(project, visit):
    first = visit(project, "bank", name=None)
    expect(first.get_by_label("Your name")).to_have_value("editor-1")
    sign_in(first)
    press(first, "2 ArrowDown n")
    shows(first, "#left", "no counterpart")
    before = standing(project)

    second = visit(project, "bank", first.server, name=None)
    expect(second.get_by_label("Your name")).to_have_value("")
    press(second, "Escape")
    shows(second, "#gutter", "left is wider")
    press(second, "z")
    sign_in(second, "editor-2")
    expect(second.locator("dialog")).to_be_hidden()
    press(second, "z 0")
    shows(second, "#toast", "Only editor-1 can clear this")
    press(second, "3 0 n n ArrowDown n")
    shows(second, "#toast", "Only editor-1 can lift this mark")
    assert (standing(project), project.progress().disputed) == (before, 0)
    assert [action.reviewer for action in project.history()[2:]] == ["editor-2"] * 4

    stranger = first.context.browser.new_page()
    stranger.goto(first.server.origin)
    shows(stranger, "p", "This server needs its token")
    stranger.close()


def test_a_slow_double_click_is_one_action(project, visit):
    project.decide(("bank-3", POCKET + "wharf-n1", "related"))
    page = visit(project, "bank")
    page.locator("#gutter").get_by_text("related").click()
    for name, done in [("No link", "rejected"), ("Skip", "Skipped"), ("Accept entry", "Accepted")]:
        visited = page.url
        click(page, name)
        shows(page, "body", done)
        if name != "No link":
            expect(page).not_to_have_url(visited)
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
    press(page, "c")
    page.keyboard.type("Last\n")
    shows(page, "#notes .newest:not(.draft)", "Last")
    assert kinds(project) == ["decide", "decide", "skip", "accept", "comment"]


def test_a_key_decides_the_pair_that_was_chosen(project, visit):
    page = visit(project, "bank")
    page.get_by_role("option", name="An institution").click()
    page.get_by_role("option", name="sloping land").click()
    press(page, "4")
    shows(page, "#gutter", "related")
    assert standing(project) == {("bank-1", "bank-n1"): "related"}

    find(page, "quay")
    press(page, "l w h a r f Tab Enter")  # from the menu of relations
    page.get_by_role("option", name="A landing place").and_(page.locator(".sense")).click()
    shows(page, "#right.active", "wharf")
    press(page, "l d o c k Enter")
    shows(page, "h1", "dock")
    press(page, "2")
    shows(page, "#gutter", "left is wider")
    assert links(project) == {
        ("bank-1", "bank-n1"): "related",
        ("quay-1", "wharf-n1"): "exact",
        ("dock-1", "wharf-n1"): "broader",
    }
    press(page, "0 0 c")  # the guest leaves, and no other pair takes the second key
    page.keyboard.type("Last\n")
    shows(page, "#notes .newest:not(.draft)", "Last")
    assert kinds(project) == ["decide"] * 5 + ["comment"]


def test_after_a_rejection_the_cursor_goes_to_the_senses_next_link(folder, visit):
    page = visit(create("harbour.csv", "pocket.ttl", threshold=0.1), "net")
    expect(page.locator("#gutter .pill.proposed")).to_have_count(2)
    press(page, "x ArrowDown x")
    expect(page.locator("#gutter .pill")).to_have_text(["✓ rejected"] * 2)


def test_search_opens_the_word_in_any_script_and_on_any_layout(folder, visit):
    long = "antidisestablishmentarianism-like"
    senses = [f"{n} {word}: a thing" for n, word in enumerate(["ano", "año", "años", long])]
    senses += ["9 أسد: Panthera leo حيوان مفترس كبير"]
    project = create(
        dictionary(*senses), dictionary(*senses, *(f"b{n} bay: a bay {n}" for n in range(60)))
    )
    page = visit(project, "ano")
    visit(project, "año", page.server, "editor-2")
    poll(page)
    shows(page, "#queue", "editor-2")
    find(page, "año")
    find(page, long)
    assert page.locator("#queue .name").evaluate("it => it.scrollWidth <= it.clientWidth")
    find(page, "أسد")
    expect(page.locator("#left .definition")).to_have_css("direction", "rtl")
    press(page, "l b")
    expect(page.locator("dialog div > .definition")).to_contain_text("أسد Panthera")
    click(page, "These are the first 50 senses. Show more…")
    expect(page.locator("#results li")).to_have_count(60)
    click(page, "Close Esc")
    click(page, "Clear filters")
    shows(page, "#total", "5 entries")
    listed = page.locator("#queue button")
    expect(listed.nth(0)).to_have_attribute("aria-current", "true")

    def russian(key, code):
        page.locator("#left").dispatch_event("keydown", {"key": key, "code": code})

    russian("ю", "Period")
    expect(listed.nth(1)).to_have_attribute("aria-current", "true")
    russian(".", "Slash")
    expect(page.get_by_role("searchbox")).to_be_focused()


def test_a_change_whose_answer_is_lost_is_saved_once(project, visit):
    page = visit(project, "bank")

    def lose(route):
        route.fetch()
        route.abort()

    def bulk():
        press(page, "b")
        page.get_by_role("slider").fill("80")
        click(page, f"Accept {project.bulk(0.8).links} links")

    for path, act in [
        ("decide", lambda: press(page, "2")),
        ("comment", lambda: press(page, "c H m Enter")),
        ("accept", lambda: press(page, "Enter")),
        ("bulk", bulk),
    ]:
        page.route(f"**/{path}?", lose, times=1)
        act()
        shows(page, "#alert", "It may have been saved")
        press(page, "r")
        expect(page.locator("#alert")).to_be_empty()
        shows(page, "#toast", {"decide": "Saved a", "comment": "Saved the"}.get(path, "Saved acc"))
    assert kinds(project) == ["decide", "comment", "accept", "bulk"]


def test_the_list_follows_a_colleague_and_keeps_its_filters(project, visit):
    page, second = visit(project), Project(project.path, "editor-2")
    menu = page.get_by_label("Part of speech")
    menu.focus()
    menu.select_option("verb")
    expect(page.locator("#left")).to_be_focused()
    shows(page, "h1", "verb")
    page.reload()
    expect(menu).to_have_value("verb")
    shows(page, "#total", "2 entries")
    expect(page.locator("#entry")).to_be_visible()
    other = page.locator("#queue [aria-current=false] .word").inner_text()
    second.accept(second.entry(other, "verb"))
    poll(page)
    shows(page, "#total", "1 entry")
    expect(page.locator("#queue .word")).to_have_count(1)


def test_two_who_accept_together_go_on_to_different_entries(project, visit):
    first = visit(project)
    pages = first, visit(project, server=first.server, name="editor-2")
    visited = [page.url for page in pages]
    for page in pages:
        press(page, "Enter")
    for page, url in zip(pages, visited, strict=True):
        expect(page).not_to_have_url(url)
    assert len({*visited, *(page.url for page in pages)}) == 4


def test_a_second_opinion_is_blind_also_after_a_reload(project, visit):
    project.accept(project.entry("bank"), [("bank-1", POCKET + "bank-n2", "broader")])
    project.comment(project.entry("bank"), "It is wider.")
    page = visit(project, name="editor-2")
    press(page, "v")
    click(page, "Give a second opinion, blind")
    shows(page, "h1", "bank")
    shows(page, "#total", "1 entry")
    page.reload()
    expect(page.locator("#gutter .pill.proposed")).to_have_count(2)
    expect(page.locator("main")).not_to_contain_text("editor-1")
    press(page, "Enter")
    shows(page, "#blank", "Nothing left in this list")
    press(page, "v")
    shows(page, "dialog", "The agreement is hidden")
    page.get_by_label("Review blind").click()
    click(page, "Apply")
    shows(page, "#total", "11 entries")
    press(page, "v")
    shows(page, "dialog", "alpha on 6 pairs decided blind")


def test_every_change_is_shown_before_the_entry_is_accepted(project, visit):
    project.accept(project.entry("bank"), [("bank-2", POCKET + "bank-n1", "related")])
    for n in range(30):
        project.comment(project.entry("bank"), f"Remark {n}.")
    texts = pl.col("definition").str.replace_many({"sloping": "raised", "business": "firm"})
    pos = pl.when(id="bank-3").then(pl.lit("verb")).otherwise("pos")
    project.update(left=pl.read_csv("harbour.csv").with_columns(texts, pos=pos))
    page = visit(project)
    find(page, "bank")
    shows(page, ".change", "Change 1 of 3")
    shows(page, ".change ins", "verb")
    shows(page, "#notes .comment", "Remark 29.")
    for part in (".change", "#notes .comment", "#left .sense >> nth=-1"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    press(page, "Enter p Enter")
    shows(page, ".change", "Change 3 of 3")
    assert links(project) == {("bank-2", "bank-n1"): "related"}
    assert project.entry("bank", "noun").state == "changed"
    press(page, "Enter")
    shows(page, "#toast", "Accepted bank")


@pytest.mark.parametrize(("rejections", "rows"), [(False, 17), (True, 18)])
def test_the_export_dialog(project, visit, rejections, rows):
    project.decide(("tide-1", POCKET + "tide-n1", "none"))
    page = visit(project)
    press(page, "v Escape e")  # a key that follows a dialog at once is not lost
    page.get_by_label("Format").select_option(".naisc")
    shows(page, "dialog", "It cannot hold rejections")
    page.get_by_label("Format").select_option(".csv")
    page.get_by_label("Rejections").set_checked(rejections)
    with page.expect_download() as download:
        click(page, "Download")
    assert len(pl.read_csv(download.value.path())) == rows


def test_sssom_is_exported_with_its_id_and_licence(project, visit):
    page = visit(project)
    press(page, "e")
    expect(page.get_by_label("Licence")).to_be_hidden()
    page.get_by_label("Format").select_option(".sssom.tsv")
    for label, text in [("The set's id", "https://example.org/set"), ("Licence", "free")]:
        page.get_by_label(label).click()
        page.keyboard.type(text)
    click(page, "Download")
    shows(page, "dialog .fault", "'free' is not a licence")
    page.get_by_label("Licence").fill("https://example.org/terms")
    with page.expect_download() as download:
        click(page, "Download")
    lines = download.value.path().read_text("utf-8").splitlines()
    assert "#mapping_set_id: https://example.org/set" in lines
    assert "#license: https://example.org/terms" in lines
