"""Time the review page's server over HTTP: review_speed.py FOLDER PROJECT

FOLDER holds wordnet.tsv and gcide.tsv. PROJECT is made from them unless it exists, and ends with
over 100,000 decisions.
"""

import os
import random
import signal
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2
import numpy as np

from glosslink.base.arrays import Array
from glosslink.formats.projects import store
from glosslink.project import deciding, log
from glosslink.project.project import Project

DECISIONS, VISITS, RESUMES = 100_000, 200, 3
CHANGES = ("exact", "broader", "none")
PROPOSED = """SELECT a.id, b.id, proposed FROM pairs JOIN senses AS a ON a.n = left_sense
    JOIN senses AS b ON b.n = right_sense WHERE entry = ?"""

Clocks = Callable[[], Array]


@contextmanager
def resumed(path: Path) -> Iterator[tuple[httpx2.Client, Clocks]]:
    """A client that has its first entry; and the wall and server CPU seconds since the command."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "glosslink", "review", "--project", path, "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, "--no-browser"], text=True, **pipes) as server:
        cpu = ~server.pid << 3 | 2  # Linux's clock for another process
        try:
            address, token = server.stdout.readline().split()[-1].split("?token=")
            headers = {"Authorization": f"Bearer {token}", "X-Reviewer": "editor-1"}
            with httpx2.Client(
                base_url=f"{address}api", headers=headers, trust_env=False, timeout=60
            ) as client:
                client.get("status").raise_for_status()
                client.get(f"entries/{client.get('queue').json()['entries'][0]['number']}")
                yield (
                    client,
                    lambda: np.array([time.perf_counter() - start, time.clock_gettime(cpu)]),
                )
        finally:
            server.send_signal(signal.SIGINT)


def work(client: httpx2.Client, clocks: Clocks, numbers: list[int]) -> dict[str, list[Array]]:
    """Review entries without a pause. Learning runs beside that whenever it is due."""
    times, chance = defaultdict(list), random.Random(0)

    def timed(name: str, path: str, body: object = None, **query: object) -> dict:
        start = clocks()
        response = client.request("POST" if body else "GET", path, json=body, params=query)
        times[name].append(1000 * (clocks() - start))
        return response.raise_for_status().json()

    for number in numbers:
        entry = timed("Open an entry", path := f"entries/{number}")
        pair = chance.choice(entry["pairs"])
        ruling = [pair["left_id"], pair["right_id"], chance.choice(CHANGES)]
        entry = timed(
            "Save a decision", f"{path}/decide", {"version": entry["version"], "rulings": [ruling]}
        )
        links = [
            [p["left_id"], p["right_id"], p["relation"]]
            for p in entry["pairs"]
            if p["relation"] != "none"
        ]
        timed("Accept an entry", f"{path}/accept", {"version": entry["version"], "rulings": links})
        timed("List the queue", "queue")
        timed("Read the progress", "status")
        start = entry["headword"][: chance.randint(1, 6)]
        timed("Search the entries", "queue", search=start, state="all")
        timed("Search the senses", "senses", search=start, side="right")
        wanted = {"pos": entry["pos"], "relation": chance.choice(CHANGES[:2]), "high": 0.7}
        timed(
            "Filter the queue", "queue", **wanted, state=chance.choice(["to-review", "done", "all"])
        )
    for _ in range(5):
        timed("Open the largest entry", f"entries/{numbers[0]}")
    return times


def fill(project: Project, numbers: Iterator[int]) -> None:
    """Accept entries in one transaction, to save the wait for the disk."""
    by = log.Reviewer(project.reviewer)
    with store.transaction(project.path, write=True) as db:
        decided = store.value(db, "SELECT count(*) FROM standing")
        while decided < DECISIONS:
            pairs = db.execute(PROPOSED, (number := next(numbers),)).fetchall()
            deciding.accept(db, by, number, [pair for pair in pairs if pair["proposed"] != "none"])
            decided += len(pairs)


def main(pair: Path, path: Path) -> None:
    if not path.exists():
        start, cpu = time.perf_counter(), time.process_time()
        Project.create(path, pair / "wordnet.tsv", pair / "gcide.tsv")
        print(f"Made: {time.perf_counter() - start:.0f} s ({time.process_time() - cpu:.0f} of CPU)")
    print(f"{path.stat().st_size / 2**20:.0f} MiB")
    project, chance, columns = Project(path, "editor-1"), random.Random(0), []
    queue = [item.number for item in project.queue(limit=10**6).entries]
    numbers, largest = iter(chance.sample(queue, len(queue))), project.entry("break", "verb").number
    for filled in (False, True):
        if filled:
            fill(project, numbers)
        starts = []
        for _ in range(RESUMES):
            with resumed(path) as (_, clocks):
                starts.append(clocks())
        with resumed(path) as (client, clocks):
            times = work(client, clocks, [largest, *(next(numbers) for _ in range(VISITS))])
        column = {"Resume": "{:.2f} s ({:.2f})".format(*np.median(starts, axis=0))}
        for name, taken in times.items():
            (median, _), (slow, cpu) = np.percentile(taken, [50, 95], axis=0)
            column[name] = f"{median:.0f} / {slow:.0f} ms ({cpu:.0f})"
        columns.append(column | {"Load average": f"{os.getloadavg()[0]:.1f}"})
    print(
        f"| Median / 95th percentile (CPU) | New project | {DECISIONS:,} decisions |\n|---|--:|--:|"
    )
    for name in columns[0]:
        print(f"| {name} | {columns[0][name]} | {columns[1][name]} |")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
