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
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
import numpy as np

from glosslink.project import deciding, entries, store
from glosslink.project.project import Project

DECISIONS, VISITS, RESUMES = 100_000, 300, 3
CHANGES = ("exact", "broader", "none")


@contextmanager
def resumed(path: Path) -> Iterator[tuple[httpx.Client, float, float]]:
    """A client; and the wall and CPU seconds from the command's start to the first entry."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "glosslink", "review", "--project", path, "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, "--no-browser"], text=True, **pipes) as server:
        try:
            address = server.stdout.readline().split()[-1]
            with httpx.Client(base_url=f"{address}api", trust_env=False) as client:
                client.get("status").raise_for_status()
                client.get(f"entries/{client.get('queue').json()['entries'][0]['number']}")
                ticks = Path(f"/proc/{server.pid}/stat").read_text().split()[13:15]
                cpu = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
                yield client, time.perf_counter() - start, cpu
        finally:
            server.send_signal(signal.SIGINT)


def work(client: httpx.Client, numbers: list[int], chance: random.Random) -> dict[str, list[float]]:
    """Review entries without a pause. Learning runs beside that whenever it is due."""
    times = defaultdict(list)

    def timed(name: str, path: str, body: object = None, **query: object) -> dict:
        start = time.perf_counter()
        response = client.request("POST" if body else "GET", path, json=body, params=query)
        times[name].append(1000 * (time.perf_counter() - start))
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
    for _ in range(20):
        timed('Open "break"', f"entries/{numbers[0]}")
    return times


def fill(project: Project, numbers: Iterator[int]) -> None:
    """Accept entries in one transaction, to save the wait for the disk."""
    with store.transaction(project.path, write=True) as db:
        decided = store.value(db, "SELECT count(*) FROM standing")
        while decided < DECISIONS:
            entry = entries.read(db, next(numbers))
            links = [(link.left_id, link.right_id, link.relation) for link in entry.links]
            deciding.accept(db, project.reviewer, entry.number, links)
            decided += len(entry.pairs)


def main(pair: Path, path: Path) -> None:
    if not path.exists():
        start, cpu = time.perf_counter(), time.process_time()
        Project.create(path, pair / "wordnet.tsv", pair / "gcide.tsv")
        print(f"Made: {time.perf_counter() - start:.0f} s ({time.process_time() - cpu:.0f} of CPU)")
    print(f"{path.stat().st_size / 2**20:.0f} MiB; load {os.getloadavg()[0]:.1f}\n")
    project, chance, columns = Project(path, "editor-1"), random.Random(0), []
    queue = [item.number for item in project.queue(limit=10**6).entries]
    numbers, largest = iter(chance.sample(queue, len(queue))), project.entry("break", "verb").number
    for filled in (False, True):
        if filled:
            fill(project, numbers)
        starts = []
        for _ in range(RESUMES):
            with resumed(path) as (_, *seconds):
                starts.append(seconds)
        with resumed(path) as (client, *_):
            times = work(client, [largest, *(next(numbers) for _ in range(VISITS))], chance)
        column = {"Resume": "{:.2f} s ({:.2f} s of CPU)".format(*np.median(starts, axis=0))}
        for name, taken in times.items():
            column[name] = "{:.0f} / {:.0f} ms".format(*np.percentile(taken, [50, 95]))
        columns.append(column)
    print(f"| Median / 95th percentile | New project | {DECISIONS:,} decisions |\n|---|--:|--:|")
    for name in columns[0]:
        print(f"| {name} | {columns[0][name]} | {columns[1][name]} |")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
