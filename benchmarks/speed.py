"""Time whole processes, and print a Markdown table: speed.py FOLDER

FOLDER holds wordnet.tsv and gcide.tsv. Run it on an idle Linux machine.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

EXAMPLES = Path(__file__).parent.parent / "examples"
GLOSSLINK = Path(sys.executable).with_name("glosslink")
NAISC_LOOPS = 66  # Naisc's fastest set-up on this pair, in units of the loop below
RUNS = 3


def measure(*command: object) -> tuple[float, float]:
    """The median seconds and the peak MiB of a command."""
    seconds, peak = [], 0
    for _ in range(RUNS):
        start = time.perf_counter()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen([str(word) for word in command], **quiet)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"failed: {command}")
        seconds.append(time.perf_counter() - start)
        peak = max(peak, usage.ru_maxrss)
    return median(seconds), peak / 1024


def loop() -> float:
    start = time.perf_counter()
    sum(i * i for i in range(20_000_000))
    return time.perf_counter() - start


def as_triples(table: Path, folder: Path) -> Path:
    lemon, own = "http://www.w3.org/ns/lemon/ontolex#", f"https://example.org/{table.stem}/"
    lexinfo = "http://www.lexinfo.net/ontology/3.0/lexinfo#"
    entries: dict[tuple[str, str], int] = {}
    target = folder / f"{table.stem}.nt"
    with table.open(encoding="utf-8") as rows, target.open("w", encoding="utf-8") as out:
        next(rows)
        for row in rows:
            sense, word, pos, text, _ = row.replace("\\", "\\\\").replace('"', '\\"').split("\t")
            new = (word, pos) not in entries
            entry = f"{own}{entries.setdefault((word, pos), len(entries))}"
            if new:
                out.write(
                    f"<{entry}> <{lemon}canonicalForm> <{entry}-form> .\n"
                    f'<{entry}-form> <{lemon}writtenRep> "{word}"@en .\n'
                    f"<{entry}> <{lexinfo}partOfSpeech> <{lexinfo}{pos}> .\n"
                )
            out.write(
                f"<{entry}> <{lemon}sense> <{own}{sense}> .\n"
                f'<{own}{sense}> <http://www.w3.org/2004/02/skos/core#definition> "{text}"@en .\n'
            )
    return target


def main(pair: Path, scratch: Path) -> None:
    tables = [pair / "wordnet.tsv", pair / "gcide.tsv"]
    triples = [as_triples(table, scratch) for table in tables]
    link = [GLOSSLINK, "link", "-o", scratch / "links.tsv"]
    python = "import glosslink, sys; glosslink.link(*sys.argv[1:3]).write(sys.argv[3])"
    whole = {
        "WordNet against GCIDE, as TSV": [*link, *tables],
        "The same from Python": [sys.executable, "-c", python, *tables, scratch / "links.tsv"],
        **{
            f"The same with `--constraint {name}`": [*link, *tables, "--constraint", name]
            for name in ("one-to-one", "b-matching", "taxonomic")
        },
        "WordNet against GCIDE, as N-Triples": [*link, *triples],
    }
    other = {
        "`explain` on that pair": [GLOSSLINK, "explain", *tables, "break"],
        "`inspect` on WordNet": [GLOSSLINK, "inspect", tables[0]],
        "The README's example": [*link, EXAMPLES / "harbour.csv", EXAMPLES / "pocket.ttl"],
        "`--help`": [GLOSSLINK, "--help"],
    }
    unit = min(loop() for _ in range(9))  # the fastest, which favours Naisc
    print(f"The loop takes {unit:.2f} s, which puts Naisc at about {NAISC_LOOPS * unit:.0f} s.\n")
    print("| Run | Seconds | Peak MiB | Times Naisc's speed (estimate) |\n|---|--:|--:|--:|")
    for name, command in (whole | other).items():
        seconds, peak = measure(*command)
        ratio = f"{NAISC_LOOPS * unit / seconds:.1f}" if name in whole else ""
        print(f"| {name} | {seconds:.2f} | {peak:.0f} | {ratio} |", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
