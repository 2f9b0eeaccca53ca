"""The evidence for a pair, in plain words. It loads no library, so the review page opens fast."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

TELLING_WORDS = 6
# What each kind of evidence says when it raises a score, and when it lowers one.
GROUNDS = {
    "meaning": (
        "the definitions are near in meaning",
        "the definitions are far apart in meaning, or others are nearer",
    ),
    "wording": ("the wording is alike", "the wording differs, or others' is more alike"),
    "surroundings": ("examples, synonyms or labels fit", "examples, synonyms or labels do not fit"),
    "contrast": (
        "nothing in them conflicts",
        "a negation, an opposite or a number sets them apart",
    ),
    "name": ("both are names, or neither is", "one looks like a name"),
    "rivals": (
        "the entry's other pairs leave room for it",
        "the entry's other pairs compete with it",
    ),
    "agreement": (
        "these dictionaries often agree",
        "these dictionaries agree too seldom, or too little is known of them",
    ),
    "shape": (
        "entries and definitions of this size are often linked",
        "entries and definitions of this size are seldom linked",
    ),
    "coarseness": ("one dictionary is coarser, and its senses cover several each", ""),
    "headwords": ("the headwords or synonyms are alike", "the headwords and synonyms are unlike"),
    "nearest": (
        "no other sense of either dictionary is as near",
        "other senses are as near, or one of these has its counterpart",
    ),
    "other": ("the model's further features", "the model's further features"),
}
STRONG, CLEAR, SLIGHT = 2, 0.75, 0.25  # log-odds


def told(facts: Mapping[str, Any], moves: Mapping[str, float], standing: list[str]) -> list[str]:
    """All the reasons: from a row of `evidence.compare`, with any `agreement` of the dictionaries;
    the log-odds by which each kind of evidence `moves` the score; and the pair's `standing`."""
    sentences = _moves(moves) + _wording(facts)
    if facts.get("near"):
        sentences.append(f"Near-synonyms: {_listed(facts['near'])}.")
    sentences += standing
    if facts.get("agreement") is not None:
        sentences.append(
            f"In these dictionaries' shared entries, about {facts['agreement']:.0%} of the shorter "
            "side's senses have a likely counterpart."
        )
    return sentences


def _moves(moves: Mapping[str, float]) -> list[str]:
    sizes = {kind: round(size, 1) for kind, size in moves.items() if abs(size) >= SLIGHT}
    sentences = []
    for lowers, opening in enumerate(("For a link", "Against a link")):
        causes = [
            f"{GROUNDS[kind][lowers]} ({_strength(abs(size))})"
            for kind, size in sorted(sizes.items(), key=lambda move: -abs(move[1]))
            if (size < 0) == lowers
        ]
        sentences += [f"{opening}: {'; '.join(causes)}."] if causes else []
    return sentences


def _strength(size: float) -> str:
    return "strong" if size >= STRONG else "clear" if size >= CLEAR else "slight"


def _listed(words: str) -> str:
    return ", ".join(words.split()[:TELLING_WORDS]).replace("~", " ~ ")


def _wording(facts: Mapping[str, Any]) -> list[str]:
    sentences = ["The definitions share no telling words."]
    if facts["shared"]:
        sentences = [
            f"Shared wording: {_listed(facts['shared'])}.",
            f"That covers {facts['left_cover']:.0%} of the left definition "
            f"and {facts['right_cover']:.0%} of the right one.",
        ]
    left, right = facts["left_labels"], facts["right_labels"]
    if left or right:
        sentences.append(f"Labels: {left or 'none'} on the left, {right or 'none'} on the right.")
    return sentences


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
