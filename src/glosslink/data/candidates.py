"""What scorers work on: pairs of senses, and the two dictionaries that they come from."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import polars as pl

from glosslink.base.parallel import both
from glosslink.data.lexicon import Lexicon
from glosslink.data.vectors import WordVectors

if TYPE_CHECKING:
    from glosslink.data.meanings import Meanings

IDS = ["left_id", "right_id"]
SIDES = ("left", "right")
OVERSIZED = dict.fromkeys(("headword", "side", "id"), pl.String)
Level = Literal["sense", "concept"]


@dataclass(frozen=True)
class Candidates:
    """Two dictionaries, and the pairs of their senses to compare.

    `pairs` has a numbered `entry`, the headword's `key`, `headword`, `pos`, each side's `id` and
    `definition`, and any of the columns of `Marks`. An entry is the senses that a headword brings
    together from both sides. A sense with variant spellings may be in several.
    """

    pairs: pl.DataFrame
    left: Lexicon
    right: Lexicon
    _: KW_ONLY
    # At the level `concept`, ids are those of concepts, and a pair recurs under each shared lemma.
    level: Level = "sense"
    # The `headword`, `side` and `id` of each sense in an entry that is too large to compare.
    oversized: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=OVERSIZED))
    # The word vectors that were learned for these dictionaries, by the name of the feature set.
    vectors: Mapping[str, WordVectors | None] = field(default_factory=dict)
    meanings: "Meanings | None" = None  # what the senses were paired by, if not by headword alone
    choice: str = ""  # how they were paired and why, if the run chose that

    @cached_property
    def rows(self) -> list[pl.Series]:
        """For the left and the right sense of each pair, its row in its dictionary's `senses`."""

        def found(ids: str, lexicon: Lexicon) -> pl.Series:
            ends, senses = self.pairs[ids].to_frame("id"), lexicon.senses[["id"]].with_row_index()
            return ends.join(senses, "id", "left", maintain_order="left")["index"]

        return both(found, IDS, (self.left, self.right), rows=len(self.pairs))

    def column(self, name: str) -> tuple[pl.Series, pl.Series]:
        """A column of the dictionaries' senses, such as `example`, for both ends of each pair."""
        left, right = self.rows
        return self.left.senses[name].gather(left), self.right.senses[name].gather(right)

    def definitions(self) -> list[pl.Series]:
        """The columns `left_definition` and `right_definition`, as the dictionaries have them."""
        texts = zip(SIDES, self.column("definition"), strict=True)
        return [text.alias(f"{side}_definition") for side, text in texts]


@dataclass(frozen=True)
class Marks:
    """What is known of some pairs before they are scored. Each mark is an optional column of the
    pairs, so that it follows them through filters and joins. This reads it, with its default."""

    pairs: pl.DataFrame

    @property
    def known(self) -> pl.Series:
        """The label that was decided earlier and must stay, or null."""
        return self._column("known", None)

    @property
    def bulk(self) -> pl.Series:
        """Whether that decision was made among many, unread."""
        return self._column("bulk", False)

    @property
    def denied(self) -> pl.Series:
        """A bit for each relation that was ruled out earlier, in the order of `RELATIONS`."""
        return self._column("denied", 0)

    @property
    def guessed(self) -> pl.Series:
        """Whether the headwords are only spelled alike, and may be different words."""
        return self._column("guessed", False)

    @property
    def context(self) -> pl.Series:
        """Whether the pair is scored only for its rivals' sake, and linked only if it is known."""
        return self._column("context", False)

    @property
    def nearest(self) -> pl.Series:
        """Whether blocking by meaning added the pair."""
        return self._column("nearest", False).cast(bool)

    @property
    def identified(self) -> pl.Series:
        """Whether the two senses' concepts have one id, or are stated to match."""
        return self._column("identified", False)

    @property
    def judge(self) -> pl.Series:
        """The language model that read the pair earlier and gave its `opinion`, or null."""
        return self._column("judge", None)

    @property
    def weight(self) -> pl.Series:
        """How much the pair's `label` counts in training."""
        return self._column("weight", 1.0)

    def _column(self, name: str, default: object) -> pl.Series:
        if name not in self.pairs.columns:
            return pl.Series(name, [default]).new_from_index(0, len(self.pairs))
        return self.pairs[name] if default is None else self.pairs[name].fill_null(default)


MARKS = [name for name, member in vars(Marks).items() if isinstance(member, property)]
