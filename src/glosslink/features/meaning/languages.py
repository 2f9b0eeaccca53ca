"""Whether two dictionaries define their headwords in different languages."""

import numpy as np
import polars as pl

from glosslink.data.candidates import SIDES
from glosslink.features.meaning.strangers import strangers
from glosslink.features.meaning.terms import Terms
from glosslink.features.meaning.vectors import unit

FEWEST = 200  # words on each side, to tell anything by
FOREIGN = 0.2  # under this cosine, the counts of words are those of two languages


def differ(pairs: pl.DataFrame) -> bool:
    """By the definitions themselves: a stated language is the headwords' only."""
    firsts = (pairs[f"{side}_definition"].head(5000).unique() for side in SIDES)
    if min(int(texts.str.len_bytes().sum()) for texts in firsts) < 2 * FEWEST:
        return False
    left, right = strangers(pairs)
    bags = Terms.of(pl.concat([left, right])).bags()
    counts = np.stack([bags[: len(left)].sum(axis=0), bags[len(left) :].sum(axis=0)])
    return bool(counts.sum(axis=1).min() >= FEWEST and unit(counts).prod(axis=0).sum() < FOREIGN)
