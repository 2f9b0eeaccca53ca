"""The report's plots as files of their own, for the manual."""

from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from glosslink.learning.report import page, plots


def save(svg: Element, path: Path) -> None:
    svg.attrib |= {
        "xmlns": "http://www.w3.org/2000/svg",
        "width": "620",
        "style": "background: var(--panel)",
    }
    svg.insert(0, plots.tag("style", page.style()))
    path.write_text(tostring(svg, "unicode") + "\n", "utf-8")
