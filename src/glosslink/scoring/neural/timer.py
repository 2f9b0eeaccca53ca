"""Spacing out progress reports and checkpoints."""

import time

REPORT_SECONDS = 10


class Timer:
    def __init__(self, seconds: float = REPORT_SECONDS) -> None:
        self.seconds, self.start = seconds, time.monotonic()

    def due(self) -> bool:
        """Whether the time is up. If so, it starts again."""
        if up := time.monotonic() - self.start >= self.seconds:
            self.start = time.monotonic()
        return up
