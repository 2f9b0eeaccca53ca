"""How the allocators treat freed memory: glibc's for NumPy, and jemalloc for Polars."""

import ctypes
import os
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def share() -> None:
    """glibc keeps what a thread frees for that thread, so each step's peak would add to the next
    one's. One heap for all threads takes a third less memory, and no more time. It does most
    before any library has started a thread."""
    _set(_M_ARENA_MAX, 1)


def reuse() -> None:
    """Keep freed blocks for the next array, since fresh pages are slow to get."""
    _set(_M_MMAP_THRESHOLD, 32 << 20)
    _set(_M_TRIM_THRESHOLD, 128 << 20)
    arenas = (os.cpu_count() or 1) // 2 or 1
    os.environ.setdefault(
        "_RJEM_MALLOC_CONF", f"narenas:{arenas},oversize_threshold:0,dirty_decay_ms:2000"
    )


def _set(option: int, value: int) -> None:
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(option, value)
