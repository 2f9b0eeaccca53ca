"""Files of links, out and in."""

from glosslink.formats.links.reading import gold, is_links, predictions, read
from glosslink.formats.links.terms import MappingSet, Provenance
from glosslink.formats.links.writing import cannot_hold, check_output, write

__all__ = [
    "MappingSet",
    "Provenance",
    "cannot_hold",
    "check_output",
    "gold",
    "is_links",
    "predictions",
    "read",
    "write",
]
