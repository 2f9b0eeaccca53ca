"""What a run knows besides its links: the other pairs, the senses left alone, and a summary."""

from dataclasses import dataclass

import polars as pl

from glosslink.base.parallel import each
from glosslink.data.candidates import IDS, SIDES, Marks
from glosslink.data.labels import RELATIONS
from glosslink.data.lexicon import Lexicon
from glosslink.formats import require_all
from glosslink.pipeline import gaps
from glosslink.pipeline.run import Decisions

DOUBTFUL = 0.8  # a link with a lower confidence deserves a look
COLUMNS = (
    *(*IDS, "relation", "confidence", "relation_confidence", "headword", "pos"),
    *("left_definition", "right_definition", "status", "judge", "right_headword"),
)
GAPS = (
    *("side", "id", "headword", "pos", "definition", "reason"),
    *("nearest_id", "nearest_definition", "confidence", "state", "gap_confidence"),
)


@dataclass(frozen=True)
class Summary:
    shared_entries: int
    left_only_entries: int | None  # None if a large file's unshared entries were dropped
    right_only_entries: int | None
    candidate_pairs: int
    threshold: float
    relations: dict[str, int]
    doubtful: int
    unmet_bounds: list[str]  # headwords with a sense that has fewer links than its lower bound
    oversized: list[str]  # headwords whose entries were too large to compare
    # The model's own guess, from its confidences. Missed links are among the candidate pairs.
    expected_wrong: float
    expected_missed: float
    choice: str = ""  # how the senses were paired and why, if the run chose that


@dataclass(frozen=True)
class Outcome:
    left: Lexicon
    right: Lexicon
    decisions: Decisions
    oversized: pl.DataFrame  # the senses of the entries that were too large to compare
    choice: str = ""

    def rows(self, with_none: bool) -> pl.DataFrame:
        """The links and earlier rejections, or `with_none` all pairs, in order of headword."""
        pairs = with_status(self.decisions.pairs)
        if not with_none:
            linked = pairs["relation"] != "none"
            pairs = pairs.filter(linked | Marks(pairs).known.is_not_null())
        words = self.right.senses.select(right_id="id", right_headword="headword")
        pairs = pairs.join(words, "right_id", "left").sort("key", "pos", *IDS)
        return pairs[[name for name in COLUMNS if name in pairs.columns]]

    def unmatched(self, links: pl.DataFrame) -> pl.DataFrame:
        """The senses that these links leave out, each with its state and its best candidate."""
        pairs, found = self.decisions.pairs, []
        senses = {side: require_all(getattr(self, side)).senses for side in SIDES}
        obstacles = gaps.obstacles(pairs, self.oversized)
        for side, other in (SIDES, SIDES[::-1]):
            alone = senses[side].join(links, left_on="id", right_on=f"{side}_id", how="anti")
            alone = alone.with_columns(side=pl.lit(side), subject="id", sense="id")
            alone = alone.join(obstacles, ["side", "id"], "left")
            compared = pairs.select(
                "confidence", sense=f"{side}_id", nearest_id=f"{other}_id", linked=False
            )
            states = gaps.assessed(alone, senses[other], compared)
            found.append(alone["subject", "key", *GAPS[:5]].join(states, "subject"))
        # Senses with a candidate come first, since a missing entry is plain to see.
        order = [
            pl.col("state") != "absent",
            pl.col("confidence").is_null(),
            -pl.col("gap_confidence"),
        ]
        return pl.concat(found).sort(*order, "confidence", "side", "key", "pos", "id").select(GAPS)

    def summary(self, links: pl.DataFrame) -> Summary:
        pairs = self.decisions.pairs
        by_headword = pairs[IDS].filter(~Marks(pairs).nearest)

        def entries(side: str) -> tuple[int, int | None]:
            """How many of one dictionary's entries are shared, and how many are not."""
            senses = self._senses(by_headword, side, lexicon := getattr(self, side))
            entry = senses["key", "pos", "language"].hash_rows()
            shared = entry.filter(senses["candidate"] | senses["oversized"]).n_unique()
            return shared, None if lexicon.sifted else entry.n_unique() - shared

        left, right = each(entries, SIDES, len(pairs))
        true, found = (float(table["confidence"].sum()) for table in (pairs, links))
        return Summary(
            shared_entries=min(left[0], right[0]),
            left_only_entries=left[1],
            right_only_entries=right[1],
            candidate_pairs=len(self.decisions.pairs),
            threshold=self.decisions.threshold,
            relations={name: int((links["relation"] == name).sum()) for name in RELATIONS},
            doubtful=int((links["confidence"] < DOUBTFUL).sum()),
            unmet_bounds=self.decisions.unmet,
            oversized=self.oversized["headword"].unique().sort().to_list(),
            expected_wrong=round(len(links) - found, 1),
            expected_missed=round(abs(true - found), 1),
            choice=self.choice,
        )

    def _senses(self, pairs: pl.DataFrame, side: str, lexicon: Lexicon) -> pl.DataFrame:
        """Its senses, with whether each is a `candidate`, or in an `oversized` entry."""
        return lexicon.senses.with_columns(  # hashes take less time and memory than ids
            candidate=pl.col("id").hash().is_in(pairs[f"{side}_id"].hash().unique().implode()),
            oversized=pl.col("id").is_in(self.oversized.filter(side=side)["id"].implode()),
        )


def with_status(pairs: pl.DataFrame) -> pl.DataFrame:
    """After earlier decisions or a judge, say who decided each pair. It is `judged` only if the
    judge agrees that it is a link, or that it is none."""
    if not {"known", "judge"} & {*pairs.columns}:
        return pairs
    status = pl.lit("proposed")
    known = Marks(pairs).known.is_not_null()
    if "judge" in pairs.columns:
        judged = ((pl.col("opinion") == "none") == (pl.col("relation") == "none")) & ~known
        status = pl.when(judged).then(pl.lit("judged")).otherwise(status)
        pairs = pairs.with_columns(judge=pl.when(judged).then("judge"))
    by_hand = pl.when(Marks(pairs).bulk).then(pl.lit("bulk")).otherwise(pl.lit("reviewed"))
    return pairs.with_columns(status=pl.when(known).then(by_hand).otherwise(status))
