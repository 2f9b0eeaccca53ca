"""Jobs run in processes of their own, so that a slow or fatal one can be ended alone."""

import logging
import multiprocessing
import os
import signal
import sys
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Lock, Thread

from glosslink.errors import GlosslinkError
from glosslink.models.config import Changes
from glosslink.servers.elexis.hosts import Hosts
from glosslink.servers.elexis.jobs import Jobs, Outcome
from glosslink.servers.elexis.protocol import Submission

log = logging.getLogger(__name__)

MAX_MESSAGE = 2000  # characters
PAUSE = 2  # seconds before a queue that could not be written is tried again


@dataclass(frozen=True)
class Setup:
    """What the operator has chosen."""

    folder: Path
    model: str | None
    config: Changes
    hosts: Hosts
    time_limit: float  # seconds for a job


class Worker:
    """A thread of the server, and the process that it hands jobs to."""

    def __init__(self, setup: Setup, jobs: Jobs) -> None:
        self._setup, self._jobs = setup, jobs
        self._process_lock, self._stopped = Lock(), False
        self._spawn()

    def start(self) -> None:
        """Wait for the model to load, then take jobs until the queue closes."""
        if fault := self._ready():
            raise GlosslinkError(fault)
        Thread(target=self._work, daemon=True).start()

    def stop(self) -> None:
        self._stopped = True
        self._kill()

    def _kill(self) -> None:
        with self._process_lock:
            self._process.kill()
            self._process.join()

    def _spawn(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        with self._process_lock, theirs:
            if not self._stopped:
                arguments = self._setup, theirs
                self._process = context.Process(target=_main, args=arguments, daemon=True)
                self._process.start()

    def _ready(self) -> str | None:
        """The reason, if the process cannot work."""
        try:
            fault = self._pipe.recv()
        except (EOFError, OSError):
            fault = "the worker could not start"
        if fault:
            self._kill()
        return fault

    def _work(self) -> None:
        unsaved: tuple[int, Outcome] | None = None
        while True:
            try:
                if unsaved is None:
                    if (job := self._jobs.take()) is None:
                        return
                    unsaved = job[0], self._run(*job)
                self._jobs.finish(*unsaved)
                unsaved = None
            except GlosslinkError as error:  # such as a full disk
                log.warning("%s", error)
                time.sleep(PAUSE)

    def _run(self, number: int, submission: Submission) -> Outcome:
        if not self._process.is_alive():
            self._spawn()
            if fault := self._ready():
                log.warning("%s", fault)
                return Outcome("the server cannot load its model")
        limit = self._setup.time_limit
        deadline = time.monotonic() + limit
        try:
            self._pipe.send(submission)
            while (left := deadline - time.monotonic()) > 0 and self._pipe.poll(left):
                if isinstance(news := self._pipe.recv(), Outcome):
                    return news
                self._jobs.report(number, news)
            reason = f"the job ran past this server's limit of {limit:g} s"
        except (EOFError, OSError):
            reason = "the worker died during this job, perhaps for lack of memory"
        self._kill()
        return Outcome(reason)


class _Progress(logging.Handler):
    def __init__(self, pipe: Connection) -> None:
        super().__init__()
        self.pipe = pipe

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno == logging.INFO:
            self.pipe.send(record.getMessage()[:MAX_MESSAGE])


def _main(setup: Setup, pipe: Connection) -> None:
    # The server stops its workers itself, once it has put their jobs back.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)
    Thread(target=_end_with_server, daemon=True).start()
    from glosslink.models.model import Model
    from glosslink.servers.elexis.linker import Linker

    try:
        linker = Linker(setup.folder, Model.load(setup.model, setup.config), setup.hosts)
    except GlosslinkError as error:
        pipe.send(str(error))
        return
    pipe.send(None)
    logging.getLogger("glosslink").setLevel(logging.INFO)
    logging.getLogger("glosslink").addHandler(_Progress(pipe))
    with suppress(EOFError, OSError):
        while submission := pipe.recv():
            try:
                message, result = linker.answer(submission)
            except (GlosslinkError, OSError) as error:
                message, result = str(error), None
            except Exception as error:
                print(submission.redact(traceback.format_exc()), file=sys.stderr)
                message, result = f"internal error ({type(error).__name__})", None
            message = submission.redact(message).replace(f"{setup.folder}{os.sep}", "")
            pipe.send(Outcome(message[:MAX_MESSAGE].encode(errors="replace").decode(), result))


def _end_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)
