"""A pair of senses as a reviewer sees it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pair:
    left_id: str
    right_id: str
    relation: str  # as decided, or else as proposed
    status: str  # proposed, reviewed, implied (by accepting the entry) or bulk
    reviewer: str | None  # whose decision stands
    reviewers: list[str]  # all who have decided it
    verdicts: dict[str, str]  # what each reviewer says, where they disagree
    proposed: str | None  # None, like the confidences, for a pair that was no candidate
    confidence: float | None
    relation_confidence: float | None
    shared: dict[str, list[tuple[int, int]]]  # on each side, the spans of characters to mark
    reasons: list[str]
    details: list[str]
    judge: str | None = None  # the language model that read the pair
    opinion: str | None = None  # its label
    differs: bool = False  # whether that label differs from the scorer's
    scorer: str | None = None  # the label that the pair would have without the judge
    follows: bool = False  # from its reviewer's decisions on other pairs
    conflict: bool = False  # it was `exact` across two meanings, or not `exact` within one
