"""HTML and SVG elements, and the plots that are made of them.

Pages are built as a tree, so that users' text stays text. Colours come from classes in report.css,
and every mark is labelled too.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from xml.etree.ElementTree import Element

WIDTH, HEIGHT = 480, 290
LEFT, RIGHT, TOP, BOTTOM = 62, 464, 30, 246  # the plotting area
DASHES = ("none", "7 4", "2 4", "10 3 2 3")
FIFTHS = [step / 5 for step in range(6)]

Point = tuple[float, float]


def tag(name: str, /, *content: Element | str, **attributes: str | float) -> Element:
    """`tag("p.soft", "text", aria_label="...")`. Text comes before any child element."""
    name, *classes = name.split(".")
    element = Element(name, {"class": " ".join(classes)} if classes else {})
    for key, value in attributes.items():
        element.set(key.replace("_", "-"), value if isinstance(value, str) else f"{value:.5g}")
    element.text = "".join(part for part in content if isinstance(part, str))
    element.extend(part for part in content if isinstance(part, Element))
    return element


def bars(title: str, rows: Sequence[tuple[str, int, str]]) -> Element:
    """A bar for each label, count and class, with its share of the whole. It is HTML, in which a
    long label wraps."""
    total = max(sum(count for _, count, _ in rows), 1)
    items = (
        tag(
            "li",
            tag("span", label),
            tag("span.soft", f"{count:,} · {count / total:.0%}"),
            tag("div", tag(f"div.{style}", style=f"width: {count / total:.2%}")),
        )
        for label, count, style in rows
    )
    return tag("ul.bars", *items, aria_label=title)


def histogram(title: str, counts: Sequence[int], across: str, up: str) -> Element:
    """Counts in equal bins from 0 to 1."""
    rough = max(max(counts) / 5, 1)
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * size for size in (1, 2, 5, 10) if unit * size >= rough)
    marks = list(_axes(across, up, lambda share: f"{share * 5 * step:,.0f}"))
    for index, count in enumerate(counts):
        low, high = index / len(counts), (index + 1) / len(counts)
        x, y = _at((low, count / (5 * step)))
        size = {"width": (RIGHT - LEFT) / len(counts) - 2, "height": BOTTOM - y}
        hint = tag("title", f"{low:.0%} to {high:.0%}: {count:,}")
        marks.append(tag("rect.first", hint, x=x + 1, y=y, rx=2, **size))
    return _svg(title, marks)


def lines(
    title: str,
    series: Mapping[str, Sequence[Point]],
    across: str,
    up: str,
    *,
    dots: bool = True,
    diagonal: bool = False,
) -> Element:
    """Up to four lines, with both axes from 0 to 1."""
    marks, x = list(_axes(across, up, "{:.0%}".format)), LEFT
    if diagonal:
        marks.append(tag("path.guide", d=f"M{LEFT} {BOTTOM}L{RIGHT} {TOP}"))
    styles = zip(("first", "narrower", "exact", "broader"), DASHES, strict=True)
    for (name, points), (style, dash) in zip(series.items(), styles, strict=False):
        route = " ".join("{:.1f},{:.1f}".format(*_at(point)) for point in points)
        marks += [
            tag(f"polyline.{style}", points=route, stroke_dasharray=dash),
            tag(f"polyline.{style}", points=f"{x},9 {x + 24},9", stroke_dasharray=dash),
            _text(name, x + 29, 13, "start", "strong"),
        ]
        x += 46 + round(6.4 * len(name))
        for point in points if dots else ():
            hint = tag("title", f"{name} at {point[0]:.0%}: {point[1]:.1%}")
            marks.append(tag(f"circle.{style}", hint, cx=_at(point)[0], cy=_at(point)[1], r=3))
    return _svg(title, marks)


def matrix(
    title: str, table: Mapping[str, Mapping[str, int]], whole: Callable[[Iterable[int]], int]
) -> Element:
    """Counts, shaded by their share of the `whole` of their row. It is an HTML table, which wraps
    or scrolls for any number of columns."""

    def cell(count: int, row: Mapping[str, int]) -> Element:
        share = 0.5 * count / max(whole(row.values()), 1)
        shade = f"background: color-mix(in srgb, var(--accent) {share:.0%}, transparent)"
        return tag("td", f"{count:,}", style=shade)

    rows = (
        tag("tr", tag("th", name), *(cell(count, row) for count in row.values()))
        for name, row in table.items()
    )
    head = tag("tr", tag("th"), *(tag("th", name) for name in table))
    return tag("div.wide", tag("table", head, *rows), role="group", aria_label=title)


def _svg(title: str, marks: Sequence[Element]) -> Element:
    return tag("svg", *marks, viewBox=f"0 0 {WIDTH} {HEIGHT}", role="group", aria_label=title)


def _at(point: Point) -> Point:
    return LEFT + point[0] * (RIGHT - LEFT), BOTTOM - point[1] * (BOTTOM - TOP)


def _text(text: str, x: float, y: float, anchor: str = "middle", style: str = "soft") -> Element:
    return tag(f"text.{style}", text, x=x, y=y, text_anchor=anchor)


def _axes(across: str, up: str, label: Callable[[float], str]) -> Iterator[Element]:
    for share in FIFTHS:
        x, y = _at((share, share))
        yield tag("path.grid", d=f"M{LEFT} {y:.1f}H{RIGHT}")
        yield _text(label(share), LEFT - 7, y + 4, "end")
        yield _text(f"{share:.0%}", x, BOTTOM + 17)
    yield _text(across, (LEFT + RIGHT) / 2, HEIGHT - 5, style="strong")
    yield tag("g", _text(up, -(TOP + BOTTOM) / 2, 11, style="strong"), transform="rotate(-90)")
