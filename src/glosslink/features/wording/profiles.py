"""Evidence from each gloss alone, and from how it stands among its dictionary's other glosses."""

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.features.grid import largest
from glosslink.features.table import Features, compact
from glosslink.features.wording.alignment import Alignment
from glosslink.features.wording.vocabulary import Vocabulary


def profiles(
    cleaned: pl.DataFrame, alignment: Alignment, vocabulary: Vocabulary, siblings: sparse.csr_array
) -> tuple[Features, Features]:
    """Features with a value for each gloss, and those with values for each pair."""
    grid, words = alignment.grid, alignment.words
    idf = vocabulary.idf[words.word]
    half = grid.half
    senses = np.bincount(half)[half]

    def total(values: Array) -> Array:
        return np.bincount(words.gloss, values, len(half))

    mass = total(idf * words.prominence)
    glosses = {
        "senses": senses,
        "length": cleaned["text"].str.len_chars().to_numpy(),
        "full_length": grid.glosses["definition"].str.len_chars().to_numpy(),
        "core_words": total(words.core),
        "mass": mass,
        "clauses": largest(words.gloss, words.clause * words.core, len(half)),
        "phrases": largest(words.gloss, words.phrase * words.core, len(half)),
        "labels": cleaned["labels"].str.len_chars().to_numpy(),
        "headword": total(words.headword & words.core),
        "rarity": total(idf * words.core) / np.maximum(total(words.core), 1),
        "first_rarity": total(idf * (words.position == 0)),
        "found": total(idf * words.prominence * np.minimum(alignment.other, 1)) / (mass + 1),
        "centrality": siblings.sum(axis=1) / np.maximum(senses - 1, 1),
        "nearest_sibling": siblings.max(axis=1).toarray(),
    }
    for name in ("core_words", "full_length", "centrality", "rarity"):
        mean = np.bincount(half, glosses[name])[half] / senses
        glosses[f"relative_{name}"] = (glosses[name] + 0.01) / (mean + 0.01)
    glosses = compact(glosses)
    sizes = {f"{name}_ratio": glosses[name][grid.ends] + 1 for name in ("senses", "mass")}
    pairs = {name: both / both[::-1] for name, both in sizes.items()}
    return glosses, pairs | {"same_label": _same_label(cleaned["labels"], grid.ends)}


def _same_label(labels: pl.Series, ends: Array) -> Array:
    stems = labels.str.to_lowercase().str.extract_all(r"\b\p{L}{3}")
    return stems.gather(ends[0]).list.set_intersection(stems.gather(ends[1])).list.len().to_numpy()
