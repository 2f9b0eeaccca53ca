"""Time whole processes, and print Markdown tables: speed.py PAIR MWSA [PART...]

PAIR holds wordnet and gcide as .tsv and .nt, and MWSA the shared task's files. The parts are the
functions in PARTS. Run it on an idle Linux machine.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from string import ascii_lowercase
from tempfile import TemporaryDirectory

import polars as pl
from renderings import RENDERINGS, Entries, read_pair_table

import glosslink
from glosslink.learning import datasets

EXAMPLES = [Path(__file__).parent.parent / "examples" / n for n in ("harbour.csv", "pocket.ttl")]
GLOSSLINK = [sys.executable, "-m", "glosslink"]
LINK = [*GLOSSLINK, "link", "-o", "links.tsv"]
NAISC_LOOPS = 37  # Naisc's fastest set-up on this pair, in units of the loop below
CYRILLIC = "абцдефгхийклмнопщрстувшжыз"
# A child starts with its parent's peak memory, so a small process stands in between.
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def row(name, command, runs=1, naisc=None):
    """The median seconds, and the peak MiB of the largest process."""
    seconds, peak = [], 0
    for _ in range(runs):
        start = time.perf_counter()
        used = subprocess.check_output([sys.executable, "-S", "-c", PEAK, *map(str, command)])
        seconds.append(time.perf_counter() - start)
        peak = max(peak, int(used) / 1024)
    ratio = f" {naisc / median(seconds):.3g} |" if naisc else ""
    print(f"| {name} | {median(seconds):.2f} | {peak:,.0f} |{ratio}", flush=True)


def loop():
    start = time.perf_counter()
    sum(i * i for i in range(20_000_000))
    return time.perf_counter() - start


def saved(tables, format="tsv"):
    paths = [Path(f"{side}.{format}") for side in ("left", "right")]
    for table, path in zip(tables, paths, strict=True):
        RENDERINGS[format](Entries(table), path)
    return paths


def respelled(table, letters):
    """The same dictionary in other letters, so that it shares no word with the original."""
    swaps = dict(
        zip(ascii_lowercase + ascii_lowercase.upper(), letters + letters.upper(), strict=True)
    )
    return table.with_columns(pl.col("headword", "definition", "example").str.replace_many(swaps))


def in_characters(table):
    """The same dictionary with two Chinese characters for each word, and no spaces."""
    texts = pl.col("headword", "definition", "example").str.to_lowercase()
    han = pl.Series([chr(0x4E00 + n) for n in range(4000)])
    one, other = (pl.lit(han).gather(pl.element().hash(seed) % len(han)) for seed in (0, 1))
    return table.with_columns(texts.str.extract_all("[a-z]+").list.eval(one + other).list.join(""))


def copies(table, times):
    turns = (ascii_lowercase[n:] + ascii_lowercase[:n] for n in range(times))
    # The prefix keeps a respelled headword from meeting a real one.
    marked = (pl.lit(ascii_lowercase[n] * 2) + pl.col("id", "headword") for n in range(times))
    return pl.concat(
        respelled(table, letters).with_columns(mark.name.keep())
        for letters, mark in zip(turns, marked, strict=True)
    )


def against_naisc():
    naisc = NAISC_LOOPS * min(loop() for _ in range(7))  # the fastest, which favours Naisc
    print(f"The loop puts Naisc at about {naisc:.0f} s.\n")
    print("| Run | Seconds | Peak MiB | Times Naisc's speed (estimate) |\n|---|--:|--:|--:|")
    return naisc


def headline(pair, _mwsa):
    naisc = against_naisc()
    python = "import glosslink, sys; glosslink.link(*sys.argv[1:]).write('links.tsv')"
    row("WordNet against GCIDE, as TSV", [*LINK, *pair], 5, naisc)
    row("The same from Python", [sys.executable, "-c", python, *pair], 5, naisc)
    row("The same as N-Triples", [*LINK, *(path.with_suffix(".nt") for path in pair)], 5, naisc)


def best(pair, _mwsa):
    """The encoder is downloaded already, but not yet quantised."""
    from huggingface_hub.constants import HF_HOME

    glosslink.Model.load("best")
    naisc, link = against_naisc(), [*LINK, "--model", "best"]
    os.environ |= {"HF_HOME": HF_HOME, "XDG_CACHE_HOME": str(Path("cache").resolve())}
    row("`best`, with an empty cache", [*link, *pair], 1, naisc)
    row("`best` again", [*link, *pair], 1, naisc)
    row("`best` on the README's example", [*link, *EXAMPLES], 3)


def options(pair, mwsa):
    for name in ("one-to-one", "bijection", "b-matching", "taxonomic"):
        row(f"`--constraint {name}`", [*LINK, *pair, "--constraint", name])
    pl.read_csv("links.tsv", separator="\t").gather_every(2).write_csv("known.csv")
    row("`--known`, with half of the links", [*LINK, *pair, "--known", "known.csv"])
    row("`--blocking approximate`", [*LINK, *pair, "--blocking", "approximate"])
    row("`--blocking meaning`", [*LINK, *pair, "--blocking", "meaning"], 3)
    row("`duplicates` in GCIDE", [*GLOSSLINK, "duplicates", pair[1], "-o", "twice.tsv"])
    row("`enrich` GCIDE from WordNet", [*GLOSSLINK, "enrich", *pair[::-1], "-o", "enriched.tsv"])
    row("`--cluster local`", [*LINK, *pair, "--cluster", "local"])
    row("`explain`", [*GLOSSLINK, "explain", *pair, "break"])
    row("`inspect` on WordNet", [*GLOSSLINK, "inspect", pair[0]])
    row("`convert` to SSSOM", [*GLOSSLINK, "convert", "links.tsv", "-o", "a.sssom.tsv"])
    row("`diff`", [*GLOSSLINK, "diff", "known.csv", "a.sssom.tsv"])
    row("`evaluate` a model on MWSA", [*GLOSSLINK, "evaluate", mwsa, "--model", "standard"])
    row("`train` on Italian", [*GLOSSLINK, "train", mwsa / "italian.tsv", "-o", "model"])


def shapes(pair, mwsa):
    tables = [read_pair_table(path) for path in pair]
    row("`link`", [*LINK, *pair], 3)
    row("The pair in Cyrillic letters", [*LINK, *saved(respelled(t, CYRILLIC) for t in tables)], 3)
    row("The pair in Chinese characters", [*LINK, *saved(map(in_characters, tables))], 3)
    numbered = pl.int_range(pl.len())
    for name, senses, size in (
        ("150,000 entries of 1 × 1", 150_000, 1),
        ("4 entries of 250 × 250", 1000, 250),
    ):
        word = pl.format("w{}w", numbered // size)
        parts = (
            t.gather_every(len(t) // senses)
            .head(senses)
            .with_columns(headword=word, pos=pl.lit("noun"))
            for t in tables
        )
        row(name, [*LINK, *saved(parts)])
    (danish,) = datasets.load(mwsa / "danish.tsv")
    sides = (
        side.senses.with_columns(id=numbered.cast(str)) for side in (danish.left, danish.right)
    )
    row(
        f"Long definitions: Danish, {10 * len(danish.pairs):,} pairs",
        [*LINK, *saved(copies(side, 10) for side in sides)],
    )


def tenfold(pair, _mwsa):
    for format in ("tsv", "nt"):
        tables = (copies(read_pair_table(path), 10) for path in pair)
        row(f"Ten times the pair, as {format}", [*LINK, *saved(tables, format)])
    row("`enrich` at that size", [*GLOSSLINK, "enrich", "right.tsv", "left.tsv", "-o", "rich.tsv"])
    row("`duplicates` in its GCIDE", [*GLOSSLINK, "duplicates", "right.tsv", "-o", "twice.tsv"])


def project(pair, _mwsa):
    """In the new edition, a tenth of the definitions have another word."""
    make = "import glosslink, sys; glosslink.Project.create('pair.glosslink', *sys.argv[1:])"
    row("`link`", [*LINK, *pair], 3)
    row("Making a project from Python", [sys.executable, "-c", make, *pair])
    reworded = pl.when(pl.int_range(pl.len()) % 10 == 0).then(pl.col("definition") + " also")
    edited = pl.coalesce(reworded, "definition").alias("definition")
    left, right = saved(read_pair_table(path).with_columns(edited) for path in pair)
    row("`update`", [*GLOSSLINK, "update", "pair.glosslink", "--left", left, "--right", right])
    row("`audit`", [*GLOSSLINK, "audit", "pair.glosslink"])


def small(_pair, _mwsa):
    row("The README's example", [*LINK, *EXAMPLES], 3)
    row("`enrich` on it", [*GLOSSLINK, "enrich", *EXAMPLES, "-o", "enriched.csv"], 3)
    row("`duplicates` on it", [*GLOSSLINK, "duplicates", EXAMPLES[0]], 3)
    row("`--help`", [*GLOSSLINK, "--help"], 3)
    left, right = (glosslink.read(path).senses.filter(headword="bank") for path in EXAMPLES)
    entry = [side["id", "headword", "pos", "definition"] for side in (left, right)]
    model, seconds = glosslink.Model.load(), []
    for _ in range(50):
        start = time.perf_counter()
        glosslink.link(*entry, model=model)
        seconds.append(time.perf_counter() - start)
    print(f"| One entry through Python, model loaded | {median(seconds):.3f} | |")


PARTS = {part.__name__: part for part in (headline, best, options, shapes, tenfold, project, small)}

if __name__ == "__main__":
    folder, mwsa = (Path(path).resolve() for path in sys.argv[1:3])
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in sys.argv[3:] or PARTS:
            if name not in ("headline", "best"):
                print("\n| Run | Seconds | Peak MiB |\n|---|--:|--:|")
            PARTS[name]([folder / "wordnet.tsv", folder / "gcide.tsv"], mwsa)
