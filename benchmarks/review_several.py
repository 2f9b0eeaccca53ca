"""Time a project of several dictionaries: review_several.py PROJECT DICTIONARY... [N]

`merge` and the making of PROJECT each run in a process of their own. If PROJECT exists, only its
page's server is timed, as in review_speed.py. With N, that many dictionaries are made from the
given CSV files in turn: of their headwords in b, each has a random 70% of the senses, and 80% of
each definition's words.
"""

import os
import random
import sys
import time
from pathlib import Path

import numpy as np
import polars as pl
from review_speed import VISITS, resumed, work

from glosslink.project.project import Project

JOBS = {
    "merge": "glosslink.merge(*files).write(path + '.csv')",
    "Make the project": "glosslink.Project.create(path, *files)",
    "Export its inventory": "glosslink.Project(path).inventory().write(path + '.csv')",
}


def thinned(file: Path, seed: int, folder: Path) -> Path:
    chance, senses = random.Random(seed), pl.read_csv(file, infer_schema=False).fill_null("")
    senses = senses.filter(pl.col("headword").str.starts_with("b")).sample(fraction=0.7, seed=seed)
    texts = (text.split() for text in senses["definition"])
    kept = [" ".join(word for word in words if chance.random() < 0.8) for words in texts]
    senses.with_columns(definition=pl.Series(kept)).write_csv(copy := folder / f"d{seed}.csv")
    return copy


def main(path: Path, *files: Path) -> None:
    if files and files[-1].name.isdigit():
        *given, count = files
        copies = range(int(count.name))
        files = tuple(thinned(given[n % len(given)], n, path.parent) for n in copies)
    for name, job in () if path.exists() else JOBS.items():
        start, code = (
            time.perf_counter(),
            f"import sys, glosslink; _, path, *files = sys.argv; {job}",
        )
        child = os.posix_spawn(
            sys.executable, [sys.executable, "-c", code, path, *files], os.environ
        )
        _, failed, used = os.wait4(child, 0)
        assert not failed
        wall, cpu = time.perf_counter() - start, used.ru_utime + used.ru_stime
        print(f"{name}: {wall:.1f} s ({cpu:.1f} of CPU), {used.ru_maxrss / 2**20:.2f} GiB")
    queue = Project(path).queue(limit=10**6).entries
    largest = max(queue, key=lambda item: item.senses)
    print(f"{path.stat().st_size / 2**20:.0f} MiB, {len(queue):,} entries")
    print(f"The largest is {largest.headword} ({largest.pos}), with {largest.senses} senses")
    chosen = [largest, *random.Random(0).sample(queue, VISITS)]
    with resumed(path) as (client, clocks):
        times = work(client, clocks, [item.number for item in chosen])
    print("| Job | Median / 95th percentile (CPU) |\n|---|--:|")
    for name, taken in times.items():
        (median, _), (slow, cpu) = np.percentile(taken, [50, 95], axis=0)
        print(f"| {name} | {median:.0f} / {slow:.0f} ms ({cpu:.0f}) |")
    print(f"Load average: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
