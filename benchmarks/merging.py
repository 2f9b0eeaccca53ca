"""Merge dictionaries, and measure their meanings against each LEFT-RIGHT.csv among the labels:
merging.py LABELS_FOLDER DICTIONARY..."""

import resource
import sys
import time
from pathlib import Path

import polars as pl

import glosslink


def quality(senses, labels, left, right):
    """Of the pairs that share a meaning, the true links; of the exact ones, those found; and F."""
    for side, name in (("left", left), ("right", right)):
        own = senses.filter(dictionary=name).select(**{f"{side}_id": "id", side: "meaning"})
        labels = labels.join(own, f"{side}_id")
    together, exact = labels["left"] == labels["right"], labels["relation"] == "exact"
    return (
        (labels["relation"] != "none").filter(together).mean(),
        together.filter(exact).mean(),
        2 * (together & exact).sum() / (together.sum() + exact.sum()),
    )


def main(folder, *dictionaries):
    inventory = glosslink.merge(dictionaries)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{inventory}: {time.process_time():.0f} CPU seconds, {peak:.2f} GiB\n")
    print("| Pair | True links | `exact` found | F of `exact` |\n|---|--:|--:|--:|")
    for file in sorted(Path(folder).glob("*-*.csv")):
        if {*(names := file.stem.split("-"))} <= {*inventory.dictionaries}:
            found = quality(inventory.to_polars(), pl.read_csv(file), *names)
            print(f"| {file.stem} |", *(f"{share:.3f} |" for share in found))


if __name__ == "__main__":
    main(*sys.argv[1:])
