"""Link WordNet to copies that have new ids, no definitions and fewer relations, through the command
line, and print a Markdown table: pagerank.py [SHARE_DROPPED ...]"""

import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import copies
import numpy as np
import polars as pl


def experiment(wordnet, dropped, folder):
    """A row for each sense of a polysemous word in the copy, and the command's seconds."""
    rng = np.random.default_rng(0)
    copy = copies.renamed(copies.without_relations(wordnet, dropped, rng), rng)
    copy = copies.changed(copy, definition=pl.lit(""))
    files = (
        copies.write_lmf(wordnet, folder / "wn.xml"),
        copies.write_lmf(copy, folder / "copy.xml"),
    )
    command = [
        "-m",
        "glosslink",
        "link",
        *files,
        "--config",
        "pagerank",
        "-o",
        folder / "links.csv",
    ]
    wall, cpu = time.perf_counter(), _cpu()
    subprocess.run([sys.executable, *command], check=True, capture_output=True)
    seconds = time.perf_counter() - wall, _cpu() - cpu

    links = pl.read_csv(folder / "links.csv", infer_schema=False)
    links = links.with_columns(right=copies.truth(links, wordnet, copy))
    answers = links.group_by(id="right_id").agg(pl.col("right").mean())
    senses = copy.senses.with_columns(rivals=pl.col("concept").n_unique().over("headword", "pos"))
    senses = senses.with_columns(anchored=(pl.col("rivals") == 1).any().over("concept"))
    return senses.filter(pl.col("rivals") > 1).join(answers, "id", "left"), seconds


def _cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main(shares):
    wordnet = copies.wordnet()
    print("| Relations dropped | Senses | Chance | Right | Right, of those linked |", end="")
    print(
        " Right, with no hapax synonym | Seconds | CPU seconds |\n|--:|--:|--:|--:|--:|--:|--:|--:|"
    )
    for dropped in shares:
        with TemporaryDirectory() as folder:
            senses, (wall, cpu) = experiment(wordnet, dropped, Path(folder))
        right = senses["right"].fill_null(0)
        print(
            f"| {dropped:.0%} | {len(senses):,} | {(1 / senses['rivals']).mean():.1%} "
            f"| {right.mean():.1%} | {senses['right'].mean():.1%} "
            f"| {right.filter(~senses['anchored']).mean():.1%} | {wall:.0f} | {cpu:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main([float(share) for share in sys.argv[1:]] or [0.3, 0.6, 1])
