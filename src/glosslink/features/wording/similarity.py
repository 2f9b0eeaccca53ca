"""Evidence from the wording of the two glosses of each pair."""

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.features.grid import distinct, largest
from glosslink.features.table import Features, compact
from glosslink.features.wording.alignment import TINY, Alignment
from glosslink.features.wording.vocabulary import Vocabulary

CORE_WORDS = 25


def importance(alignment: Alignment, vocabulary: Vocabulary) -> Array:
    """The usual weight of a word: higher for a rare one, early in the definition proper."""
    return alignment.words.prominence * vocabulary.weight[alignment.words.word]


def thorough(alignment: Alignment, vocabulary: Vocabulary) -> Features:
    features = _aligned(alignment, vocabulary, np.diff(alignment.grams.indptr))
    features |= _grams(alignment, importance(alignment, vocabulary))
    features |= _spelling(alignment, vocabulary)
    return compact(features | {"similarity": (_total(features) + 0.7 * features["letters"]) / 5.2})


def quick(alignment: Alignment, vocabulary: Vocabulary) -> Features:
    """Without the dearest measures: those of whole definitions' letters."""
    features = _aligned(alignment, vocabulary, 2 * vocabulary.letters[alignment.words.word] - 1)
    distinctive = importance(alignment, vocabulary) / alignment.own**0.7
    features["distinctive"] = alignment.cosine(distinctive)
    return compact(features | {"similarity": (_total(features) / 4.5).clip(max=1)})


def _total(features: Features) -> Array:
    main = sum(features[name] for name in ("cosine", "stems", "clause", "distinctive"))
    return main + 0.5 * features["opening"]


def _aligned(alignment: Alignment, vocabulary: Vocabulary, grams: Array) -> Features:
    """`grams` has the number of each word's n-grams."""
    words, weight = alignment.words, importance(alignment, vocabulary)
    rare = words.prominence * vocabulary.idf[words.word]
    stem = vocabulary.stem[words.word]
    same_stem = stem[alignment.left] == stem[alignment.right]
    own = alignment.own
    features = {
        "cosine": alignment.cosine(weight),
        "stems": alignment.cosine(rare / np.sqrt(own), same_stem),
        "shared": alignment.overlap(np.sqrt(rare), same_stem),
        "core": alignment.cosine(words.core * np.sqrt(grams)),
        "beside_headword": alignment.cosine(weight * ~words.headword),
        "opening": alignment.cosine(weight * words.opening),
        "covered": alignment.coverage(rare),
        "opening_covered": alignment.coverage(rare * words.opening),
        "distinctive_covered": alignment.coverage(rare / own),
    }
    for name, part in (("clause", words.clause), ("phrase", words.phrase)):
        cosines = alignment.parts(weight, part)
        parts = largest(words.gloss, part, len(alignment.grid.side))[alignment.grid.ends] + 1
        best = np.stack([cosines.max(axis=1), cosines.max(axis=0)])
        features[name] = best[0].max(axis=0)
        features[f"{name}s_covered"] = best.sum(axis=1) / parts
    return features


def _spelling(alignment: Alignment, vocabulary: Vocabulary) -> Features:
    from rapidfuzz import distance, fuzz
    from rapidfuzz.process import cpdist

    words, ends = alignment.words, alignment.grid.ends
    kept = words.core & (words.position < CORE_WORDS)
    cores = (
        pl.DataFrame(
            {"gloss": words.gloss[kept], "word": vocabulary.words.gather(words.word[kept])}
        )
        .group_by("gloss")
        .agg(pl.col("word").str.join(" "))
    )
    texts = np.full(len(alignment.grid.side), "", object)
    texts[cores["gloss"].to_numpy()] = cores["word"].to_numpy()
    lengths = np.fromiter(map(len, texts), float)[ends] + 1
    left, right = texts[ends].tolist()
    common = cpdist(left, right, scorer=distance.LCSseq.similarity)
    return {
        "letters": 2 * common / lengths.sum(axis=0),
        "letters_covered": common / lengths,
        "word_set": cpdist(left, right, scorer=fuzz.token_set_ratio) / 100,
    }


def _grams(alignment: Alignment, weight: Array) -> Features:
    """Cosines of whole glosses' n-grams. One that many senses of the entry use counts less.

    Take "sea bird" and "sea wall" on the left, and "seabird" on the right. The n-gram "sea" has two
    `users` on the left and one on the right, and "bir" one on each side. Each left use `meets` each
    right use of its n-gram, and adds to that pair: "sea" to both pairs, at a discount of 2 ** -0.7,
    and "bir" in full to the first, which is thus the `distinctive` one.
    """
    grid, words = alignment.grid, alignment.words
    glosses = len(grid.side)
    _, word = distinct(words.gloss * (words.word.max(initial=0) + 1) + words.word)
    uses = np.bincount(word)
    bags = sparse.csr_array(
        (weight / uses[word], (words.gloss, np.arange(len(word)))), (glosses, len(word))
    )
    grams = bags @ alignment.grams
    row, column = np.arange(glosses).repeat(np.diff(grams.indptr)), grams.indices.astype(np.intp)
    side = grid.side[row].astype(bool)
    slot = column * 2 + side
    # How many glosses use each n-gram, on its own side and on the other.
    counts = np.bincount(slot, minlength=2 * grams.shape[1])
    users, others = counts[slot], counts[slot ^ 1]
    ends = [np.flatnonzero((others > 0) & chosen) for chosen in (~side, side)]
    first, second = (pl.DataFrame({"use": end, "gram": column[end]}) for end in ends)
    meetings = first.join(second, on="gram", maintain_order="left_right")
    left, right = meetings["use"].to_numpy(), meetings["use_right"].to_numpy()
    pair = grid.cell(row[left], row[right]) + 1  # 0 collects what are no candidates

    def total(values: Array) -> Array:
        sums = sparse.csr_array((values, grams.indices, grams.indptr), grams.shape).sum(axis=1)
        return sums[grid.ends] + TINY

    def cosine(values: Array, damping: float = 0) -> Array:
        products = np.bincount(pair, values[left] * values[right], grid.ends.shape[1] + 1)[1:]
        return products / np.sqrt(total(values**2) + damping).prod(axis=0)

    def share(count: Array, power: float) -> Array:
        """`count ** -power`, and 0 for 0."""
        return np.append(0, np.arange(1, counts.max(initial=0) + 1) ** -power)[count]

    matchable = grams.data * share(users, 0.35) * share(others, 0.35)
    return {
        "distinctive": cosine(grams.data * share(users, 0.7)),
        "levelled": cosine(np.sqrt(grams.data / users)),
        "matchable": cosine(matchable, damping=3),
        "matchable_share": total(matchable) / total(grams.data),
    }
