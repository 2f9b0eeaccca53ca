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
from glosslink.features.wording import similarity
from glosslink.features.wording.alignment import Alignment
from glosslink.features.wording.profiles import profiles
from glosslink.features.wording.vocabulary import Tokens, Vocabulary
from glosslink.features.wording.words import Words


class Wording(FeatureSet):
    """Shared words and parts of words, in any language; how each pair stands among its rivals by
    them; and the shape of each definition."""

    name: str = "wording.v1"

    def describe(self, blocks: Blocks[Block], learned: None) -> Blocks[Block]:
        texts, vocabulary = read(blocks)
        return texts.map(self._compare, vocabulary)

    def similarities(self, alignment: Alignment, vocabulary: Vocabulary) -> Features:
        return similarity.thorough(alignment, vocabulary)

    def _compare(self, text: "Text", vocabulary: Vocabulary) -> Block:
        alignment = text.align(vocabulary)
        siblings = alignment.siblings(similarity.importance(alignment, vocabulary))
        wording = self.similarities(alignment, vocabulary)
        glosses, senses = profiles(text.grid.cleaned, alignment, vocabulary, siblings)
        block = replace(text.block, siblings=siblings)
        return block.extended(senses | wording | rivalry(text.grid, wording), glosses)


class QuickWording(Wording):
    """As `wording.v1`, without its dearest measures: those of whole definitions' letters."""

    name: str = "wording.v2"

    def similarities(self, alignment: Alignment, vocabulary: Vocabulary) -> Features:
        return similarity.quick(alignment, vocabulary)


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

    builds_on: ClassVar = ("wording.v2",)
    averaged: ClassVar = ("found", "row_best", "entry_best")

    name: str = "agreement.v1"


@dataclass(frozen=True)
class Text:
    """A block's definitions, cut into tokens."""

    block: Block
    tokens: Tokens

    @classmethod
    def of(cls, block: Block) -> "Text":
        return cls(block, Tokens.of(block.grid.cleaned["text"]))

    @property
    def grid(self) -> Grid:
        return self.block.grid

    def align(self, vocabulary: Vocabulary) -> Alignment:
        words = Words.of(self.tokens, self.grid.glosses["key"], vocabulary)
        return Alignment(self.grid, words, vocabulary)


def read(blocks: Blocks[Block]) -> tuple[Blocks[Text], Vocabulary]:
    def combine(parts: list[tuple[pl.DataFrame, int]]) -> Vocabulary:
        counts, glosses = zip(*parts, strict=True)
        return Vocabulary.of(counts, sum(glosses))

    texts = blocks.map(Text.of)
    return texts, texts.reduce(lambda text: (text.tokens.counts, len(text.grid.glosses)), combine)
