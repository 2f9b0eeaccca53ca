"""Settings for a process that is all ours, which a library may not impose on its host."""

import atexit
import gc
import os
import sys
from importlib.util import LazyLoader, find_spec, module_from_spec
from threading import Thread

from glosslink.base import heap


def tune() -> None:
    """To be called before Polars is imported."""
    # The libraries' objects last to the end, so searching them for garbage is time lost.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    heap.tune()
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # or it reads every package's metadata


def prepare_to_link() -> None:
    """Take two waits off the start of a run."""
    Thread(target=_load_chardet).start()
    import numpy

    # Importing SciPy touches every name in NumPy, and would load these for nothing.
    for name in ("f2py", "testing"):
        if (spec := find_spec(f"numpy.{name}")) and spec.loader and spec.name not in sys.modules:
            spec.loader = LazyLoader(spec.loader)
            sys.modules[spec.name] = vars(numpy)[name] = module = module_from_spec(spec)
            spec.loader.exec_module(module)


def _load_chardet() -> None:
    """On first use it unpacks its models, which another core can do during the imports."""
    import chardet

    chardet.detect(b"some text")
