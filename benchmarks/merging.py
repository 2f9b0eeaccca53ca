"""Merge dictionaries, and measure their meanings and gaps against each LEFT-RIGHT.csv among the
labels. Then renumber the first, and count the ids that last: merging.py LABELS_FOLDER DICTIONARY...
"""

import resource
import sys
import time
from pathlib import Path

import polars as pl
import polars.selectors as cs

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


def sure_gaps(inventory, labels, left, right):
    """The labelled meanings that either side lacks at 0.8 or more, and the share without a link."""
    found = []
    for end, name, other in (("left_id", left, right), ("right_id", right, left)):
        gaps = inventory.gaps(other).filter(pl.col("confidence") >= 0.8).select("meaning")
        senses = inventory.to_polars().filter(dictionary=name).join(gaps, "meaning")
        pairs = senses.join(labels, left_on="id", right_on=end).group_by("meaning")
        found.append(pairs.agg((pl.col("relation") == "none").all())["relation"])
    true = pl.concat(found)
    return len(true), true.mean()


def lasting(inventory, first, *others):
    """The share of the ids that are kept once a table's senses and synsets have new numbers."""
    table = pl.read_csv(first, infer_schema=False).sample(fraction=1, shuffle=True, seed=0)
    ids = cs.by_name("id", "concept_id", require_all=False)
    table = table.with_columns(ids.str.reverse().rank("dense").cast(str).str.pad_start(9, "n"))
    again = glosslink.merge({Path(first).stem: table}, *others, previous=inventory)
    return 1 - len(again.retired) / len(inventory)


def main(folder, *dictionaries):
    inventory = glosslink.merge(dictionaries)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{inventory}: {time.process_time():.0f} CPU seconds, {peak:.2f} GiB\n")
    print("| Pair | True links | `exact` found | F of `exact` | Sure gaps | True |")
    print("|---|--:|--:|--:|--:|--:|")
    for file in sorted(Path(folder).glob("*-*.csv")):
        if {*(names := file.stem.split("-"))} <= {*inventory.dictionaries}:
            found = quality(inventory.to_polars(), pl.read_csv(file), *names)
            count, true = sure_gaps(inventory, pl.read_csv(file), *names)
            print(f"| {file.stem} |", *(f"{x:.3f} |" for x in found), f"{count} | {true:.3f} |")
    print(f"\nIds that last after renumbering: {lasting(inventory, *dictionaries):.2%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
