"""Running a command, and the settings that only a process of our own may have."""

import atexit
import gc
import io
import os
import sys
from threading import Thread

from typer import Typer

from glosslink.base import heap
from glosslink.cli.terminal import printable
from glosslink.errors import GlosslinkError


def run(command: Typer, name: str) -> None:
    """Run a program. An error of the user's ends it with a message, and no traceback."""
    tune()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    try:
        command(prog_name=name)
    except (GlosslinkError, OSError) as error:
        sys.exit("\n".join(f"{name}: {printable(line)}" for line in str(error).split("\n")))


def tune() -> None:
    """Set up garbage collection and the allocators. Polars must not be imported yet."""
    # The libraries' objects last to the end, so searching them for garbage is time lost.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    heap.tune()
    # A run has its own threads. Those of BLAS would compete with them, and round sums differently
    # on each number of cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # or it reads every package's metadata


def prepare_to_link() -> None:
    """Let another core unpack chardet's models during the imports, which saves about 0.07 s."""
    Thread(target=_load_chardet).start()


def _load_chardet() -> None:
    import chardet

    chardet.detect(b"some text")
