"""How the allocators treat freed memory: glibc's for NumPy, and jemalloc for Polars."""

import ctypes
import os
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h


def tune() -> None:
    """Only for a process that is all ours, before it imports Polars or starts a thread."""
    # glibc keeps what a thread frees for that thread, so each step's peak would add to the next
    # one's. One arena for all threads takes a third less memory, and no more time.
    if "MALLOC_ARENA_MAX" not in os.environ:
        _call("mallopt", _M_ARENA_MAX, 1)
    # Keep freed blocks for the next array, since fresh pages are slow to get.
    _call("mallopt", _M_MMAP_THRESHOLD, 32 << 20)
    _call("mallopt", _M_TRIM_THRESHOLD, 128 << 20)
    arenas = (os.cpu_count() or 1) // 2 or 1
    os.environ.setdefault("_RJEM_MALLOC_CONF", f"narenas:{arenas},oversize_threshold:0")


def release(rows: int) -> None:
    """After work on very many rows, give back what NumPy has freed: Polars cannot reuse it."""
    if rows > 1_000_000:
        _call("malloc_trim", 0)


def _call(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
