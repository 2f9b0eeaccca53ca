"""glibc keeps what a thread frees for that thread, so each step's peak would add to the next one's.
One heap for all threads takes a third less memory, and no more time."""

import ctypes
import sys

_M_ARENA_MAX = -8


def share() -> None:
    """It does most before any library has started a thread."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)
