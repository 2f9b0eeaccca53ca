"""The evidence for a pair, in plain words. It loads no library, so the review page opens fast."""

from collections import defaultdict
from collections.abc import Sequence

TELLING_WORDS = 6


def wording(
    shared: str, left_cover: float, right_cover: float, left_labels: str, right_labels: str
) -> list[str]:
    """What two definitions have in common, from a row of `evidence.compare`."""
    facts = ["The definitions share no telling words."]
    if shared:
        words = ", ".join(shared.split()[:TELLING_WORDS]).replace("~", " ~ ")
        facts = [
            f"Shared wording: {words}.",
            f"That covers {left_cover:.0%} of the left definition "
            f"and {right_cover:.0%} of the right one.",
        ]
    if left_labels or right_labels:
        facts.append(
            f"Labels: {left_labels or 'none'} on the left, {right_labels or 'none'} on the right."
        )
    return facts


def standing(pairs: Sequence[tuple[str, str, float]], figure: str = ".2f") -> list[list[str]]:
    """How each pair (left id, right id, confidence) compares with its senses' other candidates."""
    rivals = defaultdict(list)
    for left, right, confidence in sorted(pairs, key=lambda pair: -pair[2]):
        rivals["left", left].append(confidence)
        rivals["right", right].append(confidence)

    def fact(side: str, sense: str, confidence: float) -> str:
        ranked = rivals[side, sense]
        if len(ranked) == 1:
            return f"The {side} sense has no other candidate."
        if confidence < ranked[0]:
            return f"The {side} sense has a likelier candidate, at {ranked[0]:{figure}}."
        return (
            f"It is the {side} sense's best of {len(ranked)} candidates; "
            f"the next has {ranked[1]:{figure}}."
        )

    return [[fact("left", left, p), fact("right", right, p)] for left, right, p in pairs]
