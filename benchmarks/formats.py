"""Time every reader and writer, at one and ten times the size: formats.py FOLDER [FORMAT...]

FOLDER holds wordnet.tsv and gcide.tsv. Each measurement is a process of its own.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from renderings import OWN_IDS, RENDERINGS, Entries, read_pair_table

import glosslink
from glosslink.formats.links.writing import FORMATS

SIZES = (1, 10)
DICTIONARIES = RENDERINGS | OWN_IDS
# Prints the CPU seconds of the job, and the peak MiB of the process.
MEASURE = """
import sys, time, polars as pl
from glosslink import formats
from glosslink.formats import links
{prepare}
start = time.process_time()
{job}
status = dict(line.split(":") for line in open("/proc/self/status"))
print(time.process_time() - start, int(status["VmHWM"].split()[0]) / 1024)
"""
READ = "found = formats.read_both(*sys.argv[1:3]); assert sum(len(f.senses) for f in found) == {}"


def measure(job, *arguments, prepare=""):
    code = MEASURE.format(prepare=prepare, job=job)
    output = subprocess.check_output([sys.executable, "-c", code, *map(str, arguments)])
    seconds, peak = map(float, output.split())
    return f"{seconds:.1f} | {peak:,.0f}"


def repeated(table, times, *columns):
    """Copies in which these columns differ."""
    suffixes = ["", *(f"-{letter}" for letter in "abcdefghi")][:times]
    return pl.concat(table.with_columns(pl.col(columns) + suffix) for suffix in suffixes)


def dictionaries(tables, names, scratch):
    print("| Read | MB | CPU s | MiB | MB, 10× | CPU s, 10× | MiB, 10× |\n|---|" + "--:|" * 6)
    sized = [[Entries(repeated(t, size, "id", "headword")) for t in tables] for size in SIZES]
    for name in names:
        cells, paths = [], [scratch / f"{side}.{name}" for side in ("left", "right")]
        for pair in sized:
            for entries, path in zip(pair, paths, strict=True):
                DICTIONARIES[name](entries, path)
            megabytes = sum(path.stat().st_size for path in paths) / 1e6
            job = READ.format(sum(len(entries.table) for entries in pair))
            cells.append(f"{megabytes:,.0f} | {measure(job, *paths)}")
        for path in paths:
            path.unlink()
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def links(table, scratch):
    print("| Write | CPU s | MiB | CPU s, 10× | MiB, 10× |\n|---|" + "--:|" * 4)
    for size in SIZES:
        repeated(table, size, "left_id", "right_id").write_parquet(scratch / f"{size}.parquet")
    for name in FORMATS:
        job, prepare = "links.write(table, sys.argv[2])", "table = pl.read_parquet(sys.argv[1])"
        target = scratch / f"links.{name}"
        cells = [
            measure(job, scratch / f"{size}.parquet", target, prepare=prepare) for size in SIZES
        ]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    pair = [Path(sys.argv[1], name) for name in ("wordnet.tsv", "gcide.tsv")]
    wanted = sys.argv[2:] or [*DICTIONARIES, "links"]
    with TemporaryDirectory() as scratch:
        if names := [name for name in wanted if name != "links"]:
            dictionaries([*map(read_pair_table, pair)], names, Path(scratch))
        if "links" in wanted:
            links(glosslink.link(*pair).to_polars(), Path(scratch))
