"""The page's search for another headword, in a project that was linked by meaning."""

from browsing import chromium, press, shows, visits  # noqa: F401
from playwright.sync_api import expect
from reviewing import create, servers, standing  # noqa: F401


def test_the_nearest_senses_are_offered_before_anything_is_typed(folder, visit):
    project = create("clinic.csv", "hospital.csv", blocking="meaning")
    page = visit(project, "increased appetite")
    press(page, "l")
    expect(page.locator("#results li").first).to_contain_text("less than usual")
    expect(page.locator("#results li")).to_have_count(8)
    press(page, "o t Enter")
    shows(page, "#right", "inflammation of the ear")
    assert standing(project) == {("c6", "h8"): "exact"}
