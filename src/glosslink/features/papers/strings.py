"""The surface similarities of section 3.1 of the ELEXIS paper."""

from typing import Literal, get_args

import numpy as np
from pydantic import Field
from rapidfuzz.distance import JaroWinkler, LCSseq, Levenshtein, Postfix, Prefix
from rapidfuzz.process import cdist, cpdist
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.features.block import Features
from glosslink.features.papers import TextFeatures
from glosslink.features.papers.texts import NEGATIONS, Sequences, Texts, ratio
from glosslink.features.papers.tiles import Tile, tiled

Measure = Literal[
    "subsequence",
    "prefix",
    "suffix",
    "ngrams",
    "jaccard",
    "dice",
    "containment",
    "jaro_winkler",
    "levenshtein",
    "length_ratio",
    "word_length_ratio",
    "negation",
    "numbers",
    "monge_elkan",
]
Unit = Literal["words", "characters"]

_COMMON = {"subsequence": LCSseq, "prefix": Prefix, "suffix": Postfix}
_EDITS = {"jaro_winkler": JaroWinkler, "levenshtein": Levenshtein}


class Strings(TextFeatures):
    """Surface similarities, on words and on characters. All lie between 0 and 1."""

    name: str = "strings"
    measures: list[Measure] = Field(
        default=list(get_args(Measure)),
        min_length=1,
        description="What to measure; the last four apply to words, whatever the `units`",
    )
    units: list[Unit] = Field(
        default=["words", "characters"], min_length=1, description="What a text is a sequence of"
    )
    word_grams: int = Field(default=3, ge=1, le=10, description="Longest n-gram of words")
    character_grams: int = Field(default=5, ge=1, le=10, description="Longest n-gram of characters")
    idf: bool = Field(
        default=False,
        description="Weight n-grams, sets and Monge-Elkan by rarity in the two dictionaries",
    )
    saturation: float | None = Field(
        default=None,
        gt=0,
        description="With a value α, a set of n units has the size 1 − exp(−αn), as in smoothed "
        "Jaccard",
    )

    def measure(self, texts: Texts) -> Features:
        features: Features = {}
        for unit in self.units:
            sequences = getattr(texts, unit)
            longest = self.word_grams if unit == "words" else self.character_grams
            found = self._ordered(sequences, texts.ends) | self._sets(sequences, texts)
            if "ngrams" in self.measures:
                for n, grams in enumerate(sequences.grams(longest), 1):
                    shared, sizes = self._overlap(grams.bags(), texts)
                    found[f"{n}grams"] = ratio(shared, sizes.mean(axis=0))
            features |= {f"{unit}.{name}": values for name, values in found.items()}
        checks = {"word_length_ratio": _word_lengths, "negation": _negation, "numbers": _numbers}
        features |= {name: check(texts) for name, check in checks.items() if name in self.measures}
        if "monge_elkan" in self.measures:
            features |= self._monge_elkan(texts)
        worded = texts.words.lengths[texts.ends].all(axis=0)
        return {name: values * worded for name, values in features.items()}

    def _ordered(self, sequences: Sequences, ends: Array) -> Features:
        left, right = sequences.strings()[ends].tolist()
        lengths = sequences.lengths[ends]
        found: Features = {}
        for name in self.measures:
            if name in _COMMON:
                common = cpdist(left, right, scorer=_COMMON[name].similarity, workers=-1)
                found[name] = ratio(common, lengths.mean(axis=0))
            elif name in _EDITS:
                scorer = _EDITS[name].normalized_similarity
                found[name] = cpdist(left, right, scorer=scorer, workers=-1)
            elif name == "length_ratio":
                found[name] = _imbalance(lengths)
        return found

    def _sets(self, sequences: Sequences, texts: Texts) -> Features:
        shared, sizes = self._overlap(sequences.bags().sign(), texts)
        if self.saturation:
            shared, sizes = (-np.expm1(-self.saturation * size) for size in (shared, sizes))
        found = {
            "jaccard": ratio(shared, sizes.sum(axis=0) - shared),
            "dice": ratio(shared, sizes.mean(axis=0)),
            "containment": ratio(shared, sizes.min(axis=0)),
        }
        return {name: values for name, values in found.items() if name in self.measures}

    def _overlap(self, bags: sparse.csr_array, texts: Texts) -> tuple[Array, Array]:
        """The weight of the units that each pair's texts share, and the weight of each text."""
        weight = self._weights(bags)
        shared = texts.by_pair(lambda left, right: bags[left].minimum(bags[right]) @ weight)
        return shared, (bags @ weight)[texts.ends]

    def _weights(self, bags: sparse.csr_array) -> Array:
        frequency = np.bincount(bags.indices, minlength=bags.shape[1])
        return (
            np.log((bags.shape[0] + 1) / (frequency + 0.5)) if self.idf else np.ones(bags.shape[1])
        )

    def _monge_elkan(self, texts: Texts) -> Features:
        spellings, weights = texts.vocabulary.to_numpy(), self._weights(texts.words.bags())

        def best_matches(tile: Tile, matrix: Array) -> Array:
            weight = weights[tile.rows.units]
            total = tile.total(tile.across(np.maximum, matrix) * weight[:, None])
            return total / tile.rows.sum(weight)[tile.ends[0]]

        def measure(tile: Tile) -> list[Array]:
            (left, row), (right, column) = (
                np.unique_inverse(side.units) for side in (tile.rows, tile.columns)
            )
            found = []
            for metric in _EDITS.values():
                words = spellings[left].tolist(), spellings[right].tolist()
                matrix = cdist(*words, scorer=metric.normalized_similarity)[row].take(column, 1)
                found += [best_matches(tile, matrix), best_matches(tile.flipped(), matrix.T)]
            return found

        names = [f"monge_elkan.{name}.{side}" for name in _EDITS for side in ("left", "right")]
        return tiled(texts, measure, names)


def _imbalance(sizes: Array) -> Array:
    return 1 - ratio(sizes.min(axis=0), sizes.max(axis=0))


def _word_lengths(texts: Texts) -> Array:
    letters = texts.words.sum(texts.vocabulary.str.len_chars().to_numpy()[texts.words.units])
    return _imbalance(ratio(letters, texts.words.lengths)[texts.ends])


def _negation(texts: Texts) -> Array:
    """1 if both texts have a word of negation, or neither has."""
    negated = texts.words.sum(texts.among(NEGATIONS.get(texts.language, "").split())) > 0
    return np.equal(*negated[texts.ends]).astype(float)


def _numbers(texts: Texts) -> Array:
    """0 only if both texts have numbers, and not the same ones."""
    numeric = texts.vocabulary.str.contains(r"^\d+$").to_numpy()[texts.words.units]
    numbers = texts.words.only(numeric).bags().sign()
    differ = (numbers[texts.ends[0]] != numbers[texts.ends[1]]).sum(axis=1) > 0
    return 1.0 - (differ & numbers.sum(axis=1)[texts.ends].all(axis=0))
