"""Learning in the background, in a process of its own, so that the page never waits for it."""

import subprocess
import sys
from contextlib import suppress
from threading import Lock

from glosslink.errors import GlosslinkError
from glosslink.project.project import Project

# Learning starts again once the reviewed entries have grown by this number, and by this share.
FEWEST, GROWTH = 3, 0.1


class Learner:
    def __init__(self, project: Project) -> None:
        self._project, self._lock = project, Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._tried: int | None = None

    def poll(self, done: int, learned: int) -> str:
        """Start a round if one is due, now that `done` entries are reviewed and the last round saw
        `learned`. Returns `running`, `failed` or `idle`."""
        with self._lock:
            if self._process and self._process.poll() is None:
                return "running"
            failed = bool(self._process and self._process.returncode)
            last = self._tried if failed and self._tried is not None else learned
            if abs(done - last) < max(FEWEST, GROWTH * last):
                return "failed" if failed else "idle"
            command = [sys.executable, "-P", "-m", __name__, str(self._project.path.resolve())]
            self._process, self._tried = subprocess.Popen(command, start_new_session=True), done
            return "running"

    def stop(self) -> None:
        if self._process:
            self._process.terminate()
            self._process.wait()
            with suppress(GlosslinkError):
                self._project.progress()  # rolls back any write that was cut short


if __name__ == "__main__":
    try:
        Project(sys.argv[1], "learner").learn(background=True)
    except GlosslinkError as error:
        sys.exit(f"glosslink: learning stopped: {error}")
