"""Link with each process's memory capped, plainly and on a cluster: cluster.py PAIR [MIB [WORKERS]]

PAIR holds wordnet.tsv and gcide.tsv. Their senses of common words, pooled and without parts of
speech, are linked to an edition in which each definition has lost a word. The cluster is on
loopback. A watchdog kills a process once Linux tells that its resident memory is over the cap.
"""

import filecmp
import math
import re
import socket
import subprocess
import sys
import time
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from renderings import read_pair_table
from speed import GLOSSLINK

SENSES = 8  # of a common word, at least
CAP, WORKERS = 880, 4
HOST = "127.0.0.1"
DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", HOST, "--no-dashboard", "--dashboard-address", f"{HOST}:0"]
ONE_THREAD = ["--no-nanny", "--nthreads", "1"]
LINK = [*GLOSSLINK, "link", "old.parquet", "new.parquet", "-o"]


def editions(pair):
    senses = pl.concat(read_pair_table(pair / f"{name}.tsv") for name in ("wordnet", "gcide"))
    senses = senses.select("id", pl.col("headword").str.to_lowercase(), "definition")
    old = senses.filter(pl.len().over("headword") >= SENSES)
    return old, old.with_columns(pl.col("definition").str.replace(r" \w+ ", " "))


def run(commands, cap):
    """Start the commands, and watch them until the last has ended or one is over the cap."""
    processes = {
        name: subprocess.Popen(command, stderr=subprocess.DEVNULL)
        for name, command in commands.items()
    }
    *_, caller = processes.values()
    peaks, start = dict.fromkeys(processes, 0), time.perf_counter()
    try:
        while caller.poll() is None and max(peaks.values()) <= cap:
            for name, process in processes.items():
                status = Path(f"/proc/{process.pid}/status").read_text()
                if found := re.search(r"VmHWM:\s*(\d+)", status):
                    peaks[name] = int(found[1]) / 1024
            time.sleep(0.02)
    finally:
        for process in processes.values():
            process.kill()
            process.wait()
    for name, peak in peaks.items():
        print(f"| {name} | {peak:,.0f} | {'killed' if peak > cap else ''} |")
    return time.perf_counter() - start


def cluster(workers):
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    address = f"tcp://{HOST}:{port}"
    worker = ["env", "POLARS_MAX_THREADS=1", *DASK, "worker", address, *LOOPBACK, *ONE_THREAD]
    return {
        "Cluster: scheduler": [*DASK, "scheduler", *LOOPBACK, "--port", str(port)],
        **{f"Cluster: worker {number + 1}": worker for number in range(workers)},
        "Cluster: caller": [*LINK, "cluster.tsv", "--cluster", address],
    }


def main(pair, cap=CAP, workers=WORKERS):
    old, new = editions(Path(pair))
    pairs = (old["headword"].unique_counts() ** 2).sum()
    print(f"{len(old):,} senses on each side, {pairs:,} pairs, a cap of {cap} MiB\n")
    print("| Process | Peak MiB | |\n|---|--:|---|")
    with TemporaryDirectory() as scratch, chdir(scratch):
        old.write_parquet("old.parquet")
        new.write_parquet("new.parquet")
        plain = run({"Plain, without a cap": [*LINK, "plain.tsv"]}, math.inf)
        run({"Plain": [*LINK, "capped.tsv"]}, int(cap))
        spread = run(cluster(int(workers)), int(cap))
        if not Path("cluster.tsv").exists() or not filecmp.cmp("plain.tsv", "cluster.tsv", False):
            sys.exit("The cluster did not give the plain run's links")
    print(f"\nThe links are identical. Plain: {plain:.1f} s; on the cluster: {spread:.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
