"""Running a command, and the settings that only a process of our own may have."""

import atexit
import gc
import io
import os
import signal
import sys
from importlib.util import LazyLoader, find_spec, module_from_spec
from threading import Thread

from typer import Typer

from glosslink.base import heap
from glosslink.errors import GlosslinkError


def run(command: Typer, name: str) -> None:
    """Run a program. An error of the user's ends it with a message, and no traceback."""
    tune()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    try:
        command(prog_name=name)
    except (GlosslinkError, OSError) as error:
        from glosslink.cli.terminal import printable

        sys.exit("\n".join(f"{name}: {printable(line)}" for line in str(error).split("\n")))


def tune() -> None:
    """Set up garbage collection and the allocators. Polars must not be imported yet."""
    # The libraries' objects last to the end, so searching them for garbage is time lost.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    heap.tune()
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # or it reads every package's metadata


def prepare_to_link() -> None:
    """Shorten the start of `link` by about 0.15 s, a tenth of a small run."""
    Thread(target=_load_chardet).start()
    import numpy

    # Importing SciPy touches every name in NumPy, and would load these for nothing.
    for name in ("f2py", "testing"):
        if (spec := find_spec(f"numpy.{name}")) and spec.loader and spec.name not in sys.modules:
            spec.loader = LazyLoader(spec.loader)
            sys.modules[spec.name] = vars(numpy)[name] = module = module_from_spec(spec)
            spec.loader.exec_module(module)


def interrupt_on_sigterm() -> None:
    """Treat a service manager's request to stop like Ctrl+C, so that a server ends in order."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)


def _load_chardet() -> None:
    """Make chardet unpack its models, which another core can do during the imports."""
    import chardet

    chardet.detect(b"some text")
