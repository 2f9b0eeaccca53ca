"""What the two definitions of each pair have in common."""

import numpy as np
import polars as pl

from glosslink.features import Grid, Text, read
from glosslink.features.alignment import Alignment
from glosslink.features.grid import runs
from glosslink.features.similarity import importance
from glosslink.features.vocabulary import Vocabulary
from glosslink.parallel import Blocks

ALIKE = 0.3  # the likeness from which two words are worth a mention


def compare(pairs: pl.DataFrame, among: pl.DataFrame | None = None) -> pl.DataFrame:
    """For each pair: its `shared` words, the most telling first and unlike forms as `left~right`;
    and each side's `cover` by them, and its `labels`.

    `among` has all pairs of the two dictionaries, where `pairs` has only some.
    """
    texts, vocabulary = read(Blocks(runs(pairs)).map(Grid.of))
    if among is not None:
        _, vocabulary = read(Blocks(runs(among)).map(Grid.of))
    return pl.concat(texts.collect(_compare, vocabulary)).sort("row").drop("row")


def _compare(text: Text, vocabulary: Vocabulary) -> pl.DataFrame:
    alignment = text.align(vocabulary)
    cover = alignment.coverage(importance(alignment, vocabulary))
    labels = [text.cleaned["labels"].gather(end) for end in text.grid.ends]
    cells = (
        pl.DataFrame({"left_cover": cover[0], "right_cover": cover[1]})
        .with_columns(left_labels=labels[0], right_labels=labels[1], pair=pl.int_range(pl.len()))
        .join(_shared_words(alignment, vocabulary), "pair", "left", maintain_order="left")
        .select(pl.col("shared").fill_null(""), "^.*_cover$", "^.*_labels$")
    )
    return cells[text.grid.given["cell"]].with_columns(text.grid.given["row"])


def _shared_words(alignment: Alignment, vocabulary: Vocabulary) -> pl.DataFrame:
    word = alignment.words.word
    rarity = np.minimum(*vocabulary.rarity[word[[alignment.left, alignment.right]]])
    left, right = pl.col("left"), pl.col("right")
    matches = pl.DataFrame(
        {
            "pair": alignment.pair,
            "left": vocabulary.words.gather(word[alignment.left]),
            "right": vocabulary.words.gather(word[alignment.right]),
            "weight": rarity * alignment.likeness,
        }
    )
    shown = pl.when(left == right).then(left).otherwise(left + "~" + right)
    return (
        matches.filter((alignment.likeness >= ALIKE) & (rarity > 2))
        .sort(-pl.col("weight"), left, right)
        .group_by("pair")
        .agg(shared=shown.unique(maintain_order=True).str.join(" "))
    )
