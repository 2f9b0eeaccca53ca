"""What scorers work on: pairs of senses, and the two dictionaries that they come from."""

from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from glosslink.base.parallel import both
from glosslink.data.lexicon import Lexicon

IDS = ["left_id", "right_id"]
SIDES = ("left", "right")
OVERSIZED = dict.fromkeys(("headword", "side", "id"), pl.String)
# The optional columns that steer a run, each with its value for a pair that lacks it.
STEERING = {
    "label": None,  # the gold, in training data
    "weight": 1.0,  # how much it counts in training
    "known": None,  # the label that was decided earlier, and stays
    "bulk": False,  # that decision was made among many, unread
    "denied": 0,  # a bit for each relation that was ruled out earlier
    "guessed": False,  # the headwords may be different words
    "context": False,  # the pair is scored for its rivals' sake, and linked only if `known`
    "nearest": None,  # meaning added the pair: its own scores, and once it is decided, true
    "explained": True,  # the grounds of its score are wanted, if any are
    "concepts": False,  # its ids are those of concepts, and it recurs under each shared lemma
    "judge": None,  # the language model that read it earlier, and gave the label in `opinion`
}


@dataclass(frozen=True)
class Candidates:
    """Two dictionaries, and the pairs of their senses to compare.

    `pairs` has a numbered `entry`, the headword's `key`, `headword`, `pos`, each side's `id` and
    `definition`, and any of `STEERING`. An entry is the senses that a headword brings together
    from both sides. A sense with variant spellings may be in several.
    """

    pairs: pl.DataFrame
    left: Lexicon
    right: Lexicon
    # The `headword`, `side` and `id` of each sense in an entry that is too large to compare.
    oversized: pl.DataFrame = field(
        default_factory=lambda: pl.DataFrame(schema=OVERSIZED), kw_only=True
    )

    @cached_property
    def rows(self) -> list[pl.Series]:
        """For both ends of each pair, its row among its dictionary's senses."""

        def found(ids: str, lexicon: Lexicon) -> pl.Series:
            ends, senses = self.pairs[ids].to_frame("id"), lexicon.senses[["id"]].with_row_index()
            return ends.join(senses, "id", "left", maintain_order="left")["index"]

        return both(found, IDS, (self.left, self.right), rows=len(self.pairs))

    def column(self, name: str) -> tuple[pl.Series, pl.Series]:
        """A column of the dictionaries' senses, such as `example`, for both ends of each pair."""
        return self.left.senses[name].gather(self.rows[0]), self.right.senses[name].gather(
            self.rows[1]
        )


def steering(pairs: pl.DataFrame, name: str) -> pl.Series:
    """One of the `STEERING` columns, whether or not the pairs have it."""
    if name in pairs.columns:
        given = pairs[name]
        return given if STEERING[name] is None else given.fill_null(STEERING[name])
    return pl.Series(name, [STEERING[name]]).new_from_index(0, len(pairs))
