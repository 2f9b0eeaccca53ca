"""Two dictionaries to candidate pairs."""

from abc import abstractmethod
from typing import ClassVar

import polars as pl

from glosslink.lexicon import Lexicon
from glosslink.stages import Stage


class BlockingStage(Stage):
    """Chooses the pairs of senses to compare."""

    group = "glosslink.blocking"
    built_in: ClassVar = {
        "exact": "glosslink.blocking.exact:Exact",
        "approximate": "glosslink.blocking.approximate:Approximate",
        "listed": "glosslink.blocking.listed:Listed",
    }

    @abstractmethod
    def pairs(self, left: Lexicon, right: Lexicon) -> pl.DataFrame:
        """The pairs, as `Candidates` holds them."""
