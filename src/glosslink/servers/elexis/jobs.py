"""The queue of jobs, as one SQLite file. A job is on disk before its client gets the id."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Condition
from uuid import uuid4

from glosslink.servers.elexis.protocol import Refusal, Status, Submission

FORMAT = 1
APPLICATION = int.from_bytes(b"GlJq")
MAX_WAITING = 500  # jobs that are not finished
MAX_STARTS = 3  # a job that the server died under so often may be the cause
KEEP_SECONDS = 7 * 24 * 3600
KEEP_JOBS = 100_000
KEEP_BYTES = 2**30  # of results

_SCHEMA = f"""
BEGIN;
CREATE TABLE jobs (
    n INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    state TEXT NOT NULL DEFAULT 'queued',  -- then running, and completed or failed
    starts INTEGER NOT NULL DEFAULT 0,
    matrix INTEGER NOT NULL,  -- whether dictionary-matrix sent it
    message TEXT NOT NULL DEFAULT '',
    ended REAL,
    size INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX by_state ON jobs (state, n);
CREATE INDEX by_end ON jobs (ended, size);
-- The submission with its keys until the job ends, and then the result.
CREATE TABLE bodies (n INTEGER PRIMARY KEY REFERENCES jobs ON DELETE CASCADE, json BLOB NOT NULL);
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {FORMAT};
COMMIT;
"""
# The lock keeps a second server out. The last two leave no erased key in the file or its journal.
_PRAGMAS = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA foreign_keys = ON;
PRAGMA secure_delete = ON;
PRAGMA journal_mode = TRUNCATE;
BEGIN EXCLUSIVE; COMMIT;
"""


@dataclass(frozen=True)
class Outcome:
    message: str
    result: bytes | None = None  # JSON, unless the job failed


class Jobs:
    def __init__(self, path: Path) -> None:
        self._path, self._changed, self._closed = path, Condition(), False
        self._progress: dict[int, str] = {}
        try:
            path.touch(0o600)
            self._db = sqlite3.connect(path, timeout=2, check_same_thread=False)
            self._db.executescript(_PRAGMAS)
        except (OSError, sqlite3.Error) as error:
            busy = getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY"
            raise self._unusable("another server has it open" if busy else error) from error
        with self._transaction() as db:
            if not db.execute("SELECT 1 FROM sqlite_schema").fetchone():
                db.executescript(_SCHEMA)
            stamp = "SELECT * FROM pragma_application_id, pragma_user_version"
            application, version = db.execute(stamp).fetchone()
            if application != APPLICATION:
                raise self._unusable("it is another kind of file")
            if version != FORMAT:
                raise self._unusable(f"it has format {version}; this glosslink reads {FORMAT}")
            db.execute("UPDATE jobs SET state = 'queued' WHERE state = 'running'")
            exhausted = "SELECT n FROM jobs WHERE state = 'queued' AND starts >= ?"
            for (number,) in db.execute(exhausted, [MAX_STARTS]).fetchall():
                self._end(number, Outcome(f"the server died {MAX_STARTS} times during this job"))
            self._expire()

    def add(self, submission: Submission, matrix: bool) -> str:
        with self._transaction() as db:
            waiting = "SELECT count(*) FROM jobs WHERE state IN ('queued', 'running')"
            if db.execute(waiting).fetchone()[0] >= MAX_WAITING:
                raise Refusal(503, f"the queue is full, with {MAX_WAITING} jobs; try again later")
            id = str(uuid4())
            added = db.execute("INSERT INTO jobs (id, matrix) VALUES (?, ?)", [id, matrix])
            body = submission.model_dump_json().encode()
            db.execute("INSERT INTO bodies VALUES (?, ?)", [added.lastrowid, body])
            self._changed.notify()
        return id

    def take(self) -> tuple[int, Submission] | None:
        """Wait for the next job, or for the queue to close."""
        first = "SELECT n, json FROM jobs JOIN bodies USING (n) WHERE state = 'queued' ORDER BY n"
        with self._changed:
            while not self._closed:
                with self._transaction() as db:
                    if job := db.execute(f"{first} LIMIT 1").fetchone():
                        start = "UPDATE jobs SET state = 'running', starts = starts + 1 WHERE n = ?"
                        db.execute(start, job[:1])
                        return job[0], Submission.model_validate_json(job[1])
                self._changed.wait()
        return None

    def report(self, number: int, progress: str) -> None:
        self._progress[number] = progress

    def finish(self, number: int, outcome: Outcome) -> None:
        self._progress.pop(number, None)
        with self._changed:
            if not self._closed:
                with self._transaction():
                    self._end(number, outcome)
                    self._expire()

    def status(self, id: str) -> Status:
        with self._transaction() as db:
            number, state, message, _ = self._find(id)
            if state == "queued":
                earlier = "SELECT count(*) FROM jobs WHERE state = 'queued' AND n < ?"
                ahead = db.execute(earlier, [number]).fetchone()[0]
                return Status(state="PROCESSING", message=f"Queued, behind {ahead} job(s)")
        if state == "running":
            return Status(state="PROCESSING", message=self._progress.get(number, "Starting"))
        return Status(state="FAILED" if state == "failed" else "COMPLETED", message=message)

    def result(self, id: str, retain: bool) -> bytes | None:
        """None while there is none. dictionary-matrix asks for that of a failed job too."""
        with self._transaction() as db:
            number, state, _, matrix = self._find(id)
            if state != "completed":
                return b"[]" if state == "failed" and matrix else None
            (result,) = db.execute("SELECT json FROM bodies WHERE n = ?", [number]).fetchone()
            if not retain:
                db.execute("DELETE FROM jobs WHERE n = ?", [number])
        return result

    def close(self) -> None:
        """Close the file. Running jobs will start again, without counting towards `MAX_STARTS`."""
        with self._changed:
            with self._transaction() as db:
                db.execute("UPDATE jobs SET starts = starts - 1 WHERE state = 'running'")
                self._closed = True
                self._changed.notify_all()
            self._db.execute("PRAGMA journal_mode = DELETE")  # takes the empty journal away
            self._db.close()

    def _find(self, id: str) -> tuple[int, str, str, bool]:
        query = "SELECT n, state, message, matrix FROM jobs WHERE id = ?"
        if not (job := self._db.execute(query, [id]).fetchone()):
            raise Refusal(404, "there is no such job; it may have expired")
        return job

    def _end(self, number: int, outcome: Outcome) -> None:
        state, result = "failed" if outcome.result is None else "completed", outcome.result or b""
        self._db.execute(
            "UPDATE jobs SET state = ?, message = ?, ended = ?, size = ? WHERE n = ?",
            [state, outcome.message, time.time(), len(result), number],
        )
        self._db.execute("REPLACE INTO bodies VALUES (?, ?)", [number, result])

    def _expire(self) -> None:
        db = self._db
        db.execute("DELETE FROM jobs WHERE ended < ?", [time.time() - KEEP_SECONDS])
        jobs, size = db.execute("SELECT count(*), total(size) FROM jobs WHERE ended > 0").fetchone()
        oldest = "SELECT n FROM jobs WHERE ended > 0 ORDER BY ended LIMIT 1"
        while jobs > KEEP_JOBS or (size > KEEP_BYTES and jobs > 1):
            freed = db.execute(f"DELETE FROM jobs WHERE n = ({oldest}) RETURNING size").fetchone()
            jobs, size = jobs - 1, size - freed[0]

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._changed, self._db:
                yield self._db
        except sqlite3.Error as error:
            raise self._unusable(error) from error

    def _unusable(self, cause: object) -> Refusal:
        return Refusal(500, f"{self._path.name}: cannot keep jobs in it (see --jobs): {cause}")
