"""What scorers work on: pairs of senses, and the two dictionaries that they come from."""

from collections.abc import Callable
from dataclasses import dataclass, field

import polars as pl

from glosslink.base.parallel import Blocks
from glosslink.data.lexicon import Lexicon

IDS = ["left_id", "right_id"]
SIDES = ("left", "right")
OVERSIZED = dict.fromkeys(("headword", "side", "id"), pl.String)


@dataclass(frozen=True)
class Candidates:
    """`pairs` has a numbered `entry`, the headword's `key`, `headword`, `pos`, and each side's `id`
    and `definition`. A sense with variant spellings may be in several entries.

    Training data adds the gold `label`, and earlier decisions add `known`. Both may be null.
    Blocking may mark a pair as `guessed`, if its headwords may be different words, or as
    `context`, if it is to be scored, but linked only if it is known.
    """

    pairs: pl.DataFrame
    left: Lexicon
    right: Lexicon
    # The `headword`, `side` and `id` of each sense in an entry that is too large to compare.
    oversized: pl.DataFrame = field(
        default_factory=lambda: pl.DataFrame(schema=OVERSIZED), kw_only=True
    )
    # Puts runs of pairs where they are to be scored.
    spread: Callable[[list[pl.DataFrame]], Blocks[pl.DataFrame]] = field(
        default=Blocks, kw_only=True
    )

    def corpus(self) -> pl.DataFrame:
        return pl.concat([self.left.corpus(), self.right.corpus()])

    def column(self, name: str) -> tuple[pl.Series, pl.Series]:
        """A column of the dictionaries' senses, such as `example`, for both ends of each pair."""
        left, right = (
            self.pairs.select(id=ids).join(lexicon.senses, "id", "left", maintain_order="left")
            for ids, lexicon in zip(IDS, (self.left, self.right), strict=True)
        )
        return left[name], right[name]
