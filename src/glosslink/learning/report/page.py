"""The report's sections."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import chain
from pathlib import PurePath
from xml.etree.ElementTree import Element, tostring

import numpy as np
import polars as pl

from glosslink.data.candidates import SIDES
from glosslink.data.labels import LABELS, RELATIONS
from glosslink.learning.evaluation.metrics import Headline, Metrics, measure
from glosslink.learning.report import plots
from glosslink.learning.report.plots import tag
from glosslink.learning.report.sources import Facts
from glosslink.pipeline.explaining.explanation import MEANINGS
from glosslink.pipeline.outcome import DOUBTFUL

POLICY = "default-src 'none'; style-src 'unsafe-inline'"
BINS = 20


def style() -> str:
    sheets = ("servers/review/static/css/theme.css", "learning/report/report.css")
    return "".join(files("glosslink").joinpath(sheet).read_text("utf-8") for sheet in sheets)


def render(facts: Facts) -> str:
    sections = (
        _summary(facts),
        _audit(facts),
        _coverage(facts),
        _links(facts.links),
        _quality(facts),
    )
    return document(facts.name, *chain(*sections))


def document(name: str, *content: Element) -> str:
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{name} · glosslink report"),
        tag("style", style()),
    )
    html = tag("html", head, tag("body", tag("main", *content)), lang="en")
    return f"<!doctype html>\n{tostring(html, 'unicode', method='html')}\n"


def figures(values: dict[str, str]) -> Element:
    cards = (tag("div", tag("b", value), tag("span", name)) for name, value in values.items())
    return tag("div.figures", *cards)


def figure(title: str, note: str, *content: Element) -> Element:
    return tag("figure", tag("figcaption", tag("h3", title), tag("p.soft", note)), *content)


def _summary(facts: Facts) -> Iterator[Element]:
    names = " and ".join(PurePath(lexicon.name).name for lexicon in facts.lexicons or ())
    yield tag("h1", facts.name)
    yield tag("p.soft", f"Links between the senses of {names or 'two dictionaries'}")
    counts = {"links": f"{len(facts.links):,}"}
    counts |= {
        f"{side} senses linked": f"{facts.links[f'{side}_id'].n_unique():,}" for side in SIDES
    }
    if facts.progress:
        entries = facts.progress.entries
        counts[f"of {sum(entries.values()):,} entries reviewed"] = f"{entries['done']:,}"
        counts["errors expected"] = f"{facts.progress.errors:,.1f}"
    yield figures(counts)


def _audit(facts: Facts) -> Iterator[Element]:
    if facts.audit:
        yield tag("h2", "The unread links, by a random check")
        yield from (tag("p", sentence) for sentence in facts.audit.sentences())


def _coverage(facts: Facts) -> Iterator[Element]:
    sides = []
    for index, side in enumerate(SIDES):
        counts = facts.links[f"{side}_id"].value_counts()
        several = int((counts["count"] > 1).sum())
        rows = [("One link", len(counts) - several, "first"), ("Several links", several, "first")]
        note = "Its linked senses. Give --left and --right to count the others."
        if facts.lexicons:
            own, other = facts.lexicons[index], facts.lexicons[1 - index]
            unlinked = own.senses.join(counts, left_on="id", right_on=f"{side}_id", how="anti")
            apart = len(unlinked.join(other.senses, "key", "anti"))
            rows.append(("No link, though both have the headword", len(unlinked) - apart, "none"))
            rows.append(("No link, and only this one has the headword", apart, "faint"))
            note = f"{PurePath(own.name).name}: {len(own.senses):,} senses"
        title = f"The {side} dictionary"
        sides.append(figure(title, note, plots.bars(title, rows)))
    yield tag("h2", "Coverage")
    yield tag("div.plots", *sides)


def _links(links: pl.DataFrame) -> Iterator[Element]:
    rows = [
        (f"{name}: {said}", len(links.filter(relation=name)), name)
        for name, said in MEANINGS.items()
    ]
    relations = figure("Relations", "Links of each kind", plots.bars("Relations", rows))
    confidence = links["confidence"].drop_nulls().to_numpy()
    spread = figure("Spread of confidence", "No link has a confidence.")
    if len(confidence):
        counts = np.bincount(np.minimum(confidence * BINS, BINS - 1).astype(int), minlength=BINS)
        spread = figure(
            "Spread of confidence",
            f"{(confidence < DOUBTFUL).sum():,} of {len(confidence):,} are under {DOUBTFUL:.0%}",
            plots.histogram("Spread of confidence", counts.tolist(), "Confidence", "Links"),
        )
    yield tag("h2", "The links")
    yield tag("div.plots", relations, spread)


def _quality(facts: Facts) -> Iterator[Element]:
    yield tag("h2", "Quality")
    yield tag("p.soft", facts.basis or "Give --gold, or review some entries, to measure it.")
    if not facts.basis:
        return
    found = measure(
        facts.pairs.drop_nulls("label").with_columns(candidate=pl.lit(None, pl.Boolean))
    )
    shares = {"precision": found.precision, "recall": found.recall, "F": found.f}
    yield figures({"pairs judged": f"{found.pairs:,}"} | {k: f"{v:.1%}" for k, v in shares.items()})
    # Without any unlinked pairs, the scores of `none` could only be zero.
    unlinked = (facts.pairs["relation"] == "none").any()
    note = "Pairs by right answer (rows) and given answer (columns), shaded by share of the row"
    note += "" if unlinked else ". Those that neither side lists are not counted"
    labels = _labels(found, LABELS if unlinked else RELATIONS)
    lowest = facts.links["confidence"].drop_nulls().to_numpy().min(initial=1)
    confusion = plots.matrix("Confusion matrix", found.confusion, sum)
    yield tag(
        "div.plots",
        *_curves(found, 0 if facts.with_unlinked else lowest),
        figure("Confusion matrix", note, confusion),
        figure("By relation", "A link counts here only with the right relation", labels),
    )


def _curves(found: Metrics, lowest: float) -> Iterator[Element]:
    """Plot quality by threshold, from the `lowest` that can be known, and the calibration."""
    if not found.calibration:
        return
    cuts: dict[float, Headline] = {lowest: found} if lowest else {}
    cuts |= {cut.threshold: cut for cut in found.thresholds if cut.links and cut.threshold > lowest}
    title = "Precision and recall by threshold"
    series = {
        name.capitalize(): [(threshold, getattr(cut, name)) for threshold, cut in cuts.items()]
        for name in ("precision", "recall", "f")
    }
    yield figure(title, "Links of any relation", plots.lines(title, series, "Threshold", "Share"))
    bins = {"Pairs, in tenths": [(bin.confidence, bin.linked) for bin in found.calibration.bins]}
    yield figure(
        "Calibration",
        f"True confidences lie on the diagonal. Mean gap: {found.calibration.expected_error:.1%}",
        plots.lines("Calibration", bins, "Confidence", "Really linked", diagonal=True),
    )


def _labels(found: Metrics, names: Sequence[str]) -> Element:
    head = tag(
        "tr", *(tag("th", name) for name in ("Relation", "Pairs", "Precision", "Recall", "F"))
    )
    rows = (
        (name, f"{row.gold:,}", *(f"{share:.0%}" for share in (row.precision, row.recall, row.f)))
        for name, row in found.labels.items()
        if row.gold and name in names
    )
    return tag("table", head, *(tag("tr", *(tag("td", cell) for cell in row)) for row in rows))
