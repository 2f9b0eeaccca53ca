"""Features of each gloss alone, and of how it compares with its dictionary's others in the entry.

`features/catalogue.toml` says what each measures.
"""

import numpy as np
from scipy import sparse

from glosslink.base.arrays import Array, group_max
from glosslink.features.block import Features, as_float32
from glosslink.features.wording.alignment import Alignment
from glosslink.features.wording.structure import DefinitionWords
from glosslink.features.wording.vocabulary import Vocabulary


def profiles(
    words: DefinitionWords, alignment: Alignment, vocabulary: Vocabulary, siblings: sparse.csr_array
) -> tuple[Features, Features]:
    """Features with a value for each gloss, and features of pairs. `words` has all the words, where
    the `alignment` may have only the informative ones."""
    grid, aligned, cleaned = alignment.grid, alignment.words, alignment.grid.cleaned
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
    return glosses, {name: both / both[::-1] for name, both in sizes.items()}
