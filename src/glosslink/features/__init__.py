"""Candidate pairs to features. Blocks of entries are independent, but for two reductions over
the dictionary pair: its vocabulary, then its habits."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.features.alignment import Alignment
from glosslink.features.cleaning import clean
from glosslink.features.context import consistency, fan_out, habits, rivalry, totals
from glosslink.features.grid import Grid
from glosslink.features.senses import profiles
from glosslink.features.similarity import importance, similarities
from glosslink.features.table import Features, Table, packed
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
    derived: Callable[[], Features] = dict  # worked out on use, which saves more

    def features(self) -> Features:
        ends = {name: values.take(self.grid.ends) for name, values in self.glosses.items()}
        return ends | self.pairs | self.derived()


def read(grids: Blocks[Grid]) -> tuple[Blocks[Text], Vocabulary]:
    texts = grids.map(Text.of)
    return texts, _vocabulary(texts)


def describe(grids: Blocks[Grid]) -> Blocks[Block]:
    """The features of all pairs of two dictionaries."""
    texts, vocabulary = read(grids)
    blocks = texts.map(_compare, vocabulary)
    usual = blocks.reduce(lambda block: totals(block.grid, block.features(), HABITS), habits)
    return blocks.map(lambda b, usual: replace(b, pairs=b.pairs | _spread(usual, b.grid)), usual)


def reconsider(blocks: Blocks[Block], opinion: Callable[[Block], Array]) -> Blocks[Block]:
    """Add the features of a first pass's `opinion`: two rows of probabilities for a block."""

    def total(judged: tuple[Block, Array]) -> Features:
        block, (linked, _) = judged
        return totals(block.grid, rows := fan_out(block.grid, linked), list(rows))

    def extend(judged: tuple[Block, Array], usual: Features) -> Block:
        block, probabilities = judged
        fit = partial(consistency, block.grid, block.siblings, *probabilities)
        return replace(block, derived=lambda: fit() | _spread(usual, block.grid))

    judged = blocks.map(lambda block: (block, opinion(block)))
    return judged.map(extend, judged.reduce(total, habits))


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
    pairs = packed(senses | wording | rivalry(text.grid, wording))
    return Block(text.grid, siblings, packed(glosses), pairs)


def _spread(usual: Features, grid: Grid) -> Features:
    pairs = grid.ends.shape[1]
    return {name: np.broadcast_to(v, (*v.shape[:-1], pairs)) for name, v in usual.items()}
