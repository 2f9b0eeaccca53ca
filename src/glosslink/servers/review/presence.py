"""Which entry each reviewer has open."""

import time
from collections.abc import Callable
from threading import RLock

SECONDS = 30  # for which a reviewer is present after their page last asked for the status


class Presence:
    def __init__(self) -> None:
        self._lock = RLock()
        self._seen: dict[str, tuple[int | None, float]] = {}

    def note(self, name: str, entry: int | None) -> None:
        with self._lock:
            self._seen[name] = entry, time.monotonic()

    def knows(self, name: str) -> bool:
        return name in self._seen

    def others(self, name: str | None) -> dict[str, int | None]:
        with self._lock:
            since = time.monotonic() - SECONDS
            return {
                other: entry
                for other, (entry, seen) in self._seen.items()
                if other != name and seen > since
            }

    def claim(self, name: str | None, listed: Callable[[], list[int]]) -> int | None:
        """The first listed entry that nobody else has open, or else the first. Reviewers take
        turns at this, so that two who ask together get different ones."""
        with self._lock:
            entries, taken = listed(), self.others(name).values()
            entry = min(entries, key=lambda entry: entry in taken, default=None)
            if name:
                self.note(name, entry)
            return entry
