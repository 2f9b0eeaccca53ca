"""Time the ELEXIS paper's configuration against Naisc's four SVMs: naisc_svm.py ENGLISH.tsv

Naisc's figures are for one core, so these whole processes get one too, and count CPU seconds.
"""

import os
import resource
import subprocess
import sys
import timeit
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

import polars as pl
from speed import GLOSSLINK, RUNS, as_triples

from glosslink import datasets

LOOP = "sum(i * i for i in range(20_000_000))"
NAISC_TRAINING = 25 / 0.89 / 8_337  # loops for each pair
NAISC_LINKING = 52 / 0.89 / 90_320
COPIES = 10


def cpu_seconds(*arguments: object) -> float:
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    subprocess.run([GLOSSLINK, *map(str, arguments)], check=True, capture_output=True)
    return used() - before


def copied(senses: pl.DataFrame, path: Path) -> Path:
    """The dictionary several times over, with renamed headwords."""
    copies = pl.concat(
        senses.select(
            pl.col("headword") + f"x{chr(97 + n)}", "pos", "definition", example=pl.lit("")
        )
        for n in range(COPIES)
    )
    copies.with_row_index("id").write_csv(path, separator="\t", quote_style="never")
    return path


def main(data: Path, scratch: Path) -> None:
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    (english,) = datasets.load(data)
    tables = [copied(getattr(english, s).senses, scratch / f"{s}.tsv") for s in ("left", "right")]
    triples = [as_triples(table, scratch) for table in tables]
    model, pairs = scratch / "model", len(english.pairs)
    link = ["link", "--model", model, "-o", scratch / "links.tsv"]
    runs = {
        "`train`": (["train", data, "--config", "naisc-strings", "-o", model], 1, NAISC_TRAINING),
        "`link`, from TSV": ([*link, *tables], COPIES, NAISC_LINKING),
        "`link`, from N-Triples": ([*link, *triples], COPIES, NAISC_LINKING),
    }
    unit = min(timeit.repeat(LOOP, timer=process_time, number=1))
    print(f"The loop takes {unit:.2f} s.\n")
    print("| Run | Pairs | CPU seconds | Naisc (estimate) | Times as fast |\n|---|--:|--:|--:|--:|")
    for name, (command, copies, loops) in runs.items():
        ours, naisc = (
            median(cpu_seconds(*command) for _ in range(RUNS)),
            pairs * copies * loops * unit,
        )
        print(f"| {name} | {pairs * copies:,} | {ours:.1f} | {naisc:.0f} | {naisc / ours:.1f} |")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
