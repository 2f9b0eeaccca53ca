"""Text, one line at a time."""

from collections.abc import Iterator
from functools import partial

from glosslink.errors import GlosslinkError
from glosslink.formats.source import Source

MAX_LINE = 1_000_000  # characters


def lines(source: Source) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number and without the space around it."""
    with source.text() as stream:
        for number, line in enumerate(iter(partial(stream.readline, MAX_LINE), ""), 1):
            if len(line) == MAX_LINE:
                raise GlosslinkError(f"{source.name}, line {number}: over {MAX_LINE:,} characters")
            # Files that were joined have a byte order mark each.
            if text := line.lstrip("\ufeff").strip():
                yield number, text
