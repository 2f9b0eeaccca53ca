"""Time the readers, and the writers of links. Each measurement is a process of its own."""

import argparse
import subprocess
import sys
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

import polars as pl
from renderings import OWN_IDS, RENDERINGS, Entries, read_pair_table

import glosslink
from glosslink.formats.links.writing import FORMATS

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
READ = (
    "found = formats.read_all(dict(zip('ab', sys.argv[1:3])), formats.read_options()); "
    "assert sum(len(f.senses) for f in found) == {}"
)


def measure(job, *arguments, prepare=""):
    code = MEASURE.format(prepare=prepare, job=job)
    output = subprocess.check_output([sys.executable, "-c", code, *map(str, arguments)])
    return map(float, output.split())


def repeated(table, times, *columns):
    """Copies in which these columns differ."""
    suffixes = ["", *(f"-{letter}" for letter in ascii_lowercase)][:times]
    return pl.concat(table.with_columns(pl.col(columns) + suffix) for suffix in suffixes)


def dictionaries(tables, names):
    print("| Read | MB | CPU s | Times TSV's | MiB |\n|---|" + "--:|" * 4)
    pair, times = [*map(Entries, tables)], {}
    for name in dict.fromkeys(["tsv", *names]):
        with TemporaryDirectory() as scratch:
            paths = [Path(scratch, f"{side}.{name}") for side in ("left", "right")]
            for entries, path in zip(pair, paths, strict=True):
                DICTIONARIES[name](entries, path)
            megabytes = sum(path.stat().st_size for path in Path(scratch).rglob("*")) / 1e6
            times[name], peak = measure(READ.format(sum(map(len, tables))), *paths)
        cells = f"{times[name]:.1f} | {times[name] / times['tsv']:.1f} | {peak:,.0f}"
        print(f"| {name} | {megabytes:,.0f} | {cells} |", flush=True)


def links(table):
    print("| Write | CPU s | MiB |\n|---|--:|--:|")
    job, prepare = "links.write(table, sys.argv[2])", "table = pl.read_parquet(sys.argv[1])"
    with TemporaryDirectory() as scratch:
        table.write_parquet(source := Path(scratch, "table.parquet"))
        for name in FORMATS:
            seconds, peak = measure(job, source, Path(scratch, f"links.{name}"), prepare=prepare)
            print(f"| {name} | {seconds:.1f} | {peak:,.0f} |", flush=True)


if __name__ == "__main__":
    known = [*DICTIONARIES, "links"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds wordnet.tsv and gcide.tsv")
    parser.add_argument("formats", nargs="*", default=known, help=f"of {', '.join(known)}")
    parser.add_argument("--times", type=int, default=1, help="copies of the pair, up to 27")
    options = parser.parse_args()
    if unknown := set(options.formats) - set(known):
        parser.error(f"unknown format: {min(unknown)}")
    pair = [options.folder / name for name in ("wordnet.tsv", "gcide.tsv")]
    if names := [name for name in options.formats if name != "links"]:
        tables = [repeated(read_pair_table(path), options.times, "id", "headword") for path in pair]
        dictionaries(tables, names)
    if "links" in options.formats:
        links(repeated(glosslink.link(*pair).to_polars(), options.times, "left_id", "right_id"))
