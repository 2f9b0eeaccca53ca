"""Candidate pairs to features. Blocks of entries are independent, but for two reductions over
the dictionary pair: its vocabulary, then its habits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.features.alignment import Alignment
from glosslink.features.cleaning import clean
from glosslink.features.context import consistency, habits, rivalry, totals
from glosslink.features.grid import Grid
from glosslink.features.senses import profiles
from glosslink.features.similarity import importance, similarities
from glosslink.features.table import Features, Table
from glosslink.features.vocabulary import Tokens, Vocabulary
from glosslink.features.words import Words
from glosslink.parallel import Blocks
from glosslink.relations import Array

__all__ = ["Block", "Grid", "Table", "Text", "describe", "read", "reconsider"]

HABITS = (
    "senses",
    "core_words",
    "full_length",
    "clauses",
    "phrases",
    "mass",
    "found",
    "row_best",
    "entry_best",
)


@dataclass(frozen=True)
class Text:
    """A block's definitions, cleaned and cut into tokens."""

    grid: Grid
    cleaned: pl.DataFrame
    tokens: Tokens

    @classmethod
    def of(cls, grid: Grid) -> "Text":
        cleaned = clean(grid.glosses["definition"])
        return cls(grid, cleaned, Tokens.of(cleaned["text"]))

    def align(self, vocabulary: Vocabulary) -> Alignment:
        words = Words.of(self.tokens, self.grid.glosses["key"], vocabulary)
        return Alignment(self.grid, words, vocabulary)


@dataclass(frozen=True)
class Block:
    grid: Grid
    siblings: sparse.csr_array
    glosses: Features  # kept once for each gloss, which saves memory
    pairs: Features

    def features(self, cells: Array | None = None) -> Features:
        """Of all the pairs, or of those in these cells."""
        ends, pairs = self.grid.ends, self.pairs
        if cells is not None:
            ends, pairs = ends[:, cells], {name: v.take(cells, -1) for name, v in pairs.items()}
        return {name: values.take(ends) for name, values in self.glosses.items()} | pairs


def read(grids: Blocks[Grid]) -> tuple[Blocks[Text], Vocabulary]:
    texts = grids.map(Text.of)
    return texts, _vocabulary(texts)


def describe(grids: Blocks[Grid]) -> Blocks[Block]:
    """The features of all pairs of two dictionaries."""
    texts, vocabulary = read(grids)
    return _with_habits(texts.map(_compare, vocabulary), HABITS)


def reconsider(blocks: Blocks[Block], opinion: Callable[[Block], Array]) -> Blocks[Block]:
    """Add the features of a first pass's `opinion`: two rows of probabilities for a block."""

    def extend(block: Block) -> Block:
        features = consistency(block.grid, block.siblings, *opinion(block))
        return replace(block, pairs=block.pairs | features)

    return _with_habits(blocks.map(extend), ("linked_row", "linked_row_best"))


def _vocabulary(texts: Blocks[Text]) -> Vocabulary:
    def combine(parts: list[tuple[pl.DataFrame, int]]) -> Vocabulary:
        counts, glosses = zip(*parts, strict=True)
        return Vocabulary.of(counts, sum(glosses))

    return texts.reduce(lambda text: (text.tokens.counts, len(text.grid.glosses)), combine)


def _compare(text: Text, vocabulary: Vocabulary) -> Block:
    alignment = text.align(vocabulary)
    siblings = alignment.siblings(importance(alignment, vocabulary))
    wording = similarities(alignment, vocabulary)
    glosses, senses = profiles(text.cleaned, alignment, vocabulary, siblings)
    return Block(text.grid, siblings, glosses, senses | wording | rivalry(text.grid, wording))


def _with_habits(blocks: Blocks[Block], names: Sequence[str]) -> Blocks[Block]:
    def extend(block: Block, usual: Features) -> Block:
        pairs = block.grid.ends.shape[1]
        spread = {name: np.broadcast_to(v, (*v.shape[:-1], pairs)) for name, v in usual.items()}
        return replace(block, pairs=block.pairs | spread)

    return blocks.map(extend, blocks.reduce(lambda b: totals(b.grid, b.features(), names), habits))
