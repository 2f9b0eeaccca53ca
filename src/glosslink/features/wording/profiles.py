"""Evidence from each gloss alone, and from how it stands among its dictionary's other glosses."""

import numpy as np
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.features.grid import Grid, largest
from glosslink.features.table import Features, compact
from glosslink.features.wording.alignment import Alignment
from glosslink.features.wording.vocabulary import Vocabulary
from glosslink.features.wording.words import Words


def profiles(
    words: Words, alignment: Alignment, vocabulary: Vocabulary, siblings: sparse.csr_array
) -> tuple[Features, Features]:
    """Features with a value for each gloss, and those with values for each pair. Of all the
    `words`, only some may be aligned."""
    grid, aligned, cleaned = alignment.grid, alignment.words, alignment.grid.cleaned
    idf = vocabulary.idf[words.word]
    half = grid.half
    senses = np.bincount(half)[half]

    def total(values: Array) -> Array:
        return np.bincount(words.gloss, values, len(half))

    mass, core_words = total(idf * words.prominence), total(words.core)
    found = vocabulary.idf[aligned.word] * aligned.prominence * np.minimum(alignment.other, 1)
    glosses = {
        "senses": senses,
        "length": cleaned["text"].str.len_chars().to_numpy(),
        "full_length": grid.glosses["definition"].str.len_chars().to_numpy(),
        "core_words": core_words,
        "mass": mass,
        "clauses": largest(words.gloss, words.clause * words.core, len(half)),
        "phrases": largest(words.gloss, words.phrase * words.core, len(half)),
        "labels": cleaned["labels"].str.len_chars().to_numpy(),
        "headword": total(words.headword & words.core),
        "rarity": total(idf * words.core) / np.maximum(core_words, 1),
        "first_rarity": total(idf * (words.position == 0)),
        "found": np.bincount(aligned.gloss, found, len(half)) / (mass + 1),
        "centrality": np.bincount(siblings.indices, siblings.data, len(half))
        / (senses - 1).clip(1),
        "nearest_sibling": largest(siblings.indices, siblings.data, len(half)),
    }
    for name in ("core_words", "full_length", "centrality", "rarity"):
        mean = np.bincount(half, glosses[name])[half] / senses
        glosses[f"relative_{name}"] = (glosses[name] + 0.01) / (mean + 0.01)
    glosses = compact(glosses)
    sizes = {f"{name}_ratio": glosses[name][grid.ends] + 1 for name in ("senses", "mass")}
    return glosses, {name: both / both[::-1] for name, both in sizes.items()}


def same_label(grid: Grid) -> Features:
    stems = grid.cleaned["labels"].str.to_lowercase().str.extract_all(r"\b\p{L}{3}")
    left, right = (stems.gather(end) for end in grid.ends)
    return {"same_label": left.list.set_intersection(right).list.len().to_numpy()}
