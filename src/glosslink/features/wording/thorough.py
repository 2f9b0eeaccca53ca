"""The further measures of `wording.v1`, which compare the letters of whole definitions. They are
slow, and the shipped models do without them."""

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.features.block import Features, as_float32
from glosslink.features.constants import CORE_WORDS, NO_LINK_WORDING
from glosslink.features.grid import Grid
from glosslink.features.rivals import best_in_entry, softmax_shares
from glosslink.features.wording.alignment import TINY, Alignment
from glosslink.features.wording.similarity import by_words, importance, weighted_sum
from glosslink.features.wording.vocabulary import Vocabulary

SET_AGAINST_RIVALS = (
    *("similarity", "cosine", "stems", "shared", "core", "beside_headword", "opening"),
    *("distinctive", "levelled", "matchable", "clause", "phrase", "letters", "word_set"),
)


def features(alignment: Alignment, vocabulary: Vocabulary) -> Features:
    found = by_words(alignment, vocabulary, np.diff(alignment.grams.indptr))
    found |= _by_grams(alignment, importance(alignment, vocabulary)) | _by_letters(alignment)
    found = as_float32(found | {"similarity": (weighted_sum(found) + 0.7 * found["letters"]) / 5.2})
    return _same_label(alignment.grid) | found | _against_rivals(alignment.grid, found)


def _same_label(grid: Grid) -> Features:
    stems = grid.cleaned["labels"].str.to_lowercase().str.extract_all(r"\b\p{L}{3}")
    left, right = (stems.gather(end) for end in grid.ends)
    return {"same_label": left.list.set_intersection(right).list.len().to_numpy()}


def _against_rivals(grid: Grid, similarities: Features) -> Features:
    found: Features = {}
    for name in SET_AGAINST_RIVALS:
        values = similarities[name]
        rival = grid.rival(values)
        found[f"{name}_lead"] = 2 * values - rival.sum(axis=0)
        if name in ("similarity", "distinctive", "shared", "letters"):
            found[f"{name}_margin"] = values - rival
        if name in ("similarity", "letters"):
            found[f"{name}_rival"] = rival
            found[f"{name}_rank"] = grid.rank(values)
            found[f"{name}_excess"] = values - grid.mean(values)
    similarity = similarities["similarity"]
    found |= softmax_shares(grid, similarity - NO_LINK_WORDING, sharp=0.05, soft=0.15)
    return as_float32(found | best_in_entry(grid, similarity))


def _by_letters(alignment: Alignment) -> Features:
    """String similarities of the two definitions proper."""
    from rapidfuzz import distance, fuzz
    from rapidfuzz.process import cpdist

    words, ends = alignment.words, alignment.grid.ends
    core = words.only(words.core & (words.position < CORE_WORDS))
    cores = (
        pl.DataFrame({"gloss": core.text, "word": core.vocabulary.gather(core.word)})
        .group_by("gloss")
        .agg(pl.col("word").str.join(" "))
    )
    texts = np.full(words.texts, "", object)
    texts[cores["gloss"].to_numpy()] = cores["word"].to_numpy()
    lengths = np.fromiter(map(len, texts), float)[ends] + 1
    left, right = texts[ends].tolist()
    common = cpdist(left, right, scorer=distance.LCSseq.similarity)
    return {
        "letters": 2 * common / lengths.sum(axis=0),
        "letters_covered": common / lengths,
        "word_set": cpdist(left, right, scorer=fuzz.token_set_ratio) / 100,
    }


def _by_grams(alignment: Alignment, weight: Array) -> Features:
    """Cosines of whole glosses' n-grams. One that many senses of the entry use counts less.

    Take "sea bird" and "sea wall" on the left, and "seabird" on the right. The n-gram "sea" has two
    `users` on the left, so it adds to both pairs, at a discount of 2 ** -0.7. "bir" has one, and
    adds in full to the first pair, which is thus the `distinctive` one.
    """
    grid, words = alignment.grid, alignment.words
    key = words.text * (words.word.max(initial=0) + 1) + words.word
    _, word, uses = np.unique(key, return_inverse=True, return_counts=True)
    bags = sparse.csr_array(
        (weight / uses[word], (words.text, np.arange(len(word)))), (words.texts, len(word))
    )
    grams = bags @ alignment.grams
    row = np.arange(words.texts).repeat(np.diff(grams.indptr))
    column, side = grams.indices.astype(np.intp), grid.side[row].astype(bool)
    # How many glosses use each n-gram, on its own side and on the other.
    slot = column * 2 + side
    counts = np.bincount(slot, minlength=2 * grams.shape[1])
    users, others = counts[slot], counts[column * 2 + ~side]
    # Each left use of an n-gram with each right use of it.
    ends = [np.flatnonzero((others > 0) & chosen) for chosen in (~side, side)]
    first, second = (pl.DataFrame({"use": end, "gram": column[end]}) for end in ends)
    matches = first.join(second, on="gram", maintain_order="left_right")
    left, right = matches["use"].to_numpy(), matches["use_right"].to_numpy()
    pair = grid.cell(row[left], row[right]) + 1  # 0 collects those that are no candidates

    def total(values: Array) -> Array:
        sums = sparse.csr_array((values, grams.indices, grams.indptr), grams.shape).sum(axis=1)
        return sums[grid.ends] + TINY

    def cosine(values: Array, damping: float = 0) -> Array:
        products = np.bincount(pair, values[left] * values[right], grid.pairs + 1)[1:]
        return products / np.sqrt(total(values**2) + damping).prod(axis=0)

    def discount(count: Array, power: float) -> Array:
        """`count ** -power`, and 0 for 0."""
        return np.append(0, np.arange(1, counts.max(initial=0) + 1) ** -power)[count]

    matchable = grams.data * discount(users, 0.35) * discount(others, 0.35)
    return {
        "distinctive": cosine(grams.data * discount(users, 0.7)),
        "levelled": cosine(np.sqrt(grams.data / users)),
        "matchable": cosine(matchable, damping=3),
        "matchable_share": total(matchable) / total(grams.data),
    }
