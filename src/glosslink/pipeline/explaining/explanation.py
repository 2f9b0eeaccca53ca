"""One entry's grid of probabilities, and the evidence for its pairs in plain words."""

from dataclasses import dataclass

import polars as pl
import polars.selectors as cs

from glosslink.base.notebook import as_html
from glosslink.data.candidates import Candidates
from glosslink.data.labels import RELATIONS
from glosslink.data.lexicon import Lexicon
from glosslink.pipeline.explaining import reasons
from glosslink.pipeline.explaining.evidence import Dictionaries
from glosslink.pipeline.run import Decisions

MEANINGS = {
    "exact": "the two senses are the same",
    "broader": "the left sense is wider",
    "narrower": "the right sense is wider",
    "related": "the senses overlap, and neither contains the other",
}


@dataclass(frozen=True)
class Explanation:
    """`pairs` has a row for each candidate pair of the headword: its senses, its `relation` and
    `confidence`, the probability of each of the five labels, up to three reasons as its
    `evidence`, and further `details`."""

    threshold: float
    pairs: pl.DataFrame

    def _repr_html_(self) -> str:
        shown = ("left_definition", "relation", "right_definition", "confidence", "evidence")
        return as_html(f"Linked from confidence {self.threshold:g}", self.pairs[shown])

    @classmethod
    def of(cls, candidates: Candidates, decisions: Decisions, key: str) -> "Explanation":
        scores = decisions.scores
        labels = dict(zip(RELATIONS, (scores.relations.T * scores.confidence), strict=True))
        pairs = decisions.pairs.with_columns(**labels, none=1 - scores.confidence)
        own = pairs.filter(key=key).sort("entry", "left_id", "right_id")
        dictionaries = Dictionaries(candidates.left, candidates.right)
        left = dictionaries.senses("left", _senses(own, "left", candidates.left))
        right = dictionaries.senses("right", _senses(own, "right", candidates.right))
        scored = [
            reasons.Scored(
                left[row["left_id"]],
                right[row["right_id"]],
                row["confidence"],
                {
                    name.removeprefix("by_"): size or 0
                    for name, size in row.items()
                    if name.startswith("by_")
                },
                row.get("agreement"),
            )
            for row in own.rows(named=True)
        ]
        found, texts = reasons.for_entry(scored, dictionaries), pl.List(pl.String)
        return cls(
            decisions.threshold,
            own.drop(
                "key", cs.starts_with("by_"), "agreement", "identified", strict=False
            ).with_columns(
                right_headword=pl.Series([it.right.headword for it in scored]),
                evidence=pl.Series([it.reasons for it in found], dtype=texts),
                details=pl.Series([it.details for it in found], dtype=texts),
            ),
        )


def _senses(pairs: pl.DataFrame, side: str, lexicon: Lexicon) -> list[tuple[str, str, str, str]]:
    compared = pairs.select(id=f"{side}_id", definition=f"{side}_definition").unique()
    return compared.join(lexicon.senses, "id")["id", "headword", "definition", "labels"].rows()
