"""Words that vectors take for one another, though their names set them apart."""

import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.data.vectors import place
from glosslink.features.meaning.english_vectors import listed_opposites
from glosslink.features.tokens import Words

# How the names of terms say "more" and "less".
POLES = (
    "^(?:increas|elevated|enhanced|enlarged|excess|high|hyper|macro)",
    "^(?:decreas|deficien|diminished|reduced|low$|hypo|micro)",
)


def clash(headwords: pl.Series, ends: Array) -> Array:
    """Whether, besides the words that they share, one has the opposite of a word of the other, or
    each has a number."""
    terms = Words.of(headwords)
    words, bags = terms.vocabulary, terms.bags().sign()
    left, right = bags[ends[0]], bags[ends[1]]
    both = left.multiply(right)
    left, right = left - both, right - both

    word, opposite = listed_opposites(words)
    listed = (other := place(words, opposite)) >= 0
    against = sparse.csr_array((listed[listed], (word[listed], other[listed])), (len(words),) * 2)
    found = (left @ (against + against.T)).multiply(right).sum(axis=1) > 0
    more, less, number = (words.str.contains(start).to_numpy() for start in (*POLES, r"^\d"))
    for one, other in ((more, less), (less, more), (number, number)):
        found |= (left @ one > 0) & (right @ other > 0)
    return found
