"""The sets that compare the words of two definitions."""

from dataclasses import dataclass, replace
from typing import ClassVar

import polars as pl

from glosslink.base.parallel import Blocks
from glosslink.data.candidates import Candidates
from glosslink.features.block import Block
from glosslink.features.grid import Grid
from glosslink.features.rivals import habits, rivalry, spread, totals
from glosslink.features.stage import FeatureSet
from glosslink.features.table import Features
from glosslink.features.tokens import Tokens
from glosslink.features.wording import similarity
from glosslink.features.wording.alignment import Alignment
from glosslink.features.wording.profiles import profiles, same_label
from glosslink.features.wording.vocabulary import Counts, Vocabulary
from glosslink.features.wording.words import Words

CHARACTERS = 200  # of a further text


class Wording(FeatureSet):
    """Shared words and parts of words, in any language; how each pair stands among its rivals by
    them; and the shape of each definition."""

    name: str = "wording.v1"

    def describe(self, blocks: Blocks[Block], candidates: Candidates) -> Blocks[Block]:
        texts = blocks.map(Text.of)
        return texts.map(_compare, texts.reduce(Text.counts, Vocabulary.of))


def _compare(text: "Text", vocabulary: Vocabulary) -> Block:
    words = Words.of(vocabulary.adopted(text.tokens), text.grid.glosses["key"], vocabulary)
    alignment = Alignment(text.grid, words, vocabulary)
    siblings = alignment.siblings(similarity.importance(alignment, vocabulary))
    wording = similarity.thorough(alignment, vocabulary)
    glosses, senses = profiles(words, alignment, vocabulary, siblings)
    pairs = senses | same_label(text.grid) | wording | rivalry(text.grid, wording)
    return replace(text.block, siblings=siblings).extended(pairs, glosses)


class Habits(FeatureSet):
    """Each dictionary's usual number of senses, length of definitions and best similarity. They
    suit a model for one pair of dictionaries, and mislead it on others."""

    builds_on: ClassVar = ("wording.v1",)
    averaged: ClassVar[tuple[str, ...]] = (
        *("senses", "core_words", "full_length", "clauses", "phrases", "mass"),
        *("found", "row_best", "entry_best"),
    )

    name: str = "habits.v1"

    def describe(self, blocks: Blocks[Block], candidates: Candidates) -> Blocks[Block]:
        def total(block: Block) -> Features:
            return totals(block.grid, {name: block.feature(name) for name in self.averaged})

        usual = blocks.reduce(total, habits)
        return blocks.map(lambda b, usual: replace(b, pairs=b.pairs | spread(usual, b.grid)), usual)


class AgreementV1(Habits):
    """For stored models: how much wording the two dictionaries usually share."""

    builds_on: ClassVar = ("meaning.v1",)
    averaged: ClassVar = ("found", "row_best", "entry_best")

    name: str = "agreement.v1"


@dataclass(frozen=True)
class Text:
    """A block's definitions, and then any further texts of its glosses, cut into tokens."""

    block: Block
    tokens: Tokens
    further: tuple[str, ...]

    @classmethod
    def of(cls, block: Block, *further: str) -> "Text":
        glosses = block.grid.glosses
        texts = [block.grid.cleaned["text"], *(glosses[c].str.head(CHARACTERS) for c in further)]
        return cls(block, Tokens.of(pl.concat(texts)), further)

    @property
    def grid(self) -> Grid:
        return self.block.grid

    @property
    def definitions(self) -> Tokens:
        return self.tokens.split(len(self.grid.side))[0]

    def counts(self) -> Counts:
        return self.tokens.kinds, self.definitions.counts(), len(self.grid.side)
