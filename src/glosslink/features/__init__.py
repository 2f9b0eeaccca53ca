"""Candidate pairs to features. Blocks of entries are independent, but for two reductions over
the dictionary pair: its vocabulary, then its habits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.features.alignment import Alignment
from glosslink.features.cleaning import clean
from glosslink.features.context import consistency, habits, rivalry
from glosslink.features.grid import Grid
from glosslink.features.senses import profiles
from glosslink.features.similarity import importance, similarities
from glosslink.features.table import Features, Table
from glosslink.features.vocabulary import Vocabulary, count, tokenise
from glosslink.features.words import Words
from glosslink.parallel import each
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
    tokens: pl.DataFrame
    counts: pl.DataFrame

    @classmethod
    def of(cls, grid: Grid) -> "Text":
        cleaned = clean(grid.glosses["definition"])
        tokens = tokenise(cleaned["text"])
        return cls(grid, cleaned, tokens, count(tokens))

    def align(self, vocabulary: Vocabulary) -> Alignment:
        words = Words.of(self.tokens, self.grid.glosses["key"], vocabulary)
        return Alignment(self.grid, words, vocabulary)


@dataclass(frozen=True)
class Block:
    grid: Grid
    siblings: sparse.csr_array
    features: Features


def read(grid: Grid) -> tuple[list[Text], Vocabulary]:
    texts = list(each(Text.of, grid.blocks()))
    return texts, Vocabulary.of([text.counts for text in texts], len(grid.glosses))


def describe(grid: Grid) -> list[Block]:
    """The features of all pairs of two dictionaries, in the grid's order."""
    texts, vocabulary = read(grid)

    def compare(text: Text) -> Block:
        alignment = text.align(vocabulary)
        siblings = alignment.siblings(importance(alignment, vocabulary))
        wording = similarities(alignment, vocabulary)
        senses = profiles(text.cleaned, alignment, vocabulary, siblings)
        return Block(text.grid, siblings, senses | wording | rivalry(text.grid, wording))

    return _with_habits(list(each(compare, texts)), HABITS)


def reconsider(blocks: Sequence[Block], opinions: Sequence[Array]) -> list[Block]:
    """Add the features of a first pass's `opinions`: two rows of probabilities for each block."""

    def extend(item: tuple[Block, Array]) -> Block:
        block, (linked, exact) = item
        features = consistency(block.grid, block.siblings, linked, exact)
        return replace(block, features=block.features | features)

    extended = list(each(extend, zip(blocks, opinions, strict=True)))
    return _with_habits(extended, ("linked_row", "linked_row_best"))


def _with_habits(blocks: Sequence[Block], names: Sequence[str]) -> list[Block]:
    usual = habits([block.grid for block in blocks], [block.features for block in blocks], names)

    def spread(pairs: int) -> Features:
        return {name: np.broadcast_to(v, (*v.shape[:-1], pairs)) for name, v in usual.items()}

    return [replace(b, features=b.features | spread(b.grid.ends.shape[1])) for b in blocks]
