"""Two dictionaries to candidate pairs."""

from abc import abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar

import polars as pl

from glosslink.base.stages import Stage
from glosslink.blocking.forms import without_oversized
from glosslink.data.candidates import Candidates
from glosslink.data.lexicon import Lexicon

if TYPE_CHECKING:
    from glosslink.data.meanings import Meanings


class BlockingStage(Stage):
    """Chooses the pairs of senses to compare."""

    group = "glosslink.blocking"
    built_in: ClassVar = {
        "exact": "glosslink.blocking.exact:Exact",
        "approximate": "glosslink.blocking.approximate:Approximate",
        "meaning": "glosslink.blocking.meaning:Meaning",
        "auto": "glosslink.blocking.auto:Auto",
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

    def chosen(self, left: Lexicon, right: Lexicon) -> tuple["BlockingStage", str]:
        """The stage for these dictionaries and, if that was a choice, how it pairs and why."""
        return self, ""

    def completed(self, found: Candidates, describe: Callable[[], "Meanings"]) -> Candidates:
        """With any pairs that only vectors can find. `describe` makes those, which takes time."""
        return found
