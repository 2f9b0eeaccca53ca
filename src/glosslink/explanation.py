"""One entry's grid of probabilities, and the evidence for its links in plain words."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from glosslink.features import Grid, Text, read
from glosslink.features.alignment import Alignment
from glosslink.features.similarity import importance
from glosslink.features.vocabulary import Vocabulary
from glosslink.pipeline import Decisions
from glosslink.relations import RELATIONS

MEANINGS = {
    "exact": "the two senses are the same",
    "broader": "the left sense is wider",
    "narrower": "the right sense is wider",
    "related": "the senses overlap, and neither contains the other",
}
TELLING_WORDS = 6
ALIKE = 0.3  # the likeness from which two words are worth a mention


@dataclass(frozen=True)
class Explanation:
    """`pairs` has a row for each candidate pair of the headword: its senses, its `relation` and
    `confidence`, the probability of each of the five labels, and a list of its `evidence`."""

    threshold: float
    pairs: pl.DataFrame

    @classmethod
    def of(cls, decisions: Decisions, key: str) -> "Explanation":
        scores = decisions.scores
        labels = dict(zip(RELATIONS, (scores.relations.T * scores.confidence), strict=True))
        pairs = decisions.pairs.with_columns(**labels, none=1 - scores.confidence)
        _, vocabulary = read(Grid.of(pairs)[0])
        pairs = pairs.filter(key=key).sort("entry", "left_id", "right_id")
        grid, cell = Grid.of(pairs)
        wording = _wording(Text.of(grid), vocabulary)
        evidence = [
            wording[index] + standing
            for index, standing in zip(cell, _standing(pairs), strict=True)
        ]
        return cls(
            decisions.threshold, pairs.drop("key").with_columns(evidence=pl.Series(evidence))
        )


def _wording(text: Text, vocabulary: Vocabulary) -> list[list[str]]:
    alignment = text.align(vocabulary)
    weight = importance(alignment, vocabulary)
    labels = text.cleaned["labels"].to_numpy()[text.grid.ends].T
    evidence = []
    for shared, (left, right), both in zip(
        _shared_words(alignment, vocabulary), alignment.coverage(weight).T, labels, strict=True
    ):
        facts = [
            f"Shared wording: {shared}." if shared else "The definitions share no telling words."
        ]
        if shared:
            facts.append(
                f"That covers {left:.0%} of the left definition and {right:.0%} of the right one."
            )
        if any(both):
            facts.append(
                f"Labels: {both[0] or 'none'} on the left, {both[1] or 'none'} on the right."
            )
        evidence.append(facts)
    return evidence


def _shared_words(alignment: Alignment, vocabulary: Vocabulary) -> list[str]:
    word = alignment.words.word
    rarity = np.minimum(*vocabulary.rarity[word[[alignment.left, alignment.right]]])
    left, right = pl.col("left"), pl.col("right")
    matches = pl.DataFrame(
        {
            "pair": alignment.pair,
            "left": vocabulary.words.gather(word[alignment.left]),
            "right": vocabulary.words.gather(word[alignment.right]),
            "weight": rarity * alignment.likeness,
        }
    )
    shown = pl.when(left == right).then(left).otherwise(left + " ~ " + right)
    found = (
        matches.filter((alignment.likeness >= ALIKE) & (rarity > 2))
        .sort(-pl.col("weight"), left, right)
        .group_by("pair")
        .agg(shown.unique(maintain_order=True).head(TELLING_WORDS).str.join(", "))
    )
    shared = dict(found.rows())
    return [shared.get(pair, "") for pair in range(alignment.grid.ends.shape[1])]


def _standing(pairs: pl.DataFrame) -> list[list[str]]:
    """How each pair compares with the other candidates of its two senses."""
    confidence, facts = pl.col("confidence"), []
    for side in ("left", "right"):
        best, count = confidence.max().over(f"{side}_id"), pl.len().over(f"{side}_id")
        second = confidence.top_k(2).min().over(f"{side}_id")
        facts.append(
            pl.when(count == 1)
            .then(pl.lit(f"The {side} sense has no other candidate."))
            .when(confidence == best)
            .then(
                pl.format(
                    f"It is the {side} sense's best of {{}} candidates; the next has {{}}.",
                    count,
                    _figure(second),
                )
            )
            .otherwise(
                pl.format(f"The {side} sense has a likelier candidate, at {{}}.", _figure(best))
            )
        )
    return pairs.select(pl.concat_list(facts)).to_series().to_list()


def _figure(probability: pl.Expr) -> pl.Expr:
    return probability.cast(pl.Decimal(scale=2))
