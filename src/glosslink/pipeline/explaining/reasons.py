"""The evidence for a pair, in plain words. A reason is a fact about its two senses that a reader
can check. How the model weighed them is only among the details."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, permutations
from typing import NamedTuple

from glosslink.pipeline.explaining.evidence import (
    Dictionaries,
    Match,
    Sense,
    Span,
    difference,
    unlike,
)

REASONS = 3
QUOTES = 3  # in one reason
FEW = 3  # if two definitions differ in at most so many words, the reason quotes those
QUOTED = 40  # a quotation is cut to so many characters
SLIGHT = 0.25  # an attribution of smaller log-odds is not shown
# The kinds of evidence whose names do not speak for themselves.
KINDS = {
    "surroundings": "examples, synonyms and labels",
    "contrast": "negations and numbers",
    "name": "proper names",
    "rivals": "the entry's other pairs",
    "agreement": "the dictionaries' agreement",
    "shape": "the size of entries and definitions",
    "coarseness": "one dictionary's coarseness",
    "nearest": "other senses that are near",
    "hierarchy": "parents and children",
    "ids": "shared ids",
    "other": "further features",
}


class Scored(NamedTuple):
    left: Sense
    right: Sense
    confidence: float
    attributions: Mapping[str, float]  # the log-odds that each kind of evidence added
    agreement: float | None


@dataclass(frozen=True)
class Reasons:
    reasons: list[str]  # shown at once
    details: list[str]  # shown on request
    shared: dict[str, list[Span]]  # on each side, the parts of the definition to mark


def for_entry(pairs: Sequence[Scored], dictionaries: Dictionaries) -> list[Reasons]:
    """The reasons for each pair. Give all the pairs of one entry, as some reasons name rivals."""
    found = []
    for pair, standing in zip(pairs, _standing(pairs), strict=True):
        left, right = pair.left, pair.right
        matches = dictionaries.matches(left, right)
        shared = {"left": [it.left for it in matches], "right": [it.right for it in matches]}
        defined = left.definition and right.definition
        facts = [
            *([] if defined else [_names(left, right)]),
            *_wording(left, right, matches),
            *_synonyms(left, right, shared),
            *_stems(left, right, matches),
            *_labels(left, right),
        ]
        # Without a stemmer, two forms of a word would go unnoticed.
        if not facts and dictionaries.vocabulary.stemmer and unlike(left, right):
            some = not left.places.keys().isdisjoint(right.places)
            facts = [f"The definitions share {'only common words' if some else 'no word'}."]
        room = REASONS - 1
        reasons, details = facts[:room] + standing[:1], facts[room:] + standing[1:]
        marks = {side: sorted(spans) for side, spans in shared.items()}
        found.append(Reasons(reasons, [*details, *_weighing(pair)], marks))
    return found


def _names(left: Sense, right: Sense) -> str:
    if left.headword.lower() == right.headword.lower():
        return "The names are the same."
    return f"The names are {_quoted([left.headword, right.headword])}."


def _wording(left: Sense, right: Sense, matches: list[Match]) -> Iterator[str]:
    rests = dict(zip(("left", "right"), difference(left, right), strict=True))
    kept = len(left.words) - len(rests["left"])
    if max(map(len, rests.values())) <= min(FEW, kept - 1):
        own = {
            side: _quoted([sense.quote(sense.span(rest.start, rest.stop))])
            for (side, rest), sense in zip(rests.items(), (left, right), strict=True)
            if rest
        }
        places = " and ".join(f"{words} on the {side}" for side, words in own.items())
        yield f"The words are the same{', but for ' if own else ''}{places}."
    elif same := [match.left for match in matches if match.same]:
        yield f"Both definitions have {_quoted([*map(left.quote, same)])}."


def _stems(left: Sense, right: Sense, matches: list[Match]) -> Iterator[str]:
    kin = {
        f"“{left.quote(match.left)}” and “{right.quote(match.right)}”": None
        for match in matches
        if not match.same
    }
    if kin:
        yield f"Words with one stem: {'; '.join([*kin][:2])}."


def _synonyms(left: Sense, right: Sense, shared: dict[str, list[Span]]) -> Iterator[str]:
    """Reasons from listed synonyms. Where a definition uses one of the other sense's, that place
    is also added to `shared`."""
    if both := [word for word, forms in left.synonyms.items() if forms in right.synonyms.values()]:
        yield f"Both dictionaries list the {_named(both)}."
    senses = {"left": left, "right": right}
    for (side, own), (other_side, other) in permutations(senses.items()):
        if other.headword in own.synonyms:
            yield f"The {side} dictionary lists the {_named([other.headword])}."
        used = {
            word: span
            for word, forms in own.synonyms.items()
            if word not in both and (span := other.find(forms)) and not own.find(forms)
        }
        if used:
            shared[other_side] += used.values()
            yield f"The {other_side} definition has the {side} sense's {_named([*used])}."


def _named(words: list[str]) -> str:
    return f"{'synonyms' if len({*map(str.lower, words)}) > 1 else 'synonym'} {_quoted(words)}"


def _labels(left: Sense, right: Sense) -> Iterator[str]:
    if both := [label for label in left.labels if label in right.labels]:
        yield f"Both are labelled {_quoted(both)}."


def _standing(pairs: Sequence[Scored]) -> Iterator[list[str]]:
    """How each pair compares with the other pairs of its two senses."""
    ranked = defaultdict(list)
    for pair in sorted(pairs, key=lambda it: (-it.confidence, it.left.id, it.right.id)):
        ranked["left", pair.left.id].append((round(100 * pair.confidence), pair.right))
        ranked["right", pair.right.id].append((round(100 * pair.confidence), pair.left))
    for left, right, confidence, *_ in pairs:
        rivals = []  # each sense's best other pair
        for side, own, partner in ("left", left, right), ("right", right, left):
            others = (it for it in ranked[side, own.id] if it[1] is not partner)
            rivals += [
                (score, side, it.definition or it.headword) for score, it in islice(others, 1)
            ]
        rivals.sort(reverse=True)
        percent = round(100 * confidence)
        if not rivals:
            yield ["Neither sense has another candidate in this entry."]
        elif rivals[0][0] < percent:
            yield [f"In this entry, each scores highest with the other (next: {rivals[0][0]}%)."]
        else:
            yield [
                f"The {side} sense scores {'higher' if score > percent else 'as high'} "
                f"with {_quoted([definition])} ({score}%)."
                for score, side, definition in rivals
                if score >= percent
            ]


def _weighing(pair: Scored) -> Iterator[str]:
    largest = sorted(pair.attributions.items(), key=lambda item: -abs(item[1]))
    for verb, sign in ("raised", 1), ("lowered", -1):
        sizes = [f"{KINDS.get(k, k)} {size:+.1f}" for k, size in largest if sign * size >= SLIGHT]
        if sizes:
            yield f"What {verb} the model's score, in log-odds: {'; '.join(sizes)}."
    if pair.agreement is not None:
        yield (
            "Over all shared entries, the model finds a counterpart for about "
            f"{pair.agreement:.0%} of the shorter side's senses."
        )


def _quoted(texts: list[str]) -> str:
    """The first few that differ, each cut short if it is long."""
    distinct = {text.lower(): text for text in texts}
    *first, last = (f"“{_cut(text)}”" for text in islice(distinct.values(), QUOTES))
    return f"{', '.join(first)} and {last}" if first else last


def _cut(text: str) -> str:
    if len(text) <= QUOTED:
        return text
    return (text[:QUOTED].rpartition(" ")[0] or text[:QUOTED]) + "…"
