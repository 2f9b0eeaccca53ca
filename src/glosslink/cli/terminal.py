"""Writing to a terminal. Users' text never acts as markup or as a control sequence."""

import json
import logging
import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

QUIET_SECONDS = 2  # outside a terminal, progress is shown only after so long


def printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "\ufffd", text)


def console(stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else 160
    return Console(file=stream, width=width, markup=False, emoji=False, highlight=False)


def say(text: str = "", style: str = "") -> None:
    console().print(Text(printable(text), style), soft_wrap=not sys.stdout.isatty())


def say_json(value: object) -> None:
    print(json.dumps(value, indent=2, ensure_ascii=False))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr)


def table(columns: Sequence[str | Column], rows: Iterable[Sequence[object]]) -> None:
    """Print a table, in which numbers line up on the right."""
    rows = list(rows)
    shown = Table(
        *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
    )
    for column, value in zip(shown.columns, rows[0] if rows else (), strict=False):
        column.overflow = "fold"
        if isinstance(value, int | float):
            column.justify = "right"
    for row in rows:
        shown.add_row(*map(_cell, row))
    console().print(shown)


def _cell(value: object) -> Text:
    if isinstance(value, Text):
        return value
    if isinstance(value, int | float):
        return Text(f"{value:,}" if isinstance(value, int) else f"{value:.3f}")
    return Text(printable(str(value)))


@contextmanager
def progress() -> Iterator[None]:
    """Show the library's log on stderr: as one live line in a terminal, else line by line."""
    status = console(stderr=True).status("") if sys.stderr.isatty() else None
    start = time.monotonic()

    class Progress(logging.Handler):
        heading = ""

        def emit(self, record: logging.LogRecord) -> None:
            message = record.getMessage()
            if record.levelno >= logging.WARNING:
                for line in message.split("\n"):
                    note(line)
            elif hasattr(record, "heading"):
                self.heading = f"{message}: "
            elif status:
                status.update(_cell(self.heading + message))
                status.start()  # started late, so as not to cover a download's progress bar
            elif (seconds := time.monotonic() - start) > QUIET_SECONDS:
                note(f"[{seconds:.0f} s] {self.heading}{message}")

    log, handler = logging.getLogger("glosslink"), Progress()
    level = log.level
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
        if status:
            status.stop()


@contextmanager
def silence() -> Iterator[None]:
    """Show nothing of any log, not even warnings."""
    before = logging.root.manager.disable
    logging.disable()
    try:
        yield
    finally:
        logging.disable(before)
