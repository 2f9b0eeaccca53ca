"""Link the synsets of two damaged copies of WordNet, and print a Markdown table:
concepts.py [PART_OF_SPEECH ...]"""

import sys
import time

import copies
import numpy as np
from evidence import damaged

import glosslink


def main(parts_of_speech):
    wordnet, rng = copies.wordnet(*parts_of_speech), np.random.default_rng(1)
    left, right = (damaged(wordnet, side, rng) for side in range(2))
    print("| Constraint | Pairs | Precision | Recall | CPU seconds |\n|---|--:|--:|--:|--:|")
    for constraint in ("none", "one-to-one"):
        start = time.process_time()
        links = glosslink.link(left, right, level="concept", constraint=constraint)
        seconds, pairs = time.process_time() - start, links.to_polars(with_none=True)
        same, linked = copies.truth(pairs, left, right), (pairs["relation"] != "none").to_numpy()
        print(
            f"| `{constraint}` | {len(pairs):,} | {same[linked].mean():.3f} "
            f"| {linked[same].mean():.3f} | {seconds:.0f} |"
        )


if __name__ == "__main__":
    main(sys.argv[1:])
