"""The page's search for another headword, in a project that was linked by meaning."""

from browsing import chromium, press, shows, visits  # noqa: F401
from playwright.sync_api import expect
from reviewing import create, servers, standing  # noqa: F401


def test_the_nearest_senses_are_offered_before_anything_is_typed(folder, visit):
    project = create("clinic.csv", "hospital.csv", blocking="meaning")
    page = visit(project, "increased appetite")
    press(page, "l")
    entry = project.entry("increased appetite")
    nearest = project.search("right", "", near=entry.left[0].id)
    assert "less than usual" in nearest[0].definition and len(nearest) == 8
    others = [it.definition for it in nearest if it.id not in {own.id for own in entry.right}]
    expect(page.locator("#results li span")).to_have_text(others)
    press(page, "o t Enter")
    shows(page, "#right", "inflammation of the ear")
    assert standing(project) == {("c6", "h8"): "exact"}
