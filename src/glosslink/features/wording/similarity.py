"""Features of the wording: of each gloss alone, and of how much the two glosses of a pair share.

The latter all count the same matches of words, under different weights, and `similarity` is their
weighted mean. `features/catalogue.toml` says what each feature measures.
"""

import numpy as np
from scipy import sparse

from glosslink.base.arrays import Array, group_max
from glosslink.features.block import Features, as_float32
from glosslink.features.constants import NO_LINK_WORDING
from glosslink.features.rivals import best_in_entry, softmax_shares, with_margins
from glosslink.features.wording.alignment import Alignment
from glosslink.features.wording.structure import DefinitionWords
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
    """The measures that all sets share. `word_size` is the number of n-grams in each use."""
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
        best = np.stack([cosines.max(axis=1), cosines.max(axis=0)])  # each part's best match
        found[name] = best[0].max(axis=0)
        found[f"{name}s_covered"] = best.sum(axis=1) / parts
    return found


def profiles(
    words: DefinitionWords, alignment: Alignment, vocabulary: Vocabulary
) -> tuple[Features, Features, sparse.csr_array]:
    """Features of each gloss, the ratios of two of them for each pair, and `Block.siblings`.
    `words` has all the words, where the `alignment` may have only the informative ones."""
    grid, aligned, cleaned = alignment.grid, alignment.words, alignment.grid.cleaned
    siblings = alignment.siblings(importance(alignment, vocabulary))
    idf, size = vocabulary.idf[words.word], words.texts
    senses = np.bincount(grid.entry_side)[grid.entry_side]

    def total(values: Array) -> Array:
        return np.bincount(words.text, values, size)

    mass, core_words = total(idf * words.prominence), total(words.core)
    on_other_side = np.minimum(alignment.uses_on_other_side, 1)
    found = vocabulary.idf[aligned.word] * aligned.prominence * on_other_side
    glosses = {
        "senses": senses,
        "length": cleaned["text"].str.len_chars().to_numpy(),
        "full_length": grid.glosses["definition"].str.len_chars().to_numpy(),
        "core_words": core_words,
        "mass": mass,
        "clauses": group_max(words.text, words.clause * words.core, size),
        "phrases": group_max(words.text, words.phrase * words.core, size),
        "labels": cleaned["labels"].str.len_chars().to_numpy(),
        "headword": total(words.headword & words.core),
        "rarity": total(idf * words.core) / np.maximum(core_words, 1),
        "first_rarity": total(idf * (words.position == 0)),
        "found": np.bincount(aligned.text, found, size) / (mass + 1),
        "centrality": np.bincount(siblings.indices, siblings.data, size) / (senses - 1).clip(1),
        "nearest_sibling": group_max(siblings.indices, siblings.data, size),
    }
    for name in ("core_words", "full_length", "centrality", "rarity"):
        mean = np.bincount(grid.entry_side, glosses[name])[grid.entry_side] / senses
        glosses[f"relative_{name}"] = (glosses[name] + 0.01) / (mean + 0.01)
    glosses = as_float32(glosses)
    sizes = {f"{name}_ratio": glosses[name][grid.ends] + 1 for name in ("senses", "mass")}
    return glosses, {name: both / both[::-1] for name, both in sizes.items()}, siblings
