"""The text of a TEI element as its editor means it to be read."""

import re
from collections.abc import Collection
from copy import deepcopy

from glosslink.formats.syntax import xml
from glosslink.formats.syntax.xml import Element

READINGS = ("corr", "reg", "expan", "lem")  # of a choice, these are read
BREAKS = ("lb", "pb", "cb")
UNREAD = ("del", "fw", "am", "surplus")
_EDITS = tuple(f"{{*}}{name}" for name in ("choice", "app", "pc", *BREAKS, *UNREAD))
_JOINT, _KEPT = "\ufdd0", "\ufdd1"  # noncharacters, for a break within a word and a strong hyphen
_BROKEN = re.compile(rf"(?<!\s)\s*(?:[-‐\u00ad¬⸗]\s*)?{_JOINT}\s*|{_KEPT}")


def edited(element: Element) -> Element:
    """With one of each choice, and its breaks marked for `mended`."""
    if not len(element) or next(element.iterdescendants(*_EDITS), None) is None:
        return element
    copy = deepcopy(element)
    for edit in list(copy.iterdescendants(*_EDITS)):
        if (name := xml.name(edit)) in BREAKS:
            edit.text = _JOINT if edit.get("break") == "no" else " "
        elif name in UNREAD:
            edit.clear(keep_tail=True)
        elif name == "pc":
            edit.text = (edit.text or "") + _KEPT * (edit.get("force") == "strong")
        elif len(edit):
            chosen = min(edit, key=lambda option: xml.name(option) not in READINGS)
            edit[:], edit.text, chosen.tail = [chosen], None, None
    return copy


def mended(text: str) -> str:
    """A word that a line or a page broke is whole again."""
    return _BROKEN.sub("", text) if _JOINT in text or _KEPT in text else text


def text(element: Element, without: Collection[str] = ()) -> str:
    return mended(xml.text(edited(element), without))
