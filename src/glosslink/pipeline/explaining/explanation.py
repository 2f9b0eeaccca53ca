"""One entry's grid of probabilities, and the evidence for its pairs in plain words."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from glosslink.base.notebook import as_html
from glosslink.data.candidates import Candidates
from glosslink.data.labels import RELATIONS
from glosslink.pipeline.explaining import evidence, reasons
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
    `confidence`, the probability of each of the five labels, and a list of its `evidence`."""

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
        texts = own["left_definition", "right_definition"].rows()
        found = evidence.compare(texts, evidence.Usage.of(candidates))
        standing = reasons.standing(own["left_id", "right_id", "confidence"].rows())
        facts = [
            reasons.told(row | words, _moves(row), rank)
            for row, words, rank in zip(own.rows(named=True), found, standing, strict=True)
        ]
        return cls(
            decisions.threshold,
            own.drop("key", "explained", "^(by_.*|agreement)$").with_columns(
                evidence=pl.Series(facts)
            ),
        )


def _moves(pair: dict[str, Any]) -> dict[str, float]:
    return {name[3:]: size or 0 for name, size in pair.items() if name.startswith("by_")}
