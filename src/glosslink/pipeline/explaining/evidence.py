"""What the two definitions of a pair have in common. It is worked out for one entry at a time."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from glosslink.data.candidates import SIDES, Candidates
from glosslink.features.cleaning import clean
from glosslink.features.meaning import lessons, vectors
from glosslink.features.meaning.strangers import in_english, strangers
from glosslink.features.meaning.terms import Terms
from glosslink.features.meaning.vectors import WordVectors
from glosslink.features.wording.vocabulary import COMMON_IDF, MAX_IDF, PRIOR_GLOSSES

SAMPLE = 2500  # definitions of each side, which tell the common words
ALIKE = 0.3  # the likeness from which two spellings are worth a mention
NEAR = 0.45  # the cosine from which two words are near-synonyms
WEIGHTIEST, SHOWN = 8, 3  # words of each definition that are tried as such, and pairs that are told


@dataclass(frozen=True, eq=False)
class Usage:
    """How the two dictionaries use their words."""

    sampled: int  # definitions
    counts: dict[str, int]  # how many of those have each word
    english: bool
    learned: WordVectors | None  # for any other language

    @classmethod
    def of(cls, candidates: Candidates) -> "Usage":
        sides = (candidates.pairs[f"{side}_definition"].unique() for side in SIDES)
        sample = pl.concat(side.gather(side.hash().arg_sort().head(SAMPLE)) for side in sides)
        terms = Terms.of(clean(sample)["text"])
        counts = np.bincount(terms.bags().indices, minlength=len(terms.words)).tolist()
        english = in_english(strangers(candidates.pairs))
        learned = None if english else lessons.begin(candidates.left, candidates.right)().vectors
        return cls(len(sample), dict(zip(terms.words, counts, strict=True)), english, learned)

    def rarity(self, word: str) -> float:
        return self._idf(self.counts.get(word, 0), 0.1 if len(word) <= 3 else 0.005)

    def letters(self, word: str) -> dict[str, float]:
        """A unit vector of the word's character n-grams, in which rare ones weigh more."""
        weights = {gram: self._idf(self._gram_counts[gram], 0.01) for gram in _grams(word)}
        length = math.hypot(*weights.values())
        return {gram: weight / length for gram, weight in weights.items()}

    @cached_property
    def _gram_counts(self) -> Counter[str]:
        found = Counter[str]()
        for word, count in self.counts.items():
            for gram in _grams(word):
                found[gram] += count
        return found

    def _idf(self, count: int, guess: float) -> float:
        odds = (self.sampled + PRIOR_GLOSSES) / (count + PRIOR_GLOSSES * guess)
        return min(max(math.log(odds), 0.05), MAX_IDF)


def compare(pairs: Sequence[tuple[str, str]], usage: Usage) -> list[dict[str, Any]]:
    """For each pair of definitions: its `shared` words, with unlike forms as `left~right`; each
    side's `cover` by them, and its `labels`; and its `near` synonyms."""
    place = {text: n for n, text in enumerate({text: None for pair in pairs for text in pair})}
    cleaned = clean(pl.Series([*place], dtype=pl.String))
    terms, labels = Terms.of(cleaned["text"]), cleaned["labels"].to_list()
    ends = [(place[left], place[right]) for left, right in pairs]
    words = terms.words.to_list()
    rarity = [usage.rarity(word) for word in words]
    # A word weighs more if it is rare, and early in its definition.
    weights: list[dict[int, float]] = [defaultdict(float) for _ in place]
    for text, word, position in np.stack([terms.text, terms.word, terms.position], 1).tolist():
        weights[text][word] += rarity[word] ** 0.7 / (1 + position / 25)
    alike = _alike(words, usage)

    def cover(text: int, matches: Iterable[tuple[int, float]]) -> float:
        best = dict(sorted(matches))
        total = sum(weights[text].values()) or 1
        return sum(weights[text][word] * likeness for word, likeness in best.items()) / total

    def shared(left: int, right: int) -> dict[str, Any]:
        matches = [
            (a, b, like) for a in weights[left] for b, like in alike[a] if b in weights[right]
        ]
        telling = sorted(
            (-idf * like, words[a] if a == b else f"{words[a]}~{words[b]}")
            for a, b, like in matches
            if (idf := min(rarity[a], rarity[b])) > COMMON_IDF
        )
        return {
            "shared": " ".join(text for _, text in telling),
            "left_cover": cover(left, ((a, like) for a, _, like in matches)),
            "right_cover": cover(right, ((b, like) for _, b, like in matches)),
            "left_labels": labels[left],
            "right_labels": labels[right],
        }

    near = _near(terms, ends, vectors.english() if usage.english else usage.learned)
    return [shared(*pair) | {"near": found} for pair, found in zip(ends, near, strict=True)]


def _grams(word: str) -> list[str]:
    padded = f" {word} "
    return [padded[i : i + size] for size in (3, 4) for i in range(len(padded) - size + 1)]


def _alike(words: list[str], usage: Usage) -> list[list[tuple[int, float]]]:
    """For each word, those that are spelt like it, and how much."""
    holders = defaultdict(list)
    for n, word in enumerate(words):
        for gram, weight in usage.letters(word).items():
            holders[gram].append((n, weight))
    cosines: list[dict[int, float]] = [defaultdict(float) for _ in words]
    for together in holders.values():
        for a, one in together:
            for b, other in together:
                cosines[a][b] += one * other
    return [[(b, round(like, 6)) for b, like in row.items() if like >= ALIKE] for row in cosines]


def _near(terms: Terms, ends: list[tuple[int, int]], known: WordVectors | None) -> list[str]:
    """For each pair of texts, the words that are each other's nearest, as `left~right`."""
    if known is None or not len(terms.words):
        return [""] * len(ends)
    words, table = terms.words.to_list(), known.of(terms.words)
    weight = np.linalg.norm(table, axis=1)
    unit = np.pad(table / (weight[:, None] + 1e-9), ((0, 1), (0, 0)))  # the last is for no word
    chosen = np.full((terms.texts, WEIGHTIEST), -1)
    for text, row in enumerate(chosen):
        own = {word for word in terms.word[terms.text == text] if len(words[word].encode()) > 3}
        best = sorted(own, key=lambda word: (-weight[word], word))[:WEIGHTIEST]
        row[: len(best)] = best
    left, right = chosen[np.array(ends).T]
    cosines = unit[left] @ unit[right].swapaxes(1, 2)
    mutual = (cosines == cosines.max(1, keepdims=True)) & (cosines == cosines.max(2, keepdims=True))
    found = defaultdict(list)
    for pair, i, j in np.argwhere(mutual & (cosines >= NEAR)).tolist():
        one, other = words[left[pair, i]], words[right[pair, j]]
        if one[:4] != other[:4]:
            found[pair].append((-cosines[pair, i, j], f"{one}~{other}"))
    return [" ".join(text for _, text in sorted(found[n])[:SHOWN]) for n in range(len(ends))]
