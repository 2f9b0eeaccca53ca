"""What the two definitions of each pair have in common, and what moved its score."""

import numpy as np
import polars as pl

from glosslink.base.parallel import Blocks
from glosslink.data.candidates import Candidates
from glosslink.features.block import Block
from glosslink.features.grid import Grid, runs
from glosslink.features.wording import Text, read
from glosslink.features.wording.alignment import Alignment
from glosslink.features.wording.similarity import importance
from glosslink.features.wording.vocabulary import Vocabulary
from glosslink.pipeline.explaining.synonyms import near_synonyms

ALIKE = 0.3  # the likeness from which two words are worth a mention
SLIGHT = 0.25  # log-odds that are not
MANY, HOPELESS = 20_000, 0.02  # among so many pairs, those under this get no near-synonyms


def compare(pairs: pl.DataFrame, candidates: Candidates) -> pl.DataFrame:
    """For each of these decided pairs: its `shared` words, with unlike forms as `left~right`; each
    side's `cover` by them, and its `labels`; `near` synonyms; what `moves` its score, as
    `kind:log-odds`; and the dictionaries' `agreement`, if the scorer tells."""
    likely = pairs["confidence"] >= (HOPELESS if len(pairs) > MANY else 0)
    near = pl.repeat("", len(pairs), eager=True)
    near.scatter(likely.arg_true(), near_synonyms(pairs.filter(likely), candidates))
    moves = (
        pl.when(pl.col(name).abs() >= SLIGHT).then(
            pl.format(name[3:] + ":{}", pl.col(name).round(1))
        )
        for name in pairs.columns
        if name.startswith("by_")
    )
    grounds = pairs.select(
        near=near,
        moves=pl.concat_str(pl.lit(None, pl.String), *moves, separator=" ", ignore_nulls=True),
        agreement=pairs.get_column("agreement", default=None),
    )
    return _wording(pairs, candidates.pairs).hstack(grounds)


def _wording(pairs: pl.DataFrame, among: pl.DataFrame) -> pl.DataFrame:
    texts, vocabulary = read(Blocks(runs(pairs)).map(Grid.of).map(Block))
    if len(among) > len(pairs):
        _, vocabulary = read(Blocks(runs(among)).map(Grid.of).map(Block))
    return pl.concat(texts.collect(_compare, vocabulary)).sort("row").drop("row")


def _compare(text: Text, vocabulary: Vocabulary) -> pl.DataFrame:
    alignment = text.align(vocabulary)
    cover = alignment.coverage(importance(alignment, vocabulary))
    labels = [text.grid.cleaned["labels"].gather(end) for end in text.grid.ends]
    cells = (
        pl.DataFrame({"left_cover": cover[0], "right_cover": cover[1]})
        .with_columns(left_labels=labels[0], right_labels=labels[1], pair=pl.int_range(pl.len()))
        .join(_shared_words(alignment, vocabulary), "pair", "left", maintain_order="left")
        .select(pl.col("shared").fill_null(""), "^.*_cover$", "^.*_labels$")
    )
    return cells[text.grid.given["cell"]].with_columns(text.grid.given["row"])


def _shared_words(alignment: Alignment, vocabulary: Vocabulary) -> pl.DataFrame:
    word = alignment.words.word
    idf = np.minimum(*vocabulary.idf[word[[alignment.left, alignment.right]]])
    left, right = pl.col("left"), pl.col("right")
    matches = pl.DataFrame(
        {
            "pair": alignment.pair,
            "left": vocabulary.words.gather(word[alignment.left]),
            "right": vocabulary.words.gather(word[alignment.right]),
            "weight": idf * alignment.likeness,
        }
    )
    shown = pl.when(left == right).then(left).otherwise(left + "~" + right)
    return (
        matches.filter((alignment.likeness >= ALIKE) & (idf > 2))
        .sort(-pl.col("weight"), left, right)
        .group_by("pair")
        .agg(shared=shown.unique(maintain_order=True).str.join(" "))
    )
