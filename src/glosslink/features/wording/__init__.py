"""The sets that compare the words of two definitions."""

from dataclasses import dataclass, replace
from typing import ClassVar

import polars as pl

from glosslink.base.parallel import Blocks
from glosslink.features.block import Block
from glosslink.features.grid import Grid
from glosslink.features.rivals import habits, rivalry, spread, totals
from glosslink.features.stage import FeatureSet
from glosslink.features.table import Features
from glosslink.features.tokens import Tokens
from glosslink.features.wording import similarity
from glosslink.features.wording.alignment import Alignment
from glosslink.features.wording.profiles import profiles
from glosslink.features.wording.vocabulary import Counts, Vocabulary
from glosslink.features.wording.words import Words


class Wording(FeatureSet):
    """Shared words and parts of words, in any language; how each pair stands among its rivals by
    them; and the shape of each definition."""

    name: str = "wording.v1"

    def describe(self, blocks: Blocks[Block], learned: None) -> Blocks[Block]:
        texts, vocabulary = read(blocks)
        return texts.map(_compare, vocabulary)


def _compare(text: "Text", vocabulary: Vocabulary) -> Block:
    alignment = text.align(vocabulary)
    return worded(
        text.block, alignment.words, alignment, vocabulary, similarity.thorough(alignment, vocabulary)
    )


def worded(
    block: Block, words: Words, alignment: Alignment, vocabulary: Vocabulary, wording: Features
) -> Block:
    """With the `wording`'s similarities, their standing, and each gloss's shape."""
    siblings = alignment.siblings(similarity.importance(alignment, vocabulary))
    glosses, senses = profiles(words, alignment, vocabulary, siblings)
    pairs = senses | wording | rivalry(block.grid, wording)
    return replace(block, siblings=siblings).extended(pairs, glosses)


class Habits(FeatureSet):
    """Each dictionary's usual number of senses, length of definitions and best similarity. They
    suit a model for one pair of dictionaries, and mislead it on others."""

    builds_on: ClassVar = ("wording.v1",)
    averaged: ClassVar[tuple[str, ...]] = (
        *("senses", "core_words", "full_length", "clauses", "phrases", "mass"),
        *("found", "row_best", "entry_best"),
    )

    name: str = "habits.v1"

    def describe(self, blocks: Blocks[Block], learned: None) -> Blocks[Block]:
        usual = blocks.reduce(lambda b: totals(b.grid, b.features(), self.averaged), habits)
        return blocks.map(lambda b, usual: replace(b, pairs=b.pairs | spread(usual, b.grid)), usual)


class Agreement(Habits):
    """How much wording the two dictionaries usually share, which means the same for any pair."""

    builds_on: ClassVar = ("meaning.v1",)
    averaged: ClassVar = ("found", "row_best", "entry_best")

    name: str = "agreement.v1"


@dataclass(frozen=True)
class Text:
    """A block's definitions, and then any further texts of its glosses, cut into tokens."""

    block: Block
    tokens: Tokens

    @classmethod
    def of(cls, block: Block, *columns: str) -> "Text":
        grid = block.grid
        texts = [grid.cleaned["text"], *(grid.glosses[name] for name in columns)]
        return cls(block, Tokens.of(pl.concat(texts)))

    @property
    def grid(self) -> Grid:
        return self.block.grid

    def counts(self) -> Counts:
        """Only the definitions count."""
        glosses = len(self.grid.side)
        return self.tokens.kinds, self.tokens.part(0, glosses).counts(), glosses

    def align(self, vocabulary: Vocabulary) -> Alignment:
        words = Words.of(vocabulary.adopted(self.tokens), self.grid.glosses["key"], vocabulary)
        return Alignment(self.grid, words, vocabulary)


def read(blocks: Blocks[Block]) -> tuple[Blocks[Text], Vocabulary]:
    texts = blocks.map(Text.of)
    return texts, texts.reduce(Text.counts, Vocabulary.of)
