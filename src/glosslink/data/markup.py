"""HTML in a dictionary's text. Other angle brackets stay: `<of water> to flow`, `x < y`."""

import re
from collections import defaultdict
from html.entities import html5
from typing import Any

import polars as pl

from glosslink.data.normalising import tidy

ITEM = "\x1e"  # starts each item of an outermost numbered list; `tidy` makes it a space
# With more elements than this left open, end tags are dropped: the parser would take too long.
MAX_DEPTH = 1000

_BLOCKS = {
    *("br", "hr", "p", "div", "blockquote", "pre", "center", "section", "details", "summary"),
    *("ol", "ul", "li", "dl", "dt", "dd", "table", "caption", "tr", "th", "td"),
    *("h1", "h2", "h3", "h4", "h5", "h6"),
}
_UNSEEN = {"head", "script", "style", "rp", "rt"}
# Any other bare <word> is a tag only if it is closed: it may be a subject field.
_LEFT_OPEN = {
    *("br", "wbr", "hr", "p", "div", "ol", "ul", "li", "dt", "dd", "tr", "td"),
    *("b", "i", "u", "em", "span", "sub", "sup"),
}
_RAISED = str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
_NAME = r"[A-Za-z][A-Za-z0-9:_-]*"
# A tag, with a name and perhaps attributes; a comment or declaration; a character reference.
_VALUES = r"""(?:(?:"[^"<]*"|[^<>])*+(?=>)|[^<>]*+)"""
_TAG = rf"<(/?)({_NAME})((?:\s+{_NAME})*\s+{_NAME}\s*={_VALUES}|\s*/)?\s*>"
_OTHER = r"<!--|<!(?i:doctype)"
_REFERENCE = r"&(#[0-9]+|#[xX][0-9a-fA-F]+|[A-Za-z][A-Za-z0-9]*);"
# Plain tags, which are most of them and are always taken for HTML.
_SURE = rf"</{_NAME}>|<(?:{'|'.join(_LEFT_OPEN)})>"
_SIGNS = re.compile(f"(?=[<&])(?!{_SURE})(?:{_TAG}|{_OTHER}|{_REFERENCE}|[<&])")
_MAY_HAVE = rf"</|/\s*>|<{_NAME}\s[^<>]*=|<(?i:{'|'.join(_LEFT_OPEN)})\s*>|{_OTHER}|{_REFERENCE}"
_END = re.compile(rf"</{_NAME}\s*>")
_PIECES = re.compile(r"(?s).{1,10000}[^<]*")
_CLOSED = re.compile(rf"</({_NAME})")


def as_text(texts: pl.Series) -> pl.Series:
    """The texts without their HTML. Only the few that may have some are parsed, and then tidied."""
    if not (signs := texts.str.contains("[<&]")).any():
        return texts
    rows = signs.arg_true().filter(texts.filter(signs).str.contains(_MAY_HAVE))
    if rows.is_empty():
        return texts
    parser = _parser()
    parsed = pl.Series([lines(text, parser) for text in texts.gather(rows)])
    return texts.clone().scatter(rows, pl.select(tidy(pl.lit(parsed))).to_series())


def lines(markup: str, parser: Any = None) -> str:
    """The text of some HTML, with a line for each block and semicolons between list items."""
    closed = {name.lower() for name in _CLOSED.findall(markup)}
    comments = "-->" in markup

    def escaped(sign: re.Match[str]) -> str:
        """Keep a `<` or `&` that starts real HTML, and escape any other so that it stays text."""
        _, name, attributes, reference = sign.groups()
        if name:
            meant = attributes or name.lower() in closed or name.lower() in _LEFT_OPEN
        elif reference:
            meant = reference.startswith("#") or f"{reference};" in html5
        else:
            meant = len(sign[0]) > 1 and (sign[0] != "<!--" or comments)
        return sign[0] if meant else f"&#{ord(sign[0][0])};{sign[0][1:]}"

    parser = parser or _parser()
    for piece in _PIECES.findall(f"<html>{_SIGNS.sub(escaped, markup)} "):
        # For each end tag, the parser looks through all open elements.
        deep = sum(parser.target.open.values()) > MAX_DEPTH
        parser.feed(_END.sub("", piece) if deep else piece)
    return str(parser.close())


def _parser() -> Any:
    """A new HTML parser. Reuse it, since making one takes as long as parsing a text."""
    from lxml import etree

    return etree.HTMLParser(target=_Text(), huge_tree=True)  # type: ignore[call-overload]


class _Text:
    """Collects the visible text from the events of lxml's parser."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.open: dict[str, int] = defaultdict(int)  # how many elements of each name
        self.hidden = 0  # how many of them are `_UNSEEN`
        self.last = ""  # the last character so far that is no space
        self.gap = ""  # what goes before the next word

    def start(self, tag: str, attributes: object) -> None:
        if tag == "li":
            outermost = self.open["ol"] == 1 and not self.open["li"]
            stop = ";" if self.parts and self.last not in ".,;:!?。；" else ""
            mark = ITEM if outermost or ITEM in self.gap else ""
            self.gap = f"{stop}\n{mark}"
        elif tag in _BLOCKS and "\n" not in self.gap:
            self.gap = "\n"
        self.open[tag] += 1
        self.hidden += tag in _UNSEEN

    def end(self, tag: str) -> None:
        self.open[tag] -= 1
        self.hidden -= tag in _UNSEEN
        if tag in _BLOCKS and "\n" not in self.gap:
            self.gap = "\n"

    def data(self, text: str) -> None:
        if self.hidden:
            return
        if not text.strip():
            self.gap = self.gap or text
            return
        if self.open["sup"] and text.lstrip("+-").isdigit():  # 10³ is not 103
            text = text.translate(_RAISED)
        if self.gap.startswith(";"):
            self.parts[-1] = self.parts[-1].rstrip()
        self.parts.append(self.gap + text)
        self.last, self.gap = text.rstrip()[-1], ""

    def close(self) -> str:
        text, self.parts, self.hidden, self.gap = "".join(self.parts), [], 0, ""
        self.open.clear()
        return text
