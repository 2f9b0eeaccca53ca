"""Time the ELEXIS paper's configuration against Naisc's four SVMs: naisc_svm.py ENGLISH.tsv

Naisc's figures are for one core, so these whole processes get one too, and count CPU seconds.
"""

import os
import subprocess
import sys
import timeit
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

import polars as pl
from speed import GLOSSLINK, LINK, saved

from glosslink.learning import datasets

LOOP = "sum(i * i for i in range(20_000_000))"
NAISC_TRAINING = 25 / 0.89 / 8_337  # loops for each pair
NAISC_LINKING = 52 / 0.89 / 90_320
COPIES = 10
RUNS = 3


def cpu_seconds(command):
    before = sum(os.times()[2:4])
    subprocess.run(command, check=True, capture_output=True)
    return sum(os.times()[2:4]) - before


def copied(lexicon):
    """The dictionary several times over, with renamed headwords."""
    names = (pl.col("headword") + f"x{chr(97 + n)}" for n in range(COPIES))
    senses = pl.concat(lexicon.senses.with_columns(name) for name in names)
    return senses.with_columns(id=pl.int_range(pl.len()).cast(str))


def main(data):
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    (english,) = datasets.load(data)
    tables = [copied(english.left), copied(english.right)]
    train = [*GLOSSLINK, "train", data, "--config", "naisc-strings", "-o", "model"]
    link = [*LINK, "--model", "model"]
    unit = min(timeit.repeat(LOOP, timer=process_time, number=1, repeat=RUNS))
    print(f"The loop takes {unit:.2f} s.\n")
    print("| Run | Pairs | CPU seconds | Naisc (estimate) | Times as fast |\n|---|--:|--:|--:|--:|")
    for name, command, copies, loops in (
        ("`train`", train, 1, NAISC_TRAINING),
        ("`link`, from TSV", [*link, *saved(tables)], COPIES, NAISC_LINKING),
        ("`link`, from N-Triples", [*link, *saved(tables, "nt")], COPIES, NAISC_LINKING),
    ):
        pairs = copies * len(english.pairs)
        ours, naisc = median(cpu_seconds(command) for _ in range(RUNS)), pairs * loops * unit
        print(f"| {name} | {pairs:,} | {ours:.1f} | {naisc:.0f} | {naisc / ours:.1f} |")


if __name__ == "__main__":
    english = Path(sys.argv[1]).resolve()
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(english)
