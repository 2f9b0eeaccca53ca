import shutil

import polars as pl
import pytest
from browsing import chromium  # noqa: F401
from lxml import html
from reviewing import POCKET, example_project  # noqa: F401

import glosslink
from glosslink import GlosslinkError

PLOTS = ["The left dictionary", "The right dictionary", "Relations", "Spread of confidence"]
QUALITY = ["Precision and recall by threshold", "Calibration", "Confusion matrix"]


def read(path="report.html"):
    """The page's figures, and the texts of each plot."""
    page = html.parse(path)
    assert not page.xpath("//script | //img | //link | //*[@src or @href]")
    figures = {card[1].text: card[0].text for card in page.xpath("//*[@class='figures']/div")}
    plots = page.xpath("//figure/*[@aria-label]")
    return figures, {
        it.get("aria-label"): it.xpath("(.//text | .//span | .//td)/text()") for it in plots
    }


def test_links_against_gold_score_as_in_evaluate(folder, cli):
    links = glosslink.link("harbour.csv", "pocket.ttl")
    links.write("links.csv")
    cli("report links.csv --gold gold.csv")
    figures, plots = read()
    expected = glosslink.evaluate("gold.csv", predictions="links.csv").pooled
    assert list(plots) == PLOTS + QUALITY
    assert (figures["links"], figures["recall"]) == (str(len(links)), f"{expected.recall:.1%}")
    cells = [int(text) for text in plots["Confusion matrix"] if text.isdigit()]
    assert cells == [count for row in expected.confusion.values() for count in row.values()]


def test_coverage_and_gold_for_some_entries(folder, save):
    head = "left_id,right_id,relation\n"
    rows = [
        f"bank-1,{POCKET}bank-n2,exact\n",
        f"bank-3,{POCKET}bank-n2,exact\n",
        f"tide-1,{POCKET}tide-n1,exact\n",
    ]
    given = {"left": "harbour.csv", "right": "pocket.ttl", "gold": save("some.csv", head + rows[0])}
    glosslink.write_report(save("<img src=x>.csv", head + "".join(rows)), "report.html", **given)
    figures, plots = read()
    assert plots["The left dictionary"][1::2] == ["3 · 14%", "0 · 0%", "18 · 82%", "1 · 5%"]
    assert plots["The right dictionary"][1:4:2] == ["1 · 4%", "1 · 4%"]
    assert (figures["pairs judged"], figures["precision"]) == ("2", "50.0%")


def test_a_project_is_measured_on_what_reviewers_read(project):
    project.accept_bulk(project.bulk(0.5))
    glosslink.write_report(project, "report.html")
    assert list(read()[1]) == PLOTS
    project.accept(project.entry("crane"), [("crane-1", POCKET + "crane-n2", "exact")])
    glosslink.write_report(project.path, "report.html")
    figures, plots = read()
    assert list(plots) == PLOTS + QUALITY
    assert (figures["pairs judged"], figures["precision"], figures["recall"]) == (
        "4",
        "50.0%",
        "100.0%",
    )
    glosslink.write_report(
        glosslink.link("harbour.csv", "pocket.ttl"), "run.html", gold=project.path
    )
    assert read("run.html")[0]["precision"] == "50.0%"
    glosslink.write_report(project, "gold.html", gold="gold.csv")
    assert float(read("gold.html")[0]["recall"].strip("%")) <= 90  # crane-2 and quay are missed


def test_no_links_and_bad_requests(project, save):
    glosslink.write_report(
        glosslink.link("harbour.csv", "pocket.ttl", threshold=1), "report.html", gold="gold.csv"
    )
    assert read()[0]["links"] == "0"
    pl.read_csv("gold.csv").with_columns(left_id="right_id", right_id="left_id").write_csv(
        "turned.csv"
    )
    with pytest.raises(GlosslinkError, match="same dictionary on the left"):
        glosslink.write_report("gold.csv", "report.html", gold="turned.csv")
    with pytest.raises(GlosslinkError, match="uses that file"):
        glosslink.write_report(project, project.path)


def test_a_file_of_links_shows_only_what_it_can_know(save):
    rows = "left_id,right_id,relation,confidence\na,x,exact,0.65\nb,y,exact,0.85\n"
    gold = save("some.csv", "left_id,right_id,relation\nb,y,exact\n")
    glosslink.write_report(save("a.csv", rows), "report.html", gold=gold)
    page = html.parse("report.html")
    points = [text for text in page.xpath("//circle/title/text()") if "Precision" in text]
    assert points == [f"Precision at {x}" for x in ("65%: 50.0%", "70%: 100.0%", "80%: 100.0%")]
    assert page.xpath("//figure/table/tr/td[1]/text()") == ["exact"]


def test_other_dictionaries_are_refused(folder):
    for left, right in [("pocket.ttl", "harbour.csv"), ("harbour.csv", "harbour.csv")]:
        with pytest.raises(GlosslinkError, match="check that these are its dictionaries"):
            glosslink.write_report("gold.csv", "report.html", left=left, right=right)


def test_an_inventory_with_long_names_prints_whole(folder, chromium):  # noqa: F811
    names = [f"the_{n}_concise_harbour_dictionary.csv" for n in range(3)]
    glosslink.write_report(
        glosslink.merge(*(shutil.copy("harbour.csv", n) for n in names)), "r.html"
    )
    page = chromium.new_page(viewport={"width": 700, "height": 900})
    page.emulate_media(media="print")
    page.goto((folder / "r.html").as_uri())
    label, count = (
        it.bounding_box() for it in page.locator(".bars li").first.locator("span").all()
    )
    assert label["x"] + label["width"] <= count["x"]
    assert not page.evaluate("[...document.querySelectorAll('*')].some(e => e.scrollWidth > 700)")
    sample = page.locator("details").last
    assert sample.locator("th").all_inner_texts()[-2:] == ["Part of speech", "Definition"]
    assert sample.locator("td").last.is_visible()
