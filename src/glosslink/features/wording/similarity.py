"""How much wording the two glosses of each pair share.

Each feature is the same matches of words under another weighting; `features/catalogue.toml` says
what each measures. The feature `similarity` is their weighted mean.
"""

import numpy as np

from glosslink.base.arrays import Array, group_max
from glosslink.features.block import Features, as_float32
from glosslink.features.constants import NO_LINK_WORDING
from glosslink.features.rivals import best_in_entry, softmax_shares, with_margins
from glosslink.features.wording.alignment import Alignment
from glosslink.features.wording.vocabulary import Vocabulary


def importance(alignment: Alignment, vocabulary: Vocabulary) -> Array:
    """The usual weight of each use: higher for a rare word, early in the definition proper."""
    return alignment.words.prominence * vocabulary.weight[alignment.words.word]


def features(alignment: Alignment, vocabulary: Vocabulary) -> Features:
    """The measures that the `meaning` sets take, and how `similarity` stands among the rivals."""
    found = by_words(alignment, vocabulary, 2 * vocabulary.letters[alignment.words.word] - 1)
    distinctive = importance(alignment, vocabulary) / alignment.uses_on_own_side**0.7
    found["distinctive"] = alignment.cosine(distinctive)
    found = as_float32(found | {"similarity": (weighted_sum(found) / 4.5).clip(max=1)})

    grid, similarity = alignment.grid, found["similarity"]
    mutual = softmax_shares(grid, similarity - NO_LINK_WORDING, soft=0.15)["soft_mutual"]
    found |= with_margins(grid, "similarity", similarity) | {"soft_mutual": mutual}
    return found | best_in_entry(grid, similarity)


def weighted_sum(found: Features) -> Array:
    """The main measures, with weights that add up to 4.5."""
    main = sum(found[name] for name in ("cosine", "stems", "clause", "distinctive"))
    return main + 0.5 * found["opening"]


def by_words(alignment: Alignment, vocabulary: Vocabulary, word_size: Array) -> Features:
    """`word_size` has the number of n-grams in each use of a word."""
    words, weight = alignment.words, importance(alignment, vocabulary)
    rarity = words.prominence * vocabulary.idf[words.word]
    stem = vocabulary.stem[words.word]
    same_stem = stem[alignment.left] == stem[alignment.right]
    repeats = alignment.uses_on_own_side
    found = {
        "cosine": alignment.cosine(weight),
        "stems": alignment.cosine(rarity / np.sqrt(repeats), same_stem),
        "shared": alignment.overlap(np.sqrt(rarity), same_stem),
        "core": alignment.cosine(words.core * np.sqrt(word_size)),
        "beside_headword": alignment.cosine(weight * ~words.headword),
        "opening": alignment.cosine(weight * words.opening),
        "covered": alignment.coverage(rarity),
        "opening_covered": alignment.coverage(rarity * words.opening),
        "distinctive_covered": alignment.coverage(rarity / repeats),
    }
    for name, part in (("clause", words.clause), ("phrase", words.phrase)):
        cosines = alignment.part_cosines(weight, part)
        parts = group_max(words.text, part, words.texts)[alignment.grid.ends] + 1
        best = np.stack([cosines.max(axis=1), cosines.max(axis=0)])  # of each side's each part
        found[name] = best[0].max(axis=0)
        found[f"{name}s_covered"] = best.sum(axis=1) / parts
    return found
