"""Two dictionaries to candidate pairs."""

from abc import abstractmethod
from typing import ClassVar

import polars as pl

from glosslink.base.stages import Stage
from glosslink.blocking.forms import without_oversized
from glosslink.data.candidates import Candidates
from glosslink.data.lexicon import Lexicon


class BlockingStage(Stage):
    """Chooses the pairs of senses to compare."""

    group = "glosslink.blocking"
    built_in: ClassVar = {
        "exact": "glosslink.blocking.exact:Exact",
        "approximate": "glosslink.blocking.approximate:Approximate",
        "meaning": "glosslink.blocking.meaning:Meaning",
        "listed": "glosslink.blocking.listed:Listed",
    }
    # Whether it pairs only equal headwords, so that a large file need not keep its other senses.
    sifts: ClassVar[bool] = False

    @abstractmethod
    def pairs(self, left: Lexicon, right: Lexicon) -> pl.DataFrame:
        """The pairs, as `Candidates` holds them. An entry that is too large to compare has a row
        for each of its senses instead, in which the other side's id is null."""

    def candidates(self, left: Lexicon, right: Lexicon) -> Candidates:
        pairs, oversized = without_oversized(self.pairs(left, right))
        return Candidates(pairs, left, right, oversized=oversized)
