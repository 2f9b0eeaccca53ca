"""Comparing the words of two definitions. `wording.v1` is this alone; `meaning` builds on it."""

from dataclasses import dataclass, replace

import polars as pl

from glosslink.base.parallel import Blocks
from glosslink.data.candidates import Candidates
from glosslink.features.block import Block
from glosslink.features.constants import CONTEXT_CHARACTERS
from glosslink.features.grid import Grid
from glosslink.features.stage import FeatureSet
from glosslink.features.tokens import Tokens
from glosslink.features.wording import similarity, thorough
from glosslink.features.wording.alignment import Alignment
from glosslink.features.wording.structure import DefinitionWords
from glosslink.features.wording.vocabulary import Counts, Vocabulary


class Wording(FeatureSet):
    """Shared words and parts of words, in any language; how each pair stands among its rivals by
    them; and the shape of each definition."""

    name: str = "wording.v1"

    def add_features(self, blocks: Blocks[Block], candidates: Candidates) -> Blocks[Block]:
        tokenised = blocks.map(Tokenised.of)
        return tokenised.map(_compare, tokenised.reduce(Tokenised.counts, Vocabulary.of))


@dataclass(frozen=True)
class Tokenised:
    """A block with its tokens: of all its definitions, and then of each column of `context`."""

    block: Block
    tokens: Tokens
    context: tuple[str, ...]

    @classmethod
    def of(cls, block: Block, *context: str) -> "Tokenised":
        texts = (block.grid.glosses[name].str.head(CONTEXT_CHARACTERS) for name in context)
        return cls(block, Tokens.of(pl.concat([block.grid.cleaned["text"], *texts])), context)

    @property
    def grid(self) -> Grid:
        return self.block.grid

    def counts(self) -> Counts:
        definitions, *_ = self.tokens.split(len(self.grid.side))
        return Counts.of(definitions)


def _compare(text: Tokenised, vocabulary: Vocabulary) -> Block:
    grid = text.grid
    words = DefinitionWords.parse(vocabulary.indexed(text.tokens), grid.glosses["key"], vocabulary)
    alignment = Alignment(grid, words, vocabulary)
    glosses, pairs, siblings = similarity.profiles(words, alignment, vocabulary)
    pairs |= thorough.features(alignment, vocabulary)
    return replace(text.block, siblings=siblings).extended(pairs, glosses)
